#pragma once

#include "record/fd-profiler.h"

/* The command from its program on: past `env` and the variables that it sets. */
const char *const *fd_command_skip_env (const char *const *command);

/* Whether the name of that program, without its folder, matches the regular expression as a whole. */
gboolean fd_command_runs (const char *const *command, const char *pattern);

/* What people call the program: for an interpreter, the script, module or class that it runs. */
char *fd_command_dup_name (const char *const *command);

/* Makes `file` the folder in which every process leaves a profile, and names it in FLAMEDIFF_PROFILES. Moves
 * any `env` to `words`, so that `command` begins with the program. */
gboolean fd_launch_begin_runtime (FdLaunch *self, GError **error);

/* Writes out one of the scripts in hooks/, and returns its path. */
char *fd_launch_add_hook (FdLaunch *self, const char *name, GError **error);

/* Puts `value` before whatever the program would have found in the variable. */
void fd_launch_extend_variable (FdLaunch *self, const char *name, const char *value, const char *separator);

/* The sum of the profiles in that folder, which are the files that have its extension. */
FdProfile *fd_load_runtime_profiles (const char *folder, const FdProfilerSettings *settings, GError **error);
