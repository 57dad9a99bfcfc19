/* Samples Node with V8's profiler, which hooks/node.cjs starts. Node 20 refuses --cpu-prof in NODE_OPTIONS.
 */

#include "record/fd-runtime.h"

#include <glib/gi18n.h>

static gboolean
runs_node (const char *const *command)
{
  return fd_command_runs (command, "node|nodejs");
}

static gboolean
prepare_node (FdLaunch *launch, GError **error)
{
  g_autofree char *hook =
      fd_launch_begin_runtime (launch, error) ? fd_launch_add_hook (launch, "node.cjs", error) : NULL;
  g_autofree char *option = hook ? g_strdup_printf ("--require \"%s\"", hook) : NULL;

  if (option)
    fd_launch_extend_variable (launch, "NODE_OPTIONS", option, " ");
  return option != NULL;
}

const FdProfiler fd_node_profiler = {
  .id = "node",
  .format = "cpuprofile",
  .name = N_ ("Node’s Profiler"),
  .summary = N_ ("Samples JavaScript, with workers and child processes"),
  .suits = runs_node,
  .prepare = prepare_node,
  .load = fd_load_runtime_profiles,
};
