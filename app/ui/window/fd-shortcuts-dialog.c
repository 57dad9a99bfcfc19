#include "ui/window/fd-shortcuts-dialog.h"

#include "ui/fd-panel.h"

#include <glib/gi18n.h>

/* A line without keys begins a group. */
static const struct {
  const char *title;
  const char *keys;
} lines[] = {
  { N_ ("Traces"), NULL },
  { N_ ("Open"), "<Control>o" },
  { N_ ("Record"), "<Control>r" },
  { N_ ("Swap Before and After"), "x" },
  { N_ ("Export as SVG"), "<Control>e" },
  { N_ ("Copy Image"), "<Control><Shift>c" },
  { N_ ("Cancel Loading"), "Escape" },

  { N_ ("Library"), NULL },
  { N_ ("Save to Library"), "<Control>s" },
  { N_ ("Search a Build Folder"), "<Control>b" },
  { N_ ("Export With the Traces, for Sharing"), "<Control><Shift>e" },
  { N_ ("Show or Hide the Library"), "F9" },
  { N_ ("Go to the Library"), "<Control>l" },
  { N_ ("Compare With the Next Trace"), "<Shift>Down" },
  { N_ ("Pin as Baseline"), "p" },
  { N_ ("Rename"), "F2" },
  { N_ ("Remove"), "Delete" },
  { N_ ("Undo Removal"), "<Control>z" },

  { N_ ("Views"), NULL },
  { N_ ("Before"), "1" },
  { N_ ("After"), "2" },
  { N_ ("Side by Side"), "3" },
  { N_ ("Difference"), "4" },
  { N_ ("Show or Go to a Page of the Lower Pane"), "<Alt>1...5" },
  { N_ ("Fold the Lower Pane Away"), "<Alt>0" },

  { N_ ("Graph"), NULL },
  { N_ ("Select the Caller or the Widest Callee"), "Up Down" },
  { N_ ("Select a Neighbor"), "Left Right" },
  { N_ ("Zoom to Frame"), "Return" },
  { N_ ("Reset Zoom"), "Escape <Control>0" },
  { N_ ("Zoom In"), "<Control>plus" },
  { N_ ("Zoom Out"), "<Control>minus" },
  { N_ ("Pan Left"), "<Shift>Left" },
  { N_ ("Pan Right"), "<Shift>Right" },
  { N_ ("Back"), "<Alt>Left" },
  { N_ ("Forward"), "<Alt>Right" },
  { N_ ("Copy Name"), "<Control>c" },
  { N_ ("Frame Menu"), "<Shift>F10" },

  { N_ ("Transforms"), NULL },
  { N_ ("Focus on Function"), "f" },
  { N_ ("Hide Function"), "h" },
  { N_ ("Hide Library"), "l" },
  { N_ ("Drop Its Stacks"), "d" },
  { N_ ("Collapse Recursion"), "r" },
  { N_ ("Hide System Frames"), "s" },
  { N_ ("Transform by Pattern"), "p" },
  { N_ ("Bottom-Up"), "b" },
  { N_ ("Flame Chart"), "t" },

  { N_ ("Search"), NULL },
  { N_ ("Search"), "<Control>f" },
  { N_ ("Next Match"), "<Control>g" },
  { N_ ("Previous Match"), "<Control><Shift>g" },

  { N_ ("Windows"), NULL },
  { N_ ("New Window"), "<Control>n" },
  { N_ ("Close Window"), "<Control>w" },
  { N_ ("Keyboard Shortcuts"), "<Control>question" },
  { N_ ("Quit"), "<Control>q" },
};

static GtkWidget *
row_new (const char *title, const char *keys)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, NULL);

  adw_action_row_add_suffix (ADW_ACTION_ROW (row), g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", keys,
                                                                 "valign", GTK_ALIGN_CENTER, NULL));
  return row;
}

void
fd_shortcuts_dialog_present (GtkWindow *parent)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (FD_RESOURCE ("window/fd-shortcuts-dialog.ui"));
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));
  AdwPreferencesGroup *group = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    if (lines[i].keys) {
      adw_preferences_group_add (group, row_new (_ (lines[i].title), lines[i].keys));
    } else {
      group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (lines[i].title), NULL);
      adw_preferences_page_add (ADW_PREFERENCES_PAGE (gtk_builder_get_object (builder, "page")), group);
    }
  }
  gtk_window_set_transient_for (dialog, parent);
  gtk_window_present (dialog);
}
