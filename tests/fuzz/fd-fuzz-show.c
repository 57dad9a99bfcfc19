/* What becomes of a document once it has been read, since a reader may let through what only fails later. */

#include "fd-fuzz.h"

#include "analysis/functions/fd-call-graph.h"
#include "analysis/functions/fd-excerpt.h"
#include "analysis/functions/fd-function-table.h"
#include "analysis/time/fd-activity.h"
#include "export/fd-export.h"
#include "export/fd-report-json.h"
#include "export/fd-report.h"
#include "model/fd-short-name.h"
#include "open/fd-microbenchmark.h"
#include "render/fd-frame-facts.h"
#include "render/fd-layout.h"
#include "store/fd-manifest.h"
#include "store/fd-profile-check.h"
#include "verdict/fd-gate.h"

#define WIDTH 400
#define BUDGET 0.05
#define FRAMES_DESCRIBED 4

typedef struct {
  gboolean compares; /* A single trace is compared with itself, which the settings make differ. */
  gboolean explores;
  const char *export;
  const char *settings[3][2];
} Variant;

static const Variant variants[FD_FUZZ_N_VARIANTS] = {
  { FALSE, TRUE, ".pb.gz", { { NULL } } },
  { FALSE, FALSE, ".folded", { { "bottom-up" }, { "group", "thread" } } },
  { FALSE, FALSE, ".order", { { "collapse-recursion" }, { "hide", "e" } } },
  { FALSE, FALSE, NULL, { { "chart" }, { "from", "1us" } } },
  { TRUE, FALSE, ".folded", { { "after-thread", "[1a]" }, { "group", "process" } } },
  { TRUE, TRUE, NULL, { { "before-to", "2ms" }, { "after-from", "1ms" } } },
  { TRUE, FALSE, NULL, { { "scale", "total" }, { "focus", "a" } } },
};

static void
assert_valid_texts (const char *const *texts)
{
  for (; *texts; texts++)
    g_assert_true (g_utf8_validate (*texts, -1, NULL));
}

/* A run that fails the check of stored profiles could be saved, but never opened again. */
static void
check_run (FdProfile *run)
{
  g_assert_cmpstr (fd_profile_check (run), ==, NULL);
  for (FdId i = 0; i < run->n_functions; i++) {
    const FdFunction *function = &run->functions[i];

    assert_valid_texts (
        (const char *const[]){ function->name, function->mangled, function->library, function->file, NULL });
  }
}

static void
describe_frame (const FdGraph *graph, FdId node)
{
  g_autoptr (FdFrameFacts) figures = fd_frame_facts_new (graph, node);
  g_autofree char *text = fd_frame_facts_to_text (figures);
  g_autoptr (GString) label = g_string_new (NULL);

  for (guint i = 0; i < (guint) FD_N_ROWS * FD_N_COLUMNS; i++) {
    FdSpan cell = fd_span (figures->cells[i / FD_N_COLUMNS][i % FD_N_COLUMNS]);

    g_assert_false (fd_span_contains (cell, "nan") || fd_span_contains (cell, "inf"));
  }
  for (FdNameForm form = 0; form < FD_N_NAME_FORMS; form++) {
    fd_short_name (figures->name, form, label);
    assert_valid_texts ((const char *const[]){ label->str, text, NULL });
  }
}

static void
lay_out (const FdGraph *graph)
{
  g_autoptr (FdLayout) layout = fd_layout_new (graph, WIDTH, 1);
  guint n_boxes = layout->boxes->len;

  for (guint i = 0; i < n_boxes; i++) {
    const FdBox *box = fd_layout_get_box (layout, i);

    g_assert_true (box->left >= 0 && box->left <= box->right && box->right <= WIDTH + 1);
    if (i + FRAMES_DESCRIBED >= n_boxes)
      describe_frame (graph, box->node);
  }
}

static void export(const FdGraph *graph, const char *extension)
{
  const FdExportKind *kind = fd_export_kind_for_path (extension);
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();

  if (kind->takes_comparisons || !fd_analysis_is_comparison (graph->analysis))
    kind->write (graph, &FD_EXPORT_DEFAULTS, out, NULL);
}

static void
report (const FdAnalysis *analysis)
{
  g_autofree char *reason = NULL;
  FdGateResult result = fd_gate_check (analysis->verdict, BUDGET, &reason);
  g_autofree char *text = fd_report_text (analysis, reason);
  g_autofree char *markdown = fd_report_markdown (analysis, reason);
  g_autoptr (JsonBuilder) json = fd_json_writer_new ();

  fd_json_add_report (json, analysis, result == FD_GATE_OVER_BUDGET);

  g_autofree char *json_text = fd_json_writer_finish (json);
  g_autoptr (GBytes) bytes = g_bytes_new_static (json_text, strlen (json_text));
  g_autoptr (FdManifest) parsed = fd_manifest_parse (bytes, NULL);

  assert_valid_texts ((const char *const[]){ text, markdown, json_text, NULL });
  g_assert_nonnull (parsed);
}

/* What the window shows around the graph. */
static void
explore (FdAnalysis *analysis)
{
  g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);

  if (analysis->tree->filters[0].profile->samples.time)
    fd_activity_unref (fd_activity_new (analysis, FD_BEFORE, FD_NONE));
  if (table->rows->len == 0 || analysis->query->bottom_up)
    return;

  FdAnalysis *callers = fd_find_callers (analysis, fd_function_table_get (table, 0)->function);
  FdCallGraph *call_graph = fd_call_graph_new (analysis, FD_NONE, FD_VIEW_BEFORE);

  g_clear_pointer (&callers, fd_analysis_unref);
  g_clear_pointer (&call_graph, fd_call_graph_free);
}

static void
show (const FdDocument *document, const Variant *variant, gboolean draws)
{
  FdTrace *before = document->traces[FD_BEFORE];
  FdTrace *after = document->traces[FD_AFTER] || !variant->compares ? document->traces[FD_AFTER] : before;
  g_autoptr (FdAnalysis) analysis = fd_analysis_new (before, after, document->query, NULL, NULL, NULL);

  if (analysis == NULL)
    return;

  g_autoptr (FdGraph) graph = fd_graph_new (analysis, document->view);
  lay_out (graph);
  if (draws)
    fd_fuzz_draw (graph);
  if (variant->explores)
    explore (analysis);
  g_strfreev (fd_describe_results (before, after));
  if (variant->export)
    export(graph, variant->export);
  if (after)
    report (analysis);
}

void
fd_fuzz_show (FdDocument *document, gsize variant, gboolean draws)
{
  const Variant *chosen = &variants[variant];

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    for (guint i = 0; document->traces[side] && i < document->traces[side]->runs->len; i++)
      check_run (fd_trace_get_run (document->traces[side], i));

  /* A comparison has a query of its own. */
  fd_document_split_pair (document);
  for (gsize i = 0; document->traces[FD_AFTER] == NULL && chosen->settings[i][0]; i++)
    g_assert_true (fd_query_set (document->query, chosen->settings[i][0], chosen->settings[i][1], NULL));
  show (document, chosen, draws);
}
