/* Labels threads, and turns a choice among them into a pattern. */

#include "analysis/tree/fd-threads.h"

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
fd_thread_matches (const FdThread *thread, FdPattern *pattern)
{
  g_autofree char *id = g_strdup_printf ("%" G_GINT64_FORMAT, thread->tid);
  g_autofree char *label = fd_thread_label (thread);
  g_autofree char *shared_label = fd_thread_group_label (thread, FD_GROUP_THREAD, TRUE);

  return fd_pattern_matches (pattern, thread->name) || fd_pattern_matches (pattern, id) ||
         fd_pattern_matches (pattern, label) || fd_pattern_matches (pattern, shared_label);
}

static int
compare_labels (gconstpointer first, gconstpointer second, gpointer unused)
{
  return strcmp (first, second);
}

/* From each label to whether a thread that has it is chosen. */
static GTree *
list_labels (const FdTrace *trace, const char *text, gboolean by_name)
{
  g_autoptr (FdPattern) pattern = text ? fd_pattern_new (text, 0, NULL) : NULL;
  GTree *labels = g_tree_new_full (compare_labels, NULL, g_free, NULL);

  for (guint r = 0; r < trace->runs->len; r++) {
    const FdProfile *run = fd_trace_get_run (trace, r);

    for (FdId i = 0; i < run->n_threads; i++) {
      char *label = fd_thread_group_label (&run->threads[i], FD_GROUP_THREAD, by_name);
      gboolean is_chosen =
          pattern == NULL || g_tree_lookup (labels, label) || fd_thread_matches (&run->threads[i], pattern);

      g_tree_insert (labels, label, GINT_TO_POINTER (is_chosen));
    }
  }
  return labels;
}

char *
fd_threads_choose (const FdTrace *trace, const char *pattern, const FdThread *thread, FdThreadChoice choice,
                   gboolean by_name)
{
  gboolean across_runs = by_name || trace->runs->len > 1;
  g_autoptr (GTree) labels = list_labels (trace, choice == FD_THREAD_ONLY ? "(?!)" : pattern, across_runs);
  g_autoptr (GString) choices = g_string_new (NULL);
  int n_chosen = 0;

  g_tree_insert (labels, fd_thread_group_label (thread, FD_GROUP_THREAD, across_runs),
                 GINT_TO_POINTER (choice != FD_THREAD_REMOVE));
  for (GTreeNode *node = g_tree_node_first (labels); node; node = g_tree_node_next (node)) {
    g_autofree char *escaped = g_regex_escape_string (g_tree_node_key (node), -1);

    if (g_tree_node_value (node))
      g_string_append_printf (choices, n_chosen++ > 0 ? "|%s" : "%s", escaped);
  }
  return n_chosen > 0 && n_chosen < g_tree_nnodes (labels) ? g_strdup_printf ("^(%s)$", choices->str) : NULL;
}
