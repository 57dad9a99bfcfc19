#include "export/fd-export.h"
#include "export/fd-redactor.h"
#include "support/fd-test-record.h"
#include "ui/support/fd-ui-test.h"

#define BEFORE "main;draw 300\nmain;parse 100\nmain;parse;lex<T> 200\n"
#define AFTER "main;draw 300\nmain;parse 100\nmain;parse;lex<T> 500\n"

static FdUi *
start (const char *after)
{
  FdUi *ui = fd_ui_start ();

  fd_ui_open_text (ui, BEFORE, after);
  return ui;
}

/* `menu` may go on to a submenu, after a "|". */
static void
choose_from_menu (const char *menu, const char *item)
{
  g_auto (GStrv) steps = g_strsplit (menu, "|", -1);

  for (GStrv step = steps; *step; step++)
    fd_ui_click_text (*step);
  fd_ui_click_text (item);
  fd_ui_wait_until (fd_ui_find_type (NULL, GTK_TYPE_POPOVER_MENU) == NULL);
}

static char *
await_file (const char *name)
{
  g_autofree char *path = fd_test_scratch (name);
  char *content = NULL;

  fd_ui_wait_until (g_file_get_contents (path, &content, NULL, NULL));
  return content;
}

static void
save_as (const char *name)
{
  g_autofree char *path = fd_test_scratch (name);

  fd_ui_choose_file (path);
}

static char *
export_as (const char *menu, const char *item, const char *name)
{
  choose_from_menu (menu, item);
  save_as (name);
  return await_file (name);
}

/* From another process, as a paste would. */
static GBytes *
paste (const char *type)
{
  g_autofree char *path = fd_test_scratch (fd_path_tail (type));
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  g_subprocess_launcher_set_stdout_file_path (launcher, path);

  g_autoptr (GSubprocess) xclip = g_subprocess_launcher_spawn (launcher, NULL, "xclip", "-o", "-selection",
                                                               "clipboard", "-t", type, NULL);
  fd_ui_wait_until (g_subprocess_get_identifier (xclip) == NULL);
  g_assert_true (g_subprocess_get_successful (xclip));
  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static void
assert_offers_kinds (gboolean is_comparison)
{
  g_autoptr (FdUi) ui = start (is_comparison ? AFTER : NULL);

  fd_ui_click_text ("Share");
  fd_ui_await_text ("Copy Image");

  g_autofree char *usual = fd_ui_read (fd_ui_find_type (NULL, GTK_TYPE_POPOVER));
  fd_assert_contains (usual, "PDF Document…");
  fd_ui_click_text ("Other Formats");
  fd_ui_await_text ("Folded Stacks…");
  for (const FdExportKind *kind = fd_export_kinds; kind->extension; kind++) {
    g_autofree char *label = g_strconcat (kind->name, "…", NULL);

    g_assert_cmpint ((strstr (usual, label) != NULL) + (fd_ui_find_text (NULL, label) != NULL), ==,
                     is_comparison ? kind->takes_comparisons : kind->takes_traces);
  }
  fd_ui_xdotool ("key Escape");
}

static void
test_offers_every_kind (void)
{
  assert_offers_kinds (FALSE);
  assert_offers_kinds (TRUE);
}

static void
test_whole_or_zoomed (void)
{
  g_autoptr (FdUi) ui = start (NULL);

  fd_ui_point_at_frame (ui, "main;parse");
  fd_ui_xdotool ("click 1 key Return");

  g_autofree char *part = export_as ("Share|Other Formats", "Folded Stacks…", "part.folded");
  g_assert_cmpstr (part, ==, "main;parse 100\nmain;parse;lex<T> 200\n");
  fd_ui_await_text ("Exported “part.folded”");

  choose_from_menu ("Share|Picture Options", "Only the Zoomed Part");

  g_autofree char *whole = export_as ("Share|Other Formats", "Folded Stacks…", "whole.folded");
  g_assert_cmpstr (whole, ==, BEFORE);
}

static void
test_originals_on_request (void)
{
  g_autoptr (FdUi) ui = start (NULL);

  g_free (export_as ("Share", "Flamediff Trace…", "bare.flametrace"));
  choose_from_menu ("Share|Other Formats", "Export with Original Files…");
  fd_ui_await_text (fd_describe_originals ());
  fd_ui_click_text ("Export…");
  save_as ("whole.flametrace");
  g_free (await_file ("whole.flametrace"));

  g_autoptr (FdRun) bare = fd_run_flamediff ("extract", "bare.flametrace", "back");
  g_autoptr (FdRun) whole = fd_run_flamediff ("extract", "whole.flametrace", "back");
  fd_assert_refused (bare, "without its original files");
  fd_assert_succeeded (whole);
}

static void
test_shortcut_and_missing_extension (void)
{
  g_autoptr (FdUi) ui = start (AFTER);

  fd_ui_xdotool ("key ctrl+e");
  save_as ("picture");

  g_autofree char *svg = await_file ("picture.svg");
  fd_assert_contains (svg, "data-name=\"lex&lt;T&gt;\"");
}

static void
test_from_a_page (void)
{
  g_autoptr (FdUi) ui = start (AFTER);

  fd_ui_point_at_frame (ui, "main;parse");
  fd_ui_xdotool ("click 1");
  fd_ui_click_text ("Callers");

  g_autofree char *svg = export_as ("Export This Picture", "SVG Image…", "callers.svg");
  fd_assert_contains (svg, "parse, with its callers above");
  g_assert_null (strstr (svg, "draw"));

  fd_ui_click_text ("Call Graph");

  g_autofree char *dot = export_as ("Export This Picture", "Graphviz Call Graph…", "calls.dot");
  fd_assert_contains (dot, "The heaviest calls around parse");
}

static void
test_failure_stays_in_view (void)
{
  g_autoptr (FdUi) ui = start (AFTER);

  fd_ui_xdotool ("key ctrl+e");
  save_as ("both.order");
  fd_ui_wait_until (fd_session_get_error (ui->session));
  fd_assert_contains (fd_session_get_error (ui->session)->message, "holds one trace");
  g_assert_nonnull (fd_session_get_graph (ui->session));
}

static void
test_copy_image (void)
{
  if (!fd_test_needs_program ("xclip"))
    return;

  g_autoptr (FdUi) ui = start (AFTER);
  choose_from_menu ("Share|Picture Options", "PNG at 2×");
  choose_from_menu ("Share", "Copy Image");
  fd_ui_await_text ("Image copied");

  g_autoptr (GBytes) png = paste ("image/png");
  g_autoptr (GdkTexture) image = gdk_texture_new_from_bytes (png, NULL);
  g_assert_cmpint (gdk_texture_get_width (image), ==, 2L * FD_PAGE_DEFAULT_WIDTH);
}

static void
test_copy_name (void)
{
  if (!fd_test_needs_program ("xclip"))
    return;

  g_autoptr (FdUi) ui = start (AFTER);
  fd_ui_point_at_frame (ui, "main;parse;lex<T>");
  fd_ui_xdotool ("click 3");
  fd_ui_click_text ("Copy Name");
  fd_ui_await_text ("Name copied");

  g_autoptr (GBytes) name = paste ("UTF8_STRING");
  g_assert_cmpstr (g_bytes_get_data (name, NULL), ==, "lex<T>");
}

static void
test_name_tells_namesakes_apart (void)
{
  g_autoptr (FdUi) ui = fd_ui_start ();
  g_autofree char *before = fd_test_write ("old/cpu", BEFORE, -1);
  g_autofree char *after = fd_test_write ("new/cpu", AFTER, -1);
  GtkWidget *dialog = NULL;

  fd_ui_open (ui, before, after);
  choose_from_menu ("Share", "SVG Image…");
  fd_ui_wait_until ((dialog = fd_ui_find_type (NULL, GTK_TYPE_FILE_CHOOSER_DIALOG)));

  g_autofree char *name = gtk_file_chooser_get_current_name (GTK_FILE_CHOOSER (dialog));
  g_assert_cmpstr (name, ==, "diff_old_cpu_new_cpu.svg");
  save_as ("out.svg");
  g_free (await_file ("out.svg"));
}

int
main (int argc, char **argv)
{
  fd_ui_init (&argc, &argv);
  g_test_add_func ("/window/export/kinds", test_offers_every_kind);
  g_test_add_func ("/window/export/whole-or-zoomed", test_whole_or_zoomed);
  g_test_add_func ("/window/export/missing-extension", test_shortcut_and_missing_extension);
  g_test_add_func ("/window/export/page", test_from_a_page);
  g_test_add_func ("/window/export/failure", test_failure_stays_in_view);
  g_test_add_func ("/window/export/copy-image", test_copy_image);
  g_test_add_func ("/window/export/copy-name", test_copy_name);
  g_test_add_func ("/window/export/name-tells-namesakes-apart", test_name_tells_namesakes_apart);
  g_test_add_func ("/window/export/originals-on-request", test_originals_on_request);
  return g_test_run ();
}
