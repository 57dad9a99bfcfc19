#include "support/fd-test-binary.h"

/* The formatter would take a fixture's row of macros for nested calls. */
/* clang-format off */

#define RECORD(fields) "u32{" fields "} "
#define START(events) "'SIMPLEPERF' u16:1 " RECORD ("5{" events "}")
#define SAMPLE(tid, time, event, count, frames) \
  RECORD ("1{1:" #time " 2:" #tid " " frames "4:" #count " 5:" #event "}")
#define SWITCH(tid, time, is_arrival) RECORD ("6{1:" #is_arrival " 2:" #time " 3:" #tid "}")

/* Frames. A file or a symbol that is left out is number 0. */
#define MAIN "3{1:0x10} "
#define WORK "3{1:0x20 3:1} "
#define INTERPRETED "3{2:1} "
#define COMPILED "3{2:2} "
#define KERNEL "3{1:0xffff 2:3 3:-1} "

#define FILES \
  RECORD ("3{2'/lib/libapp.so' 3'main' 3'work(int)' 4'main' 4'_Z4worki'}") \
  RECORD ("3{1:1 2'/data/app/x/base.apk' 3'p.C.run'}") RECORD ("3{1:2 2'[JIT app cache]' 3'p.C.run'}") \
  RECORD ("3{1:3 2'[kernel.kallsyms]'}")
#define END FILES RECORD ("4{1:7 2:7 3'ui'}") RECORD ("4{1:8 2:7 3'io'}") "u32:0 "

#define CLOCK START ("1'cpu-clock:u'")
#define OFF_CPU START ("1'cpu-clock' 1'sched:sched_switch'")
#define READ(source) fd_test_read_binary ("simpleperf-proto", source)

static void
test_stacks (void)
{
  g_autoptr (FdTrace) trace = READ (CLOCK SAMPLE (7, 1, 0, 20, WORK MAIN) SAMPLE (8, 2, 0, 3, KERNEL MAIN)
      SAMPLE (8, 3, 0, 1, "") END);

  fd_assert_metrics (trace, "*cpu-clock");
  g_assert_cmpint (fd_trace_get_run (trace, 0)->metrics[0].unit, ==, FD_UNIT_NS);
  fd_assert_folds_to (trace, "--thread=ui", "main;work(int) 20\n");
  fd_assert_folds_to (trace, "--thread=io", "[no stack] 1\nmain;[kernel.kallsyms] 3\n");
  g_assert_cmpstr (fd_test_find_function (trace, "work(int)")->mangled, ==, "_Z4worki");
  fd_assert_only_warning (trace, NULL);
}

static void
test_missing_names_get_the_right_advice (void)
{
  g_autoptr (FdTrace) hidden = READ (CLOCK SAMPLE (7, 1, 0, 3, MAIN) SAMPLE (7, 2, 0, 1, KERNEL MAIN) END);
  g_autoptr (FdTrace) stripped = READ (CLOCK SAMPLE (7, 1, 0, 2, "3{3:-1}") SAMPLE (7, 2, 0, 1, KERNEL) END);

  fd_assert_only_warning (hidden, "Record as root");
  fd_assert_only_warning (stripped, "--symbols FILE");
}

static void
test_java_methods_merge (void)
{
  g_autoptr (FdTrace) trace = READ (CLOCK SAMPLE (7, 1, 0, 2, INTERPRETED) SAMPLE (7, 2, 0, 3, COMPILED) END);

  fd_assert_folds_to (trace, NULL, "p.C.run 5\n");
}

static void
test_events_stay_apart (void)
{
  g_autoptr (FdTrace) trace = READ (START ("1'page-faults' 1'cpu-cycles:u' 1'cpu-cycles:k'")
      SAMPLE (7, 1, 0, 1, MAIN) SAMPLE (7, 2, 1, 20, MAIN) SAMPLE (7, 3, 2, 300, MAIN)
      SAMPLE (7, 4, 9, 1, MAIN) END);

  fd_assert_metrics (trace, "page-faults cpu-cycles:u cpu-cycles:k *cpu-cycles");
  fd_assert_folds_to (trace, NULL, "main 320\n");
  fd_assert_folds_to (trace, "--metric=cpu-cycles:u", "main 20\n");
  fd_assert_only_warning (trace, "1 sample was lost");
}

static void
test_off_cpu (void)
{
  g_autoptr (FdTrace) trace = READ (OFF_CPU SAMPLE (7, 100, 1, 1, WORK) SWITCH (7, 101, 0) SWITCH (8, 110, 1)
      SWITCH (7, 130, 1) SAMPLE (7, 200, 0, 5, WORK) SAMPLE (7, 300, 1, 1, MAIN) END);

  fd_assert_metrics (trace, "*cpu-clock off-cpu cpu-clock+off-cpu");
  fd_assert_folds_to (trace, NULL, "work(int) 5\n");
  fd_assert_folds_to (trace, "--metric=off-cpu", "work(int) 30\n");
  fd_assert_folds_to (trace, "--metric=cpu-clock+off-cpu", "work(int) 35\n");
}

/* The last sample is earlier than the switch before it. */
static void
test_samples_end_waits (void)
{
  g_autoptr (FdTrace) trace = READ (OFF_CPU SAMPLE (7, 100, 1, 1, WORK) SAMPLE (7, 140, 1, 1, MAIN)
      SAMPLE (7, 120, 0, 5, MAIN) END);

  fd_assert_folds_to (trace, "--metric=off-cpu", "main 1\nwork(int) 40\n");
}

static void
test_switches_alone_are_counted (void)
{
  g_autoptr (FdTrace) trace = READ (START ("1'sched:sched_switch'") SAMPLE (7, 1, 0, 1, MAIN)
      SAMPLE (7, 90, 0, 1, MAIN) END);

  fd_assert_metrics (trace, "*sched:sched_switch");
  fd_assert_folds_to (trace, NULL, "main 2\n");
}

static void
test_damage (void)
{
  g_autoptr (FdTrace) lossy = READ (CLOCK SAMPLE (7, 1, 0, 2, MAIN) RECORD ("2{1:1 2:6}") END);
  g_autoptr (FdTrace) cut = READ (CLOCK SAMPLE (7, 1, 0, 2, MAIN));
  g_autoptr (FdTrace) joined = READ (CLOCK SAMPLE (7, 1, 0, 2, MAIN) END CLOCK END);

  fd_assert_only_warning (lossy, "6 samples were lost");
  fd_assert_warns (cut, "Names come last");
  fd_assert_only_warning (joined, "was left out");
  fd_assert_binary_refused ("'SIMPLEPERF' u16:1 " RECORD ("1{u8:0x80}") END, "byte 16 is damaged");
  fd_assert_binary_refused ("'SIMPLEPERF' u16:2 u32:0", "version 2");
  fd_assert_binary_cuts_are_noticed (CLOCK SAMPLE (7, 1, 0, 2, MAIN) END);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/simpleperf-proto/stacks", test_stacks);
  g_test_add_func ("/simpleperf-proto/missing-names", test_missing_names_get_the_right_advice);
  g_test_add_func ("/simpleperf-proto/java-methods-merge", test_java_methods_merge);
  g_test_add_func ("/simpleperf-proto/events-stay-apart", test_events_stay_apart);
  g_test_add_func ("/simpleperf-proto/off-cpu", test_off_cpu);
  g_test_add_func ("/simpleperf-proto/samples-end-waits", test_samples_end_waits);
  g_test_add_func ("/simpleperf-proto/switches-alone-are-counted", test_switches_alone_are_counted);
  g_test_add_func ("/simpleperf-proto/damage", test_damage);
  return g_test_run ();
}
