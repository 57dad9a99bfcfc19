#include "analysis/fd-threads.h"

static char *
label_with_id (const char *name, const char *what, gint64 id)
{
  if (id == 0)
    return g_strdup (*name ? name : what);
  return g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", *name ? name : what, id);
}

static char *
label_without_numbers (const char *name, const char *what)
{
  GString *label = g_string_new (*name ? NULL : what);

  for (const char *c = name; *c; c++)
    if (!g_ascii_isdigit (c[0]) || !g_ascii_isdigit (c[1]))
      g_string_append_c (label, g_ascii_isdigit (*c) ? '#' : *c);
  return g_string_free (label, FALSE);
}

char *
fd_thread_label (const FdThread *thread)
{
  return fd_thread_group_label (thread, FD_GROUP_THREAD, FALSE);
}

char *
fd_thread_group_label (const FdThread *thread, FdGrouping by, gboolean across_runs)
{
  gboolean by_thread = by == FD_GROUP_THREAD;
  const char *name = by_thread ? thread->name : thread->process;
  const char *what = by_thread ? "thread" : "process";

  return across_runs ? label_without_numbers (name, what)
                     : label_with_id (name, what, by_thread ? thread->tid : thread->pid);
}

gboolean
fd_thread_matches (const FdThread *thread, const GRegex *regex)
{
  g_autofree char *id = g_strdup_printf ("%" G_GINT64_FORMAT, thread->tid);
  g_autofree char *label = fd_thread_label (thread);
  g_autofree char *shared_label = fd_thread_group_label (thread, FD_GROUP_THREAD, TRUE);

  return g_regex_match (regex, thread->name, 0, NULL) || g_regex_match (regex, id, 0, NULL) ||
         g_regex_match (regex, label, 0, NULL) || g_regex_match (regex, shared_label, 0, NULL);
}
