/* The base of every part of the window, which ties it to a session. */

#include "ui/fd-panel.h"

typedef struct {
  FdSession *session;
  gboolean narrow;
} FdPanelPrivate;

enum {
  PROP_NARROW = 1,
};

G_DEFINE_TYPE_WITH_PRIVATE (FdPanel, fd_panel, ADW_TYPE_BIN)

static FdPanelPrivate *
private_of (gpointer self)
{
  return fd_panel_get_instance_private (FD_PANEL (self));
}

/* The signals that bring a panel up to date, in their order. */
static const struct {
  const char *name;
  glong method;
} signals[] = {
  { "analysis-changed", G_STRUCT_OFFSET (FdPanelClass, analysis_changed) },
  { "view-changed", G_STRUCT_OFFSET (FdPanelClass, view_changed) },
  { "selection-changed", G_STRUCT_OFFSET (FdPanelClass, selection_changed) },
  { "searched", G_STRUCT_OFFSET (FdPanelClass, searched) },
  { "status-changed", G_STRUCT_OFFSET (FdPanelClass, status_changed) },
};

typedef void (*Method) (FdPanel *self);

static Method
method_of (FdPanel *self, gsize signal)
{
  return G_STRUCT_MEMBER (Method, FD_PANEL_GET_CLASS (self), signals[signal].method);
}

static void
follow (FdPanel *self, FdSession *session)
{
  if (private_of (self)->session)
    g_signal_handlers_disconnect_by_data (private_of (self)->session, self);
  g_set_object (&private_of (self)->session, session);
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    if (method_of (self, i))
      g_signal_connect_swapped (session, signals[i].name, G_CALLBACK (method_of (self, i)), self);
  if (FD_PANEL_GET_CLASS (self)->opened)
    g_signal_connect_object (session, "opened", G_CALLBACK (FD_PANEL_GET_CLASS (self)->opened), self,
                             G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

/* The next one within `top`, parents first. */
static GtkWidget *
step_through (GtkWidget *top, GtkWidget *widget)
{
  GtkWidget *next = gtk_widget_get_first_child (widget);

  for (; next == NULL && widget != top; widget = gtk_widget_get_parent (widget))
    next = gtk_widget_get_next_sibling (widget);
  return next;
}

void
fd_panel_switch_session (gpointer self, FdSession *session)
{
  for (GtkWidget *widget = self; widget; widget = step_through (self, widget))
    if (FD_IS_PANEL (widget))
      follow (FD_PANEL (widget), session);
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_emit_by_name (session, signals[i].name);
  if (fd_session_get_graph (session) && !fd_session_is_busy (session))
    g_signal_emit_by_name (session, "opened");
}

FdSession *
fd_panel_get_session (gpointer self)
{
  return private_of (self)->session;
}

const FdGraph *
fd_panel_get_graph (gpointer self)
{
  return private_of (self)->session ? fd_session_get_graph (private_of (self)->session) : NULL;
}

FdId
fd_panel_get_selected_function (gpointer self)
{
  const FdGraph *graph = fd_panel_get_graph (self);
  const FdTreeShape *shape = graph && graph->selection != FD_NONE ? graph->analysis->tree->shape : NULL;

  return shape && fd_tree_shape_is_frame (shape, graph->selection) ? shape->function[graph->selection]
                                                                   : FD_NONE;
}

gboolean
fd_panel_is_narrow (gpointer self)
{
  return private_of (self)->narrow;
}

FdPanel *
fd_panel_find_outermost (gpointer widget)
{
  FdPanel *outermost = NULL;

  for (; widget; widget = gtk_widget_get_parent (widget))
    outermost = FD_IS_PANEL (widget) ? widget : outermost;
  return outermost;
}

static void
fd_panel_root (GtkWidget *widget)
{
  GtkWidget *outer = gtk_widget_get_ancestor (gtk_widget_get_parent (widget), FD_TYPE_PANEL);
  g_autoptr (FdSession) session = outer ? g_object_ref (private_of (outer)->session) : fd_session_new ();

  if (outer && !FD_PANEL_GET_CLASS (widget)->decides_narrow)
    g_object_bind_property (outer, "narrow", widget, "narrow", G_BINDING_SYNC_CREATE);
  follow (FD_PANEL (widget), session);
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    if (method_of (FD_PANEL (widget), i))
      method_of (FD_PANEL (widget), i) (FD_PANEL (widget));

  /* Last, because this is what roots the panels within. */
  GTK_WIDGET_CLASS (fd_panel_parent_class)->root (widget);
}

static void
fd_panel_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, private_of (object)->narrow);
}

static void
fd_panel_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (private_of (object)->narrow != g_value_get_boolean (value)) {
    private_of (object)->narrow = g_value_get_boolean (value);
    g_object_notify_by_pspec (object, spec);
  }
}

static void
fd_panel_dispose (GObject *object)
{
  if (private_of (object)->session)
    g_signal_handlers_disconnect_by_data (private_of (object)->session, object);

  G_OBJECT_CLASS (fd_panel_parent_class)->dispose (object);
}

static void
fd_panel_finalize (GObject *object)
{
  g_clear_object (&private_of (object)->session);

  G_OBJECT_CLASS (fd_panel_parent_class)->finalize (object);
}

static void
fd_panel_class_init (FdPanelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fd_panel_get_property;
  object_class->set_property = fd_panel_set_property;
  object_class->dispose = fd_panel_dispose;
  object_class->finalize = fd_panel_finalize;
  GTK_WIDGET_CLASS (klass)->root = fd_panel_root;

  g_object_class_install_property (
      object_class, PROP_NARROW,
      g_param_spec_boolean ("narrow", NULL, NULL, FALSE,
                            G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS));
}

static void
fd_panel_init (FdPanel *self)
{
}
