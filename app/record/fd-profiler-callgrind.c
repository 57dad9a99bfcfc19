/* Counts instructions with Valgrind's Callgrind. */

#include "record/fd-profiler.h"

#include <glib/gi18n.h>

static gboolean
prepare_callgrind (FdLaunch *launch, GError **error)
{
  static const char *flags[] = {
    "valgrind",
    "--tool=callgrind",
    "--quiet",
    "--vgdb=no",             /* Its pipes would stay in /tmp if the program were killed. */
    "--separate-callers=64", /* Up to this depth, the tree is exact. */
    "--separate-recs=1",     /* Levels of direct recursion would share their callees' contexts. */
    "--trace-children=yes",  /* The program may be a script around the real one. */
    "--dump-before=_Fork",   /* A child would otherwise count its parent's costs again. */
    NULL,
  };
  g_autoptr (GString) output = g_string_new (launch->file);

  g_string_replace (output, "%", "%%", 0);
  g_string_append (g_string_prepend (output, "--callgrind-out-file="), ".%p");
  g_strv_builder_addv (launch->words, flags);
  g_strv_builder_add_many (launch->words, output->str, "--", NULL);
  return TRUE;
}

static gboolean
append_part (GOutputStream *out, const char *folder, const char *name, GError **error)
{
  g_autoptr (GFile) part = g_file_new_build_filename (folder, name, NULL);
  g_autoptr (GFileInputStream) in = g_file_read (part, NULL, error);

  return in &&
         g_output_stream_splice (out, G_INPUT_STREAM (in), G_OUTPUT_STREAM_SPLICE_NONE, NULL, error) >= 0 &&
         g_file_delete (part, NULL, error);
}

static gboolean
write_parts (GOutputStream *out, const char *file, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (file);
  g_autofree char *prefix = g_strconcat (fd_path_tail (file), ".", NULL);
  g_autoptr (GDir) names = g_dir_open (folder, 0, error);

  for (const char *name; names && (name = g_dir_read_name (names));)
    if (g_str_has_prefix (name, prefix) && !append_part (out, folder, name, error))
      return FALSE;
  return names != NULL;
}

/* Each process writes files of its own. One after the other, they are the parts of one profile. */
static gboolean
join_parts (const char *file, GError **error)
{
  g_autoptr (GFile) whole = g_file_new_for_path (file);
  g_autoptr (GFileOutputStream) out = g_file_create (whole, G_FILE_CREATE_NONE, NULL, error);

  return out && write_parts (G_OUTPUT_STREAM (out), file, error);
}

const FdProfiler fd_callgrind_profiler = {
  .id = "callgrind",
  .format = "callgrind",
  .name = N_ ("Callgrind"),
  .summary = N_ ("Counts instructions exactly, but runs many times slower"),
  .measure = FD_PROFILES_COUNTS,
  .program = "valgrind",
  .packages = "valgrind",
  .prepare = prepare_callgrind,
  .collect = join_parts,
};
