/* Linux's perf.data. Unwinding its stacks and finding its symbols is most of what perf does, so perf does it,
 * and we read the text that it prints. */

#include "base/fd-error.h"
#include "base/fd-text.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-converter.h"
#include "formats/readers/perf/fd-perf-salvage.h"
#include "formats/readers/perf/fd-perf-script.h"

#include <glib/gi18n.h>

#define MAX_COMPLAINT 300
#define FIELDS "--fields=+pid,+period,+ip,+sym,+dso,-trace"

static gboolean
probe_perf_data (FdSpan head)
{
  return fd_span_has_prefix (head, "PERFILE2") || fd_span_has_prefix (head, "2ELIFREP");
}

static FdConverter *
start_perf_with (FdInput *input, const char *path, const char *fields, GError **error)
{
  g_autofree char *perf = g_find_program_in_path ("perf");
  g_autofree char *source = g_strconcat ("--input=", path, NULL);
  /* Fields are added to the usual ones, because perf refuses a list that names one that the file lacks.
   * Without --force it refuses a file of another user. */
  const char *argv[] = {
    perf, "script", source, "--force", "--ns", "--show-lost-events", fields, NULL,
  };

  if (perf)
    return fd_converter_start (input, argv, error);
  fd_fail (
      error, FD_ERROR_FAILED,
      _ ("reading perf.data takes perf: install it (the package linux-perf on Debian, linux-tools-generic on "
         "Ubuntu, perf elsewhere), or open the output of “perf script” instead"));
  return NULL;
}

/* A newer perf prints addresses in memory, and offsets in files only as "dsoff". An older one prints offsets
 * in their place, and refuses that field. */
static FdConverter *
start_perf (FdInput *input, const char *path, GError **error)
{
  g_autoptr (FdConverter) perf = start_perf_with (input, path, FIELDS ",+dsoff", error);

  if (perf && fd_input_peek (fd_converter_get_output (perf), 1).length == 0 && !fd_converter_finish (perf))
    return start_perf_with (input, path, FIELDS, error);
  return g_steal_pointer (&perf);
}

/* NULL if the file has no build ids, without which a binary may have been rebuilt since. */
static FdPerfSources *
find_sources (FdInput *input, const char *path, FdBuilder *builder)
{
  const char *argv[] = { "perf", "buildid-list", "--force", "--input", path, NULL };
  g_autoptr (FdConverter) perf = fd_converter_start (input, argv, NULL);
  FdPerfSources *sources = NULL;

  for (FdSpan line; perf && fd_input_next_line (fd_converter_get_output (perf), &line);) {
    FdSpan build_id = fd_span_take_until (&line, ' ');

    if (build_id.length == 0)
      continue;
    if (sources == NULL)
      sources = fd_perf_sources_new (builder);
    fd_perf_sources_add_build (sources, fd_span_trim (line), build_id);
  }
  return sources;
}

/* On one line, and without perf's remarks on the fields that we chose. */
static char *
dup_complaint (FdConverter *perf)
{
  g_autofree char *messages = fd_converter_dup_messages (perf);
  g_autoptr (GString) complaint = g_string_new (NULL);

  for (FdSpan rest = fd_span (messages); rest.length > 0;) {
    FdSpan line = fd_span_trim (fd_span_take_until (&rest, '\n'));

    if (line.length > 0 && !fd_span_contains (line, "'trace' not valid"))
      g_string_append_printf (complaint, "%.*s ", (int) line.length, line.data);
  }
  return fd_text_abridge (g_strchomp (complaint->str), MAX_COMPLAINT);
}

static gboolean
judge_outcome (FdConverter *perf, FdBuilder *builder, GError **error)
{
  gboolean succeeded = fd_converter_finish (perf);
  g_autofree char *complaint = dup_complaint (perf);
  gboolean has_samples = fd_builder_peek (builder)->samples.n > 0;

  if (!has_samples && *complaint != '\0')
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("perf cannot read it: %s"), complaint);
  if (!has_samples && !succeeded)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("perf failed to read it, and gave no reason"));

  if (!succeeded)
    fd_builder_mark_cut_short (builder, _ ("perf stopped early; this is the part that could be read."));
  if (*complaint != '\0')
    fd_builder_warn (builder, _ ("perf says: %s"), complaint);
  return TRUE;
}

static gboolean
read_through_perf (FdInput *input, const char *path, FdBuilder *builder, GError **error)
{
  g_autoptr (FdConverter) perf = start_perf (input, path, error);

  if (perf == NULL)
    return FALSE;

  g_autoptr (FdPerfSources) sources = find_sources (input, path, builder);
  FdInput *text = fd_converter_get_output (perf);
  fd_input_watch (text, builder);
  fd_perf_script_read (text, builder, sources);
  return fd_input_check (text, error) && !fd_builder_has_failed (builder) &&
         judge_outcome (perf, builder, error);
}

static gboolean
read_salvaged (FdInput *input, const char *path, FdBuilder *builder, GError **error)
{
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) copy = g_file_new_tmp ("flamediff-XXXXXX", &stream, error);

  if (copy == NULL)
    return FALSE;

  gboolean succeeded = fd_perf_salvage (path, fd_input_get_progress (input), stream, error) &&
                       read_through_perf (input, g_file_peek_path (copy), builder, error);
  g_file_delete (copy, NULL, NULL);
  fd_input_mark_cut_short (input);
  return succeeded;
}

static gboolean
read_perf_data (FdInput *input, FdBuilder *builder, GError **error)
{
  const char *path = fd_input_get_seekable_path (input, error);

  if (path == NULL)
    return FALSE;
  if (fd_perf_needs_salvage (path))
    return read_salvaged (input, path, builder, error);
  return read_through_perf (input, path, builder, error);
}

const FdReader fd_perf_data_reader = {
  .id = "perf-data",
  .name = N_ ("perf recording"),
  .version = 3,
  .probe = probe_perf_data,
  .read = read_perf_data,
  .has_file_offsets = TRUE,
};
