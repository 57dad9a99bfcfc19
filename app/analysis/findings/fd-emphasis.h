#pragma once

#include "analysis/fd-analysis.h"

/* For each node, whether it is a finding, or lies above or below one and moved the same way. */
guint8 *fd_find_emphasized_nodes (const FdAnalysis *analysis);
