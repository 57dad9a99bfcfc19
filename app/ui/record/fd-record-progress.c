/* Shows how a recording is going, and the program's output. */

#include "ui/record/fd-record-progress.h"

#include "base/fd-text.h"
#include "ui/fd-panel.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

#define MOST_LINES 2000
#define LONGEST_LINE 1000

struct _FdRecordProgress {
  AdwBin parent_instance;

  GtkWidget *spinner;
  GtkImage *icon;
  GtkLabel *headline;
  GtkLabel *failure;
  GtkLabel *detail;
  GtkWidget *result_button;
  GtkProgressBar *bar;
  GtkLabel *estimate;
  FdIntervalChart *chart;
  GtkTextView *output;
  GtkTextMark *end;
};

G_DEFINE_FINAL_TYPE (FdRecordProgress, fd_record_progress, ADW_TYPE_BIN)

static gboolean
is_scrolled_to_end (GtkTextView *view)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));

  return gtk_adjustment_get_value (scroll) + 2 * gtk_adjustment_get_page_size (scroll) >=
         gtk_adjustment_get_upper (scroll);
}

/* The outcome takes some of the output's room. */
static void
page_size_cb (FdRecordProgress *self)
{
  if (is_scrolled_to_end (self->output))
    gtk_text_view_scroll_mark_onscreen (self->output, self->end);
}

static GString *
make_printable (GBytes *lines)
{
  GString *text = g_string_new (NULL);

  for (FdSpan rest = { g_bytes_get_data (lines, NULL), g_bytes_get_size (lines) }; rest.length > 0;) {
    g_autofree char *line = fd_span_to_string (fd_span_trim_end (fd_span_take_until (&rest, '\n')));
    g_autofree char *shown = fd_text_abridge (line, LONGEST_LINE);

    g_string_append_printf (text, "%s\n", shown);
  }
  return text;
}

static void
append_output (FdRecordProgress *self, GBytes *lines, gboolean follows)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
  g_autoptr (GString) text = make_printable (lines);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert (buffer, &end, text->str, -1);
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_get_iter_at_line (buffer, &end,
                                    MAX (gtk_text_buffer_get_line_count (buffer) - MOST_LINES, 0));
  gtk_text_buffer_delete (buffer, &start, &end);
  if (follows)
    gtk_text_view_scroll_mark_onscreen (self->output, self->end);
}

static void
show_status (FdRecordProgress *self, FdRecordJob *job)
{
  double fraction = 0;
  g_autofree char *status = fd_record_job_dup_status (job, &fraction);

  gtk_label_set_text (self->headline, status);
  gtk_progress_bar_set_fraction (self->bar, fraction);
}

static void
show_end (FdRecordProgress *self, const char *icon, const char *style, const char *headline)
{
  gtk_image_set_from_icon_name (self->icon, icon);
  gtk_widget_set_css_classes (GTK_WIDGET (self->icon), (const char *[]){ style, NULL });
  gtk_label_set_text (self->headline, headline);
}

static void
show_outcome (FdRecordProgress *self, FdRecordJob *job)
{
  const FdSavedRecording *saved = fd_record_job_get_saved (job);
  const GError *failure = fd_record_job_get_failure (job);
  const char *answer = fd_record_job_get_answer (job);
  gboolean was_stopped = g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  gboolean can_go_on = was_stopped && fd_record_job_is_bisect (job);

  if (failure == NULL)
    show_end (self, "emblem-ok-symbolic", "success", answer ? answer : _ ("Recording Finished"));
  else if (answer)
    show_end (self, "dialog-question-symbolic", "warning", answer);
  else if (was_stopped)
    show_end (self, "media-playback-stop-symbolic", "dim-label",
              can_go_on ? _ ("Bisecting Stopped") : _ ("Recording Stopped"));
  else
    show_end (self, "dialog-error-symbolic", "error", _ ("Recording Failed"));

  fd_label_show_message (self->failure, failure && !was_stopped ? failure->message : NULL);
  fd_label_show (self->detail, saved       ? saved->summary
                               : can_go_on ? _ ("Bisect again to go on from the last finished step.")
                                           : _ ("Nothing was saved."));
}

void
fd_record_progress_update (FdRecordProgress *self, FdRecordJob *job)
{
  gboolean is_done = fd_record_job_is_done (job);
  g_autoptr (GBytes) lines = fd_record_job_take_output (job);
  g_autofree char *estimate = NULL;
  g_autoptr (GArray) intervals = fd_record_job_dup_intervals (job, &estimate);

  fd_label_show (self->estimate, estimate);
  fd_interval_chart_set (self->chart, intervals);
  if (g_bytes_get_size (lines) > 0 || is_done)
    append_output (self, lines, is_done || is_scrolled_to_end (self->output));
  gtk_widget_set_visible (self->spinner, !is_done);
  gtk_widget_set_visible (self->result_button, is_done && fd_record_job_get_saved (job));
  (is_done ? show_outcome : show_status) (self, job);
}

void
fd_record_progress_add_remark (FdRecordProgress *self, const char *remark)
{
  g_autofree char *text = g_strjoin (" ", gtk_label_get_text (self->detail), remark, NULL);

  fd_label_show (self->detail, text);
}

void
fd_record_progress_clear (FdRecordProgress *self)
{
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->output), "", 0);
  fd_label_show (self->failure, NULL);
  fd_label_show (self->detail, NULL);
}

static void
fd_record_progress_class_init (FdRecordProgressClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (FD_TYPE_INTERVAL_CHART);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("record/fd-record-progress.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, spinner);
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, icon);
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, headline);
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, failure);
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, detail);
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, result_button);
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, bar);
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, estimate);
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, chart);
  gtk_widget_class_bind_template_child (widget_class, FdRecordProgress, output);
}

static void
fd_record_progress_init (FdRecordProgress *self)
{
  GtkTextIter end;

  gtk_widget_init_template (GTK_WIDGET (self));

  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
  gtk_text_buffer_set_enable_undo (buffer, FALSE);
  gtk_text_buffer_get_end_iter (buffer, &end);
  self->end = gtk_text_buffer_create_mark (buffer, NULL, &end, FALSE);
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->output)),
                           "notify::page-size", G_CALLBACK (page_size_cb), self, G_CONNECT_SWAPPED);
}
