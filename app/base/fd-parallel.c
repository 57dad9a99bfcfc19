/* Runs the turns of a loop on all processors. */

#include "base/fd-parallel.h"

#include <locale.h>

/* A helper may start after the loop has ended, so each has a reference. */
typedef struct {
  FdParallelFunc func;
  gpointer data;
  guint count;
  int next;
  GError **errors;
  locale_t locale;
  GRWLock working; /* Each helper holds it for reading while it takes turns. */
} Loop;

static void
loop_clear (gpointer loop)
{
  g_rw_lock_clear (&((Loop *) loop)->working);
}

static void
take_turns (Loop *loop)
{
  for (guint i; (i = (guint) g_atomic_int_add (&loop->next, 1)) < loop->count;) {
    locale_t own = uselocale (loop->locale);

    if (!loop->func (i, loop->data, &loop->errors[i]))
      g_atomic_int_set (&loop->next, (int) loop->count);
    uselocale (own);
  }
}

static void
help (gpointer data, gpointer unused)
{
  Loop *loop = data;

  g_rw_lock_reader_lock (&loop->working);
  take_turns (loop);
  g_rw_lock_reader_unlock (&loop->working);
  g_atomic_rc_box_release_full (loop, loop_clear);
}

static GThreadPool *
get_helpers (void)
{
  static GThreadPool *helpers;

  if (g_once_init_enter (&helpers))
    g_once_init_leave (&helpers, g_thread_pool_new (help, NULL, -1, FALSE, NULL));
  return helpers;
}

gboolean
fd_parallel_for (guint count, FdParallelFunc func, gpointer data, GError **error)
{
  g_autofree GError **errors = g_new0 (GError *, count);
  Loop *loop = g_atomic_rc_box_new (Loop);
  gboolean succeeded = TRUE;

  *loop = (Loop){ func, data, count, .errors = errors, .locale = uselocale (NULL) };
  g_rw_lock_init (&loop->working);
  for (guint i = 1; i < MIN (count, g_get_num_processors ()); i++)
    g_thread_pool_push (get_helpers (), g_atomic_rc_box_acquire (loop), NULL);
  take_turns (loop);

  /* Only helpers that have begun are waited for. On a busy machine, the others may take longer than the loop.
   */
  g_rw_lock_writer_lock (&loop->working);
  g_rw_lock_writer_unlock (&loop->working);
  g_atomic_rc_box_release_full (loop, loop_clear);

  for (guint i = 0; i < count; i++) {
    if (errors[i] && succeeded) {
      g_propagate_error (error, g_steal_pointer (&errors[i]));
      succeeded = FALSE;
    }
    g_clear_error (&errors[i]);
  }
  return succeeded;
}
