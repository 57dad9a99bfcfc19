#include "cli/fd-json-output.h"
#include "cli/report/fd-report-private.h"
#include "library/files/fd-comparison-file.h"

static void
add_boolean (JsonBuilder *json, const char *name, gboolean value)
{
  json_builder_add_boolean_value (json_builder_set_member_name (json, name), value);
}

static void
begin_object (JsonBuilder *json, const char *name)
{
  json_builder_begin_object (json_builder_set_member_name (json, name));
}

static void
add_side_of_runs (JsonBuilder *json, const char *name, const FdAnalysis *analysis, const double *values,
                  FdSide side)
{
  fd_json_begin_array (json, name);
  for (guint r = 0; r < analysis->tree->shape->runs->len; r++)
    if (fd_tree_shape_get_run (analysis->tree->shape, r)->side == side)
      json_builder_add_double_value (json, values[r]);
  json_builder_end_array (json);
}

static void
add_runs (JsonBuilder *json, const char *name, const FdAnalysis *analysis, const double *values)
{
  begin_object (json, name);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    add_side_of_runs (json, fd_side_id (side), analysis, values, side);
  json_builder_end_object (json);
}

static void
add_side (JsonBuilder *json, const FdAnalysis *analysis, FdSide side)
{
  begin_object (json, fd_side_id (side));
  fd_json_add_string (json, "name", analysis->names[side]);
  fd_json_add_number (json, "total", analysis->verdict->totals[side]);
  fd_json_add_number (json, "runs", analysis->tree->n_runs[side]);
  add_side_of_runs (json, "totals", analysis, analysis->tree->run_totals, side);
  fd_json_add_number (json, "interrupts", analysis->verdict->interrupts[side]);
  json_builder_end_object (json);
}

static void
add_finding (JsonBuilder *json, const FdAnalysis *analysis, const FdFinding *finding)
{
  json_builder_begin_object (json);
  fd_json_add_string (json, "function", finding->name);
  fd_json_add_string (json, "verdict", finding->is_slower ? "slower" : "faster");
  fd_json_add_string (json, "scope", finding->kind == FD_SELF ? "self" : "inclusive");
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    fd_json_add_number (json, fd_side_id (side), finding->values[side]);
  fd_json_add_number (json, "share", finding->share);
  fd_json_add_number (json, "inclusive_change", finding->subtree_change);
  fd_json_add_number (json, "ratio", finding->values[FD_AFTER] / finding->values[FD_BEFORE]);
  fd_json_add_number (json, "ratio_low", finding->low);
  fd_json_add_number (json, "ratio_high", finding->high);
  fd_json_add_number (json, "p", finding->p);
  fd_json_add_string (json, "why", finding->why);

  begin_object (json, "samples");
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    fd_json_add_number (json, fd_side_id (side), finding->samples[side]);
  json_builder_end_object (json);

  add_runs (json, "raw_runs", analysis, finding->raw_runs);
  add_runs (json, "scaled_runs", analysis, finding->scaled_runs);
  json_builder_end_object (json);
}

static void
add_findings (JsonBuilder *json, const char *name, const FdAnalysis *analysis, const GArray *findings)
{
  fd_json_begin_array (json, name);
  for (guint i = 0; i < findings->len; i++)
    add_finding (json, analysis, &g_array_index (findings, FdFinding, i));
  json_builder_end_array (json);
}

static void
add_matches (JsonBuilder *json, const FdTreeShape *shape)
{
  fd_json_begin_array (json, "matches");
  for (guint i = 0; i < shape->matches->len; i++) {
    const FdMatch *match = &g_array_index (shape->matches, FdMatch, i);

    json_builder_begin_object (json);
    fd_json_add_string (json, "kind", fd_match_kind_id (match->kind));
    fd_json_add_string (json, "function", fd_function_index_get_name (shape->index, match->function));
    for (FdSide side = 0; side < FD_N_SIDES; side++)
      fd_json_add_string (json, fd_side_id (side), match->names[side]);
    fd_json_add_string (json, "caller", match->caller);
    json_builder_end_object (json);
  }
  json_builder_end_array (json);
}

void
fd_report_print_json (const FdAnalysis *analysis, const char *breach)
{
  const FdVerdict *verdict = analysis->verdict;
  g_autoptr (JsonBuilder) json = json_builder_new ();

  json_builder_begin_object (json);
  fd_json_add_string (json, "headline", verdict->headline);
  fd_json_add_string (json, "metric", analysis->metrics[FD_BEFORE]->name);
  fd_json_add_string (json, "unit", fd_unit_id (analysis->metrics[FD_BEFORE]->unit));
  fd_json_add_number (json, "scale", analysis->scale);
  add_boolean (json, "by_share", analysis->by_share);
  add_boolean (json, "judged", verdict->judgement == FD_JUDGED);
  add_boolean (json, "provisional", verdict->is_provisional);
  add_boolean (json, "total_moved", verdict->total_moved);
  add_boolean (json, "over_budget", breach != NULL);
  add_side (json, analysis, FD_BEFORE);
  add_side (json, analysis, FD_AFTER);
  add_findings (json, "findings", analysis, verdict->findings);
  add_findings (json, "suspects", analysis, verdict->suspects);
  add_matches (json, analysis->tree->shape);
  fd_json_add_strings (json, "remarks", verdict->remarks);
  fd_json_add_strings (json, "warnings", analysis->notes);
  json_builder_end_object (json);
  fd_json_print (json);
}
