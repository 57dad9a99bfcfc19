#include "formats/readers/trace-event/fd-embedded-profiles.h"

#include <glib/gi18n.h>

static void
clear_piece (gpointer piece)
{
  fd_v8_profile_free (((FdProfilePiece *) piece)->profile);
}

GArray *
fd_embedded_profiles_new (void)
{
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (FdProfilePiece));

  g_array_set_clear_func (pieces, clear_piece);
  return pieces;
}

static int
compare_pieces (gconstpointer a, gconstpointer b)
{
  const FdProfilePiece *first = a;
  const FdProfilePiece *second = b;

  if (first->time == second->time)
    return second->opens - first->opens;
  return first->time < second->time ? -1 : 1;
}

static void
join_pieces (GArray *pieces, FdBuilder *builder)
{
  g_auto (FdIdMap) openers = { 0 };

  g_array_sort (pieces, compare_pieces);
  for (guint i = 0; i < pieces->len; i++) {
    const FdProfilePiece *piece = &g_array_index (pieces, FdProfilePiece, i);
    guint64 key =
        fd_span_hash ((FdSpan){ (const char *) &piece->id, sizeof piece->id }, (guint64) piece->pid);
    FdId opener = fd_id_map_lookup (&openers, key);

    if (piece->opens)
      fd_id_map_insert (&openers, key, i);
    else if (opener != FD_NONE)
      fd_v8_profile_append (g_array_index (pieces, FdProfilePiece, opener).profile, piece->profile);
    else
      fd_builder_warn (
          builder,
          _ ("Some JavaScript samples were left out because the start of their profile is missing."));
  }
}

static int
compare_threads_and_starts (gconstpointer a, gconstpointer b)
{
  const FdProfilePiece *first = a;
  const FdProfilePiece *second = b;
  gint64 first_start = fd_v8_profile_get_start (first->profile);
  gint64 second_start = fd_v8_profile_get_start (second->profile);

  if (first->pid != second->pid)
    return first->pid < second->pid ? -1 : 1;
  if (first->tid != second->tid)
    return first->tid < second->tid ? -1 : 1;
  return (first_start > second_start) - (first_start < second_start);
}

/* Two profilers can watch one thread at once. The one that started later counts only once the other stops. */
void
fd_embedded_profiles_add_samples (GArray *pieces, FdBuilder *builder)
{
  FdId last_thread = FD_NONE;
  gint64 covered = G_MININT64;

  join_pieces (pieces, builder);
  g_array_sort (pieces, compare_threads_and_starts);
  for (guint i = 0; i < pieces->len; i++) {
    const FdProfilePiece *piece = &g_array_index (pieces, FdProfilePiece, i);

    if (piece->opens) {
      FdId thread = fd_builder_thread (builder, piece->pid, piece->tid);

      covered =
          fd_v8_profile_add_samples (piece->profile, thread, thread == last_thread ? covered : G_MININT64);
      last_thread = thread;
    }
  }
}
