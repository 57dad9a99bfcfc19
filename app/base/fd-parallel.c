/* Runs the turns of a loop on all processors. */

#include "base/fd-parallel.h"

#include <locale.h>

typedef struct {
  FdParallelFunc func;
  gpointer data;
  guint count;
  int next;
  GError **errors;
  locale_t locale;
} Loop;

static gpointer
work (gpointer data)
{
  Loop *loop = data;

  uselocale (loop->locale);
  for (guint i; (i = (guint) g_atomic_int_add (&loop->next, 1)) < loop->count;)
    if (!loop->func (i, loop->data, &loop->errors[i]))
      g_atomic_int_set (&loop->next, (int) loop->count);
  return NULL;
}

gboolean
fd_parallel_for (guint count, FdParallelFunc func, gpointer data, GError **error)
{
  g_autofree GError **errors = g_new0 (GError *, count);
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  Loop loop = { func, data, count, 0, errors, uselocale (NULL) };
  gboolean succeeded = TRUE;

  for (guint i = 1; i < MIN (count, g_get_num_processors ()); i++)
    g_ptr_array_add (threads, g_thread_new ("fd-worker", work, &loop));
  work (&loop);
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (g_ptr_array_index (threads, i));

  for (guint i = 0; i < count; i++) {
    if (errors[i] && succeeded) {
      g_propagate_error (error, g_steal_pointer (&errors[i]));
      succeeded = FALSE;
    }
    g_clear_error (&errors[i]);
  }
  return succeeded;
}
