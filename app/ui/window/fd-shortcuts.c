/* The window's keys, and the dialog that lists them. */

#include "ui/window/fd-shortcuts.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* A line without keys begins a group, and one without a title is not listed. Keys without an action are bound
 * by the part that they act on. */
static const struct {
  const char *title;
  const char *keys;
  const char *action;
  const char *target;
} lines[] = {
  { .title = N_ ("Traces") },
  { N_ ("Open"), "<Control>o", .action = "win.open" },
  { N_ ("Record"), "<Control>r", .action = "record.show" },
  { N_ ("Swap Before and After"), "x", .action = "session.swap" },
  { N_ ("Export as SVG"), "<Control>e", .action = "export.file", ".svg" },
  { N_ ("Copy as Markdown"), "<Control><Shift>m", .action = "export.copy-markdown" },
  { N_ ("Copy Image"), "<Control><Shift>c", .action = "export.copy-image" },
  { N_ ("Undo"), "<Control>z", .action = "library.undo" },
  { N_ ("Redo"), "<Control><Shift>z", .action = "session.redo" },
  { N_ ("Cancel Loading"), "Escape", .action = "session.cancel" },

  { .title = N_ ("Library") },
  { N_ ("Save to Library"), "<Control>s", .action = "library.save" },
  { N_ ("Search a Build Folder"), "<Control>b", .action = "library.search-folder" },
  { N_ ("Export With the Traces, for Sharing"), "<Control><Shift>e", .action = "export.saved" },
  { N_ ("Show or Hide the Library"), "F9", .action = "win.toggle-library" },
  { N_ ("Go to the Library"), "<Control>l", .action = "library.filter" },
  { N_ ("Compare With the Next Trace"), .keys = "<Shift>Down" },
  { N_ ("Pin as Baseline"), .keys = "p" },
  { N_ ("Rename"), .keys = "F2" },
  { N_ ("Remove"), .keys = "Delete" },

  { .title = N_ ("Benchmarks") },
  { N_ ("Choose a Point"), .keys = "Left Right" },
  { N_ ("Compare With Another Point"), .keys = "<Shift>Left <Shift>Right" },
  { N_ ("Choose a Change"), .keys = "Page_Up Page_Down" },

  { .title = N_ ("Views") },
  { N_ ("Before"), "1", .action = "session.layout", "before" },
  { N_ ("After"), "2", .action = "session.layout", "after" },
  { N_ ("Side by Side"), "3", .action = "session.layout", "side-by-side" },
  { N_ ("Difference"), "4", .action = "session.layout", "diff" },
  { N_ ("Show or Hide the Inspector"), "<Control>i", .action = "win.toggle-inspector" },
  { N_ ("Go to the Inspector"), "<Alt>1", .action = "win.show-pane", "changes" },
  { N_ ("Show or Go to a Page of the Lower Pane"), .keys = "<Alt>2...6" },
  { N_ ("Fold the Lower Pane Away"), "<Alt>0", .action = "session.pane", "" },

  { .title = N_ ("Graph") },
  { N_ ("Select the Caller or the Widest Callee"), .keys = "Up Down" },
  { N_ ("Select a Neighbor"), .keys = "Left Right" },
  { N_ ("Zoom to Frame"), .keys = "Return" },
  { N_ ("Reset Zoom"), .keys = "Escape <Control>0" },
  { N_ ("Zoom In"), "<Control>plus|<Control>equal|<Control>KP_Add", .action = "session.zoom-in" },
  { N_ ("Zoom Out"), "<Control>minus|<Control>KP_Subtract", .action = "session.zoom-out" },
  { N_ ("Pan Left"), .keys = "<Shift>Left" },
  { N_ ("Pan Right"), .keys = "<Shift>Right" },
  { N_ ("Back"), "<Alt>Left", .action = "session.back" },
  { N_ ("Forward"), "<Alt>Right", .action = "session.forward" },
  { N_ ("Copy Name"), .keys = "<Control>c" },
  { N_ ("Frame Menu"), .keys = "<Shift>F10" },

  { .title = N_ ("Transforms") },
  { N_ ("Focus on Function"), "f", .action = "transform.selection", "focus" },
  { N_ ("Hide Function"), "h", .action = "transform.selection", "hide" },
  { N_ ("Hide Library"), "l", .action = "transform.selection", "hide-library" },
  { N_ ("Drop Its Stacks"), "d", .action = "transform.selection", "drop" },
  { N_ ("Collapse Recursion"), "r", .action = "transform.collapse-recursion" },
  { N_ ("Hide System Frames"), "s", .action = "transform.hide-system" },
  { N_ ("Transform by Pattern"), "p", .action = "transform.by-pattern" },
  { N_ ("Bottom-Up"), "b", .action = "session.bottom-up" },
  { N_ ("Flame Chart"), "t", .action = "session.chart" },

  { .title = N_ ("Search") },
  { N_ ("Search"), "<Control>f", .action = "win.search" },
  { N_ ("Next Match"), "<Control>g", .action = "session.next-match" },
  { N_ ("Previous Match"), "<Control><Shift>g", .action = "session.previous-match" },

  { .title = N_ ("Windows") },
  { N_ ("New Window"), "<Control>n", .action = "app.new-window" },
  { N_ ("New Tab"), "<Control>t", .action = "win.new-tab" },
  { N_ ("Next Tab"), .keys = "<Control>Tab" },
  { N_ ("Close Tab"), "<Control>w", .action = "win.close-tab" },
  { N_ ("Keyboard Shortcuts"), "<Control>question", .action = "win.shortcuts" },
  { N_ ("Quit"), "<Control>q", .action = "app.quit" },
  { .keys = "<Control>0", "session.zoom-reset" },
  { .keys = "<Alt>2", "win.show-pane", "functions" },
  { .keys = "<Alt>3", "win.show-pane", "callers" },
  { .keys = "<Alt>4", "win.show-pane", "call-graph" },
  { .keys = "<Alt>5", "win.show-pane", "source" },
  { .keys = "<Alt>6", "win.show-pane", "call-tree" },
};

/* They are bound on the class and not as accelerators, so that an entry gets its digits first. */
void
fd_shortcuts_bind (GtkWidgetClass *window_class)
{
  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    if (lines[i].action == NULL)
      continue;

    g_autoptr (GtkShortcut) shortcut = gtk_shortcut_new (gtk_shortcut_trigger_parse_string (lines[i].keys),
                                                         gtk_named_action_new (lines[i].action));
    gtk_shortcut_set_arguments (shortcut, lines[i].target ? g_variant_new_string (lines[i].target) : NULL);
    gtk_widget_class_add_shortcut (window_class, shortcut);
  }
}

static GtkWidget *
row_new (const char *title, const char *keys)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, NULL);
  g_autofree char *usual = g_strndup (keys, strcspn (keys, "|"));

  adw_action_row_add_suffix (ADW_ACTION_ROW (row), g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator",
                                                                 usual, "valign", GTK_ALIGN_CENTER, NULL));
  return row;
}

void
fd_shortcuts_present (GtkWindow *parent)
{
  AdwPreferencesWindow *dialog =
      g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Keyboard Shortcuts"), "transient-for", parent,
                    "destroy-with-parent", TRUE, "default-width", 540, "default-height", 560, NULL);
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  AdwPreferencesGroup *group = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (lines) && lines[i].title; i++) {
    if (lines[i].keys) {
      adw_preferences_group_add (group, row_new (_ (lines[i].title), lines[i].keys));
    } else {
      group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (lines[i].title), NULL);
      adw_preferences_page_add (page, group);
    }
  }
  adw_preferences_window_add (dialog, page);
  gtk_widget_add_css_class (GTK_WIDGET (dialog), "shortcuts");
  gtk_window_present (GTK_WINDOW (dialog));
}
