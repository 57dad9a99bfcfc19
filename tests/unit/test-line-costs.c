#include "analysis/lines/fd-line-shift.h"
#include "base/fd-file-system.h"
#include "code/fd-code-file.h"
#include "export/fd-annotation.h"
#include "model/fd-builder.h"
#include "support/fd-test-record.h"
#include "support/fd-test.h"

#include <glib/gstdio.h>
#include <sys/stat.h>

#define N_ROUNDS 60
#define N_STACKS 30
#define MOST_FRAMES 8
#define N_LINES 4

/* Each stack is frames such as "f:12" with ";" between them, and weighs 1. */
static FdTrace *
make_trace (const char *file, const char *stacks)
{
  g_autoptr (FdBuilder) builder = fd_builder_new ("test", "");
  FdId metric = fd_builder_metric (builder, fd_span ("samples"), FD_UNIT_COUNT, FD_MEASURE_SAMPLED);
  FdTrace *trace = fd_trace_new ("test");

  for (FdSpan rest = fd_span (stacks); rest.length > 0;) {
    FdId stack = FD_ROOT;

    for (FdSpan frames = fd_span_take_word (&rest); frames.length > 0;) {
      FdSpan frame = fd_span_take_until (&frames, ';');
      FdFunctionInfo info = { .name = fd_span_take_until (&frame, ':'), .file = fd_span (file) };
      guint64 line = 0;

      fd_span_to_unsigned (frame, 10, &line);
      stack = fd_builder_push (builder, stack, fd_builder_frame (builder, &info, (guint32) line));
    }
    fd_builder_add_weight (builder, fd_builder_add_sample (builder, stack, FD_NONE, FD_NO_TIME), metric, 1);
  }

  g_autoptr (FdProfile) profile = fd_builder_finish (builder, NULL);
  fd_trace_add_run (trace, profile);
  return trace;
}

static FdAnnotation *
annotate (FdTrace *before, FdTrace *after, const char *flags, FdView view)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, flags);

  return fd_annotation_new (analysis, fd_test_row (analysis, "f").function, view, NULL, NULL);
}

/* `expected` has "line=self/total" for each line of f with a cost on that side. */
static void
assert_costs (const FdAnnotation *annotation, FdSide side, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < annotation->rows->len; i++) {
    const FdLineCost *line = fd_line_costs_get (annotation->rows, i);

    if (line->total[side] != 0)
      g_string_append_printf (text, "%u=%g/%g ", line->number, line->self[side], line->total[side]);
  }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
assert_trace_costs (FdTrace *trace, const char *flags, const char *expected)
{
  g_autoptr (FdAnnotation) annotation = annotate (trace, NULL, flags, FD_VIEW_BEFORE);

  assert_costs (annotation, FD_BEFORE, expected);
}

static void
test_equal_plain_sums (void)
{
  for (guint32 seed = 0; seed < N_ROUNDS; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (GString) stacks = g_string_new (NULL);
    g_autoptr (GString) expected = g_string_new (NULL);
    guint own[N_LINES + 1] = { 0 };
    guint total[N_LINES + 1] = { 0 };

    for (guint i = 0; i < N_STACKS; i++) {
      gboolean passes[N_LINES + 1] = { 0 };

      for (int left = g_rand_int_range (random, 0, MOST_FRAMES); left >= 0; left--) {
        int line = g_rand_int_range (random, 1, N_LINES + 1);
        gboolean is_f = g_rand_boolean (random);

        g_string_append_printf (stacks, "%s:%d%s", is_f ? "f" : "g", line, left > 0 ? ";" : " ");
        own[line] += is_f && left == 0;
        total[line] += is_f && !passes[line];
        passes[line] |= is_f;
      }
    }
    for (guint line = 1; line <= N_LINES; line++)
      if (total[line] > 0)
        g_string_append_printf (expected, "%u=%u/%u ", line, own[line], total[line]);

    g_autoptr (FdTrace) trace = make_trace ("absent.c", g_strchomp (stacks->str));
    assert_trace_costs (trace, NULL, expected->str);
    assert_trace_costs (trace, "--bottom-up --group=thread", expected->str);
  }
}

static void
test_follow_transforms (void)
{
  g_autoptr (FdTrace) trace = make_trace ("absent.c", "m:1;f:5 m:1;f:6;g:9 m:1;f:6;g:9 m:2;h:3;f:7");

  assert_trace_costs (trace, NULL, "5=1/1 6=0/2 7=1/1 ");
  assert_trace_costs (trace, "--hide=g", "5=1/1 6=2/2 7=1/1 ");
  assert_trace_costs (trace, "--drop=g", "5=1/1 7=1/1 ");
  assert_trace_costs (trace, "--focus=g|h", "7=1/1 ");
}

static void
test_call_graph (void)
{
  g_autoptr (FdTrace) trace =
      fd_test_read ("# callgrind format\nevents: Ir\nfl=absent.c\nfn=f\n3 10\n4 1\n"
                    "cfn=g\ncalls=2 9\n4 50\nfi=inlined.h\n8 5\nfl=absent.c\nfn=g\n9 50\n");
  g_autoptr (FdAnnotation) own = annotate (trace, NULL, "--hide=g", FD_VIEW_BEFORE);
  g_autoptr (FdAnnotation) header =
      fd_annotation_new (own->analysis, own->function, FD_VIEW_BEFORE, "inlined.h", NULL);

  assert_costs (own, FD_BEFORE, "3=10/10 4=1/51 ");
  assert_costs (header, FD_BEFORE, "8=5/5 ");
  fd_assert_contains (own->remarks->str, "Transforms do not apply");
}

static void
test_moved_function (void)
{
  g_autoptr (FdTrace) before = make_trace ("old/absent.c", "f:10 f:11 f:14");
  g_autoptr (FdTrace) moved = make_trace ("new/absent.c", "f:13 f:14 f:14 f:17");
  g_autoptr (FdTrace) changed = make_trace ("new/absent.c", "f:10 f:11 f:12 f:15");
  g_autoptr (FdAnnotation) both = annotate (before, moved, "--scale=none", FD_VIEW_DIFF);
  g_autoptr (FdAnnotation) one = annotate (before, moved, NULL, FD_VIEW_BEFORE);
  g_autoptr (FdAnnotation) in_place = annotate (before, changed, NULL, FD_VIEW_DIFF);

  assert_costs (both, FD_BEFORE, "13=1/1 14=1/1 17=1/1 ");
  g_assert_cmpstr (both->name, ==, "new/absent.c");
  g_assert_cmpuint (fd_line_costs_get (both->rows, both->hottest)->number, ==, 14);
  fd_assert_contains (both->remarks->str, "moved down 3 lines");
  assert_costs (one, FD_BEFORE, "10=1/1 11=1/1 14=1/1 ");
  g_assert_cmpstr (one->name, ==, "old/absent.c");
  assert_costs (in_place, FD_BEFORE, "10=1/1 11=1/1 14=1/1 ");
}

/* Weights may be negative, so a line can have a cost of its own and no total. */
static void
test_no_line_is_moved_off_the_top (void)
{
  const FdLineCost costs[] = { { 1, { 5, 0 }, { 0, 0 } },
                               { 7, { 0, 1 }, { 0, 1 } },
                               { 8, { 1, 0 }, { 1, 0 } } };
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (FdLineCost));

  g_array_append_vals (lines, costs, G_N_ELEMENTS (costs));
  g_assert_cmpint (fd_line_up_sides (lines), ==, 0);
}

static void
test_text_and_csv (void)
{
  g_autofree char *path = fd_test_write ("f.c", "one\r\n\ttwo\033\r\n=three\nfour\n", -1);
  g_autoptr (FdTrace) trace = make_trace (path, "f:2 f:2;g:1 f:4000000000");
  g_autoptr (FdAnnotation) annotation = annotate (trace, NULL, NULL, FD_VIEW_BEFORE);
  g_autofree char *csv = fd_annotation_to_csv (annotation, NULL);
  g_autoptr (GString) shortened = g_string_new (csv);

  g_string_replace (shortened, path, "f.c", 0);
  g_assert_cmpstr (fd_annotation_get_text (annotation, 0), ==, "one");
  g_assert_cmpstr (fd_annotation_get_text (annotation, 1), ==, "\ttwo\uFFFD");
  g_assert_cmpstr (shortened->str, ==,
                   "file,line,self,total,source\n\"f.c\",2,1,2,\" two\uFFFD\"\n\"f.c\",3,0,0,\"'=three\"\n"
                   "\"f.c\",4,0,0,\"four\"\n\"f.c\",4000000000,1,1,\"\"\n");
  fd_assert_contains (annotation->remarks->str, "shorter");
}

static void
add_source (const char *name)
{
  g_autofree char *path = fd_test_scratch (name);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents (path, "text\n", -1, NULL));
}

static void
assert_finds (const char *name, const char *expected)
{
  g_autoptr (FdTrace) trace = make_trace (name, "f:1");
  g_autofree char *folder = fd_test_scratch ("moved");
  g_autofree char *found = fd_code_file_find (name, (const char *const[]){ folder, NULL }, trace);
  g_autofree char *path = expected ? g_canonicalize_filename (expected, folder) : NULL;

  g_assert_cmpstr (found, ==, path);
}

static void
test_finding_files (void)
{
  add_source ("moved/util.c");
  add_source ("moved/src/util.c");
  add_source ("moved/deep/a/List.java");
  add_source ("moved/deep/er/b/List.java");
  add_source ("moved/my app.js");

  assert_finds ("/build/project/src/util.c", "src/util.c");
  assert_finds ("C:\\project\\src\\util.c", "src/util.c");
  assert_finds ("util.c", "util.c");
  assert_finds ("List.java", "deep/a/List.java");
  assert_finds ("b/List.java", "deep/er/b/List.java");
  assert_finds ("file:///elsewhere/my%20app.js?v=2", "my app.js");
  assert_finds ("til.c", NULL);
  assert_finds ("src", NULL);
  assert_finds ("", NULL);
}

static void
test_only_text_files_are_read (void)
{
  g_autofree char *fifo = fd_test_scratch ("pipe.c");
  g_autofree char *binary = fd_test_write ("binary.c", "a\0b", 3);
  g_autofree char *huge = fd_test_write ("huge.c", "a", 1);

  g_assert_no_errno (mkfifo (fifo, 0600));
  g_assert_no_errno (truncate (huge, 1 << 30));
  for (const char *const *path = (const char *const[]){ fifo, binary, huge, NULL }; *path; path++) {
    g_autoptr (FdTrace) trace = make_trace (*path, "f:1");
    g_autoptr (FdAnnotation) annotation = annotate (trace, NULL, NULL, FD_VIEW_BEFORE);

    g_assert_null (annotation->path);
    fd_assert_contains (annotation->remarks->str, fd_path_tail (*path));
    assert_costs (annotation, FD_BEFORE, "1=1/1 ");
  }
}

static void
test_source_as_editors_save_it (void)
{
  g_autofree char *filler = g_strnfill (399, 'x');
  g_autofree char *saved = g_strconcat ("\xef\xbb\xbfint a;\r\n", filler, "日本\r\n", NULL);
  g_autofree char *path = fd_test_write ("a.c", saved, -1);
  g_autofree char *cut = g_strconcat (filler, "…", NULL);
  g_autoptr (GBytes) text = fd_code_file_read (path, NULL);
  g_autoptr (GPtrArray) lines = fd_code_split_lines (text);

  g_assert_cmpstr (lines->pdata[0], ==, "int a;");
  g_assert_cmpstr (lines->pdata[1], ==, cut);
}

static void
test_system_headers_come_last (void)
{
  static const char *const headers[] = {
    "/usr/include/c++/12/bits/char_traits.h",
    "/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/bits/char_traits.h",
    "/opt/ndk/sysroot/usr/include/string.h",
    "/rustc/90c5418/library/core/src/cmp.rs",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (headers); i++) {
    g_autofree char *text = g_strdup_printf (
        "# callgrind format\nevents: Ir\nfl=%s\nfn=f\n300 900\nfi=/src/util.h\n3 20\nfi=/src/app.cc\n7 80\n",
        headers[i]);
    g_autoptr (FdTrace) trace = fd_test_read (text);
    g_autoptr (FdAnnotation) annotation = annotate (trace, NULL, NULL, FD_VIEW_BEFORE);

    g_assert_cmpstr (annotation->name, ==, "/src/app.cc");
    assert_costs (annotation, FD_BEFORE, "7=80/80 ");
    g_assert_cmpuint (annotation->files->len, ==, 3);
    g_assert_cmpstr (((FdFileCosts *) annotation->files->pdata[2])->paths[FD_BEFORE], ==, headers[i]);
  }
}

static GPtrArray *
split (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));

  return fd_code_split_lines (bytes);
}

static void
test_follows_edits (void)
{
  g_autoptr (GPtrArray) before = split ("a\nb\nrewritten\nc\nremoved\nd\ne\n");
  g_autoptr (GPtrArray) after = split ("a\nnew\nnew\nb\nREWRITTEN\nc\nd\nnew\ne\n");
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (FdLineCost));
  g_autoptr (GString) moved = g_string_new (NULL);

  for (guint32 number = 1; number <= before->len; number++)
    g_array_append_vals (lines, &(FdLineCost){ .number = number, .total = { number } }, 1);
  g_assert_false (fd_follow_edits (lines, before, before));
  g_assert_true (fd_follow_edits (lines, before, after));
  for (guint i = 0; i < lines->len; i++)
    g_string_append_printf (moved, "%u:%g ", fd_line_costs_get (lines, i)->number,
                            fd_line_costs_get (lines, i)->total[FD_BEFORE]);
  g_assert_cmpstr (moved->str, ==, "1:1 4:2 5:3 6:9 7:6 9:7 ");
}

static void
test_checkout_is_not_for_editing (void)
{
  if (!fd_test_needs_program ("git"))
    return;

  g_autoptr (FdTrace) trace = fd_test_read ("main 1\n");
  g_autofree char *own = fd_test_write ("project/src/a.c", "int a;\n", -1);
  g_autoptr (FdRun) init = fd_run ("git", "init", "-q", "project");

  trace->provenance.folder = fd_test_scratch ("project/src");

  g_autofree char *edited =
      fd_code_file_find_editable ("/cache/flamediff/builds/project-12/b/src/a.c", trace);
  g_autofree char *plain = fd_code_file_find_editable (own, trace);
  g_assert_true (fd_is_same_file (edited, own));
  g_assert_cmpstr (plain, ==, own);
  g_assert_null (fd_code_file_find_editable ("/cache/flamediff/builds/project-12/b/generated.c", trace));
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/lines/equal-plain-sums", test_equal_plain_sums);
  g_test_add_func ("/lines/follow-transforms", test_follow_transforms);
  g_test_add_func ("/lines/call-graph", test_call_graph);
  g_test_add_func ("/lines/moved-function", test_moved_function);
  g_test_add_func ("/lines/no-line-is-moved-off-the-top", test_no_line_is_moved_off_the_top);
  g_test_add_func ("/lines/text-and-csv", test_text_and_csv);
  g_test_add_func ("/lines/finding-files", test_finding_files);
  g_test_add_func ("/lines/only-text-files-are-read", test_only_text_files_are_read);
  g_test_add_func ("/line-costs/source-as-editors-save-it", test_source_as_editors_save_it);
  g_test_add_func ("/lines/system-headers-come-last", test_system_headers_come_last);
  g_test_add_func ("/lines/follows-edits", test_follows_edits);
  g_test_add_func ("/lines/checkout-is-not-for-editing", test_checkout_is_not_for_editing);
  return g_test_run ();
}
