/* `flamediff list`: lists what is in the library. */

#include "cli/fd-command.h"
#include "cli/fd-saved-items.h"
#include "cli/fd-terminal.h"

#include <glib/gi18n.h>

static gboolean as_json;

static const GOptionEntry flags[] = {
  { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON"), NULL },
  G_OPTION_ENTRY_NULL,
};

static void
add_entry (JsonBuilder *json, const FdLibraryEntry *entry, guint id)
{
  fd_json_begin_object (json, NULL);
  fd_json_add_number (json, "id", id);
  fd_json_add_text (json, "name", entry->name);
  fd_json_add_date (json, "date", entry->date - entry->date % G_USEC_PER_SEC);
  fd_json_add_known_text (json, "path", entry->path);
  fd_json_add_known_text (json, "notes", entry->notes);
  fd_json_add_known_text (json, "error", entry->problem);
  if (entry->kind == FD_STORED_TRACE)
    fd_json_add_number (json, "runs", entry->n_runs);
  if (entry->kind == FD_STORED_TRACE && entry->problem == NULL) {
    fd_json_add_text (json, "format", entry->format);
    fd_json_add_text (json, "metric", entry->metric);
    fd_json_add_text (json, "unit", fd_unit_id (entry->unit));
    fd_json_add_number (json, "total", entry->total);
  }
  fd_json_add_known_text (json, "origin", entry->provenance.origin);
  fd_json_add_known_text (json, "commit", entry->provenance.commit);
  fd_json_add_known_text (json, "benchmark", entry->provenance.benchmark);
  if (entry->provenance.commit)
    fd_json_add_flag (json, "uncommitted_changes", entry->provenance.has_changes);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    fd_json_add_known_text (json, fd_side_id (side), entry->sides[side].name);
  json_builder_end_object (json);
}

static void
add_entries (JsonBuilder *json, const char *name, const GPtrArray *entries)
{
  fd_json_begin_array (json, name);
  for (guint i = 0; i < entries->len; i++)
    add_entry (json, g_ptr_array_index (entries, i), i + 1);
  json_builder_end_array (json);
}

static void
print_json (const GPtrArray *traces, const GPtrArray *comparisons)
{
  g_autoptr (JsonBuilder) json = fd_json_writer_new ();

  add_entries (json, "traces", traces);
  add_entries (json, "comparisons", comparisons);
  fd_terminal_print_json (json);
}

static void
print_text (const GPtrArray *traces, const GPtrArray *comparisons)
{
  if (traces->len > 0)
    fd_print_entries (traces, FD_STORED_TRACE);
  else
    g_print ("%s\n", _ ("There are no saved traces. Save one with “flamediff save FILE”."));

  if (comparisons->len > 0) {
    g_print ("\n%s\n", _ ("Comparisons:"));
    fd_print_entries (comparisons, FD_STORED_COMPARISON);
  }
}

static gboolean
run_list (FdInvocation *invocation, GError **error)
{

  if (invocation->arguments[0])
    return fd_invocation_fail_usage (invocation, _ ("this command takes no arguments"), error);

  g_autoptr (GPtrArray) traces = fd_library_list (FD_STORED_TRACE, error);
  g_autoptr (GPtrArray) comparisons = traces ? fd_library_list (FD_STORED_COMPARISON, error) : NULL;

  if (comparisons)
    (as_json ? print_json : print_text) (traces, comparisons);
  return comparisons != NULL;
}

const FdCommand fd_list_command = {
  "list", "[--json]", N_ ("List saved traces and comparisons"), run_list, NULL, .flags = flags,
};
