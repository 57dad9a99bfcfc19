#include "support/fd-test-json.h"

/* The formatter would take a fixture's row of macros for nested calls. */
/* clang-format off */

#define FRAMES \
  "'shared':{'frames':[{'name':'a','file':'m.py','line':3},{'name':'b','file':null},{'name':'a','file':'m.py','line':4}]}"
#define SAMPLED "{'samples':[[0,1],[],[2]],'weights':[0.5,1,2.5e-1],'name':'main','unit':'seconds'}"
#define OPEN(frame, at) "{'type':'O','frame':" #frame ",'at':" #at "}"
#define CLOSE(frame, at) "{'type':'C','frame':" #frame ",'at':" #at "}"

static void
check (const char *json, const char *flags, const char *expected)
{
  fd_assert_json_folds_to ("speedscope", json, flags, expected);
}

static void
test_sampled (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_json ("speedscope", "{'profiles':[" SAMPLED "]," FRAMES "}");

  fd_assert_folds_to (trace, "--thread=main", "a 250000000\na;b 500000000\n");
  fd_assert_folds_to (trace, "--from=1s", "a 250000000\n");
  g_assert_cmpint (fd_test_find_function (trace, "a")->kind, ==, FD_FUNCTION_SCRIPT);
  fd_assert_only_warning (trace, NULL);
}

static void
test_units_stay_apart (void)
{
  const char *json = "{" FRAMES ",'profiles':[" SAMPLED ",{'unit':'bytes','samples':[[1]],'weights':[64]},"
      "{'unit':'milliseconds','samples':[[0]],'weights':[50]}]}";

  check (json, NULL, "a 300000000\na;b 500000000\n");
  check (json, "--metric=bytes", "b 64\n");
}

static void
test_evented (void)
{
  const char *json = "{" FRAMES ",'profiles':[{'unit':'none','endValue':20,'events':[" OPEN (0, 1) ","
      CLOSE (1, 2) "," OPEN (1, 3) "," CLOSE (0, 4.5) "," OPEN (1, 10) "]}]}";

  check (json, NULL, "a 2\na;b 1.5\nb 10\n");
  check (json, "--metric=calls", "a 1\na;b 1\nb 1\n");
}

static void
test_times_since_1970 (void)
{
  const char *json = "{" FRAMES ",'profiles':[{'unit':'seconds','startValue':1800000000,"
      "'samples':[[0],[1]],'weights':[1,2]}]}";

  check (json, "--from=2s", "b 1000000000\n");
}

static void
test_open_frames_end_with_their_profile (void)
{
  const char *json = "{" FRAMES ",'profiles':[{'endValue':1,'events':[" OPEN (0, 0) "]},"
      "{'endValue':4,'events':[" OPEN (1, 0) "," CLOSE (0, 1) "]}]}";

  check (json, NULL, "a 1\nb 4\n");
}

static void
test_damage (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_json ("speedscope",
      "{" FRAMES ",'profiles':[{'samples':[[0,4000000000]],'weights':[1]}]}");

  fd_assert_folds_to (trace, NULL, "a;[unknown] 1\n");
  fd_assert_warns (trace, "missing");
  fd_assert_json_cuts_are_noticed ("{'profiles':[" SAMPLED "]," FRAMES "}");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/speedscope/sampled", test_sampled);
  g_test_add_func ("/speedscope/units-stay-apart", test_units_stay_apart);
  g_test_add_func ("/speedscope/evented", test_evented);
  g_test_add_func ("/speedscope/times-since-1970", test_times_since_1970);
  g_test_add_func ("/speedscope/open-frames-end-with-their-profile", test_open_frames_end_with_their_profile);
  g_test_add_func ("/speedscope/damage", test_damage);
  return g_test_run ();
}
