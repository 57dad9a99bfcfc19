/* Reads and writes the .flamediff format. */

#include "store/fd-comparison-file.h"

#include "analysis/fd-side-names.h"
#include "base/fd-atomic-file.h"
#include "base/fd-parallel.h"
#include "store/fd-trace-file.h"

static const char *const side_folders[] = { "before/", "after/" };

const char *
fd_side_id (FdSide side)
{
  return side == FD_BEFORE ? "before" : "after";
}

/* Such a setting is neither written nor read. The names are in the saved traces already, and a file from
 * someone else must not choose what is read on this machine. */
static gboolean
names_a_file (const char *setting)
{
  return g_str_has_suffix (setting, "symbols");
}

static void
add_setting (const char *setting, const char *value, gpointer manifest)
{
  if (!names_a_file (setting))
    fd_json_add_texts (manifest, NULL, (const char *const[]){ setting, value }, value ? 2 : 1);
}

static void
add_state (JsonBuilder *manifest, const FdQuery *query, const FdViewState *view)
{
  fd_json_begin_array (manifest, "query");
  fd_query_foreach (query, add_setting, manifest);
  json_builder_end_array (manifest);
  fd_json_begin_array (manifest, "view");
  fd_view_state_foreach (view, add_setting, manifest);
  json_builder_end_array (manifest);
}

static FdArchiveWriter *
begin_file (const FdDocument *document, char *const hashes[FD_N_SIDES], gboolean holds_traces,
            GOutputStream *out)
{
  FdArchiveWriter *writer = fd_archive_writer_new (out, FD_STORED_COMPARISON);
  g_autoptr (JsonBuilder) manifest = fd_json_writer_new ();

  fd_json_add_integer (manifest, "version", FD_STORED_VERSION);
  fd_json_add_date (manifest, "date", g_get_real_time ());
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_autofree char *name = fd_dup_side_name (document->traces, side);

    fd_json_begin_object (manifest, fd_side_id (side));
    fd_json_add_known_text (manifest, "name", name);
    fd_json_add_known_text (manifest, "hash", hashes[side]);
    fd_json_add_flag (manifest, "included", holds_traces);
    json_builder_end_object (manifest);
  }
  add_state (manifest, document->query, document->view);
  fd_archive_writer_add_manifest (writer, "", manifest);
  return writer;
}

gboolean
fd_comparison_file_write_linked (const FdDocument *document, char *const hashes[FD_N_SIDES],
                                 GOutputStream *out, GError **error)
{
  g_autoptr (FdArchiveWriter) writer = begin_file (document, hashes, FALSE, out);

  return fd_archive_writer_finish (writer, error);
}

gboolean
fd_document_write (const FdDocument *document, GOutputStream *out, GError **error)
{
  FdTrace *const *traces = document->traces;

  if (traces[FD_AFTER] == NULL)
    return fd_trace_file_write (traces[FD_BEFORE], out, NULL, error);

  g_autofree char *before = fd_trace_compute_hash (traces[FD_BEFORE]);
  g_autofree char *after = fd_trace_compute_hash (traces[FD_AFTER]);
  g_autoptr (FdArchiveWriter) writer = begin_file (document, (char *[]){ before, after }, TRUE, out);

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (!fd_trace_write (traces[side], writer, side_folders[side], NULL, error))
      return FALSE;
  return fd_archive_writer_finish (writer, error);
}

static gboolean
write_file (GOutputStream *out, gconstpointer document, GError **error)
{
  return fd_document_write (document, out, error);
}

gboolean
fd_document_save (const FdDocument *document, const char *path, GError **error)
{
  return fd_write_atomically (path, write_file, document, error);
}

const char *const fd_outcome_ids[] = {
  "unknown", "slower", "faster", "mixed", "unchanged", "uncertain", NULL
};

FdFindingCounts
fd_count_findings (const FdVerdict *verdict)
{
  FdFindingCounts counts = { .is_cost = !verdict->is_time,
                             .growth = verdict->whole.answer == FD_CHANGED ? verdict->whole.growth : 0 };

  for (guint i = 0; i < verdict->findings->len; i++)
    *(g_array_index (verdict->findings, FdFinding, i).is_slower ? &counts.slower : &counts.faster) += 1;

  double waiting = verdict->waiting.answer == FD_CHANGED ? verdict->waiting.change : 0;
  gboolean is_slower = waiting > 0 || (counts.growth != 0 ? counts.growth > 0 : counts.slower > 0);
  gboolean is_faster = waiting < 0 || (counts.growth != 0 ? counts.growth < 0 : counts.faster > 0);

  if (verdict->answer != FD_CHANGED)
    counts.outcome = verdict->answer == FD_UNCHANGED ? FD_OUTCOME_UNCHANGED : FD_OUTCOME_UNCERTAIN;
  else if (is_slower != is_faster)
    counts.outcome = is_slower ? FD_OUTCOME_SLOWER : FD_OUTCOME_FASTER;
  else
    counts.outcome = FD_OUTCOME_MIXED;
  return counts;
}

gboolean
fd_comparison_file_update (const char *path, const FdQuery *query, const FdViewState *view,
                           const FdFindingCounts *counts, GError **error)
{
  g_autoptr (JsonBuilder) changes = fd_json_writer_new ();

  add_state (changes, query, view);
  if (counts) {
    fd_json_add_integer (changes, "slower", counts->slower);
    fd_json_add_integer (changes, "faster", counts->faster);
    fd_json_add_flag (changes, "is_cost", counts->is_cost);
    fd_json_add_text (changes, "outcome", fd_outcome_ids[counts->outcome]);
    fd_json_add_number (changes, "growth", counts->growth);
  }
  return fd_archive_amend (
      path, changes,
      (const char *const[]){ "query", "view", "slower", "faster", "is_cost", "outcome", "growth", NULL },
      error);
}

/* A setting that a later version added is passed over, so that the rest still opens. */
static void
read_settings (FdManifest *settings, FdQuery *query, FdViewState *view)
{
  for (guint i = 0; i < fd_manifest_count (settings); i++) {
    g_auto (GStrv) setting = fd_manifest_dup_texts (fd_manifest_get_nth (settings, i), NULL);

    if (setting && query && !names_a_file (setting[0]))
      fd_query_set (query, setting[0], setting[1], NULL);
    if (setting && view)
      fd_view_state_set (view, setting[0], setting[1], NULL);
  }
}

typedef struct {
  FdDocument *document;
  FdArchive *archive;
  FdManifest *manifest;
  FdTraceFinder find;
  FdProgress *progress;
} Reading;

static gboolean
read_side (guint side, gpointer data, GError **error)
{
  const Reading *job = data;
  FdManifest *reference = fd_manifest_get (job->manifest, fd_side_id (side));
  g_autofree char *name = fd_manifest_dup_text (reference, "name");
  g_autofree char *hash = fd_manifest_dup_hash (reference);

  if (name == NULL || hash == NULL)
    return fd_fail_damaged (fd_side_id (side), error);

  job->document->traces[side] =
      fd_manifest_get_flag (reference, "included")
          ? fd_trace_read (job->archive, side_folders[side], name, job->progress, error)
          : job->find (hash, name, job->progress, error);
  return job->document->traces[side] != NULL;
}

FdDocument *
fd_comparison_read (FdArchive *archive, FdTraceFinder find, FdProgress *progress, GError **error)
{
  g_autoptr (FdManifest) manifest = fd_archive_read_manifest (archive, "", error);
  g_autoptr (FdDocument) document = fd_document_new ();

  if (manifest == NULL || !fd_parallel_for (FD_N_SIDES, read_side,
                                            &(Reading){ document, archive, manifest, find, progress }, error))
    return NULL;

  read_settings (fd_manifest_get (manifest, "query"), document->query, NULL);
  read_settings (fd_manifest_get (manifest, "view"), NULL, document->view);
  return g_steal_pointer (&document);
}
