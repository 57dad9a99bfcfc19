#include "formats/fd-reader.h"
#include "model/fd-limits.h"
#include "support/fd-test-json.h"

/* The formatter would take a fixture's row of macros for nested calls. */
/* clang-format off */

#define B(name, ts) "{'ph':'B','name':'" name "','ts':" #ts "}"
#define E(ts) "{'ph':'E','ts':" #ts "}"
#define X(name, ts, dur) "{'ph':'X','name':'" name "','ts':" #ts ",'dur':" #dur "}"
#define ASYNC(name, start, end) \
  "{'ph':'b','id':0,'name':'" name "','ts':" #start "},{'ph':'e','id':0,'name':'" name "','ts':" #end "}"
#define PROFILE(pid, id, start) \
  "{'ph':'P','name':'Profile','pid':" #pid ",'tid':1,'id':'" #id "','ts':" #start \
  ",'args':{'data':{'startTime':" #start "}}}"
#define CHUNK(pid, id, ts, nodes, samples, deltas) \
  "{'args':{'data':{'cpuProfile':{'nodes':[" nodes "],'samples':[" samples "]},'timeDeltas':[" deltas \
  "]}},'ph':'P','name':'ProfileChunk','pid':" #pid ",'tid':99,'id':'" #id "','ts':" #ts "}"
#define NODE(id, parent, name) "{'id':" #id ",'parent':" #parent ",'callFrame':{'functionName':'" name "'}}"

static void
check (const char *json, const char *flags, const char *expected)
{
  fd_assert_json_folds_to ("trace-event", json, flags, expected);
}

static void
test_begins_and_ends (void)
{
  check ("[" E (0) "," B ("b", 2) "," E (3) "," B ("c", 3) "," E (5) ",{}," B ("a", 1) "," B ("d", 6) ","
      E (8) "]", NULL, "a 2000\na;b 1000\na;c 2000\na;d 2000\n");
  check ("[" B ("a", 0) "," B ("b", 1) "," E (1) "," E (1) "]", "--metric=calls", "a 1\na;b 1\n");
}

static void
test_whole_slices (void)
{
  check ("[" X ("b", 0, 1) "," X ("late", 3, 9) "," B ("a", 0) "," E (4) "]",
      NULL, "a 2000\na;b 1000\nlate 9000\n");
  check ("[{'ph':'X','name':'open','ts':0},{'ph':'X','name':'cpu','ts':'1','tdur':2.5}]",
      NULL, "open 1000\nopen;cpu 2500\n");
}

static void
test_equal_slices_follow_the_writer (void)
{
  check ("[" X ("c", 1, 1) "," X ("b", 1, 1) "," X ("a", 0, 3) "]", NULL, "a 2000\na;b;c 1000\n");
  check ("[" X ("a", 0, 3) "," X ("b", 1, 1) "," X ("c", 1, 1) "]", NULL, "a 2000\na;b;c 1000\n");
}

static void
test_epoch_times_are_exact (void)
{
  check ("[" B ("a", 1700000000000000.001) "," E (1700000000000000.004) "]", NULL, "a 3\n");
  check ("[" B ("a", -1.5) "," E (1.5e1) "]", NULL, "a 16500\n");
}

static void
test_threads (void)
{
  const char *json = "[{'ph':'X','name':'a','ts':0,'dur':1,'pid':'app','tid':'gpu'},"
      "{'ph':'X','name':'b','ts':0,'dur':2,'pid':1,'tid':139689798783040},"
      "{'args':{'name':'io'},'ph':'M','name':'thread_name','pid':1,'tid':139689798783040}]";

  check (json, "--thread=gpu", "a 1000\n");
  check (json, "--thread=io", "b 2000\n");
}

static void
test_python_functions (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_json ("trace-event",
      "[{'args':{'filename':'j.py','line':7},'ph':'B','name':'f','ts':0}," B ("title", 0) "," E (1) "]");

  g_assert_cmpint (fd_test_find_function (trace, "f")->kind, ==, FD_FUNCTION_SCRIPT);
  g_assert_cmpstr (fd_test_find_function (trace, "f")->file, ==, "j.py");
  g_assert_cmpuint (fd_test_find_location (trace, "f")->line, ==, 7);
  g_assert_cmpint (fd_test_find_function (trace, "title")->kind, ==, FD_FUNCTION_LABEL);
}

static void
test_clang_totals (void)
{
  const char *json = "[" X ("Parse", 5, 2) ",{'ph':'X','name':'Total Parse','ts':0,'dur':2,'tid':1}]";

  check (json, NULL, "Parse 2000\n");
  check (json, "--metric=duration", "Parse 2000\nTotal Parse 2000\n");
  check ("[" X ("Total time", 0, 2) "," X ("a", 1, 1) "]", NULL, "Total time 1000\nTotal time;a 1000\n");
}

static void
test_profile_chunks (void)
{
  const char *json = "[" CHUNK (1, 0x1, 30, NODE (3, 2, "g"), "3,2", "2,4") ","
      CHUNK (1, 0x1, 20, NODE (2, 1, "f"), "2", "1") ","
      CHUNK (2, 0x1, 20, NODE (2, 1, "other"), "2,2", "1,8") "," PROFILE (1, 0x1, 10) "," PROFILE (2, 0x1, 10)
      "," X ("Task", 10, 9) "]";

  check (json, NULL, "f 2000\nf;g 4000\nother 8000\n");
  check (json, "--metric=duration", "Task 9000\n");
}

static void
test_two_profilers_on_one_thread (void)
{
  check ("[" PROFILE (1, a, 0) "," PROFILE (1, b, 1) "," CHUNK (1, a, 5, NODE (2, 1, "f"), "2,2", "0,4") ","
      CHUNK (1, b, 6, NODE (2, 1, "f"), "2,2,2", "0,3,2") "]", NULL, "f 6000\n");
}

static void
test_chunk_without_profile (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_json ("trace-event",
      "[" X ("a", 0, 1) "," CHUNK (1, a, 5, NODE (2, 1, "f"), "2,2", "0,4") "]");

  fd_assert_folds_to (trace, NULL, "a 1000\n");
  fd_assert_only_warning (trace, "start of their profile");
}

static void
test_stack_frames (void)
{
  check ("{'samples':[{'ts':'1','tid':'7','sf':2},{'ts':'4','tid':'7','sf':'1'},{'ts':'5','tid':'7','sf':1}],"
      "'stackFrames':{'2':{'name':'g','parent':1},'1':{'name':'f'}},'traceEvents':[]}",
      NULL, "f 1000\nf;g 3000\n");
}

static void
test_endings (void)
{
  const char *const whole[] = { "[" X ("a", 0, 1), "[" X ("a", 0, 1) ",\r\n", "[" X ("a", 0, 1) ",\n]\n",
                                "\xef\xbb\xbf{'traceEvents':[" X ("a", 0, 1) ",]}" };
  g_autoptr (FdTrace) cut = fd_test_read_json ("trace-event",
      "[" X ("a", 0, 1) ",{'ph':'X','name':'b','ts':5,'dur':12,");

  for (gsize i = 0; i < G_N_ELEMENTS (whole); i++) {
    g_autoptr (FdTrace) trace = fd_test_read_json ("trace-event", whole[i]);

    fd_assert_folds_to (trace, NULL, "a 1000\n");
    fd_assert_only_warning (trace, NULL);
  }
  fd_assert_folds_to (cut, NULL, "a 1000\n");
  fd_assert_only_warning (cut, "cut short");
  fd_assert_json_cuts_are_noticed ("{'traceEvents':[" X ("a", 0, 1) "," X ("b", 2, 10) "]}");
}

static void
test_damage (void)
{
  g_autofree char *brackets = g_strnfill (FD_MAX_NESTING, '[');
  g_autofree char *nested = g_strconcat ("[{'ph':'X','args':", brackets, NULL);

  fd_assert_json_refused ("[{'ph':'B'},?]", "byte 12: this is not valid JSON");
  fd_assert_json_refused ("[" X ("a", 0, 1) ",{'ph':'X','dur':}]", "not valid JSON");
  fd_assert_json_refused ("[" X ("a", 0, 1) "]]x", "not valid JSON");
  fd_assert_json_refused ("[{'ph':'b','name':'a','ts':0}]", "no slices or samples");
  fd_assert_json_refused (nested, "limit of 100000");
}

static void
test_events_come_late (void)
{
  g_autofree char *filler = g_strnfill (4 * FD_PROBE_SIZE, 'x');
  g_autofree char *late =
      g_strconcat ("{'metadata':{'nodes':'", filler, "'},'traceEvents':[" X ("a", 0, 1) "]}", NULL);
  g_autofree char *never = g_strconcat ("{'text':'", filler, "'}", NULL);

  check (late, NULL, "a 1000\n");
  fd_assert_json_refused (never, "no trace events");
}

/* Keys, escapes and numbers fall across the parser's blocks at every offset. */
static void
test_shuffled_slices_of_any_length (void)
{
  const guint n_slices = 20000;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) json = g_string_new ("[" X ("all", 0, 40000));

  for (guint i = 0; i < n_slices; i++)
    g_string_append_printf (json, ",{'n\\u0061me':%*s'caf\\u00e9','ph':'X','ts':%u,'dur':1}",
                            g_rand_int_range (random, 0, 9), "", 2 * (i * 7919 % n_slices));
  check (json->str, NULL, "all 20000000\nall;café 20000000\n");
}

static void
test_rounding_costs_only_itself (void)
{
  g_autoptr (FdTrace) siblings = fd_test_read_json ("trace-event",
      "[" X ("a", 0, 100) "," X ("b", 10, 30.001) "," X ("c", 40, 50) "," X ("d", 50, 10) "]");

  fd_assert_folds_to (siblings, NULL, "a 20000\na;b 30000\na;c 40000\na;c;d 10000\n");
  fd_assert_only_warning (siblings, NULL);
  check ("[" X ("a", 0, 100) "," X ("b", 50, 51) "]", NULL, "a 50000\na;b 50000\n");
  check ("[" X ("a", 1, 99) "," X ("b", 0, 40) "]", NULL, "a 60000\na;b 40000\n");
}

static void
test_jitter_keeps_the_tree (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) json = g_string_new ("[");
  const int spans[][2] = { { 0, 1000 }, { 0, 300 }, { 300, 700 }, { 300, 200 }, { 600, 400 } };
  const double selves[] = { 0, 300, 100, 200, 400 };
  const int n_rounds = 200;

  for (int round = 0; round < n_rounds; round++)
    for (guint i = 0; i < G_N_ELEMENTS (spans); i++)
      g_string_append_printf (json, "{'ph':'X','name':'%c','ts':%d,'dur':%d},", 'a' + i,
          1000 * round + spans[i][0] + g_rand_int_range (random, 0, 2), spans[i][1] + g_rand_int_range (random, -1, 2));

  g_autoptr (FdTrace) trace = fd_test_read_json ("trace-event", json->str);
  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (spans); i++) {
    FdFunctionRow row = fd_test_row (analysis, (char[]){ (char) ('a' + i), '\0' });

    g_assert_cmpfloat_with_epsilon (row.self[FD_BEFORE] / n_rounds / FD_NS_PER_US, selves[i], 2);
    g_assert_cmpfloat_with_epsilon (row.total[FD_BEFORE] / n_rounds / FD_NS_PER_US, spans[i][1], 2);
  }
}

static void
test_asynchronous_slices_nest (void)
{
  check ("[" ASYNC ("in", 20, 30) "," ASYNC ("in", 10, 50) "," X ("p", 22, 3) "," X ("a", 0, 100) "]",
      NULL, "a 60000\na;in 30000\na;in;in 7000\na;in;in;p 3000\n");
  check ("[" ASYNC ("in", 10, 50) "," X ("p", 5, 15) "," X ("q", 40, 30) "," X ("a", 0, 100) "]",
      NULL, "a 35000\na;in 20000\na;p 15000\na;q 30000\n");
}

static void
test_losses_are_counted (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_json ("trace-event",
      "[" E (0) "," X ("a", 0, 100) "," X ("b", 90, 100) "," ASYNC ("net", 50, 500) "," ASYNC ("net", 600, 700) "]");

  fd_assert_folds_to (trace, NULL, "a 90000\nb 100000\n");
  fd_assert_warns (trace, "Left out 2 asynchronous");
  fd_assert_warns (trace, "Shortened 1 slice");
  fd_assert_warns (trace, "1 slice whose beginning");
}

static void
test_slips_of_tracers (void)
{
  check ("[,{'ph':'C','ts':0,'args':{'v':nan}}," X ("a", 0, 1) ",]", NULL, "a 1000\n");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/trace-event/begins-and-ends", test_begins_and_ends);
  g_test_add_func ("/trace-event/whole-slices", test_whole_slices);
  g_test_add_func ("/trace-event/equal-slices-follow-the-writer", test_equal_slices_follow_the_writer);
  g_test_add_func ("/trace-event/epoch-times-are-exact", test_epoch_times_are_exact);
  g_test_add_func ("/trace-event/threads", test_threads);
  g_test_add_func ("/trace-event/python-functions", test_python_functions);
  g_test_add_func ("/trace-event/clang-totals", test_clang_totals);
  g_test_add_func ("/trace-event/profile-chunks", test_profile_chunks);
  g_test_add_func ("/trace-event/two-profilers-on-one-thread", test_two_profilers_on_one_thread);
  g_test_add_func ("/trace-event/chunk-without-profile", test_chunk_without_profile);
  g_test_add_func ("/trace-event/stack-frames", test_stack_frames);
  g_test_add_func ("/trace-event/endings", test_endings);
  g_test_add_func ("/trace-event/damage", test_damage);
  g_test_add_func ("/trace-event/events-come-late", test_events_come_late);
  g_test_add_func ("/trace-event/shuffled-slices-of-any-length", test_shuffled_slices_of_any_length);
  g_test_add_func ("/trace-event/rounding-costs-only-itself", test_rounding_costs_only_itself);
  g_test_add_func ("/trace-event/jitter-keeps-the-tree", test_jitter_keeps_the_tree);
  g_test_add_func ("/trace-event/asynchronous-slices-nest", test_asynchronous_slices_nest);
  g_test_add_func ("/trace-event/losses-are-counted", test_losses_are_counted);
  g_test_add_func ("/trace-event/slips-of-tracers", test_slips_of_tracers);
  return g_test_run ();
}
