/* The query's transforms, as chips that can be removed. It gives its window the "transform" actions. */

#include "ui/transforms/fd-transform-bar.h"

#include "model/fd-function-traits.h"
#include "render/fd-captions.h"
#include "ui/fd-toast.h"
#include "ui/fd-widgets.h"
#include "ui/transforms/fd-pattern-bar.h"

#include <glib/gi18n.h>

struct _FdTransformBar {
  FdPanel parent_instance;

  GtkWidget *row;
  GtkBox *chips;
  GtkWidget *pattern_bar;
  GSimpleActionGroup *actions;
  guint n_settings; /* How many of the query's have been looked at. A chip knows its own by that count. */
  FdId followed;    /* The function that was selected when a transform was asked for, or FD_NONE. */
};

G_DEFINE_FINAL_TYPE (FdTransformBar, fd_transform_bar, FD_TYPE_PANEL)

static const char *const toggles[] = { "collapse-recursion", "hide-system" };

/* Ranges and threads get none: the timeline shows them, and the choosers show the rest. */
static void
add_chip (const char *flag, const char *value, gpointer data)
{
  FdTransformBar *self = data;
  g_autofree char *text = fd_describe_setting (flag, value);
  guint index = self->n_settings++;

  if (text == NULL)
    return;

  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (FD_RESOURCE ("transforms/fd-chip.ui"));
  GObject *chip = gtk_builder_get_object (builder, "chip");

  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (builder, "label")), text);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (chip), "u", index);
  gtk_accessible_update_property (GTK_ACCESSIBLE (chip), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
  gtk_box_append (self->chips, GTK_WIDGET (chip));
  if (fd_action_find (self->actions, flag))
    g_simple_action_set_state (fd_action_find (self->actions, flag), g_variant_new_boolean (TRUE));
}

static void
fd_transform_bar_analysis_changed (FdPanel *panel)
{
  FdTransformBar *self = FD_TRANSFORM_BAR (panel);
  const FdGraph *graph = fd_panel_get_graph (self);

  fd_box_clear (self->chips);
  for (gsize i = 0; i < G_N_ELEMENTS (toggles); i++) {
    g_simple_action_set_state (fd_action_find (self->actions, toggles[i]), g_variant_new_boolean (FALSE));
    fd_action_enable (self->actions, toggles[i], graph != NULL);
  }

  fd_action_enable (self->actions, "by-pattern", graph != NULL);

  self->n_settings = 0;
  if (graph)
    fd_query_foreach (graph->analysis->query, add_chip, self);
  gtk_widget_set_visible (self->row, gtk_widget_get_first_child (GTK_WIDGET (self->chips)) != NULL);
}

static void
fd_transform_bar_selection_changed (FdPanel *panel)
{
  fd_action_enable (FD_TRANSFORM_BAR (panel)->actions, "selection",
                    fd_panel_get_selected_function (panel) != FD_NONE);
}

/* A transform changes the path by which the session finds the selected frame again. */
static void
fd_transform_bar_status_changed (FdPanel *panel)
{
  FdTransformBar *self = FD_TRANSFORM_BAR (panel);
  FdSession *session = fd_panel_get_session (self);
  const FdGraph *graph = fd_panel_get_graph (self);
  FdId function = self->followed;

  if (fd_session_is_busy (session) && fd_session_get_progress (session) == NULL)
    return;

  self->followed = FD_NONE;
  if (graph && function != FD_NONE && function != fd_panel_get_selected_function (self))
    fd_session_select_function (session, function);
}

static void
set_query (FdTransformBar *self, const FdQuery *query)
{
  if (fd_query_equal (query, fd_session_get_query (fd_panel_get_session (self))))
    return;

  self->followed = fd_panel_get_selected_function (self);
  fd_session_set_query (fd_panel_get_session (self), query, FD_CHANGE_STEP);
}

/* Asking twice for the same transform, as a key that is held down does, adds one. */
static void
add (FdTransformBar *self, const char *flag, const char *pattern)
{
  g_autoptr (FdQuery) query = fd_query_copy (fd_session_get_query (fd_panel_get_session (self)));
  g_autoptr (GError) error = NULL;

  if (!fd_query_set (query, flag, pattern, &error)) {
    fd_session_set_error (fd_panel_get_session (self), error);
    return;
  }

  const FdTransform *last = &g_array_index (query->transforms, FdTransform, query->transforms->len - 1);
  if (query->transforms->len == 1 || last[-1].kind != last->kind ||
      g_strcmp0 (last[-1].pattern, last->pattern) != 0)
    set_query (self, query);
}

typedef struct {
  FdQuery *query;
  const char *flag; /* Left out wherever it is, */
  guint countdown;  /* as is the setting with this index. */
} Omission;

static void
copy_others (const char *flag, const char *value, gpointer data)
{
  Omission *omission = data;

  if (omission->countdown-- != 0 && g_strcmp0 (flag, omission->flag) != 0)
    fd_query_set (omission->query, flag, value, NULL);
}

static void
omit (FdTransformBar *self, const char *flag, guint index)
{
  g_autoptr (FdQuery) query = fd_query_new ();

  fd_query_foreach (fd_panel_get_graph (self)->analysis->query, copy_others,
                    &(Omission){ query, flag, index });
  set_query (self, query);
}

static void
remove_cb (GSimpleAction *action, GVariant *index, gpointer self)
{
  gtk_widget_activate_action (self, "win.focus-graph", NULL);
  omit (self, NULL, g_variant_get_uint32 (index));
}

static void
toggle_cb (GSimpleAction *action, GVariant *state, gpointer self)
{
  if (g_variant_get_boolean (state))
    add (self, g_action_get_name (G_ACTION (action)), NULL);
  else
    omit (self, g_action_get_name (G_ACTION (action)), G_MAXUINT);
}

/* A library is known by its file's name, since its folder may differ between the sides. */
static void
selection_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  const FdFunction *function = fd_tree_shape_function (graph->analysis->tree->shape, graph->selection);
  const char *flag = g_variant_get_string (parameter, NULL);
  gboolean is_library = g_str_equal (flag, "hide-library");
  g_autofree char *escaped = g_regex_escape_string (
      is_library ? fd_path_tail (fd_function_get_owner (function)) : function->name, -1);
  g_autofree char *pattern = g_strconcat (is_library ? "(^|/)" : "^", escaped, "$", NULL);

  if (is_library && *escaped == '\0')
    fd_toast (self, _ ("The trace does not say which library this function is in"));
  else
    add (self, flag, pattern);
}

static void
by_pattern_cb (GSimpleAction *action, GVariant *unused, gpointer self)
{
  gtk_widget_grab_focus (FD_TRANSFORM_BAR (self)->pattern_bar);
}

static void
fd_transform_bar_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fd_transform_bar_parent_class)->root (widget);

  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (widget)), "transform",
                                  G_ACTION_GROUP (FD_TRANSFORM_BAR (widget)->actions));
}

static void
fd_transform_bar_finalize (GObject *object)
{
  g_object_unref (FD_TRANSFORM_BAR (object)->actions);

  G_OBJECT_CLASS (fd_transform_bar_parent_class)->finalize (object);
}

static void
fd_transform_bar_class_init (FdTransformBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fd_transform_bar_finalize;
  widget_class->root = fd_transform_bar_root;
  FD_PANEL_CLASS (klass)->analysis_changed = fd_transform_bar_analysis_changed;
  FD_PANEL_CLASS (klass)->selection_changed = fd_transform_bar_selection_changed;
  FD_PANEL_CLASS (klass)->status_changed = fd_transform_bar_status_changed;

  g_type_ensure (FD_TYPE_PATTERN_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("transforms/fd-transform-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, row);
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, chips);
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, pattern_bar);
}

static void
fd_transform_bar_init (FdTransformBar *self)
{
  static const GActionEntry entries[] = {
    { .name = "selection", .activate = selection_cb, .parameter_type = "s" },
    { .name = "by-pattern", .activate = by_pattern_cb },
    { .name = "remove", .activate = remove_cb, .parameter_type = "u" },
    { .name = "collapse-recursion", .state = "false", .change_state = toggle_cb },
    { .name = "hide-system", .state = "false", .change_state = toggle_cb },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->followed = FD_NONE;
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
}
