#pragma once

#include "formats/readers/simpleperf/fd-simpleperf-code.h"
#include "formats/readers/simpleperf/fd-simpleperf-events.h"

#define FD_SIMPLEPERF_RECORD_HEADER 8

/* Follows a recording's processes through its records, and adds its samples. */
typedef struct FdSimpleperfRecords FdSimpleperfRecords;

/* All events of a recording share one `sample_type` and one `read_format`, as perf_event_open(2) calls them.
 */
FdSimpleperfRecords *fd_simpleperf_records_new (FdBuilder *builder, FdSimpleperfCode *code,
                                                FdSimpleperfEvents *events, guint64 sample_type,
                                                guint64 read_format);
void fd_simpleperf_records_free (FdSimpleperfRecords *self);
void fd_simpleperf_records_add_id (FdSimpleperfRecords *self, guint64 id, guint32 event);

/* One record, with its header. */
void fd_simpleperf_records_read (FdSimpleperfRecords *self, FdSpan record);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSimpleperfRecords, fd_simpleperf_records_free)
