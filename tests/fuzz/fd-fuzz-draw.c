/* Pictures of what was read. Fonts make them slow, so they have a target of their own. */

#include "fd-fuzz.h"

#include "export/fd-export.h"

/* NULL if the graph is refused with a message. */
static GBytes *
draw (const FdGraph *graph, const char *extension, FdSubject subject)
{
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  FdExportOptions options = FD_EXPORT_DEFAULTS;

  options.subject = subject;
  if (!fd_export_kind_for_path (extension)->write (graph, &options, out, NULL))
    return NULL;
  g_assert_true (g_output_stream_close (out, NULL, NULL));
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (out));
}

static void
check_attributes (GMarkupParseContext *context, const char *element, const char **names, const char **values,
                  gpointer unused, GError **error)
{
  for (; *names; names++, values++)
    if (!g_str_has_prefix (*names, "data-") && !g_str_has_prefix (*names, "aria-"))
      g_assert_false (strstr (*values, "nan") || strstr (*values, "inf"));
}

/* GMarkup lets through the control characters that XML forbids. */
static void
check_svg (GBytes *svg)
{
  static const GMarkupParser parser = { .start_element = check_attributes };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, NULL, NULL);
  g_autoptr (GError) error = NULL;
  gsize length = 0;
  const char *text = g_bytes_get_data (svg, &length);

  if (g_markup_parse_context_parse (context, text, (gssize) length, &error))
    g_markup_parse_context_end_parse (context, &error);
  g_assert_no_error (error);
  for (gsize i = 0; i < length; i++)
    g_assert_true ((guchar) text[i] >= ' ' || text[i] == '\n' || text[i] == '\t');
}

void
fd_fuzz_draw (const FdGraph *graph)
{
  const FdTreeShape *shape = graph->analysis->tree->shape;
  FdId last = shape->n_nodes - 1;
  FdSubject subjects[] = { { FD_SUBJECT_FLAME_GRAPH, FD_NONE },
                           { FD_SUBJECT_CALLERS, shape->function[last] } };

  for (gsize i = 0; i < (fd_tree_shape_is_frame (shape, last) ? G_N_ELEMENTS (subjects) : 1); i++) {
    g_autoptr (GBytes) svg = draw (graph, ".svg", subjects[i]);
    g_autoptr (GBytes) pdf = draw (graph, ".pdf", subjects[i]);

    g_assert_cmpint (svg != NULL, ==, pdf != NULL);
    if (svg)
      check_svg (svg);
  }
}
