#pragma once

#include "export/fd-export.h"
#include "export/fd-redactor.h"

#include <adwaita.h>

FdExportOptions fd_export_options_from_settings (void);

/* Both export what the FdPanel's session shows, on another thread, and tell the user how it went. The first
 * asks for a name. */
void fd_export_to_file (gpointer panel, FdExportOptions options, const char *extension);
void fd_export_to_clipboard (gpointer panel, FdExportOptions options);

/* Text that is made of something immutable, on another thread. */
typedef struct {
  gpointer subject;
  GDestroyNotify unref;
  char *(*make) (gconstpointer subject, FdRedactor *redactor);
  const char *news; /* What the user is told when it has been copied. */
} FdExportText;

/* Takes the subject. It suggests the name for a file, or with a NULL `name` copies the text. */
void fd_export_text (gpointer panel, FdExportText text, const char *name);

/* Fills the menus with the kinds that fit, as `action` with their extension. `graph` may be NULL.
 * Pictures and our own files, which are what people send, go into `usual`. The menus may be one. */
void fd_list_export_kinds (GMenu *usual, GMenu *other, const char *action, const FdGraph *graph,
                           FdSubjectKind subject);
