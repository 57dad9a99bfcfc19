/* Shows how a function's source differs between the two sides. */

#include "ui/inspector/fd-edits-view.h"

#include "base/fd-text.h"
#include "code/fd-function-diff.h"
#include "ui/fd-job.h"
#include "ui/fd-settings.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

#define MOST_LINES 80U
#define LONGEST_LINE 200

struct _FdEditsView {
  GtkBox parent_instance;

  GtkLabel *caption;
  GtkWidget *scroller;
  GtkBox *lines;

  FdAnalysis *analysis; /* With `function`, what is wanted. */
  FdId function;
  FdJob *job;
};

typedef struct {
  FdAnalysis *analysis;
  FdId function;
  GStrv folders;
} Request;

G_DEFINE_FINAL_TYPE (FdEditsView, fd_edits_view, GTK_TYPE_BOX)

static void start (FdEditsView *self);

static void
request_free (gpointer data)
{
  Request *request = data;

  fd_analysis_unref (request->analysis);
  g_strfreev (request->folders);
  g_free (request);
}

static void
find_edits (FdJob *job)
{
  const Request *request = job->data;

  job->result =
      fd_function_diff_new (request->analysis, request->function, (const char *const *) request->folders);
}

static void
show_diff (FdEditsView *self, const FdFunctionDiff *diff)
{
  g_autofree char *file = fd_text_printable (fd_path_tail (diff->file));
  g_autofree char *caption = g_strdup_printf (
      diff->lines->len > 0 ? "%s:%u" : _ ("Nothing in this function (%s:%u)"), file, diff->first_line);

  fd_box_clear (self->lines);
  for (guint i = 0; i < MIN (diff->lines->len, MOST_LINES + 1); i++) {
    const char *line = i < MOST_LINES ? g_ptr_array_index (diff->lines, i) : FD_DIFF_GAP;
    g_autofree char *text = fd_text_abridge (line, LONGEST_LINE);
    const char *kind = *line == '-' ? "removed" : "dim-label";

    gtk_box_append (self->lines, fd_label_new (text, *line == '+' ? "added" : kind));
  }
  gtk_label_set_text (self->caption, caption);
  gtk_widget_set_visible (self->scroller, diff->lines->len > 0);
}

static void
found_cb (gpointer owner, FdJob *job)
{
  FdEditsView *self = owner;
  const Request *request = job->data;

  if (request->analysis != self->analysis || request->function != self->function) {
    start (self);
  } else if (job->result) {
    show_diff (self, job->result);
    gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
  }
}

/* One search runs at a time, so that walking through the frames piles up no work. */
static void
start (FdEditsView *self)
{
  static const FdJobKind finding = { .work = find_edits,
                                     .done = found_cb,
                                     .free_data = request_free,
                                     .free_result = (GDestroyNotify) fd_function_diff_free };
  g_autoptr (GVariant) folders = g_settings_get_value (fd_settings (), "source-folders");

  if (self->job == NULL && self->analysis) {
    Request request = { fd_analysis_ref (self->analysis), self->function,
                        g_variant_dup_bytestring_array (folders, NULL) };

    fd_job_start (&self->job, self, &finding, g_memdup2 (&request, sizeof request));
  }
}

void
fd_edits_view_show (FdEditsView *self, FdAnalysis *analysis, FdId function)
{
  if (analysis == self->analysis && function == self->function)
    return;

  g_clear_pointer (&self->analysis, fd_analysis_unref);
  self->analysis =
      function != FD_NONE && fd_analysis_is_comparison (analysis) ? fd_analysis_ref (analysis) : NULL;
  self->function = function;
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  start (self);
}

static void
fd_edits_view_finalize (GObject *object)
{
  g_clear_pointer (&FD_EDITS_VIEW (object)->analysis, fd_analysis_unref);

  G_OBJECT_CLASS (fd_edits_view_parent_class)->finalize (object);
}

static void
fd_edits_view_class_init (FdEditsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_edits_view_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("inspector/fd-edits-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdEditsView, caption);
  gtk_widget_class_bind_template_child (widget_class, FdEditsView, scroller);
  gtk_widget_class_bind_template_child (widget_class, FdEditsView, lines);
}

static void
fd_edits_view_init (FdEditsView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
