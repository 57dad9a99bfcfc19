/* The commands under a decimal comma: it is for people, and never for files, programs or flags. */

#include "export/fd-export-picture.h"
#include "support/fd-test-findings.h"
#include "support/fd-test-library.h"
#include "support/fd-test-record.h"
#include "support/fd-test-times.h"

#include <locale.h>

#define COMMA "de_DE.UTF-8"
#define POINT "C.UTF-8"

/* A total of 5002.75, which then grows by a fifth. */
#define STEADY "main;s1 1001.25\nmain;s2 900\nmain;s3 800\nmain;s4 700\nmain;s5 600\nmain;s6 500\n"
#define BEFORE STEADY "main;lex 501.5\n"
#define AFTER STEADY "main;lex 1502.75\n"

/* Messages stay in English, so that only numbers can differ. Each locale has a library of its own. */
static char *
output_in (const char *locale, const char *arguments)
{
  g_autofree char *script = g_strdup_printf (
      "export LOCPATH=\"$PWD\" LC_ALL=%s LANGUAGE=en FLAMEDIFF_LIBRARY=library-%s; \"$0\" %s", locale, locale,
      arguments);
  g_autoptr (FdRun) run = fd_run ("sh", "-c", script, fd_test_program ());

  fd_assert_succeeded (run);
  return g_steal_pointer (&run->out);
}

static void
assert_prints (const char *arguments, const char *part)
{
  g_autofree char *output = output_in (COMMA, arguments);

  fd_assert_contains (output, part);
}

static void
assert_same_in_both (const char *arguments, const char *part)
{
  g_autofree char *with_comma = output_in (COMMA, arguments);
  g_autofree char *with_point = output_in (POINT, arguments);

  fd_assert_contains (with_comma, part);
  g_assert_cmpstr (with_comma, ==, with_point);
}

static void
check_text_has_commas (void)
{
  assert_prints ("top before", "20,0%");
  assert_prints ("top timed", "40,0 ms");
  assert_prints ("report before after", "+20,0% of the total");
  assert_prints ("report before after --fail-over 19.5; [ $? = 1 ]", "the limit of 19,5%");
}

static void
check_output_has_points (void)
{
  assert_same_in_both ("top before --json", "\"total\" : 5002.75");
  assert_same_in_both ("top before --csv", ",1001.25,1001.25\n");
  assert_same_in_both ("report before after --json --scale none", "\"after\" : 1502.75");
  assert_same_in_both ("report before after --markdown", "| +20.0% |");
  assert_same_in_both ("report timed timed --after-to 20.5ms --json", "\"remarks\"");
  assert_same_in_both ("save before >&2 && \"$0\" list --json | grep total", "5002.75");
}

static void
check_files_have_points (void)
{
  static const char *const cases[][3] = {
    { "export before", "svg", "20.0%" },
    { "export before", "csv", ",1001.25,1001.25\n" },
    { "export before", "dot", "penwidth=2.8" },
    { "export before", "folded", "main;lex 501.5\n" },
    { "export before --callers lex", "svg", "10.0%" },
    { "export timed --chart --from 0.5ms", "svg", "39.5 ms" },
    { "diff before after --scale 1.5", "svg", "After divided by 1.50" },
    { "diff before after --bottom-up", "svg", "25.0%" },
    { "diff before after --view side-by-side", "svg", "25.0%" },
    { "diff before after --scale none", "csv", ",501.5,1502.75,1001.25" },
    { "diff before after", "dot", "10.0% → 25.0%" },
    { "diff before after", "folded", "main;lex 501.5 1502.75\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *arguments =
        g_strdup_printf ("%s -o out.%s && cat out.%s", cases[i][0], cases[i][1], cases[i][1]);

    assert_same_in_both (arguments, cases[i][2]);
  }
}

static void
check_graphviz_is_understood (void)
{
  if (fd_test_needs_program ("dot"))
    assert_same_in_both ("diff before after --call-graph --scale 1.5 -o out.svg && cat out.svg", "1.50");
}

static void
check_flags_take_points (void)
{
  assert_same_in_both ("report before after --json --scale 1.5", "\"scale\" : 1.5,");
  assert_same_in_both ("top timed --json --thread ui --from 0.5ms --to 0.0025s", "\"total\" : 2000000,");
}

/* What is stored in one locale must read the same in the other. */
static void
check_stored_files_travel (void)
{
  static const char *const locale_pairs[][2] = { { COMMA, POINT }, { POINT, COMMA } };
  g_autofree char *report = output_in (POINT, "report before after --json --scale 1.5");
  g_autofree char *range = output_in (POINT, "report timed timed --json --after-from 0.5ms");
  g_autofree char *top = output_in (POINT, "top before --json");

  for (gsize i = 0; i < G_N_ELEMENTS (locale_pairs); i++) {
    const char *writer = locale_pairs[i][0];
    const char *reader = locale_pairs[i][1];

    g_free (output_in (writer, "diff before after --scale 1.5 -o scaled.flamediff"));
    g_free (output_in (writer, "diff timed timed --after-from 0.5ms -o range.flamediff"));
    g_free (output_in (writer, "export before -o before.flametrace"));

    g_autofree char *stored_report = output_in (reader, "report scaled.flamediff --json");
    g_autofree char *stored_range = output_in (reader, "report range.flamediff --json");
    g_autofree char *stored_top = output_in (reader, "top before.flametrace --json");
    g_assert_cmpstr (stored_report, ==, report);
    g_assert_cmpstr (stored_range, ==, range);
    g_assert_cmpstr (stored_top, ==, top);
  }
}

/* As the window does it: the analysis is made for people, and then copied as a picture. */
static GBytes *
copy_picture_in (const char *locale)
{
  g_assert_nonnull (setlocale (LC_NUMERIC, locale));

  g_autoptr (FdAnalysis) analysis = fd_test_compare (BEFORE, AFTER, NULL);
  g_autoptr (FdViewState) view = fd_view_state_new ();
  g_autoptr (FdGraph) graph = fd_graph_new (analysis, view);
  cairo_surface_t *image = fd_export_image (graph, &FD_EXPORT_DEFAULTS, NULL);
  gsize size =
      (gsize) cairo_image_surface_get_stride (image) * (gsize) cairo_image_surface_get_height (image);

  g_autofree char *share = fd_finding_format_share (fd_test_finding (analysis, 0));
  fd_assert_contains (share, g_str_equal (locale, COMMA) ? "20,0%" : "20.0%");
  return g_bytes_new_with_free_func (cairo_image_surface_get_data (image), size,
                                     (GDestroyNotify) cairo_surface_destroy, image);
}

static void
check_copied_picture_has_points (void)
{
  g_autofree char *folder = fd_test_scratch (".");

  g_setenv ("LOCPATH", folder, TRUE);
  g_autoptr (GBytes) with_comma = copy_picture_in (COMMA);
  g_autoptr (GBytes) with_point = copy_picture_in ("C");
  g_assert_true (g_bytes_equal (with_comma, with_point));
}

/* All checks are one test, because making the locale takes a while. */
static void
test_decimal_comma (void)
{
  if (!fd_test_needs_program ("localedef"))
    return;

  g_autofree char *calls = fd_test_write_calls (FD_TEST_PHASES);
  g_autofree char *path = fd_test_scratch (COMMA);
  g_autoptr (FdRun) made = fd_run ("localedef", "--inputfile=de_DE", "--charmap=UTF-8", path);

  fd_assert_succeeded (made);
  fd_test_put ("before", BEFORE, 0);
  fd_test_put ("after", AFTER, 0);
  fd_test_put ("timed", calls, 0);

  check_text_has_commas ();
  check_output_has_points ();
  check_files_have_points ();
  check_flags_take_points ();
  check_stored_files_travel ();
  check_graphviz_is_understood ();
  check_copied_picture_has_points ();
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/locale/decimal-comma", test_decimal_comma);
  return g_test_run ();
}
