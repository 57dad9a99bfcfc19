#pragma once

#include "export/order/fd-order-file.h"
#include "render/calls/fd-diagram.h"
#include "render/page/fd-page.h"

typedef struct {
  FdPageOptions page;
  FdSubject subject;
  const char *pane;        /* The page of the lower pane that a comparison opens with; or NULL. */
  gboolean clusters;       /* An order file follows the hottest call edges rather than the first calls. */
  gboolean with_originals; /* See fd_document_new_for_sending(). */
} FdExportOptions;

#define FD_EXPORT_DEFAULTS ((FdExportOptions){ .page = { .width = FD_PAGE_DEFAULT_WIDTH, .density = 1 } })

/* One kind of file that a graph can be written as. To add one, give it a row in fd-export.c. */
typedef struct {
  const char *extension;
  const char *name;      /* For people; marked with N_(). */
  gboolean takes_traces; /* Single ones. */
  gboolean takes_comparisons;
  guint details; /* A bit for each FdSubjectKind that it takes besides the flame graph. */
  gboolean (*write) (const FdGraph *graph, const FdExportOptions *options, GOutputStream *out,
                     GError **error);
} FdExportKind;

/* Ends with a kind that has no extension. */
extern const FdExportKind fd_export_kinds[];

/* The kind that a path's extension asks for, or NULL. */
const FdExportKind *fd_export_kind_for_path (const char *path);

gboolean fd_export_kind_is_picture (const FdExportKind *self);

/* Whether it is a .flametrace or a .flamediff. */
gboolean fd_export_kind_is_ours (const FdExportKind *self);

/* Whether the path asks for any kind; the error lists those that may hold this. Until a lone source is
 * loaded, it can be a trace or a comparison. */
gboolean fd_export_check_name (const char *path, gboolean is_surely_comparison, FdSubjectKind subject,
                               GError **error);

/* Whether the kind can hold this; the error says why not. */
gboolean fd_export_kind_check (const FdExportKind *self, gboolean is_comparison, FdSubjectKind subject,
                               GError **error);

/* Both block, and give what may be sent to others: see fd-redactor.h. A failure leaves no partial file, and
 * an existing one as it was. A file that the traces were read from is never replaced. */
gboolean fd_export (const FdGraph *graph, const FdExportOptions *options, const char *path, GError **error);
cairo_surface_t *fd_export_to_image (const FdGraph *graph, const FdExportOptions *options, GError **error);
