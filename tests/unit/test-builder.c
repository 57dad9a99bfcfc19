#include "base/fd-error.h"
#include "model/fd-builder.h"
#include "model/fd-limits.h"
#include "support/fd-test.h"

static FdId
frame (FdBuilder *builder, const char *name)
{
  return fd_builder_frame (builder, &(FdFunctionInfo){ .name = fd_span (name) }, 0);
}

static FdBuilder *
builder_of_calls (void)
{
  FdBuilder *builder = fd_builder_new ("test", NULL);

  fd_builder_time_calls (builder,
                         fd_builder_metric (builder, fd_span ("time"), FD_UNIT_NS, FD_MEASURE_TIMED));
  return builder;
}

static void
test_calls_become_samples (void)
{
  g_autoptr (FdBuilder) builder = builder_of_calls ();
  FdId thread = fd_builder_thread (builder, 1, 1);

  fd_builder_enter (builder, thread, 100, frame (builder, "main"));
  fd_builder_enter (builder, thread, 110, frame (builder, "work"));
  fd_builder_leave (builder, thread, 140);
  fd_builder_enter (builder, thread, 145, frame (builder, "work"));
  fd_builder_leave (builder, thread, 145);
  fd_builder_leave (builder, thread, 150);
  fd_builder_leave (builder, thread, 900);

  g_autoptr (FdTrace) trace = fd_test_finish (builder);
  fd_assert_folds_to (trace, NULL, "main 20\nmain;work 30\n");
  fd_assert_folds_to (trace, "--metric=calls", "main 1\nmain;work 2\n");
}

static void
test_unwinds_to_an_open_call (void)
{
  g_autoptr (FdBuilder) builder = builder_of_calls ();
  FdId thread = fd_builder_thread (builder, 1, 1);

  fd_builder_enter (builder, thread, 0, frame (builder, "main"));
  fd_builder_enter (builder, thread, 1, frame (builder, "try"));
  fd_builder_enter (builder, thread, 3, frame (builder, "throw"));
  fd_builder_unwind (builder, thread, 5, frame (builder, "never entered"));
  fd_builder_unwind (builder, thread, 7, frame (builder, "try"));
  fd_builder_leave (builder, thread, 15);

  g_autoptr (FdTrace) trace = fd_test_finish (builder);
  fd_assert_folds_to (trace, NULL, "main 9\nmain;try 2\nmain;try;throw 4\n");
}

static void
test_names_locations_late (void)
{
  g_autoptr (FdBuilder) builder = fd_builder_new ("test", NULL);
  FdId metric = fd_builder_metric (builder, fd_span ("samples"), FD_UNIT_COUNT, FD_MEASURE_SAMPLED);
  FdId location = fd_builder_reserve_location (builder);
  FdId stack = fd_builder_push (builder, FD_ROOT, location);

  fd_builder_add_weight (builder, fd_builder_add_sample (builder, stack, FD_NONE, FD_NO_TIME), metric, 3);
  fd_builder_add_weight (builder, fd_builder_add_sample (builder, FD_ROOT, FD_NONE, FD_NO_TIME), metric, 1);
  fd_builder_name_location (
      builder, location, fd_builder_function (builder, &(FdFunctionInfo){ .name = fd_span ("caf\xe9") }), 0);
  fd_builder_add_inlined (builder, location,
                          fd_builder_function (builder, &(FdFunctionInfo){ .name = fd_span ("area") }), 0);

  g_autoptr (FdTrace) trace = fd_test_finish (builder);
  g_assert_cmpfloat (fd_trace_get_run (trace, 0)->metrics[metric].total, ==, 4);

  g_autoptr (FdAnalysis) analysis = fd_test_analyse (trace, NULL, NULL);
  g_autofree char *folded = fd_test_fold (analysis, FD_BEFORE);
  fd_assert_contains (folded, "[no stack] 1\n");
  fd_assert_contains (folded, "caf\xef\xbf\xbd;area 3\n");
}

static void
test_span_holds_samples_without_times (void)
{
  g_autoptr (FdBuilder) builder = fd_builder_new ("test", NULL);
  FdId metric = fd_builder_metric (builder, fd_span ("samples"), FD_UNIT_COUNT, FD_MEASURE_SAMPLED);

  fd_builder_add_weight (builder, fd_builder_add_sample (builder, FD_ROOT, FD_NONE, 100), metric, 1);
  fd_builder_set_duration (builder, fd_builder_add_sample (builder, FD_ROOT, FD_NONE, FD_NO_TIME), 50);

  g_autoptr (FdTrace) trace = fd_test_finish (builder);
  g_assert_cmpint (fd_trace_get_run (trace, 0)->start_time, ==, 100);
  g_assert_cmpint (fd_trace_get_run (trace, 0)->end_time, ==, 150);
}

static void
test_names_the_depth_limit (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FdBuilder) builder = fd_builder_new ("test", NULL);
  FdId location = frame (builder, "again");
  FdId stack = FD_ROOT;

  for (guint depth = 0; depth < FD_MAX_DEPTH; depth++)
    stack = fd_builder_push (builder, stack, location);
  g_assert_false (fd_builder_has_failed (builder));

  fd_builder_push (builder, stack, location);
  g_assert_null (fd_builder_finish (builder, &error));
  g_assert_error (error, FD_ERROR, FD_ERROR_LIMIT);
  fd_assert_contains (error->message, "depth of a stack");
}

/* Whether the builder takes many callers of one address, at which so many functions are inlined. */
static gboolean
takes_inlining (guint n_inlined)
{
  g_autoptr (FdBuilder) builder = fd_builder_new ("test", NULL);
  FdId inlined = fd_builder_location (
      builder, &(FdLocation){ .function = FD_NONE, .mapping = FD_NONE, .inlined = TRUE });

  for (guint i = 0; i <= FD_HARMLESS_STACKS / n_inlined; i++) {
    FdId stack = fd_builder_push (builder, FD_ROOT, fd_builder_reserve_location (builder));

    for (guint depth = 0; depth < n_inlined; depth++)
      stack = fd_builder_push (builder, stack, inlined);
  }
  return !fd_builder_has_failed (builder);
}

static void
test_limits_inlining (void)
{
  g_assert_true (takes_inlining (FD_MAX_INLINING));
  g_assert_false (takes_inlining (FD_MAX_INLINING + 2));
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/builder/calls-become-samples", test_calls_become_samples);
  g_test_add_func ("/builder/unwinds-to-an-open-call", test_unwinds_to_an_open_call);
  g_test_add_func ("/builder/names-locations-late", test_names_locations_late);
  g_test_add_func ("/builder/span-holds-samples-without-times", test_span_holds_samples_without_times);
  g_test_add_func ("/builder/names-the-depth-limit", test_names_the_depth_limit);
  g_test_add_func ("/builder/limits-inlining", test_limits_inlining);
  return g_test_run ();
}
