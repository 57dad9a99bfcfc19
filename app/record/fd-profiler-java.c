/* Samples Java with the Flight Recorder of JDK 17 or later. */

#include "record/fd-runtime.h"

#include <glib/gi18n.h>

static gboolean
runs_java (const char *const *command)
{
  return fd_command_runs (command, "java");
}

/* The stock settings would record the environment and every process of the machine. The recorder's banner
 * would go to standard output, and without the last flag, inlined code is charged to the wrong method. */
static gboolean
prepare_java (FdLaunch *launch, GError **error)
{
  g_autofree char *options =
      g_strdup_printf ("\"-XX:StartFlightRecording=filename=%s,settings=none,"
                       "+jdk.ExecutionSample#enabled=true,+jdk.ExecutionSample#period=1ms\" "
                       "\"-XX:FlightRecorderOptions=stackdepth=1024,repository=%s\" "
                       "-Xlog:jfr+startup=off -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints",
                       launch->file, launch->file);

  if (!fd_launch_begin_runtime (launch, error))
    return FALSE;
  fd_launch_extend_variable (launch, "JAVA_TOOL_OPTIONS", options, " ");
  return TRUE;
}

const FdProfiler fd_java_profiler = {
  .id = "java",
  .format = "jfr",
  .name = N_ ("Java Flight Recorder"),
  .summary = N_ ("Samples running Java code; needs JDK 17 or later"),
  .suits = runs_java,
  .prepare = prepare_java,
  .load = fd_load_runtime_profiles,
};
