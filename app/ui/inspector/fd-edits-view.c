/* Shows how the source of a frame's function differs between the two sides. A function often costs more only
 * because it is called more, so if it is as it was, this shows the nearest caller that was edited. */

#include "ui/inspector/fd-edits-view.h"

#include "base/fd-text.h"
#include "code/fd-function-diff.h"
#include "model/fd-short-name.h"
#include "ui/fd-job.h"
#include "ui/fd-settings.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

#define MOST_LINES 80U
#define LONGEST_LINE 200
#define LONGEST_NAME 40
#define MOST_CALLERS 3

struct _FdEditsView {
  GtkBox parent_instance;

  GtkLabel *caption;
  GtkBox *lines;

  FdAnalysis *analysis; /* With `node`, what is wanted. */
  FdId node;
  FdJob *job;
};

typedef struct {
  FdAnalysis *analysis;
  FdId node;
  GStrv folders;
  FdId edited_caller; /* The work finds it, or leaves FD_NONE. */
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
  Request *request = job->data;
  const FdTreeShape *shape = request->analysis->tree->shape;
  const char *const *folders = (const char *const *) request->folders;
  FdFunctionDiff *own = fd_function_diff_new (request->analysis, shape->function[request->node], folders);
  FdId caller = shape->parent[request->node];

  job->result = own;
  if (shape->is_bottom_up || (own && own->lines->len > 0))
    return;
  for (guint i = 0; i < MOST_CALLERS && fd_tree_shape_is_frame (shape, caller);
       i++, caller = shape->parent[caller]) {
    g_autoptr (FdFunctionDiff) diff =
        fd_function_diff_new (request->analysis, shape->function[caller], folders);

    if (diff && diff->lines->len > 0) {
      g_clear_pointer (&job->result, fd_function_diff_free);
      job->result = g_steal_pointer (&diff);
      request->edited_caller = caller;
      return;
    }
  }
}

static char *
describe (const FdAnalysis *analysis, const FdFunctionDiff *diff, FdId caller)
{
  g_autofree char *file = fd_text_printable (fd_path_tail (diff->file));

  if (caller == FD_NONE)
    return g_strdup_printf (diff->lines->len > 0 ? "%s:%u" : _ ("Nothing in this function (%s:%u)"), file,
                            diff->first_line);

  g_autofree char *name =
      fd_fit_name (fd_tree_shape_function (analysis->tree->shape, caller)->name, LONGEST_NAME);
  return g_strdup_printf (_ ("Its caller %s (%s:%u)"), name, file, diff->first_line);
}

/* It wraps, since the part that was edited is often at its end. */
static GtkWidget *
new_line (const char *text, const char *style_class)
{
  GtkWidget *label = fd_label_new (text, style_class);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "attributes", attributes, NULL);
  return label;
}

static void
show_diff (FdEditsView *self, const FdFunctionDiff *diff, FdId caller)
{
  g_autofree char *caption = describe (self->analysis, diff, caller);

  if (diff->lines->len > 0)
    fd_box_clear (self->lines);
  for (guint i = 0; i < MIN (diff->lines->len, MOST_LINES + 1); i++) {
    const char *line = i < MOST_LINES ? g_ptr_array_index (diff->lines, i) : FD_DIFF_GAP;
    g_autofree char *text = fd_text_abridge (line, LONGEST_LINE);
    const char *kind = *line == '-' ? "removed" : "dim-label";

    gtk_box_append (self->lines, new_line (text, *line == '+' ? "added" : kind));
  }
  gtk_label_set_text (self->caption, caption);
  gtk_widget_set_visible (GTK_WIDGET (self->lines), diff->lines->len > 0);
}

static void
found_cb (gpointer owner, FdJob *job)
{
  FdEditsView *self = owner;
  const Request *request = job->data;

  if (request->analysis != self->analysis || request->node != self->node) {
    start (self);
  } else if (job->result) {
    show_diff (self, job->result, request->edited_caller);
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
    Request request = { fd_analysis_ref (self->analysis), self->node,
                        g_variant_dup_bytestring_array (folders, NULL), FD_NONE };

    fd_job_start (&self->job, self, &finding, g_memdup2 (&request, sizeof request));
  }
}

void
fd_edits_view_show (FdEditsView *self, FdAnalysis *analysis, FdId node)
{
  if (analysis == self->analysis && node == self->node)
    return;

  g_clear_pointer (&self->analysis, fd_analysis_unref);
  self->analysis =
      node != FD_NONE && fd_analysis_is_comparison (analysis) ? fd_analysis_ref (analysis) : NULL;
  self->node = node;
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
  gtk_widget_class_bind_template_child (widget_class, FdEditsView, lines);
}

static void
fd_edits_view_init (FdEditsView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
