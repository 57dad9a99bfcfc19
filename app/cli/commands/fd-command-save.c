/* `flamediff save`: puts a trace or a comparison into the library. */

#include "base/fd-error.h"
#include "cli/fd-command.h"
#include "cli/fd-loading.h"
#include "cli/fd-saved-items.h"
#include "cli/fd-terminal.h"
#include "code/fd-git.h"
#include "formats/folders/fd-benchmark-folder.h"
#include "open/fd-open.h"
#include "open/fd-trace-search.h"
#include "store/fd-derived-trace.h"
#include "store/fd-original.h"

#include <glib/gi18n.h>

#define MOST_CHOICES 30

static struct {
  char *file, *folder, *pattern, *name, *notes, *symbols, *benchmark, *commit;
  gboolean force, add;
} flags;

static const GOptionEntry entries[] = {
  { "src-file", 0, 0, G_OPTION_ARG_FILENAME, &flags.file, N_ ("Save this file, or this folder of runs"),
    "FILE" },
  { "src-dir", 0, 0, G_OPTION_ARG_FILENAME, &flags.folder, N_ ("Search this folder and those within it"),
    "DIR" },
  { "pattern", 0, 0, G_OPTION_ARG_FILENAME, &flags.pattern,
    N_ ("Search for whole file names that match (by default, Microbenchmark’s)"), "REGEX" },
  { "dst", 0, 0, G_OPTION_ARG_FILENAME, &flags.name, N_ ("Save under this name"), "NAME" },
  { "force", 0, 0, G_OPTION_ARG_NONE, &flags.force, N_ ("Replace a saved trace of that name"), NULL },
  { "add", 0, 0, G_OPTION_ARG_NONE, &flags.add, N_ ("Add runs to a saved trace of that name"), NULL },
  { "notes", 0, 0, G_OPTION_ARG_FILENAME, &flags.notes, N_ ("Keep these notes with it"), "TEXT" },
  FD_BENCHMARK_FLAGS (&flags.benchmark, &flags.commit),
  { "symbols", 0, 0, G_OPTION_ARG_FILENAME, &flags.symbols,
    N_ ("Take names from an ELF file, an nm listing or an R8 mapping"), "FILE" },
  G_OPTION_ENTRY_NULL,
};

static guint
ask_which (const GArray *found, GError **error)
{
  g_autoptr (FdTextTable) table = fd_text_table_new ("rll");

  fd_text_table_add_many (table, _ ("Id"), _ ("Last Modified"), _ ("File"));
  for (guint i = 0; i < MIN (found->len, MOST_CHOICES); i++) {
    fd_text_table_take (table, g_strdup_printf ("%u", i + 1));
    fd_text_table_take (table, fd_format_date (g_array_index (found, FdFoundFile, i).date));
    fd_text_table_add (table, g_array_index (found, FdFoundFile, i).path);
  }
  fd_terminal_print_table (table);
  if (found->len > MOST_CHOICES)
    g_print (_ ("These are the newest %d of %u; --pattern narrows them down.\n"), MOST_CHOICES, found->len);
  return fd_prompt_id (_ ("Id of the file to save"), MIN (found->len, MOST_CHOICES), 1, error);
}

/* With --src-dir, the questions are always those that bench-flame-diff asks. */
static char *
choose_file (const GArray *found, GError **error)
{
  gboolean asks = fd_can_prompt () && (found->len > 1 || flags.folder);
  guint id = asks ? ask_which (found, error) : 1;
  const char *path = id > 0 ? g_array_index (found, FdFoundFile, id - 1).path : NULL;

  if (!asks && found->len == 1)
    fd_terminal_say (_ ("Taking the newest and only match: %s"), path);
  else if (!asks)
    fd_terminal_say (ngettext ("Taking the newest of %u matching file: %s",
                               "Taking the newest of %u matching files: %s", found->len),
                     found->len, path);
  return g_strdup (path);
}

/* A folder that is given plainly and has no match is a trace itself: runs, or CTF. */
static char *
search (const char *folder, GError **error)
{
  const char *pattern = flags.pattern ? flags.pattern : FD_DEFAULT_TRACE_PATTERN;
  g_autoptr (GArray) found = fd_search_folder (folder, pattern, NULL, error);

  if (found == NULL)
    return NULL;
  if (found->len > 0)
    return choose_file (found, error);
  if (flags.folder == NULL && flags.pattern == NULL)
    return g_strdup (folder);
  if (flags.pattern)
    fd_fail (error, FD_ERROR_USAGE, _ ("%s: no file beneath it has a name that matches “%s”"), folder,
             pattern);
  else
    fd_fail (error, FD_ERROR_USAGE,
             _ ("%s: no file beneath it is a sampled trace from Microbenchmark; run Gradle with %s"), folder,
             FD_GRADLE_FLAG);
  return NULL;
}

static char *
find_path (FdInvocation *invocation, GError **error)
{
  const char *given = flags.file ? flags.file : flags.folder ? flags.folder : invocation->arguments[0];

  if (given == NULL && !fd_can_prompt ()) {
    fd_invocation_fail_usage (invocation, _ ("give a trace to save, or a folder to search"), error);
    return NULL;
  }

  g_autofree char *chosen =
      given ? g_strdup (given) : fd_prompt_text (_ ("Trace file, or folder to search"), ".", error);
  gboolean is_folder = chosen && (flags.folder || (!flags.file && g_file_test (chosen, G_FILE_TEST_IS_DIR)));

  return is_folder ? search (chosen, error) : g_steal_pointer (&chosen);
}

/* "save FILE NAME" is an easy slip. */
static gboolean
check_last_run (const char *chosen, GError **error)
{
  g_autofree char *path = fd_path_resolve (chosen);

  return !fd_library_check_name (path, NULL) || g_file_test (path, G_FILE_TEST_EXISTS) ||
         fd_fail (error, FD_ERROR_USAGE,
                  _ ("there is no file “%s”; to save under that name, put --dst before it"), chosen);
}

static gboolean
take_paths (FdInvocation *invocation, GError **error)
{
  if ((flags.file != NULL) + (flags.folder != NULL) + (invocation->arguments[0] != NULL) > 1)
    return fd_invocation_fail_usage (invocation, _ ("give only one of --src-file, --src-dir and FILE"),
                                     error);
  if (g_strv_length (invocation->arguments) > 1)
    return check_last_run (invocation->arguments[g_strv_length (invocation->arguments) - 1], error) &&
           fd_invocation_take_trace (invocation, error);

  g_autofree char *chosen = find_path (invocation, error);
  if (chosen)
    fd_request_add_path (invocation->request, FD_BEFORE, chosen);
  return chosen != NULL;
}

static char *
suggest_name (const char *chosen)
{
  g_autofree char *path = g_canonicalize_filename (chosen, NULL);
  g_autofree char *name = fd_library_name_of_path (path);

  return fd_library_make_name (fd_path_is_pipe (chosen) ? "stdin" : name);
}

static FdStoredKind
find_kind (const char *chosen)
{
  g_autofree char *path = fd_path_resolve (chosen);
  g_autoptr (FdArchive) archive = fd_path_is_pipe (path) ? NULL : fd_archive_open (path, NULL);

  return archive ? fd_archive_get_kind (archive) : FD_STORED_TRACE;
}

/* Fails with G_IO_ERROR_EXISTS if the name is taken, and no flag says what to do about that. */
static gboolean
check_name (FdStoredKind kind, GError **error)
{
  return flags.force || flags.add ? fd_library_check_name (flags.name, error)
                                  : fd_library_check_free (kind, flags.name, error);
}

/* Asks until the name is one that may be used. */
static gboolean
ask_for_name (FdStoredKind kind, const char *usual, GError **error)
{
  for (;; g_free (g_steal_pointer (&flags.name))) {
    g_autoptr (GError) cause = NULL;

    if (flags.name == NULL && (flags.name = fd_prompt_text (_ ("Name"), usual, error)) == NULL)
      return FALSE;
    if (check_name (kind, &cause))
      return TRUE;

    fd_terminal_tell (cause->message);
    if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_EXISTS) &&
        (!fd_prompt_confirm (_ ("Overwrite it?"), &flags.force, error) || flags.force))
      return flags.force;
  }
}

static gboolean
settle_name (const char *chosen, GError **error)
{
  g_autofree char *usual = suggest_name (chosen);
  FdStoredKind kind = find_kind (chosen);
  g_autoptr (GError) cause = NULL;

  if (kind == FD_STORED_COMPARISON && flags.add)
    return fd_fail (error, FD_ERROR_USAGE, _ ("this is a comparison, where a trace is needed"));
  if (flags.name && !fd_library_check_name (flags.name, error))
    return FALSE;
  if (flags.name == NULL && flags.benchmark)
    return (flags.name = fd_library_suggest_name (kind, flags.benchmark)) != NULL;
  if (fd_can_prompt ())
    return ask_for_name (kind, usual, error);
  if (flags.name == NULL)
    flags.name = g_steal_pointer (&usual);
  return check_name (kind, &cause) ||
         fd_fail (error, FD_ERROR_USAGE,
                  kind == FD_STORED_TRACE ? _ ("%s; use --force to replace it, or --add to add runs")
                                          : _ ("%s; --force replaces it"),
                  cause->message);
}

static gboolean
add_runs (FdTrace *trace, GError **error)
{
  guint n_runs = trace->runs->len;
  g_autoptr (GError) cause = NULL;

  if (fd_library_add_runs (flags.name, trace, NULL, &cause)) {
    fd_terminal_say (ngettext ("Added %u run to “%s”.", "Added %u runs to “%s”.", n_runs), n_runs,
                     flags.name);
  } else if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_EXISTS)) {
    fd_terminal_tell (cause->message);
  } else {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  return flags.notes == NULL || fd_library_set_notes (FD_STORED_TRACE, flags.name, flags.notes, error);
}

static FdTrace *
describe (const FdTrace *trace, GError **error)
{
  g_autoptr (FdTrace) described =
      fd_trace_new_described (trace, flags.name, flags.notes ? flags.notes : trace->provenance.notes);

  if (flags.benchmark) {
    g_free (described->provenance.benchmark);
    described->provenance.benchmark = g_strdup (flags.benchmark);
  }
  return flags.commit == NULL || fd_git_describe_commit (".", flags.commit, &described->provenance, error)
             ? g_steal_pointer (&described)
             : NULL;
}

/* With --add, only the attempt to save can tell whether another process has just taken the name. */
static gboolean
store_trace (FdTrace *trace, GError **error)
{
  g_autoptr (GError) cause = NULL;
  guint n_runs = trace->runs->len;
  g_autoptr (FdTrace) described = describe (trace, error);

  if (described == NULL)
    return FALSE;

  g_autofree char *name = fd_library_save_trace (
      described, flags.name, flags.force ? FD_SAVE_REPLACE : FD_SAVE_REFUSE, NULL, &cause);

  if (flags.add && g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_EXISTS))
    return add_runs (described, error);

  if (name)
    fd_terminal_say (ngettext ("Saved %u run as “%s”.", "Saved %u runs as “%s”.", n_runs), n_runs, name);
  else
    g_propagate_error (error, g_steal_pointer (&cause));
  return name != NULL;
}

static gboolean
store_comparison (const FdDocument *document, GError **error)
{
  g_autofree char *name = fd_library_save_comparison (
      document, flags.name, flags.force ? FD_SAVE_REPLACE : FD_SAVE_REFUSE, NULL, error);

  if (name == NULL || (flags.notes && !fd_library_set_notes (FD_STORED_COMPARISON, name, flags.notes, error)))
    return FALSE;
  fd_terminal_say (_ ("Saved the comparison as “%s”."), name);
  return TRUE;
}

/* Someone who believes that they are kept may delete them. */
static void
tell_of_lost_originals (const FdTrace *trace, const char *name)
{
  g_autofree char *path = fd_library_find (FD_STORED_TRACE, name);
  g_autoptr (FdManifest) manifest = path ? fd_archive_load_manifest (path, NULL) : NULL;
  g_autoptr (GPtrArray) originals = fd_trace_list_originals (trace);

  if (manifest && fd_manifest_count (fd_manifest_get (manifest, "originals")) < originals->len)
    fd_terminal_tell (
        _ ("An original file was not kept, because it holds a process’s memory or environment."));
}

static gboolean
load_and_store (FdInvocation *invocation, GError **error)
{
  invocation->request->keeps_pipes = TRUE;

  g_autoptr (FdDocument) document = fd_invocation_open (invocation, error);
  if (document == NULL)
    return FALSE;
  if (document->traces[FD_AFTER] && (flags.benchmark || flags.commit))
    return fd_fail (error, FD_ERROR_USAGE, _ ("this is a comparison, where a trace is needed"));
  if (document->traces[FD_AFTER])
    return store_comparison (document, error);

  fd_terminal_tell_warnings (document->traces[FD_BEFORE]);
  if (!fd_trace_check_runs (document->traces[FD_BEFORE], error) ||
      !store_trace (document->traces[FD_BEFORE], error))
    return FALSE;
  tell_of_lost_originals (document->traces[FD_BEFORE], flags.name);
  return TRUE;
}

static gboolean
run_save (FdInvocation *invocation, GError **error)
{
  invocation->request->query->sides[FD_BEFORE].symbols = g_steal_pointer (&flags.symbols);
  if (flags.force && flags.add)
    return fd_invocation_fail_usage (invocation, _ ("give only one of --force and --add"), error);
  return (flags.benchmark == NULL || fd_library_check_name (flags.benchmark, error)) &&
         take_paths (invocation, error) &&
         settle_name (g_ptr_array_index (invocation->request->paths[FD_BEFORE], 0), error) &&
         load_and_store (invocation, error);
}

const FdCommand fd_save_command = {
  "save",
  "[FILE… | FOLDER] [--dst NAME]",
  N_ ("Save a trace in the library"),
  run_save,
  "perf.data --dst main",
  entries,
  { &fd_input_flags },
};
