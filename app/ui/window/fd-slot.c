/* The button of one side, chosen by the property "side": its name, runs and total, and the ways to change it.
 */

#include "ui/window/fd-slot.h"

#include "base/fd-text.h"
#include "render/fd-captions.h"
#include "ui/fd-dialogs.h"
#include "ui/fd-widgets.h"
#include "ui/library/fd-trace-picker.h"
#include "ui/session/fd-opening.h"

#include <glib/gi18n.h>

/* Beside the verdict a name must leave room for it. In the narrow layout, the sides have a row of their own.
 */
#define NAME_CHARACTERS 16
#define NARROW_NAME_CHARACTERS 32

struct _FdSlot {
  FdPanel parent_instance;

  FdSide side;
  GtkMenuButton *button;
  GtkLabel *role;
  GtkLabel *name;
  GtkLabel *total;
  GtkWidget *more;
  GtkWidget *keep;
};

enum {
  PROP_SIDE = 1,
};

G_DEFINE_FINAL_TYPE (FdSlot, fd_slot, FD_TYPE_PANEL)

static const char *
role_of (FdSlot *self, const FdAnalysis *analysis)
{
  if (!fd_analysis_is_comparison (analysis))
    return _ ("Trace");
  return self->side == FD_BEFORE ? _ ("Before") : _ ("After");
}

static void
show_trace (FdSlot *self, const FdAnalysis *analysis, const FdTrace *trace)
{
  const FdProfile *first = fd_trace_get_run (trace, 0);
  g_autofree char *name = fd_text_printable (analysis->names[self->side]);
  g_autofree char *origin = fd_text_printable (first->origin);
  g_autofree char *runs = fd_format_run_count (analysis->tree->n_used[self->side], trace->runs->len);
  g_autofree char *total = fd_format_value (fd_analysis_raw (analysis, self->side, FD_TOTAL, FD_ROOT),
                                            analysis->metrics[self->side]->unit);
  g_autofree char *spoken = g_strdup_printf ("%s: %s, %s, %s", role_of (self, analysis), name, runs, total);
  g_autofree char *tooltip = g_strstrip (g_strdup_printf ("%s (%s)\n%s", name, first->format, origin));
  g_autofree char *role = g_strjoin (" · ", role_of (self, analysis), runs, NULL);

  gtk_label_set_text (self->role, role);
  gtk_label_set_text (self->name, name);
  gtk_label_set_text (self->total, total);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->button), tooltip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken, -1);
}

static void
fd_slot_analysis_changed (FdPanel *panel)
{
  FdSlot *self = FD_SLOT (panel);
  const FdAnalysis *analysis = fd_session_get_analysis (fd_panel_get_session (self));
  const FdTrace *trace = analysis ? analysis->traces[self->side] : NULL;

  gtk_widget_set_visible (self->more, trace != NULL);
  gtk_widget_set_visible (self->keep, trace && fd_analysis_is_comparison (analysis));
  fd_widget_set_class (self->button, "empty", trace == NULL);
  if (trace) {
    show_trace (self, analysis, trace);
  } else {
    gtk_label_set_text (self->role, _ ("After"));
    gtk_label_set_text (self->name, _ ("Compare With…"));
    gtk_label_set_text (self->total, "");
    gtk_widget_set_tooltip_text (GTK_WIDGET (self->button), NULL);
    gtk_accessible_update_property (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                    _ ("Compare With…"), -1);
  }
}

static void
fit_name (FdSlot *self)
{
  gtk_label_set_max_width_chars (self->name,
                                 fd_panel_is_narrow (self) ? NARROW_NAME_CHARACTERS : NAME_CHARACTERS);
}

static void
replace_cb (GtkWidget *widget, const char *const *paths)
{
  fd_replace_side (fd_panel_get_session (widget), FD_SLOT (widget)->side, paths);
}

static void
add_runs_cb (GtkWidget *widget, const char *const *paths)
{
  fd_session_add_runs (fd_panel_get_session (widget), FD_SLOT (widget)->side, paths);
}

static void
load_symbols_cb (GtkWidget *widget, const char *const *paths)
{
  fd_session_load_symbols (fd_panel_get_session (widget), FD_SLOT (widget)->side, paths[0]);
}

static void
picked_cb (FdSlot *self, const char *const *paths)
{
  gtk_menu_button_popdown (self->button);
  replace_cb (GTK_WIDGET (self), paths);
}

static void
act_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  FdSession *session = fd_panel_get_session (widget);
  FdSide side = FD_SLOT (widget)->side;

  gtk_menu_button_popdown (FD_SLOT (widget)->button);
  if (g_str_equal (action, "slot.choose"))
    fd_choose (widget, FD_CHOOSE_FILES, _ ("Choose a Trace or Its Runs"), NULL, replace_cb);
  else if (g_str_equal (action, "slot.record"))
    gtk_widget_activate_action (widget, "record.side", "u", side);
  else if (g_str_equal (action, "slot.add-runs"))
    fd_choose (widget, FD_CHOOSE_FILES, _ ("Add Runs"), NULL, add_runs_cb);
  else if (g_str_equal (action, "slot.load-symbols"))
    fd_choose (widget, FD_CHOOSE_FILE, _ ("Choose an ELF File, nm Listing or R8 Mapping"), NULL,
               load_symbols_cb);
  else if (g_str_equal (action, "slot.save"))
    gtk_widget_activate_action (widget, "library.save-side", "u", side);
  else
    fd_session_set_traces (session, fd_session_get_trace (session, side), NULL, NULL);
}

static void
fd_slot_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  FD_SLOT (object)->side = g_value_get_uint (value);
}

static void
fd_slot_class_init (FdSlotClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = fd_slot_set_property;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_slot_analysis_changed;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_SIDE,
      g_param_spec_uint ("side", NULL, NULL, FD_BEFORE, FD_AFTER, FD_BEFORE,
                         G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));

  g_type_ensure (FD_TYPE_TRACE_PICKER);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("window/fd-slot.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdSlot, button);
  gtk_widget_class_bind_template_child (widget_class, FdSlot, role);
  gtk_widget_class_bind_template_child (widget_class, FdSlot, name);
  gtk_widget_class_bind_template_child (widget_class, FdSlot, total);
  gtk_widget_class_bind_template_child (widget_class, FdSlot, more);
  gtk_widget_class_bind_template_child (widget_class, FdSlot, keep);
  gtk_widget_class_bind_template_callback (widget_class, picked_cb);
  gtk_widget_class_bind_template_callback (widget_class, fit_name);
  gtk_widget_class_install_action (widget_class, "slot.choose", NULL, act_cb);
  gtk_widget_class_install_action (widget_class, "slot.record", NULL, act_cb);
  gtk_widget_class_install_action (widget_class, "slot.add-runs", NULL, act_cb);
  gtk_widget_class_install_action (widget_class, "slot.load-symbols", NULL, act_cb);
  gtk_widget_class_install_action (widget_class, "slot.save", NULL, act_cb);
  gtk_widget_class_install_action (widget_class, "slot.keep", NULL, act_cb);
}

static void
fd_slot_init (FdSlot *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fit_name (self);

  /* A menu button puts its child in a box that it centers. */
  gtk_widget_set_halign (gtk_widget_get_parent (gtk_menu_button_get_child (self->button)), GTK_ALIGN_FILL);
}
