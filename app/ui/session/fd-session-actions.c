/* A session's actions, which buttons, menus and keys share. */

#include "ui/session/fd-session.h"

#include "ui/fd-widgets.h"

#define ZOOM_STEP 1.6

/* Each is a stateful action with the name of the flag or setting that it stands for. */
static const char *const view_settings[] = { "view", "color-by", "root", "order", "pane", NULL };
static const char *const query_flags[] = { "metric", "scale", "group", "show", NULL };
static const char *const query_switches[] = { "bottom-up", "chart", "no-fade", NULL };

static const FdGraph *
graph_of (gpointer session)
{
  return fd_session_get_graph (session);
}

static void
change_view_cb (GSimpleAction *action, GVariant *value, gpointer session)
{
  fd_session_set_view (session, g_action_get_name (G_ACTION (action)), g_variant_get_string (value, NULL),
                       NULL);
}

static void
change_flag_cb (GSimpleAction *action, GVariant *value, gpointer session)
{
  fd_session_set_flag (session, g_action_get_name (G_ACTION (action)), g_variant_get_string (value, NULL));
}

static void
change_switch_cb (GSimpleAction *action, GVariant *value, gpointer session)
{
  fd_session_set_flag (session, g_action_get_name (G_ACTION (action)),
                       g_variant_get_boolean (value) ? NULL : "off");
}

/* The view, with the three differential ones as one. */
static void
change_layout_cb (GSimpleAction *action, GVariant *value, gpointer session)
{
  const char *layout = g_variant_get_string (value, NULL);

  if (!g_str_equal (layout, "diff") || !fd_view_is_differential (graph_of (session)->view))
    fd_session_set_view (session, "view", layout, NULL);
}

static void
swap_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  fd_session_swap (session);
}

static void
cancel_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  fd_session_cancel (session);
}

static void
back_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  fd_session_go (session, FD_BACK);
}

static void
forward_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  fd_session_go (session, FD_FORWARD);
}

static void
redo_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  fd_session_undo (session, FD_FORWARD);
}

static void
zoom_in_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  fd_session_zoom (session, fd_graph_magnify (graph_of (session), ZOOM_STEP, 0.5), FD_CHANGE_GESTURE);
}

static void
zoom_out_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  fd_session_zoom (session, fd_graph_magnify (graph_of (session), 1 / ZOOM_STEP, 0.5), FD_CHANGE_GESTURE);
}

static void
zoom_reset_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  fd_session_zoom (session, FD_ZOOM_TO (FD_ROOT), FD_CHANGE_STEP);
}

static void
zoom_to_selection_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  fd_session_zoom (session, FD_ZOOM_TO (graph_of (session)->selection), FD_CHANGE_STEP);
}

static void
step_through_matches_cb (GSimpleAction *action, GVariant *unused, gpointer session)
{
  gboolean backwards = g_str_equal (g_action_get_name (G_ACTION (action)), "previous-match");

  fd_session_go_to_match (session, backwards ? FD_BACK : FD_FORWARD);
}

static const GActionEntry entries[] = {
  { .name = "layout", .parameter_type = "s", .state = "'diff'", .change_state = change_layout_cb },
  { .name = "swap", .activate = swap_cb },
  { .name = "cancel", .activate = cancel_cb },
  { .name = "back", .activate = back_cb },
  { .name = "forward", .activate = forward_cb },
  { .name = "redo", .activate = redo_cb },
  { .name = "zoom-in", .activate = zoom_in_cb },
  { .name = "zoom-out", .activate = zoom_out_cb },
  { .name = "zoom-reset", .activate = zoom_reset_cb },
  { .name = "zoom-to-selection", .activate = zoom_to_selection_cb },
  { .name = "next-match", .activate = step_through_matches_cb },
  { .name = "previous-match", .activate = step_through_matches_cb },
};

static void
enable (GActionMap *actions, const char *const *names, gboolean enabled)
{
  for (; *names; names++)
    fd_action_enable (actions, *names, enabled);
}

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static gboolean
has_times (const FdCallTree *tree)
{
  return fd_call_tree_has_times (tree, FD_BEFORE) && fd_call_tree_has_times (tree, tree->n_sides - 1);
}

static void
update_enabled (GActionMap *actions, FdSession *session)
{
  const FdGraph *graph = graph_of (session);

  enable (actions, query_flags, graph != NULL);
  enable (actions, query_switches, graph != NULL);
  enable (actions, NAMES ("chart"), graph && has_times (graph->analysis->tree));
  enable (actions, NAMES ("zoom-in"), graph != NULL);
  enable (actions, NAMES ("layout", "view", "swap", "scale", "color-by", "no-fade", "show"),
          graph && fd_analysis_is_comparison (graph->analysis));
  enable (actions, NAMES ("cancel"), fd_session_is_busy (session));
  enable (actions, NAMES ("back"), fd_session_can_go (session, FD_BACK));
  enable (actions, NAMES ("forward"), fd_session_can_go (session, FD_FORWARD));
  enable (actions, NAMES ("redo"), fd_session_peek_undo (session, FD_FORWARD) != 0);
  enable (actions, NAMES ("zoom-out", "zoom-reset"),
          graph && (graph->zoom.frame != FD_ROOT || graph->zoom.span < 1));
  enable (actions, NAMES ("zoom-to-selection"), graph && graph->selection != FD_NONE);
  enable (actions, NAMES ("next-match", "previous-match"),
          fd_session_is_searching (session) || (graph && graph->search && graph->search->n_frames > 0));
}

static void
collect_setting (const char *name, const char *value, gpointer settings)
{
  g_hash_table_insert (settings, g_strdup (name), g_strdup (value));
}

static void
show_states (GActionMap *actions, const char *const *names, GHashTable *settings)
{
  for (; *names; names++) {
    const char *value = g_hash_table_lookup (settings, *names);
    GSimpleAction *action = fd_action_find (actions, *names);

    if (g_action_get_parameter_type (G_ACTION (action)))
      g_simple_action_set_state (action,
                                 g_variant_new_take_string (g_utf8_make_valid (value ? value : "", -1)));
    else
      g_simple_action_set_state (action, g_variant_new_boolean (g_hash_table_contains (settings, *names)));
  }
}

static void
update_cb (GActionMap *actions, FdSession *session)
{
  static const char *const defaults[][2] = {
    { "view", "diff" },  { "color-by", "total" }, { "root", "top" }, { "scale", "auto" },
    { "group", "none" }, { "order", "weight" },   { "show", "all" },
  };
  g_autoptr (GHashTable) settings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  const FdViewState *view = fd_session_get_view (session);

  for (gsize i = 0; i < G_N_ELEMENTS (defaults); i++)
    collect_setting (defaults[i][0], defaults[i][1], settings);
  if (graph_of (session))
    collect_setting ("metric", graph_of (session)->analysis->metrics[FD_BEFORE]->name, settings);
  collect_setting ("layout", fd_view_id (fd_view_is_differential (view->view) ? FD_VIEW_DIFF : view->view),
                   settings);
  fd_view_state_foreach (view, collect_setting, settings);
  fd_query_foreach (fd_session_get_query (session), collect_setting, settings);

  show_states (actions, view_settings, settings);
  show_states (actions, query_flags, settings);
  show_states (actions, query_switches, settings);
  show_states (actions, NAMES ("layout"), settings);
  update_enabled (actions, session);
}

static void
add_stateful (GActionMap *actions, const char *const *names, GActionEntry entry, FdSession *session)
{
  for (; *names; names++) {
    entry.name = *names;
    g_action_map_add_action_entries (actions, &entry, 1, session);
  }
}

GSimpleActionGroup *
fd_session_create_actions (FdSession *self)
{
  GActionMap *actions = G_ACTION_MAP (g_simple_action_group_new ());

  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), self);
  add_stateful (actions, view_settings,
                (GActionEntry){ .parameter_type = "s", .state = "''", .change_state = change_view_cb }, self);
  add_stateful (actions, query_flags,
                (GActionEntry){ .parameter_type = "s", .state = "''", .change_state = change_flag_cb }, self);
  add_stateful (actions, query_switches, (GActionEntry){ .state = "false", .change_state = change_switch_cb },
                self);

  for (const char *const *signal = NAMES ("view-changed", "selection-changed", "status-changed"); *signal;
       signal++)
    g_signal_connect_object (self, *signal, G_CALLBACK (update_cb), actions, G_CONNECT_SWAPPED);
  update_cb (actions, self);
  return G_SIMPLE_ACTION_GROUP (actions);
}
