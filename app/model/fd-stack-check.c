/* Tells whether sampled stacks reach the start of their threads. */

#include "model/fd-stack-check.h"

#include <math.h>

#define LEAST_SAMPLES 20

/* What the frames of a stack say so far, from the outermost inwards. */
typedef enum {
  ONLY_KERNEL,
  ONLY_LIBC, /* Threads start there, in functions that often have no name; but stacks get lost there too. */
  CUT,
  WHOLE,
  LOADING, /* The dynamic loader is not the user's to rebuild. */
} Look;

static gboolean
starts_threads (const FdFunction *function)
{
  static const char *const names[] = { "main",   "_start",         "start_thread",   "clone",
                                       "clone3", "runtime.goexit", "runtime.mstart", "runtime.goexit.abi0",
                                       NULL };

  /* In a stripped program, libc's is the only one of these with a name. */
  return g_strv_contains (names, function->name) || g_str_has_prefix (function->name, "__libc_start_");
}

static Look
look_further (Look outer, const FdFunction *function)
{
  const char *library = fd_path_tail (function->library);

  if (outer >= WHOLE || function->kind == FD_FUNCTION_KERNEL)
    return outer;
  if (starts_threads (function))
    return WHOLE;
  if (g_str_has_prefix (library, "ld-"))
    return LOADING;
  if (g_str_has_prefix (library, "libc.so"))
    return outer == CUT ? CUT : ONLY_LIBC;
  return outer == ONLY_LIBC ? WHOLE : CUT;
}

double
fd_share_of_cut_stacks (const FdProfile *profile)
{
  g_autofree Look *looks = g_new0 (Look, profile->stacks.n);
  guint counts[LOADING + 1] = { 0 };

  for (FdId stack = 1; stack < profile->stacks.n; stack++)
    looks[stack] = look_further (looks[profile->stacks.parent[stack]],
                                 &profile->functions[fd_profile_function_of_stack (profile, stack)]);
  for (guint i = 0; i < profile->samples.n; i++)
    counts[looks[profile->samples.stack[i]]]++;

  guint n_cut = counts[CUT] + counts[ONLY_LIBC];
  guint n_judged = n_cut + counts[WHOLE];
  return n_judged >= LEAST_SAMPLES ? (double) n_cut / n_judged : (double) NAN;
}
