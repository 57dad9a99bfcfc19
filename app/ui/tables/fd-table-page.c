/* A page of the lower pane whose content is worked out on another thread, and only while it is in sight.
 * It has the actions "table.copy" and "table.save", for that content as CSV. */

#include "ui/tables/fd-table-page.h"

#include "ui/export/fd-exporting.h"

#include <glib/gi18n.h>

typedef struct {
  gpointer content;
  GError *error;
  gboolean is_stale;
  FdJobKind kind;
  FdJob *job;
} FdTablePagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (FdTablePage, fd_table_page, FD_TYPE_PANEL)

static FdTablePagePrivate *
private_of (gpointer self)
{
  return fd_table_page_get_instance_private (FD_TABLE_PAGE (self));
}

gpointer
fd_table_page_get_content (gpointer self)
{
  return private_of (self)->content;
}

const GError *
fd_table_page_get_error (gpointer self)
{
  return private_of (self)->error;
}

static void
take_content (FdTablePage *self, gpointer content)
{
  g_clear_pointer (&private_of (self)->content, FD_TABLE_PAGE_GET_CLASS (self)->unref_content);
  private_of (self)->content = content;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.copy", content != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.save", content != NULL);
  FD_TABLE_PAGE_GET_CLASS (self)->content_changed (self);
}

static void
work_done_cb (gpointer self, FdJob *job)
{
  g_clear_error (&private_of (self)->error);
  private_of (self)->error = g_steal_pointer (&job->error);
  if (gtk_widget_get_mapped (self))
    take_content (self, g_steal_pointer (&job->result));
  if (private_of (self)->is_stale)
    fd_table_page_refresh (self);
}

/* Work that is under way may finish, or nothing would show until the end of a drag in the timeline. */
void
fd_table_page_refresh (gpointer self)
{
  FdTablePagePrivate *priv = private_of (self);
  const FdTablePageClass *klass = FD_TABLE_PAGE_GET_CLASS (self);

  priv->is_stale = TRUE;
  if (priv->job)
    return;
  if (fd_panel_get_graph (self) == NULL || !gtk_widget_get_mapped (self)) {
    if (priv->content && gtk_widget_get_root (self))
      take_content (self, NULL);
    return;
  }

  priv->is_stale = FALSE;
  priv->kind = (FdJobKind){ .work = klass->work,
                            .done = work_done_cb,
                            .free_data = klass->free_request,
                            .free_result = klass->unref_content };
  fd_job_start (&priv->job, self, &priv->kind, klass->new_request (self));
}

static void
export_cb (GtkWidget *self, const char *action, GVariant *unused)
{
  const FdTablePageClass *klass = FD_TABLE_PAGE_GET_CLASS (self);
  gpointer content = private_of (self)->content;

  if (content && fd_panel_get_graph (self))
    fd_export_text (self,
                    (FdExportText){ g_atomic_rc_box_acquire (content), klass->unref_content, klass->to_csv,
                                    _ ("Copied as CSV") },
                    g_str_equal (action, "table.save") ? klass->file_name : NULL);
}

static void
fd_table_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_table_page_parent_class)->map (widget);

  if (private_of (widget)->content == NULL)
    take_content (FD_TABLE_PAGE (widget), NULL);
  fd_table_page_refresh (widget);
}

static void
fd_table_page_finalize (GObject *object)
{
  g_clear_pointer (&private_of (object)->content, FD_TABLE_PAGE_GET_CLASS (object)->unref_content);
  g_clear_error (&private_of (object)->error);

  G_OBJECT_CLASS (fd_table_page_parent_class)->finalize (object);
}

static void
fd_table_page_class_init (FdTablePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_table_page_finalize;
  widget_class->map = fd_table_page_map;
  gtk_widget_class_install_action (widget_class, "table.copy", NULL, export_cb);
  gtk_widget_class_install_action (widget_class, "table.save", NULL, export_cb);
}

static void
fd_table_page_init (FdTablePage *self)
{
}
