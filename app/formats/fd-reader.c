/* The list of readers, in the order in which they are tried. */

#include "formats/fd-reader.h"

#include <glib/gi18n.h>

extern const FdReader fd_simpleperf_proto_reader;
extern const FdReader fd_simpleperf_data_reader;
extern const FdReader fd_perf_data_reader;
extern const FdReader fd_art_reader;
extern const FdReader fd_jfr_reader;
extern const FdReader fd_pstats_reader;
extern const FdReader fd_xctrace_reader;
extern const FdReader fd_flamegraph_svg_reader;
extern const FdReader fd_sysprof_reader;
extern const FdReader fd_ctf_reader;
extern const FdReader fd_calls_reader;
extern const FdReader fd_heapprofile_reader;
extern const FdReader fd_cpuprofile_reader;
extern const FdReader fd_speedscope_reader;
extern const FdReader fd_gecko_reader;
extern const FdReader fd_trace_event_reader;
extern const FdReader fd_callgrind_reader;
extern const FdReader fd_perf_script_reader;
extern const FdReader fd_stack_counts_reader;
extern const FdReader fd_pprof_reader;
extern const FdReader fd_perfetto_reader;
extern const FdReader fd_folded_reader;

/* Formats with a signature come first, and the vaguest last. */
static const FdReader *const readers[] = {
  &fd_simpleperf_proto_reader,
  &fd_simpleperf_data_reader,
  &fd_perf_data_reader,
  &fd_art_reader,
  &fd_jfr_reader,
  &fd_pstats_reader,
  &fd_xctrace_reader,
  &fd_flamegraph_svg_reader,
  &fd_sysprof_reader,
  &fd_ctf_reader,
  &fd_calls_reader,
  &fd_heapprofile_reader,
  &fd_cpuprofile_reader,
  &fd_speedscope_reader,
  &fd_gecko_reader,
  &fd_trace_event_reader,
  &fd_callgrind_reader,
  &fd_perf_script_reader,
  &fd_stack_counts_reader,
  &fd_pprof_reader,
  &fd_perfetto_reader,
  &fd_folded_reader,
};

const FdReader *
fd_reader_for_content (FdSpan head)
{
  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    if (readers[i]->probe (head))
      return readers[i];
  return NULL;
}

const FdReader *
fd_reader_for_id (const char *id)
{
  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    if (g_str_equal (readers[i]->id, id))
      return readers[i];
  return NULL;
}

gboolean
fd_reader_is_index_name (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    if (g_strcmp0 (readers[i]->index_name, name) == 0)
      return TRUE;
  return FALSE;
}

void
fd_reader_warn_of_rest (FdInput *input, FdBuilder *builder, gboolean is_whole)
{
  if (fd_input_peek (input, 1).length == 0)
    return;

  g_autofree char *warning =
      g_strdup_printf (_ ("What follows byte %lu is damaged or not part of the trace, and was left out."),
                       (unsigned long) fd_input_get_offset (input));
  if (is_whole)
    fd_builder_warn (builder, "%s", warning);
  else
    fd_builder_mark_cut_short (builder, warning);
}
