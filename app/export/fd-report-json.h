#pragma once

#include "analysis/fd-analysis.h"
#include "base/fd-json-writer.h"

/* Adds the members of a comparison's report to the object that the builder is in. */
void fd_json_add_report (JsonBuilder *json, const FdAnalysis *analysis, gboolean is_over_budget);
