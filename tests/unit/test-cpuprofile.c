#include "support/fd-test-json.h"

#define NODE(id, name, more) "{'id':" #id ",'callFrame':{'functionName':'" name "'}" more "}"
#define NODES                                                                                                \
  "'nodes':[" NODE (7, "(root)", ",'children':[5,9]") "," NODE (5, "f", ",'hitCount':1") "," NODE (          \
      9, "(idle)", "") "," NODE (2, "g", ",'parent':5,'hitCount':3") "]"
#define PROFILE "{'timeDeltas':[100,3,-2,6,1],'samples':[5,2,9,5,2]," NODES ",'startTime':0}"

static void
check (const char *json, const char *flags, const char *expected)
{
  fd_assert_json_folds_to ("cpuprofile", json, flags, expected);
}

static void
test_samples_last_until_the_next (void)
{
  check (PROFILE, NULL, "f 2000\nf;g 4000\n");
  check (PROFILE, "--metric=time", "(idle) 2000\nf 2000\nf;g 4000\n");
  check (PROFILE, "--metric=samples", "(idle) 1\nf 2\nf;g 2\n");
}

static void
test_protocol_replies (void)
{
  check ("{'profile':" PROFILE "}", NULL, "f 2000\nf;g 4000\n");
  check ("{'id':3,'result':{'profile':" PROFILE "}}", NULL, "f 2000\nf;g 4000\n");
}

static void
test_hit_counts (void)
{
  check ("{" NODES ",'startTime':10,'endTime':18}", NULL, "f 2000\nf;g 6000\n");
}

static void
test_heap_profile (void)
{
  fd_assert_json_folds_to (
      "heapprofile",
      "{'profile':{'head':{'callFrame':{'functionName':'(root)'},'selfSize':0,'id':1,'children':["
      "{'callFrame':{'functionName':'f'},'selfSize':16,'id':2,'children':["
      "{'callFrame':{'functionName':'g'},'selfSize':5368709120,'id':3,'children':[]}]}]},"
      "'samples':[{'size':20,'nodeId':2,'ordinal':1},{'size':8,'nodeId':9,'ordinal':2}]}}",
      "--metric=heap", "f 16\nf;g 5368709120\n");
}

static void
test_old_layout (void)
{
  check (
      "{'head':{'children':[{'children':[{'functionName':'g','id':3}],'functionName':'f','id':2}],'functionName':'(root)','id':1},"
      "'startTime':1,'samples':[3,2,2],'timestamps':[1000001,1000003,1000004,1000009]}",
      NULL, "f 1000\nf;g 2000\n");
}

static void
test_anonymous_functions (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_json (
      "cpuprofile",
      "{'nodes':[{'id':1,'hitCount':1,'callFrame':{'functionName':'','url':'file:///a/b.js?v=2','lineNumber':4}},"
      "{'id':2,'hitCount':2,'callFrame':{'url':'min.js','lineNumber':0,'columnNumber':80}}]}");

  fd_assert_folds_to (trace, NULL, "(anonymous b.js:5) 1\n(anonymous min.js:1:81) 2\n");
  g_assert_cmpint (fd_test_find_function (trace, "(anonymous b.js:5)")->kind, ==, FD_FUNCTION_SCRIPT);
  g_assert_cmpuint (fd_test_find_location (trace, "(anonymous b.js:5)")->line, ==, 5);
}

static void
test_damage (void)
{
  g_autoptr (FdTrace) loop = fd_test_read_json (
      "cpuprofile",
      "{'nodes':[" NODE (1, "a", ",'parent':2") "," NODE (2, "b", ",'parent':1,'hitCount':1") "]}");
  g_autoptr (FdTrace) stray =
      fd_test_read_json ("cpuprofile", "{" NODES ",'samples':[5,44,5],'timeDeltas':[0,1,1]}");

  fd_assert_folds_to (loop, NULL, "a;b 1\n");
  fd_assert_only_warning (loop, "loop");
  fd_assert_folds_to (stray, NULL, "f 1000\n");
  fd_assert_only_warning (stray, "1 sample was lost");
  fd_assert_json_cuts_are_noticed (PROFILE);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/cpuprofile/samples-last-until-the-next", test_samples_last_until_the_next);
  g_test_add_func ("/cpuprofile/protocol-replies", test_protocol_replies);
  g_test_add_func ("/cpuprofile/hit-counts", test_hit_counts);
  g_test_add_func ("/cpuprofile/old-layout", test_old_layout);
  g_test_add_func ("/cpuprofile/anonymous-functions", test_anonymous_functions);
  g_test_add_func ("/cpuprofile/damage", test_damage);
  g_test_add_func ("/cpuprofile/heap-profile", test_heap_profile);
  return g_test_run ();
}
