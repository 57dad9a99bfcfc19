#pragma once

#include <glib.h>

/* Flags that several commands have. Their callbacks get the FdRequest. */
typedef struct {
  const char *title; /* Marked with N_(). */
  const GOptionEntry *flags;
} FdFlagGroup;

extern const FdFlagGroup fd_input_flags, fd_query_flags, fd_comparison_flags, fd_view_flags;

#define FD_QUERY_FLAGS &fd_input_flags, &fd_query_flags
#define FD_COMPARISON_FLAGS FD_QUERY_FLAGS, &fd_comparison_flags
#define FD_VIEW_FLAGS FD_COMPARISON_FLAGS, &fd_view_flags

/* One query suits every command, so its flags are taken even where they are of no use. These are the
 * GOptionEntry rows for that, all hidden. */
GArray *fd_list_hidden_query_flags (void);
