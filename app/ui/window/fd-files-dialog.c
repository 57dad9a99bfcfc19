/* Offers the families of some files as Before and After, or their sum and their mean. */

#include "ui/window/fd-files-dialog.h"

#include "base/fd-text.h"

#include <glib/gi18n.h>

#define LONGEST_LABEL 32

struct _FdFilesDialog {
  AdwMessageDialog parent_instance;

  GtkDropDown *before;
  GtkDropDown *after;
  FdSession *session;
  GError *question;
  guint chosen[FD_N_SIDES]; /* The index of each side's family. */
};

G_DEFINE_FINAL_TYPE (FdFilesDialog, fd_files_dialog, ADW_TYPE_MESSAGE_DIALOG)

/* Choosing the other side's family swaps the two. */
static void
selected_cb (FdFilesDialog *self, GParamSpec *property, GtkDropDown *chooser)
{
  FdSide side = chooser == self->before ? FD_BEFORE : FD_AFTER;
  guint previous = self->chosen[side];

  self->chosen[side] = gtk_drop_down_get_selected (chooser);
  if (self->chosen[FD_BEFORE] == self->chosen[FD_AFTER])
    gtk_drop_down_set_selected (side == FD_BEFORE ? self->after : self->before, previous);
}

static void
response_cb (FdFilesDialog *self, const char *response)
{
  const GPtrArray *families = fd_files_error_get_families (self->question);

  if (g_str_equal (response, "compare"))
    fd_session_answer_with_sides (self->session, g_ptr_array_index (families, self->chosen[FD_BEFORE]),
                                  g_ptr_array_index (families, self->chosen[FD_AFTER]));
  else if (!g_str_equal (response, "cancel"))
    fd_session_answer (self->session, g_str_equal (response, "runs") ? FD_FILES_RUNS : FD_FILES_PARTS);
}

static void
offer_sides (FdFilesDialog *self, const GPtrArray *families)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  for (guint i = 0; i < families->len; i++) {
    const FdFamily *family = g_ptr_array_index (families, i);
    g_autofree char *label = fd_text_abridge (family->label, LONGEST_LABEL);

    gtk_string_list_take (labels,
                          g_strdup_printf (ngettext ("%s (%u file)", "%s (%u files)", family->paths->len),
                                           label, family->paths->len));
  }
  self->chosen[FD_AFTER] = families->len - 1;
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    GtkDropDown *chooser = side == FD_BEFORE ? self->before : self->after;

    g_object_set (chooser, "model", labels, "selected", self->chosen[side], NULL);
    g_signal_connect_object (chooser, "notify::selected", G_CALLBACK (selected_cb), self, G_CONNECT_SWAPPED);
  }
}

/* Which button is the default is known only once the buttons have been laid out. */
static gboolean
focus_default_cb (GtkWidget *self, GdkFrameClock *clock, gpointer unused)
{
  if (gtk_widget_get_width (self) > 0)
    gtk_window_set_focus (GTK_WINDOW (self), gtk_window_get_default_widget (GTK_WINDOW (self)));
  return gtk_widget_get_width (self) == 0;
}

/* Over a window that has no size yet, as at the start, libadwaita 1.2 would draw no buttons. */
static gboolean
present_cb (GtkWidget *parent, GdkFrameClock *clock, gpointer self)
{
  if (gtk_widget_get_width (parent) == 0)
    return G_SOURCE_CONTINUE;

  gtk_window_set_transient_for (self, GTK_WINDOW (parent));
  gtk_widget_add_tick_callback (self, focus_default_cb, NULL, NULL);
  gtk_window_present (self);
  return G_SOURCE_REMOVE;
}

static void
discard_unless_shown (gpointer self)
{
  if (!gtk_widget_get_visible (self))
    gtk_window_destroy (self);
}

void
fd_files_dialog_present (GtkWindow *parent, FdSession *session, const GError *question)
{
  FdFilesDialog *self = g_object_new (FD_TYPE_FILES_DIALOG, NULL);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (self);
  gboolean has_sides = question->code == FD_FILES_ERROR_SIDES;
  const char *likeliest = has_sides ? "compare" : "parts";

  self->session = g_object_ref (session);
  self->question = g_error_copy (question);
  if (has_sides) {
    offer_sides (self, fd_files_error_get_families (question));
  } else {
    adw_message_dialog_set_extra_child (dialog, NULL);
    adw_message_dialog_set_heading (dialog, _ ("One Run or Several?"));
    adw_message_dialog_set_body (dialog,
                                 _ ("These files could come from the processes of one execution, which "
                                    "add up, or from repetitions, which are averaged."));
  }
  adw_message_dialog_add_response (dialog, likeliest, has_sides ? _ ("C_ompare") : _ ("Add _Up as One Run"));
  adw_message_dialog_set_response_appearance (dialog, likeliest, ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, likeliest);
  gtk_widget_add_tick_callback (GTK_WIDGET (parent), present_cb, self, discard_unless_shown);
}

static void
fd_files_dialog_finalize (GObject *object)
{
  FdFilesDialog *self = FD_FILES_DIALOG (object);

  g_clear_object (&self->session);
  g_clear_error (&self->question);

  G_OBJECT_CLASS (fd_files_dialog_parent_class)->finalize (object);
}

static void
fd_files_dialog_class_init (FdFilesDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_files_dialog_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-files-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdFilesDialog, before);
  gtk_widget_class_bind_template_child (widget_class, FdFilesDialog, after);
  gtk_widget_class_bind_template_callback (widget_class, response_cb);
}

static void
fd_files_dialog_init (FdFilesDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
