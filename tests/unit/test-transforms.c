#include "base/fd-error.h"
#include "support/fd-test.h"

#define N_ROUNDS 60
#define N_STACKS 25
#define MOST_FRAMES 9
#define LAST_NAME 'f'

#define PERF_SAMPLE(frames) "app 1/1 1.0: 1 cycles:\n" frames "\n"

/* Each function is one letter, and there are few, so that they recurse. */
typedef struct {
  char frames[MOST_FRAMES + 1];
  int weight;
} Stack;

typedef struct {
  Stack stacks[N_STACKS];
  double total;
  FdTrace *trace;
} Sample;

static void
sample_clear (Sample *self)
{
  fd_trace_unref (self->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Sample, sample_clear)

static Sample
make_sample (guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) text = g_string_new (NULL);
  Sample self = { 0 };

  for (Stack *stack = self.stacks; stack < self.stacks + N_STACKS; stack++) {
    int depth = g_rand_int_range (random, 1, MOST_FRAMES + 1);

    for (int i = 0; i < depth; i++) {
      stack->frames[i] = (char) g_rand_int_range (random, 'a', LAST_NAME + 1);
      g_string_append_printf (text, "%s%c", i > 0 ? ";" : "", stack->frames[i]);
    }
    stack->weight = g_rand_int_range (random, 1, 1000);
    self.total += stack->weight;
    g_string_append_printf (text, " %d\n", stack->weight);
  }
  self.trace = fd_test_read (text->str);
  return self;
}

static double
weigh_stacks_with (const Sample *self, char name)
{
  double weight = 0;

  for (const Stack *stack = self->stacks; stack < self->stacks + N_STACKS; stack++)
    weight += strchr (stack->frames, name) ? stack->weight : 0;
  return weight;
}

static double
weigh_stacks_ending_in (const Sample *self, char name)
{
  double weight = 0;

  for (const Stack *stack = self->stacks; stack < self->stacks + N_STACKS; stack++)
    weight += stack->frames[strlen (stack->frames) - 1] == name ? stack->weight : 0;
  return weight;
}

static void
assert_total (const Sample *sample, const char *flags, double expected)
{
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (sample->trace, NULL, flags);
  g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);
  double own = 0;

  for (guint i = 0; i < table->rows->len; i++) {
    const FdFunctionRow *row = fd_function_table_get (table, i);

    own += row->self[FD_BEFORE];
    g_assert_cmpfloat (row->self[FD_BEFORE], <=, row->total[FD_BEFORE]);
    g_assert_cmpfloat (row->total[FD_BEFORE], <=, expected);
  }
  g_assert_cmpfloat (fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, FD_ROOT), ==, expected);
  g_assert_cmpfloat (own, ==, expected);
}

static void
test_totals_are_kept (void)
{
  static const char *const queries[] = {
    NULL,
    "--bottom-up",
    "--hide=a",
    "--hide=[a-e]",
    "--hide=.",
    "--collapse-recursion",
    "--hide-system",
    "--hide=b --collapse-recursion --bottom-up",
    "--collapse-recursion --hide=c --bottom-up --group=thread",
  };

  for (guint32 seed = 0; seed < N_ROUNDS; seed++) {
    g_auto (Sample) sample = make_sample (seed);

    for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
      assert_total (&sample, queries[i], sample.total);
  }
}

static void
test_focus_and_drop_share_the_total (void)
{
  for (guint32 seed = 0; seed < N_ROUNDS; seed++) {
    g_auto (Sample) sample = make_sample (seed);

    assert_total (&sample, "--focus=a", weigh_stacks_with (&sample, 'a'));
    assert_total (&sample, "--drop=a", sample.total - weigh_stacks_with (&sample, 'a'));
  }
}

static void
test_each_stack_counts_once (void)
{
  static const char *const queries[] = { NULL, "--bottom-up", "--group=thread",
                                         "--bottom-up --group=process" };

  for (guint32 seed = 0; seed < N_ROUNDS; seed++) {
    g_auto (Sample) sample = make_sample (seed);
    g_autoptr (FdAnalysis) analysis =
        fd_test_analyse (sample.trace, NULL, queries[seed % G_N_ELEMENTS (queries)]);

    for (char name[] = "a"; name[0] <= LAST_NAME; name[0]++) {
      FdFunctionRow row = fd_test_row (analysis, name);

      g_assert_cmpfloat (row.total[FD_BEFORE], ==, weigh_stacks_with (&sample, name[0]));
      g_assert_cmpfloat (row.self[FD_BEFORE], ==, weigh_stacks_ending_in (&sample, name[0]));
    }
  }
}

static void
test_collapsing_leaves_no_recursion (void)
{
  for (guint32 seed = 0; seed < N_ROUNDS; seed++) {
    g_auto (Sample) sample = make_sample (seed);
    g_autoptr (FdAnalysis) analysis = fd_test_analyse (sample.trace, NULL, "--collapse-recursion");
    const FdTreeShape *shape = analysis->tree->shape;

    for (FdId node = 1; node < shape->n_nodes; node++)
      for (FdId callee = node + 1; callee < shape->end[node]; callee++)
        g_assert_cmpuint (shape->function[callee], !=, shape->function[node]);
    g_assert_cmpfloat (fd_test_row (analysis, "a").self[FD_BEFORE], ==,
                       weigh_stacks_ending_in (&sample, 'a'));
  }
}

static void
test_examples (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("main;a;a;a;c 1\nmain;a;b;a;b 2\nmain;d 4\n");

  fd_assert_folds_to (trace, "--collapse-recursion", "main;a;b 2\nmain;a;c 1\nmain;d 4\n");
  fd_assert_folds_to (trace, "--focus=^b$", "b;a;b 2\n");
  fd_assert_folds_to (trace, "--hide=^[ad]$", "main 4\nmain;b;b 2\nmain;c 1\n");
  fd_assert_folds_to (trace, "--drop=b|c", "main;d 4\n");
  fd_assert_folds_to (trace, "--hide=.", "[no stack] 7\n");
  fd_assert_folds_to (trace, "--focus=^[cd]$ --bottom-up", "c 1\nd 4\n");
}

static void
test_order_matters (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("main;x;y 1\nmain;z 2\n");

  fd_assert_folds_to (trace, "--drop=x --hide=x", "main;z 2\n");
  fd_assert_folds_to (trace, "--hide=x --drop=x", "main;y 1\nmain;z 2\n");
}

static void
test_libraries (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (PERF_SAMPLE ("\t5 schedule ([kernel.kallsyms])\n"
                                                         "\t4 read (libc.so.6)\n"
                                                         "\t3 inflate (/usr/lib/libz.so.1)\n"
                                                         "\t2 load (/library/libmine.so)\n"
                                                         "\t1 main (/home/me/app)\n"));

  fd_assert_folds_to (trace, "--hide-system", "main;load 1\n");
  fd_assert_folds_to (trace, "--hide-library=libz|libmine", "main;read;schedule 1\n");
  fd_assert_folds_to (trace, "--by-library", "app;libmine.so;libz.so.1;libc.so.6;[kernel.kallsyms] 1\n");
  fd_assert_folds_to (trace, "--by-library --hide-system", "app;libmine.so 1\n");
  fd_assert_folds_to (trace, "--by-file", "[no file] 1\n");
}

static void
test_file_is_library_of_script (void)
{
  g_autoptr (FdTrace) trace = fd_test_read (
      "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2]},"
      "{\"id\":2,\"callFrame\":{\"functionName\":\"mine\",\"url\":\"app.js\"},\"children\":[3]},"
      "{\"id\":3,\"callFrame\":{\"functionName\":\"theirs\",\"url\":\"node_modules/x.js\"}}],"
      "\"startTime\":0,\"endTime\":2,\"samples\":[3,3],\"timeDeltas\":[0,1]}");
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, "--hide-library=node_modules");
  g_autoptr (FdAnalysis) by_file = fd_test_analyse (trace, NULL, "--by-file");

  g_assert_cmpfloat (fd_test_row (analysis, "mine").self[FD_BEFORE], >, 0);
  g_assert_cmpfloat (fd_test_row (by_file, "x.js").self[FD_BEFORE], ==,
                     fd_test_row (by_file, "app.js").total[FD_BEFORE]);
}

static void
test_refusals (void)
{
  g_autoptr (FdTrace) trace = fd_test_read ("main;a 1\n");
  g_autoptr (FdQuery) query = fd_test_query ("--drop=main");
  g_autoptr (GError) bad_pattern = NULL;
  g_autoptr (GError) nothing_left = NULL;

  g_assert_false (fd_query_set (query, "hide", "a(", &bad_pattern));
  fd_assert_contains (bad_pattern->message, "a(");
  g_assert_cmpuint (query->transforms->len, ==, 1);
  g_assert_null (fd_analysis_new (trace, NULL, query, NULL, NULL, &nothing_left));
  g_assert_error (nothing_left, FD_ERROR, FD_ERROR_USAGE);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/transforms/totals-are-kept", test_totals_are_kept);
  g_test_add_func ("/transforms/focus-and-drop-share-the-total", test_focus_and_drop_share_the_total);
  g_test_add_func ("/transforms/each-stack-counts-once", test_each_stack_counts_once);
  g_test_add_func ("/transforms/collapsing-leaves-no-recursion", test_collapsing_leaves_no_recursion);
  g_test_add_func ("/transforms/examples", test_examples);
  g_test_add_func ("/transforms/order-matters", test_order_matters);
  g_test_add_func ("/transforms/libraries", test_libraries);
  g_test_add_func ("/transforms/file-is-library-of-script", test_file_is_library_of_script);
  g_test_add_func ("/transforms/refusals", test_refusals);
  return g_test_run ();
}
