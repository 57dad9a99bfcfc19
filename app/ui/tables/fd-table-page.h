#pragma once

#include "export/fd-redactor.h"
#include "ui/fd-job.h"
#include "ui/fd-panel.h"

#define FD_TYPE_TABLE_PAGE (fd_table_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (FdTablePage, fd_table_page, FD, TABLE_PAGE, FdPanel)

struct _FdTablePageClass {
  FdPanelClass parent_class;

  /* Writes down all that `work` needs, as its job's data. Something is open when it is called. */
  gpointer (*new_request) (FdTablePage *self);
  GDestroyNotify free_request;

  /* These run on another thread. The result is the content: immutable, and made by g_atomic_rc_box_new(). */
  void (*work) (FdJob *job);
  char *(*to_csv) (gconstpointer content, FdRedactor *redactor);
  GDestroyNotify unref_content;

  void (*content_changed) (FdTablePage *self);
  const char *file_name; /* What to suggest when saving. */
};

/* These take any subclass. Content may be NULL, and may be that of an earlier analysis. */
gpointer fd_table_page_get_content (gpointer self);
const GError *fd_table_page_get_error (gpointer self); /* Why there is none; or NULL. */
void fd_table_page_refresh (gpointer self);
