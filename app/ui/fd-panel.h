#pragma once

#include "ui/session/fd-session.h"

#include <adwaita.h>

#define FD_RESOURCE(path) "/org/flamediff/Flamediff/" path

/* A part of the window that follows a session. It has that of the nearest panel around it, and likewise the
 * property "narrow"; a window's outermost panel makes its own. The methods stand for the session's signals;
 * but for `opened`, they are also called when the panel gets a session, so they must cope with nothing being
 * open. */
#define FD_TYPE_PANEL (fd_panel_get_type ())
G_DECLARE_DERIVABLE_TYPE (FdPanel, fd_panel, FD, PANEL, AdwBin)

struct _FdPanelClass {
  AdwBinClass parent_class;

  void (*analysis_changed) (FdPanel *self);
  void (*view_changed) (FdPanel *self);
  void (*selection_changed) (FdPanel *self);
  void (*searched) (FdPanel *self);
  void (*status_changed) (FdPanel *self);
  void (*opened) (FdPanel *self);
  gboolean decides_narrow; /* For itself, by its own width. */
};

/* These take any subclass. There is no session until the panel is in a window. */
FdSession *fd_panel_get_session (gpointer self);
const FdGraph *fd_panel_get_graph (gpointer self);
gboolean fd_panel_is_narrow (gpointer self);

/* Has the panel and all within it follow another session. */
void fd_panel_switch_session (gpointer self, FdSession *session);

/* The panel that holds all others of the widget's window. Work that may outlast a widget is done in its name.
 */
FdPanel *fd_panel_find_outermost (gpointer widget);

/* The function of the selected frame, or FD_NONE. */
FdId fd_panel_get_selected_function (gpointer self);
