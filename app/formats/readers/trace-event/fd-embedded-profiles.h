#pragma once

#include "formats/readers/v8/fd-v8-profile.h"

/* The V8 profiles within a trace, which come in pieces and out of order. */

typedef struct {
  gint64 time;
  gint64 pid, tid;
  gint64 id;
  gboolean opens; /* It begins a profile of its thread, rather than continuing the one with its pid and id. */
  FdV8Profile *profile;
} FdProfilePiece;

/* An array of FdProfilePiece that owns their profiles. */
GArray *fd_embedded_profiles_new (void);

void fd_embedded_profiles_add_samples (GArray *pieces, FdBuilder *builder);
