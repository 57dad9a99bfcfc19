/* The query's transforms, as chips that can be removed. It gives its window the "transform" actions. */

#include "ui/transforms/fd-transform-bar.h"

#include "library/fd-transform-sets.h"
#include "model/fd-function-traits.h"
#include "render/fd-captions.h"
#include "ui/fd-toast.h"
#include "ui/fd-widgets.h"

#include <glib/gi18n.h>

struct _FdTransformBar {
  FdPanel parent_instance;

  GtkWidget *scroller;
  GtkBox *chips;
  GtkMenuButton *add;
  GMenu *sets_menu;
  GMenu *forget_menu;
  GtkWidget *set_name;
  AdwBin *inline_row;
  AdwBin *spare_row;
  GtkWidget *pattern_bar;
  GSimpleActionGroup *actions;
  GHashTable *sets;  /* From each name to its GStrv, as they were last read. */
  gboolean is_named; /* The transforms are such a set, and share one chip. */
  guint n_settings;  /* How many of the query's have been looked at. A chip knows its own by that count. */
  FdId followed;     /* The function that was selected when a transform was asked for, or FD_NONE. */
};

G_DEFINE_FINAL_TYPE (FdTransformBar, fd_transform_bar, FD_TYPE_PANEL)

static const char *const toggles[] = { "collapse-recursion", "hide-system", "by-library", "by-file" };

/* Stands for the index of a setting, in a chip that removes every transform. */
#define ALL_TRANSFORMS G_MAXUINT

static void
move_chips (FdTransformBar *self)
{
  g_autoptr (GtkWidget) chips = g_object_ref (self->scroller);

  adw_bin_set_child (ADW_BIN (gtk_widget_get_parent (chips)), NULL);
  adw_bin_set_child (fd_panel_is_narrow (self) ? self->spare_row : self->inline_row, chips);
}

void
fd_transform_bar_set_rows (FdTransformBar *self, AdwBin *spare_row, GtkWidget *pattern_bar)
{
  self->spare_row = spare_row;
  self->pattern_bar = pattern_bar;
  g_signal_connect (self, "notify::narrow", G_CALLBACK (move_chips), NULL);
}

static void
add_chip (FdTransformBar *self, const char *text, const char *tooltip, guint index)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (FD_RESOURCE ("transforms/fd-chip.ui"));
  GObject *chip = gtk_builder_get_object (builder, "chip");

  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (builder, "label")), text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (chip), tooltip);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (chip), "u", index);
  gtk_accessible_update_property (GTK_ACCESSIBLE (chip), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
  gtk_box_append (self->chips, GTK_WIDGET (chip));
}

/* Ranges and threads get no chip: the timeline shows them, and the choosers show the rest. */
static void
show_setting (const char *flag, const char *value, gpointer data)
{
  FdTransformBar *self = data;
  g_autofree char *text = fd_describe_setting (flag, value);
  g_autofree char *tooltip = text ? g_strdup_printf (_ ("Remove “%s”"), text) : NULL;

  if (text && !(self->is_named && fd_flag_is_transform (flag)))
    add_chip (self, text, tooltip, self->n_settings);
  if (fd_action_find (self->actions, flag))
    g_simple_action_set_state (fd_action_find (self->actions, flag), g_variant_new_boolean (TRUE));
  self->n_settings++;
}

static void
show_query (FdTransformBar *self, const FdQuery *query)
{
  g_auto (GStrv) transforms = fd_transform_set_from_query (query);
  GHashTableIter iter;
  gpointer name = NULL;
  gpointer set = NULL;

  self->is_named = FALSE;
  for (g_hash_table_iter_init (&iter, self->sets);
       *transforms && !self->is_named && g_hash_table_iter_next (&iter, &name, &set);)
    self->is_named = g_strv_equal (set, (const char *const *) transforms);
  if (self->is_named) {
    g_autofree char *words = fd_describe_shape (query);

    add_chip (self, name, words, ALL_TRANSFORMS);
  }
  self->n_settings = 0;
  fd_query_foreach (query, show_setting, self);
  gtk_widget_set_visible (self->set_name, *transforms != NULL);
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

  if (graph)
    show_query (self, graph->analysis->query);
  gtk_widget_set_visible (self->scroller, gtk_widget_get_first_child (GTK_WIDGET (self->chips)) != NULL);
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
  const char *flag; /* Left out wherever it is; or if this is NULL, the setting with the next index. */
  guint index;
  guint n_seen;
} Omission;

static void
copy_others (const char *flag, const char *value, gpointer data)
{
  Omission *self = data;
  gboolean is_indexed =
      self->index == ALL_TRANSFORMS ? fd_flag_is_transform (flag) : self->index == self->n_seen++;

  if (!(self->flag ? g_str_equal (flag, self->flag) : is_indexed))
    fd_query_set (self->query, flag, value, NULL);
}

static void
omit (FdTransformBar *self, const char *flag, guint index)
{
  g_autoptr (FdQuery) query = fd_query_new ();

  fd_query_foreach (fd_panel_get_graph (self)->analysis->query, copy_others,
                    &(Omission){ query, flag, index, 0 });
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
    omit (self, g_action_get_name (G_ACTION (action)), 0);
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
add_set_item (GMenu *menu, const char *name, const char *action)
{
  g_autoptr (GString) label = g_string_new (name);

  /* A menu takes an underscore for a mnemonic. */
  g_string_replace (label, "_", "__", 0);

  g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target (item, action, "s", name);
  g_menu_append_item (menu, item);
}

/* Another window may have saved one, so this is done each time that the menu opens. */
static void
read_sets (GtkMenuButton *button, gpointer data)
{
  FdTransformBar *self = data;
  g_auto (GStrv) names = fd_transform_sets_list ();

  g_hash_table_remove_all (self->sets);
  g_menu_remove_all (self->sets_menu);
  g_menu_remove_all (self->forget_menu);
  for (GStrv name = names; *name; name++) {
    GStrv set = g_utf8_validate (*name, -1, NULL) ? fd_transform_set_load (*name, NULL) : NULL;

    if (set) {
      g_hash_table_insert (self->sets, g_strdup (*name), set);
      add_set_item (self->sets_menu, *name, "transform.add-set");
      add_set_item (self->forget_menu, *name, "transform.forget-set");
    }
  }
  if (g_hash_table_size (self->sets) == 0)
    g_menu_append (self->forget_menu, _ ("None Saved Yet"), "transform.none");
}

static void
save_set (FdTransformBar *self, const char *name, GStrv set)
{
  g_autoptr (GError) error = NULL;

  if (!fd_transform_set_save (name, (const char *const *) set, &error))
    fd_session_set_error (fd_panel_get_session (self), error);
  read_sets (self->add, self);
  fd_transform_bar_analysis_changed (FD_PANEL (self));
}

static void
save_set_cb (FdTransformBar *self, GtkEditable *entry)
{
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (entry)));
  g_auto (GStrv) set = fd_transform_set_from_query (fd_session_get_query (fd_panel_get_session (self)));

  gtk_editable_set_text (entry, "");
  gtk_menu_button_popdown (self->add);
  save_set (self, name, set);
}

static void
forget_set_cb (GSimpleAction *action, GVariant *name, gpointer self)
{
  save_set (self, g_variant_get_string (name, NULL), NULL);
}

static void
add_set_cb (GSimpleAction *action, GVariant *name, gpointer self)
{
  g_autoptr (FdQuery) query = fd_query_copy (fd_session_get_query (fd_panel_get_session (self)));
  g_auto (GStrv) present = fd_transform_set_from_query (query);
  GStrv set = g_hash_table_lookup (FD_TRANSFORM_BAR (self)->sets, g_variant_get_string (name, NULL));

  if (set == NULL || g_strv_equal ((const char *const *) set, (const char *const *) present))
    return;
  for (; *set; set += 2)
    fd_query_set (query, set[0], set[1], NULL);
  set_query (self, query);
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
  g_hash_table_unref (FD_TRANSFORM_BAR (object)->sets);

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

  gtk_widget_class_set_template_from_resource (widget_class, FD_RESOURCE ("transforms/fd-transform-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, scroller);
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, inline_row);
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, chips);
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, add);
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, sets_menu);
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, forget_menu);
  gtk_widget_class_bind_template_child (widget_class, FdTransformBar, set_name);
  gtk_widget_class_bind_template_callback (widget_class, save_set_cb);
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
    { .name = "by-library", .state = "false", .change_state = toggle_cb },
    { .name = "by-file", .state = "false", .change_state = toggle_cb },
    { .name = "add-set", .activate = add_set_cb, .parameter_type = "s" },
    { .name = "forget-set", .activate = forget_set_cb, .parameter_type = "s" },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->followed = FD_NONE;
  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
  self->sets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
  read_sets (self->add, self);
  gtk_popover_menu_add_child (GTK_POPOVER_MENU (gtk_menu_button_get_popover (self->add)), self->set_name,
                              "set-name");
  gtk_menu_button_set_create_popup_func (self->add, read_sets, self, NULL);
}
