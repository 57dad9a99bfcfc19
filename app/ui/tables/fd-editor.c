/* A trace chooses the file, so it goes to the editor of plain text, whatever its type: the default
 * application for a script or a .desktop file might run it. */

#include "ui/tables/fd-editor.h"

#include "base/fd-error.h"
#include "ui/fd-dialogs.h"

#include <glib/gi18n.h>

typedef enum {
  LINE_AFTER_PLUS, /* editor +12 file */
  LINE_AS_OPTION,  /* editor --line 12 file */
  LINE_WITH_GOTO,  /* editor --goto file:12 */
} LineStyle;

static const struct {
  const char *program;
  LineStyle style;
} editors[] = {
  { "code", LINE_WITH_GOTO },  { "codium", LINE_WITH_GOTO }, { "emacs", LINE_AFTER_PLUS },
  { "geany", LINE_AS_OPTION }, { "gedit", LINE_AFTER_PLUS }, { "gvim", LINE_AFTER_PLUS },
  { "kate", LINE_AS_OPTION },  { "kwrite", LINE_AS_OPTION }, { "pluma", LINE_AFTER_PLUS },
  { "xed", LINE_AFTER_PLUS },
};

static gboolean
start_at_line (const char *program, LineStyle style, const char *path, guint line, GError **error)
{
  g_autofree char *plus_number = g_strdup_printf ("+%u", line);
  g_autofree char *place = g_strdup_printf ("%s:%u", path, line);
  const char *const commands[][5] = {
    [LINE_AFTER_PLUS] = { program, plus_number, path },
    [LINE_AS_OPTION] = { program, "--line", plus_number + 1, path },
    [LINE_WITH_GOTO] = { program, "--goto", place },
  };
  g_autoptr (GSubprocess) process = g_subprocess_newv (commands[style], G_SUBPROCESS_FLAGS_NONE, error);

  return process != NULL;
}

static gboolean
start (GtkWidget *parent, GAppInfo *editor, GFile *file, guint line, GError **error)
{
  const char *program = g_app_info_get_executable (editor);
  g_autofree char *name = g_path_get_basename (program ? program : "");
  g_autoptr (GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context (gtk_widget_get_display (parent));

  for (gsize i = 0; i < G_N_ELEMENTS (editors); i++)
    if (g_str_equal (name, editors[i].program))
      return start_at_line (program, editors[i].style, g_file_peek_path (file), line, error);
  return g_app_info_launch (editor, &(GList){ .data = file }, G_APP_LAUNCH_CONTEXT (context), error);
}

/* A sandbox sees no editor, and can only have the desktop open a file by its type. */
static gboolean
open_through_portal (GtkWidget *parent, GFile *file, GError **error)
{
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, G_FILE_ATTRIBUTE_STANDARD_CONTENT_TYPE, G_FILE_QUERY_INFO_NONE, NULL, error);
  g_autofree char *uri = g_file_get_uri (file);

  if (info == NULL)
    return FALSE;

  const char *type = g_file_info_get_content_type (info);
  if (!g_str_has_prefix (type, "text/") || g_content_type_is_a (type, "application/x-executable") ||
      g_content_type_is_a (type, "text/html"))
    return fd_fail (error, FD_ERROR_FAILED,
                    _ ("the desktop might run this kind of file, so it is not opened"));
  fd_show_uri (parent, uri);
  return TRUE;
}

gboolean
fd_open_in_editor (gpointer parent, const char *path, guint line, GError **error)
{
  g_autoptr (GAppInfo) editor = g_app_info_get_default_for_type ("text/plain", FALSE);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  if (g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS))
    return open_through_portal (parent, file, error);
  if (editor == NULL)
    return fd_fail (error, FD_ERROR_FAILED, _ ("the desktop has no default application for plain text"));
  return start (parent, editor, file, line, error);
}
