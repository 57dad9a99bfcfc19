#include "render/fd-painter.h"
#include "support/fd-test-record.h"

#include <cairo.h>
#include <glib/gstdio.h>

#define BEFORE "main;draw 300\nmain;old 400\nmain;parse 100\nmain;parse;lex 200\n"
#define AFTER "main;draw 300\nmain;fresh 100\nmain;parse 100\nmain;parse;lex 500\n"
#define DIFF "diff", "before.folded", "after.folded", "--exact-names", "--scale=none"
#define EXPORT "export", "before.folded"

#define succeed(...) fd_run_free (check (fd_run_flamediff (__VA_ARGS__)))
#define output_of(...) take_output (check (fd_run (__VA_ARGS__)))
#define refuse(part, ...) refused (fd_run_flamediff (__VA_ARGS__), part)

static const char *const views[] = { "diff", "diff-before", "diff-after", "before", "after", "side-by-side" };

/* The flame graph, the callers and the call graph. */
static const char *const subjects[] = { "--root=top", "--callers=^main$", "--call-graph" };

static const char *const hostile_names[] = {
  "<script>alert(1)</script>", "]]><image href='x.png'/>", "a\"]} x -> y [",
  "back\\N\\slash\\",          "&lt &#60 & é日本",
};

static FdRun *
check (FdRun *run)
{
  fd_assert_succeeded (run);
  return run;
}

static char *
take_output (FdRun *run)
{
  char *output = g_strdup (run->out);

  fd_run_free (run);
  return output;
}

static void
refused (FdRun *run, const char *part)
{
  fd_assert_refused (run, part);
  fd_run_free (run);
}

static void
write_sides (const char *before, const char *after)
{
  g_free (fd_test_write ("before.folded", before, -1));
  g_free (fd_test_write ("after.folded", after, -1));
}

static void
assert_file (const char *name, const char *expected)
{
  g_autofree char *content = fd_test_read_scratch (name);

  g_assert_cmpstr (content, ==, expected);
}

static gboolean
has_tools (void)
{
  return fd_test_needs_program ("xmllint") && fd_test_needs_program ("rsvg-convert") &&
         fd_test_needs_program ("pdftotext") && fd_test_needs_program ("dot");
}

static char *
ask_xml (const char *name, const char *xpath)
{
  return g_strchomp (output_of ("xmllint", "--nonet", "--xpath", xpath, name));
}

static guint
count_texts (const char *name, const char *text)
{
  char quote = strchr (text, '"') ? '\'' : '"';
  g_autofree char *xpath = g_strdup_printf ("count(//*[local-name()='text'][.=%c%s%c])", quote, text, quote);
  g_autofree char *count = ask_xml (name, xpath);

  return (guint) g_ascii_strtoull (count, NULL, 10);
}

typedef struct {
  int width, height;
  guint n_red, n_blue;
  guint32 corner;
} Image;

static Image
read_png (const char *name)
{
  g_autofree char *path = fd_test_scratch (name);
  cairo_surface_t *surface = cairo_image_surface_create_from_png (path);
  Image image = { .width = cairo_image_surface_get_width (surface),
                  .height = cairo_image_surface_get_height (surface) };
  const guint32 *pixels = (gconstpointer) cairo_image_surface_get_data (surface);

  g_assert_cmpint (cairo_surface_status (surface), ==, CAIRO_STATUS_SUCCESS);
  image.corner = pixels[0] & 0xffffff;
  for (int i = FD_TEXTURE_SIZE * (image.width + 1); i < image.width * image.height; i++) {
    int red = (int) (pixels[i] >> 16 & 0xff);
    int green = (int) (pixels[i] >> 8 & 0xff);
    int blue = (int) (pixels[i] & 0xff);

    /* Only areas count, with or without a texture, and not colored words. */
    if (pixels[i] != pixels[i - FD_TEXTURE_SIZE] || pixels[i] != pixels[i - FD_TEXTURE_SIZE * image.width])
      continue;
    image.n_red += red > green + 70 && red > blue + 70;
    image.n_blue += blue > red + 70 && blue > green + 35;
  }
  cairo_surface_destroy (surface);
  return image;
}

static void
check_view (const char *view, const char *subject)
{
  gboolean is_drawn = g_str_equal (subject, "--call-graph");
  gboolean is_differential = g_str_has_prefix (view, "diff");
  gboolean shows_change = is_differential || g_str_equal (view, "side-by-side");
  gboolean has_old = !g_str_equal (view, "after") && (is_drawn || !g_str_equal (view, "diff-after"));
  gboolean has_fresh = !g_str_equal (view, "before") && (is_drawn || !g_str_equal (view, "diff-before"));

  g_test_message ("%s %s", view, subject);
  succeed (DIFF, "--no-fade", "--view", view, subject, "-o", "out.svg");
  succeed (DIFF, "--no-fade", "--view", view, subject, "-o", "out.png");
  succeed (DIFF, "--no-fade", "--view", view, subject, "-o", "out.pdf");
  g_free (output_of ("rsvg-convert", "-o", "svg.png", "out.svg"));

  g_autofree char *text = output_of ("pdftotext", "out.pdf", "-");
  fd_assert_contains (text, "before.folded → after.folded");
  fd_assert_contains (text, shows_change ? "faster" : "own code");
  fd_assert_contains (text, has_fresh ? "fresh" : "old");
  fd_assert_contains (text, "draw");
  g_assert_cmpint (strstr (text, "widths:") != NULL, ==, is_differential && !is_drawn);
  g_assert_cmpuint (count_texts ("out.svg", "old"), ==, (guint) has_old);
  g_assert_cmpuint (count_texts ("out.svg", "fresh"), ==, (guint) has_fresh);

  /* The legend alone has under 250 pixels of either color. */
  Image ours = read_png ("out.png");
  Image theirs = read_png ("svg.png");
  g_assert_cmpint (ours.width, ==, theirs.width);
  g_assert_cmpint (ours.n_red > 500, ==, shows_change);
  g_assert_cmpint (theirs.n_red > 500, ==, shows_change);
  g_assert_cmpint (theirs.n_blue > 500, ==, shows_change && has_old);
}

static void
test_pictures (gconstpointer subject)
{
  write_sides (BEFORE, AFTER);
  for (gsize i = 0; i < G_N_ELEMENTS (views) && has_tools (); i++)
    check_view (views[i], subject);
}

static void
test_details_under_a_query (void)
{
  const char *const flags[] = { "--from=5us", "--chart", "--bottom-up", "--group=thread", "--search=work" };

  write_sides ("[{\"ph\":\"X\",\"name\":\"main\",\"ts\":0,\"dur\":100,\"pid\":1,\"tid\":1},"
               "{\"ph\":\"X\",\"name\":\"work\",\"ts\":10,\"dur\":40,\"pid\":1,\"tid\":1}]",
               "");
  for (gsize i = 0; i < G_N_ELEMENTS (flags) && has_tools (); i++) {
    succeed (EXPORT, flags[i], "--callers=work", "-o", "callers.svg");
    succeed (EXPORT, flags[i], "--call-graph", "-o", "calls.svg");
    g_assert_cmpuint (count_texts ("callers.svg", "main"), ==, 1);
    g_assert_cmpuint (count_texts ("calls.svg", "1 call"), ==, 1);
  }
}

static void
test_png_size (void)
{
  write_sides (BEFORE, AFTER);
  succeed (EXPORT, "-o", "plain.png");
  succeed (EXPORT, "-o", "dense.png", "--density=2");
  succeed (EXPORT, "-o", "NARROW.PNG", "--width=500", "--dark");

  Image plain = read_png ("plain.png");
  Image dense = read_png ("dense.png");
  Image narrow = read_png ("NARROW.PNG");
  g_assert_cmpint (plain.width, ==, 1200);
  g_assert_cmpint (dense.width, ==, 2400);
  g_assert_cmpint (dense.height, ==, 2L * plain.height);
  g_assert_cmpint (narrow.width, ==, 500);
  g_assert_cmphex (plain.corner, ==, 0xffffff);
  g_assert_cmphex (narrow.corner, <, 0x404040);
}

static void
test_heading_is_whole (void)
{
  if (!has_tools ())
    return;

  write_sides (BEFORE, AFTER);
  succeed (DIFF, "--scale=1.004", "--search=lex", "--width=400", "-o", "out.pdf",
           "--title=A title that is far too long for one line of so narrow a picture, to its last word");

  g_autofree char *text = output_of ("pdftotext", "out.pdf", "-");
  fd_assert_contains (text, "last word");
  fd_assert_contains (text, "After divided by 1.004");
  fd_assert_contains (text, "Yellow frames match “lex”.");
}

static void
test_svg_tooltips_and_zoom (void)
{
  if (!has_tools ())
    return;

  write_sides (BEFORE, AFTER);
  succeed (DIFF, "--zoom=parse", "--title=Mine & yours", "-o", "out.svg");

  g_autofree char *tooltip = ask_xml ("out.svg", "string(//*[@data-name='lex']/*[local-name()='title'])");
  fd_assert_contains (tooltip, "Total 200 → 500, +300 (+150%)");
  g_assert_cmpuint (count_texts ("out.svg", "Mine & yours"), ==, 1);
  g_assert_cmpuint (count_texts ("out.svg", "lex"), ==, 1);
  g_assert_cmpuint (count_texts ("out.svg", "draw"), ==, 0);
}

static void
write_hostile_trace (void)
{
  g_autoptr (GString) text = g_string_new ("main;bell\a\x1b[31m\xff\xef\xbf\xbe 10\n");

  for (gsize i = 0; i < G_N_ELEMENTS (hostile_names); i++)
    g_string_append_printf (text, "main;%s 10\n", hostile_names[i]);
  write_sides (text->str, text->str);
}

static void
assert_names_are_text (const char *name, guint n_scripts)
{
  g_autofree char *scripts = ask_xml (name, "count(//*[local-name()='script'])");
  g_autofree char *references = ask_xml (
      name, "count(//*[local-name()='image'] | //@*[local-name()='href' or local-name()='src' or "
            "starts-with(local-name(), 'on') or (contains(., 'url(') and not(contains(., 'url(#')))])");

  for (gsize i = 0; i < G_N_ELEMENTS (hostile_names); i++)
    g_assert_cmpuint (count_texts (name, hostile_names[i]), ==, 1);
  g_assert_cmpuint (g_ascii_strtoull (scripts, NULL, 10), ==, n_scripts);
  g_assert_cmpstr (references, ==, "0");
}

static void
test_hostile_names (void)
{
  write_hostile_trace ();
  for (gsize i = 0; i < G_N_ELEMENTS (subjects) && has_tools (); i++) {
    succeed (EXPORT, subjects[i], "--width=2400", "--title=</title><script/>", "-o", "out.svg");
    succeed (EXPORT, subjects[i], "--width=2400", "-o", "out.pdf");
    assert_names_are_text ("out.svg", i == 0);
    g_free (output_of ("rsvg-convert", "-o", "svg.png", "out.svg"));

    g_autofree char *svg = fd_test_read_scratch ("out.svg");
    g_autofree char *text = output_of ("pdftotext", "out.pdf", "-");
    g_assert_false (g_regex_match_simple ("@import|https?://(?!www\\.w3\\.org/)", svg, 0, 0));
    fd_assert_contains (text, hostile_names[0]);
  }
}

static void
test_dot_escaping (void)
{
  if (!has_tools ())
    return;

  write_hostile_trace ();
  succeed (EXPORT, "--title=\"]; a -> b \\", "-o", "out.dot");
  g_free (output_of ("dot", "-Tsvg", "-o", "dot.svg", "out.dot"));
  assert_names_are_text ("dot.svg", 0);
  g_assert_cmpuint (count_texts ("dot.svg", "\"]; a -> b \\"), ==, 1);

  g_autofree char *n_nodes = ask_xml ("dot.svg", "count(//*[@class='node'])");
  g_assert_cmpstr (n_nodes, ==, "7");
}

static void
test_dot_entities_and_long_names (void)
{
  g_autofree char *ampersands = g_strnfill (30000, '&');
  g_autofree char *text = g_strdup_printf (
      "events: Ir\nob=%1$s\nfn=&lt;b&gt;\ncfn=%1$s\ncalls=1 1\n1 5\nfn=%1$s\n1 5\n", ampersands);

  if (!has_tools ())
    return;

  write_sides (text, text);
  succeed (EXPORT, "-o", "out.dot");

  g_autofree char *plain = output_of ("dot", "-Tps", "out.dot");
  fd_assert_contains (plain, "(&lt;b&gt;)");
}

static void
test_stacks_keep_their_towers (void)
{
  const char *stacks = "[unknown];[unknown];f 2\n[unknown];f 1\n";

  write_sides (stacks, stacks);
  succeed ("export", "before.folded", "-o", "out.folded");
  succeed ("export", "before.folded", "-o", "out.svg");

  g_autofree char *folded = fd_test_read_scratch ("out.folded");
  g_assert_cmpstr (folded, ==, stacks);
  g_assert_cmpuint (count_texts ("out.svg", "f"), ==, 1);
}

static void
test_tooltips_hold_no_query_of_a_url (void)
{
  const char *profile =
      "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2]},"
      "{\"id\":2,\"callFrame\":{\"functionName\":\"mine\",\"url\":\"https://example.org/app.js?key=hush\"}}],"
      "\"startTime\":0,\"endTime\":2,\"samples\":[2,2],\"timeDeltas\":[0,1]}";

  write_sides (profile, profile);
  succeed ("export", "before.folded", "-o", "out.svg");

  g_autofree char *svg = fd_test_read_scratch ("out.svg");
  fd_assert_contains (svg, "app.js");
  g_assert_null (strstr (svg, "hush"));
}

static void
test_dot_needs_no_graphviz (void)
{
  write_sides (BEFORE, AFTER);
  fd_run_free (check (
      fd_run ("env", "PATH=/nowhere", fd_test_program (), DIFF, "--no-fade", "--zoom=lex", "-o", "out.dot")));

  g_autofree char *dot = fd_test_read_scratch ("out.dot");
  fd_assert_contains (dot, "label=\"lex\\ntotal 200 → 500\\n+150%\"");
  fd_assert_contains (dot, "parse calls lex");
  g_assert_null (strstr (dot, "draw"));
  refused (fd_run ("env", "PATH=/nowhere", fd_test_program (), DIFF, "--call-graph", "-o", "out.png"),
           "install Graphviz");
}

static void
test_dot_that_fails (void)
{
  g_autofree char *dot = fd_test_write ("dot", "#!/bin/sh\necho out of luck >&2\nexit 1\n", -1);

  write_sides (BEFORE, AFTER);
  g_assert_no_errno (g_chmod (dot, 0755));
  refused (fd_run ("env", "PATH=.", fd_test_program (), EXPORT, "--call-graph", "-o", "out.svg"),
           "out of luck");
}

static void
test_folded (void)
{
  write_sides (BEFORE, AFTER);
  succeed (EXPORT, "-o", "out.folded");
  assert_file ("out.folded", BEFORE);
  succeed (EXPORT, "--zoom=parse", "-o", "out.folded");
  assert_file ("out.folded", "main;parse 100\nmain;parse;lex 200\n");

  succeed (DIFF, "-o", "pair.folded");
  assert_file (
      "pair.folded",
      "main;draw 300 300\nmain;fresh 0 100\nmain;old 400 0\nmain;parse 100 100\nmain;parse;lex 200 500\n");
  succeed ("diff", "pair.folded", "--exact-names", "--view=after", "-o", "out.folded");
  assert_file ("out.folded", AFTER);
}

static void
test_round_trips (void)
{
  const char *const names[] = { "out.pb.gz", "out.flametrace" };

  write_sides (BEFORE, AFTER);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    succeed (EXPORT, "-o", names[i]);
    succeed ("export", names[i], "-o", "out.folded");
    assert_file ("out.folded", BEFORE);
  }
  succeed (DIFF, "--view=after", "-o", "out.flamediff");
  succeed ("diff", "out.flamediff", "-o", "out.folded");
  assert_file ("out.folded", AFTER);
}

static void
test_order_file (void)
{
  write_sides (BEFORE, AFTER);
  succeed (EXPORT, "--cluster", "-o", "out.order");
  assert_file ("out.order", "main\nold\ndraw\nparse\nlex\n");
}

static void
test_refusals (void)
{
  write_sides (BEFORE, AFTER);
  refuse ("of .svg .png .pdf .dot .folded .csv .pb.gz .flametrace .flamediff .order\n", EXPORT, "-o",
          "out.gif");
  refuse ("of .svg .png .pdf .dot .folded .csv .flamediff\n", DIFF, "-o", "out");
  refuse ("of .svg .png .pdf .dot .folded .csv .flamediff\n", EXPORT, "--vs", "after.folded", "-o", "out");
  refuse ("of .svg .png .pdf\n", DIFF, "--callers=main", "-o", "out");
  refuse ("--density", EXPORT, "--density=3", "-o", "out.png");
  refuse ("--width", EXPORT, "--width=5", "-o", "out.png");
  refuse ("no frame matches", EXPORT, "--callers=nothing", "-o", "out.png");
  refuse ("neither", EXPORT, "--callers=main", "--call-graph", "-o", "out.png");
  refuse ("callers are written as", EXPORT, "--callers=main", "-o", "out.dot");
  refuse ("a call graph is written as", EXPORT, "--call-graph", "-o", "out.folded");
  refuse ("holds a comparison", EXPORT, "-o", "out.flamediff");
  refuse ("holds one trace", DIFF, "-o", "out.pb.gz");
  refuse ("no cost in this view", DIFF, "--view=after", "--callers=old", "-o", "out.svg");
  refuse ("missing/out.svg", EXPORT, "-o", "missing/out.svg");
}

/* The limit on a file's size stands in for a full disk: writing begins, and then fails. */
static void
fail_to_write (const char *name)
{
  refused (fd_run ("sh", "-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", fd_test_program (), EXPORT,
                   "-o", name),
           name);
}

static void
test_failure_leaves_nothing (void)
{
  const char *const extensions[] = { ".svg", ".png",   ".pdf",   ".dot",       ".folded",
                                     ".csv", ".pb.gz", ".order", ".flametrace" };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *folder = fd_test_scratch ("out");

  for (guint i = 0; i < 500; i++)
    g_string_append_printf (text, "main;function_%x %u\n", i * 2654435761U, i < 20 ? 1000 : 1);
  write_sides (text->str, "");
  g_assert_no_errno (g_mkdir (folder, 0700));

  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++) {
    g_autofree char *name = g_strconcat ("out/file", extensions[i], NULL);

    fail_to_write (name);
    g_assert_no_errno (g_rmdir (folder));
    g_assert_no_errno (g_mkdir (folder, 0700));

    g_autofree char *path = fd_test_write (name, "precious", -1);
    fail_to_write (name);
    assert_file (name, "precious");
    g_assert_no_errno (g_unlink (path));
  }
  g_assert_no_errno (g_rmdir (folder));
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_data_func ("/export/pictures/flame-graph", subjects[0], test_pictures);
  g_test_add_data_func ("/export/pictures/callers", subjects[1], test_pictures);
  g_test_add_data_func ("/export/pictures/call-graph", subjects[2], test_pictures);
  g_test_add_func ("/export/pictures/under-a-query", test_details_under_a_query);
  g_test_add_func ("/export/png-size", test_png_size);
  g_test_add_func ("/export/svg-tooltips-and-zoom", test_svg_tooltips_and_zoom);
  g_test_add_func ("/export/heading", test_heading_is_whole);
  g_test_add_func ("/export/hostile-names", test_hostile_names);
  g_test_add_func ("/export/dot/escaping", test_dot_escaping);
  g_test_add_func ("/export/dot/entities-and-long-names", test_dot_entities_and_long_names);
  g_test_add_func ("/export/dot/needs-no-graphviz", test_dot_needs_no_graphviz);
  g_test_add_func ("/export/tooltips-hold-no-query-of-a-url", test_tooltips_hold_no_query_of_a_url);
  g_test_add_func ("/export/stacks-keep-their-towers", test_stacks_keep_their_towers);
  g_test_add_func ("/export/dot/fails", test_dot_that_fails);
  g_test_add_func ("/export/folded", test_folded);
  g_test_add_func ("/export/round-trips", test_round_trips);
  g_test_add_func ("/export/order-file", test_order_file);
  g_test_add_func ("/export/refusals", test_refusals);
  g_test_add_func ("/export/failure-leaves-nothing", test_failure_leaves_nothing);
  return g_test_run ();
}
