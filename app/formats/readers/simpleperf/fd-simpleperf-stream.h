#pragma once

#include "formats/input/fd-input.h"
#include "formats/readers/simpleperf/fd-simpleperf-records.h"

/* Cuts a recording's data section into records, undoing compression and joining those that were split. */
gboolean fd_simpleperf_read_stream (FdInput *data, FdSimpleperfRecords *records, GError **error);
