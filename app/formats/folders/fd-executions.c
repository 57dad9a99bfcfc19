/* Tells from names, headers and times which files one execution wrote. They are always in one folder. */

#include "formats/folders/fd-executions.h"

#include "base/fd-error.h"
#include "base/fd-portal.h"

#include <glib/gi18n.h>

/* Node's names have the time in whole seconds, from a moment before the first sample. */
#define NAME_TIME_ERROR ((gint64) 2 * FD_NS_PER_S)

/* Earlier times count from the start of a recording, and say nothing of other recordings. */
#define EARLIEST_SHARED_TIME ((gint64) 10 * FD_NS_PER_S)

typedef struct Piece Piece;

struct Piece {
  FdProfile *profile;
  const FdFolderFile *file;
  char *folder;
  FdPart part;
  gint64 named_time;  /* The nanoseconds since 1970 in its name, or 0. */
  Piece *process;     /* The first piece of the same process. */
  Piece *execution;   /* For such a first piece, that of its execution's first process. */
  GPtrArray *members; /* For that one, all the pieces. */
};

/* CPU.DATE.TIME.PID.THREAD.SEQUENCE.cpuprofile */
static gboolean
parse_node_name (const char *name, FdPart *part, gint64 *time)
{
  g_auto (GStrv) fields = g_strsplit (fd_path_tail (name), ".", -1);

  if (g_strv_length (fields) < 7 || !g_str_equal (fields[6], "cpuprofile"))
    return FALSE;

  g_autofree char *text = g_strdup_printf ("%sT%sZ", fields[1], fields[2]);
  g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (text, NULL);

  *time = date ? CLAMP (g_date_time_to_unix (date), 0, G_MAXUINT32) * FD_NS_PER_S : 0;
  /* GLib's parser goes by errno, which two threads that first call it at once can spoil. */
  return date && fd_span_to_unsigned (fd_span (fields[4]), 10, &part->thread) &&
         fd_span_to_unsigned (fd_span (fields[3]), 10, &part->pid) && part->pid > 0 &&
         MAX (part->pid, part->thread) <= G_MAXINT32;
}

static FdPart
guess_part (const char *name)
{
  const char *callgrind = strstr (fd_path_tail (name), "grind.out.");
  FdPart part = { 0 };
  gint64 time = 0;

  if (callgrind == NULL)
    return parse_node_name (name, &part, &time) ? part : (FdPart){ 0 };

  char *rest = NULL;
  part.pid = g_ascii_strtoull (callgrind + strlen ("grind.out."), &rest, 10);
  part.dump = g_str_hash (rest);
  return part;
}

static char *
dup_folder (const char *path)
{
  g_autofree char *shared_name = fd_portal_dup_shared_name (path);

  return g_path_get_dirname (shared_name ? shared_name : path);
}

gboolean
fd_paths_name_one_process (const char *first, const char *second)
{
  g_autofree char *first_folder = dup_folder (first);
  g_autofree char *second_folder = dup_folder (second);
  FdPart one = guess_part (first);
  FdPart other = guess_part (second);

  return g_str_equal (first_folder, second_folder) && one.pid != 0 && one.pid == other.pid &&
         (one.thread != other.thread || one.dump != other.dump);
}

static gboolean
has_format (const Piece *piece, const char *format)
{
  return g_str_equal (piece->profile->format, format);
}

/* 0 if the profile names none. */
static guint64
find_lowest_pid (const FdProfile *profile)
{
  gint64 lowest = 0;

  for (guint i = 0; i < profile->n_threads; i++)
    if (profile->threads[i].pid > 0 && (lowest == 0 || profile->threads[i].pid < lowest))
      lowest = profile->threads[i].pid;
  return (guint64) lowest;
}

static void
identify (Piece *piece)
{
  const char *name = fd_path_tail (piece->file->name);

  piece->folder = g_path_get_dirname (piece->file->name);
  piece->part = piece->file->part;
  piece->process = piece->execution = piece;
  if (has_format (piece, "cpuprofile"))
    parse_node_name (name, &piece->part, &piece->named_time);
  else if (g_pattern_match_simple ("node_trace.*.log", name))
    piece->part = (FdPart){ .pid = find_lowest_pid (piece->profile), .dump = g_str_hash (name) };
}

/* Process ids repeat, in containers above all, so a part that comes again begins another process. Returns
 * the first piece of each. */
static GPtrArray *
find_processes (Piece **pieces, guint n_pieces)
{
  GPtrArray *processes = g_ptr_array_new ();
  g_auto (FdIdMap) process_of_pid = { 0 };
  g_auto (FdIdMap) process_of_part = { 0 };

  for (guint i = 0; i < n_pieces; i++) {
    const FdPart *part = &pieces[i]->part;
    guint64 key = fd_span_hash ((FdSpan){ (const char *) part, sizeof *part }, 0);
    FdId process = part->pid != 0 ? fd_id_map_lookup (&process_of_pid, part->pid) : FD_NONE;

    if (process == FD_NONE || process == fd_id_map_lookup (&process_of_part, key)) {
      process = processes->len;
      g_ptr_array_add (processes, pieces[i]);
    }
    fd_id_map_insert (&process_of_pid, part->pid, process);
    fd_id_map_insert (&process_of_part, key, process);
    pieces[i]->process = g_ptr_array_index (processes, process);
  }
  return processes;
}

static gboolean
has_function (const FdProfile *profile, const char *name, const char *file)
{
  for (guint i = 0; i < profile->n_functions; i++)
    if (g_str_equal (profile->functions[i].name, name) && strstr (profile->functions[i].file, file))
      return TRUE;
  return FALSE;
}

/* Each of the next three kinds of link joins processes into executions, and returns FALSE if in doubt. */

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const Piece *first = *(Piece *const *) a;
  const Piece *second = *(Piece *const *) b;

  if (first->named_time != second->named_time)
    return first->named_time < second->named_time ? -1 : 1;
  return (first->profile->start_time > second->profile->start_time) -
         (first->profile->start_time < second->profile->start_time);
}

static gboolean
ran_at_once (const Piece *earlier, const Piece *later)
{
  gint64 gap = later->profile->start_time - earlier->profile->start_time;

  if (gap < 0 || later->profile->start_time >= earlier->profile->end_time)
    return FALSE;
  if (earlier->named_time != 0 && later->named_time != 0)
    return ABS (later->named_time - earlier->named_time - gap) <= (gap > 0 ? NAME_TIME_ERROR : 0);

  guint64 pid = find_lowest_pid (earlier->profile);
  return gap > 0 && earlier->profile->start_time > EARLIEST_SHARED_TIME &&
         (pid == 0 || pid != find_lowest_pid (later->profile));
}

/* Repetitions may run side by side too, but only a child begins and ends within a process that spawns. */
static gboolean
link_by_time (GPtrArray *processes)
{
  Piece *parent = NULL;
  gboolean spawns = FALSE;
  gboolean is_sure = TRUE;

  g_ptr_array_sort (processes, compare_starts);
  for (guint i = 0; i < processes->len; i++) {
    Piece *process = g_ptr_array_index (processes, i);
    gboolean overlaps = parent && ran_at_once (parent, process);

    if (overlaps && spawns && process->profile->end_time <= parent->profile->end_time) {
      process->execution = parent;
    } else {
      is_sure &= !overlaps;
      parent = process;
      spawns = has_function (parent->profile, "spawn", "child_process");
    }
  }
  return is_sure;
}

static guint
hash_program (const GPtrArray *processes, guint index)
{
  const FdProfile *profile = ((Piece *) processes->pdata[index])->profile;

  return g_str_hash (profile->n_threads > 0 ? profile->threads[0].name : "");
}

/* Valgrind keeps no times. Where the same programs come again in the order of their ids, each round is an
 * execution. One program that never forks was repeated. */
static gboolean
link_by_program (GPtrArray *processes)
{
  const FdProfile *first = ((Piece *) processes->pdata[0])->profile;
  guint size = 1;

  while (size < processes->len && hash_program (processes, size) != hash_program (processes, 0))
    size++;
  if (size == processes->len || processes->len % size != 0)
    return FALSE;

  for (guint i = size, difference = 0; i < processes->len; i++) {
    difference += hash_program (processes, i) - hash_program (processes, i % size);
    if (difference != 0 && (i + 1) % size == 0)
      return FALSE;
  }
  for (guint i = 0; i < processes->len; i++)
    ((Piece *) processes->pdata[i])->execution = g_ptr_array_index (processes, i - i % size);
  return size > 1 || !(has_function (first, "fork", "") || has_function (first, "_Fork", ""));
}

/* perf puts the time after a name both when it switches to a new file and when it is asked to. */
static gboolean
link_by_timestamp (GPtrArray *processes)
{
  for (guint i = 1; i < processes->len; i++) {
    const Piece *piece = g_ptr_array_index (processes, i);

    if (g_regex_match_simple ("\\.\\d{16}$", piece->file->name, G_REGEX_RAW, 0) &&
        find_lowest_pid (piece->profile) == find_lowest_pid (((Piece *) processes->pdata[i - 1])->profile))
      return FALSE;
  }
  return TRUE;
}

static gboolean
find_executions (Piece **pieces, guint n_pieces, FdFilesAre files_are, GError **error)
{
  for (guint i = 0; files_are == FD_FILES_PARTS && i < n_pieces; i++) {
    pieces[i]->process = pieces[0];
    if (!fd_profiles_have_same_metrics (pieces[0]->profile, pieces[i]->profile))
      return fd_fail (error, FD_ERROR_USAGE, _ ("files with different metrics cannot be parts of one run"));
  }

  g_autoptr (GPtrArray) processes = files_are != FD_FILES_PARTS ? find_processes (pieces, n_pieces) : NULL;
  if (processes == NULL || processes->len == 1)
    return TRUE;

  gboolean is_timed = has_format (pieces[0], "cpuprofile") || has_format (pieces[0], "trace-event");
  gboolean is_sure = is_timed                              ? link_by_time (processes)
                     : has_format (pieces[0], "callgrind") ? link_by_program (processes)
                                                           : link_by_timestamp (processes);
  if (is_sure || files_are == FD_FILES_RUNS)
    return TRUE;

  g_set_error_literal (error, FD_FILES_ERROR, FD_FILES_ERROR_PARTS,
                       _ ("the files could be the parts of one execution or repetitions of it; pass "
                          "--files=parts to add them up, or --files=runs to average them"));
  return FALSE;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  const Piece *first = *(Piece *const *) a;
  const Piece *second = *(Piece *const *) b;
  int order = strcmp (first->folder, second->folder);

  return order != 0 ? order : strverscmp (first->file->name, second->file->name);
}

static gboolean
find_in_each_folder (GPtrArray *pieces, FdFilesAre files_are, GError **error)
{
  Piece **all = (Piece **) pieces->pdata;

  g_ptr_array_sort (pieces, compare_names);
  for (guint start = 0, end = 0; start < pieces->len; start = end) {
    while (end < pieces->len && g_str_equal (all[end]->folder, all[start]->folder))
      end++;
    if (!find_executions (all + start, end - start, files_are, error))
      return FALSE;
  }

  for (guint i = 0; i < pieces->len; i++) {
    Piece *first = all[i]->process->execution;

    if (first->members == NULL)
      first->members = g_ptr_array_new ();
    g_ptr_array_add (first->members, all[i]);
  }
  return TRUE;
}

/* Node's main thread is 0. A file that names no thread otherwise becomes one by its own name. */
static void
add_piece (FdBuilder *builder, const Piece *piece, guint number)
{
  g_autofree char *name = piece->named_time == 0 ? g_filename_display_basename (piece->file->name)
                          : piece->part.thread == 0
                              ? g_strdup ("main")
                              : g_strdup_printf ("worker %" G_GUINT64_FORMAT, piece->part.thread);
  FdThread thread = { number, number, name, "" };

  if (piece->named_time != 0)
    thread = (FdThread){ (gint64) piece->part.pid, (gint64) piece->part.thread, name, "node" };
  fd_builder_add_profile (builder, piece->profile, &thread);
}

static FdProfile *
sum_pieces (const GPtrArray *members, GError **error)
{
  FdProfile *first = ((Piece *) members->pdata[0])->profile;

  if (members->len == 1)
    return fd_profile_ref (first);

  g_autoptr (FdBuilder) builder = fd_builder_new (first->format, NULL);
  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();

  for (guint i = 0; i < members->len; i++) {
    add_piece (builder, members->pdata[i], i + 1);
    g_strv_builder_add (parts, ((Piece *) members->pdata[i])->profile->origin);
  }

  FdProfile *sum = fd_builder_finish (builder, error);
  if (sum)
    sum->parts = g_strv_builder_end (parts);
  return sum;
}

static void
clear_piece (gpointer data)
{
  Piece *piece = data;

  g_free (piece->folder);
  g_clear_pointer (&piece->members, g_ptr_array_unref);
}

GPtrArray *
fd_sum_executions (const GArray *files, FdFilesAre files_are, GError **error)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_profile_unref);
  g_autoptr (GArray) pieces = g_array_sized_new (FALSE, TRUE, sizeof (Piece), files->len);
  g_autoptr (GPtrArray) by_name = g_ptr_array_new ();

  g_array_set_clear_func (pieces, clear_piece);
  g_array_set_size (pieces, files->len);
  for (guint i = 0; i < files->len; i++) {
    Piece *piece = &g_array_index (pieces, Piece, i);

    piece->profile = g_array_index (files, FdRunFile, i).profile;
    piece->file = g_array_index (files, FdRunFile, i).file;
    identify (piece);
    g_ptr_array_add (by_name, piece);
  }
  if (!find_in_each_folder (by_name, files_are, error))
    return NULL;

  for (guint i = 0; i < pieces->len; i++) {
    const GPtrArray *members = g_array_index (pieces, Piece, i).members;
    FdProfile *run = members ? sum_pieces (members, error) : NULL;

    if (members && run == NULL)
      return NULL;
    if (run)
      g_ptr_array_add (runs, run);
  }
  return g_steal_pointer (&runs);
}
