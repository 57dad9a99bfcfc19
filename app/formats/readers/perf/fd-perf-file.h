#pragma once

#include "formats/input/fd-bytes.h"

#include <linux/perf_event.h>

/* What perf_event_open(2) was asked for. */
typedef struct {
  guint64 type, config;
  guint64 period; /* 1 where the kernel chose it. */
  guint64 sample_type, read_format, branch_type;
  guint64 user_registers; /* A bit for each that a sample has. */
  guint max_stack;        /* 0 for the kernel's default. */
  gboolean is_inherited, excludes_user, excludes_kernel, stamps_all_records, has_own_clock, defers_chains;
} FdPerfEvent;

/* The spans of a record, and of what is parsed from it, point into its body. */
typedef struct {
  guint32 type;
  guint16 flags;
  FdSpan body;
} FdPerfRecord;

/* What the event does not ask for is 0 or empty. */
typedef struct {
  FdId event;
  guint32 pid, tid;
  guint cpu_mode;
  guint64 address, time, period;
  FdSpan counters; /* Each begins with its value, and has `counter_size` bytes. */
  gsize counter_size, counter_id_at;
  FdSpan chain, branches;
  guint64 abi;
  FdSpan registers, stack;
} FdPerfSample;

typedef struct {
  guint32 pid;
  guint64 start, end, offset;
  FdSpan path, build_id;
  guint64 device, inode;
  guint32 protection;
} FdPerfMap;

typedef struct FdPerfFile FdPerfFile;

/* Whether a file that begins like this has that section after its records. One from a pipe has none. */
gboolean fd_perf_head_has_feature (FdSpan head, guint feature);

/* `input` must outlive the result, and is marked if the file was cut short. */
FdPerfFile *fd_perf_file_open (FdInput *input, GError **error);
void fd_perf_file_free (FdPerfFile *self);

/* Empty if the file does not have it. In a pipe, features and events come among the first records. */
FdSpan fd_perf_file_get_feature (const FdPerfFile *self, guint feature);
guint fd_perf_file_get_n_events (const FdPerfFile *self);
const FdPerfEvent *fd_perf_file_get_event (const FdPerfFile *self, FdId event);

/* Samples name their event by one of its ids. An id that is not known gives FD_NONE. */
void fd_perf_file_add_id (FdPerfFile *self, guint64 id, FdId event);
FdId fd_perf_file_find_event (const FdPerfFile *self, guint64 id);

/* `name`, or else the usual one for the event, with ":u" or ":k" if it counts only there. */
char *fd_perf_event_dup_name (const FdPerfEvent *self, FdSpan name);

/* Hands over each record in the order of the file, uncompressed, until `func` fails. */
typedef gboolean (*FdPerfRecordFunc) (const FdPerfRecord *record, gpointer data, GError **error);
gboolean fd_perf_file_read (FdPerfFile *self, FdPerfRecordFunc func, gpointer data, GError **error);

/* From a record's bytes, with its header. */
FdPerfRecord fd_perf_parse_record (FdSpan bytes);
FdPerfMap fd_perf_parse_map (const FdPerfRecord *record);

/* FALSE if it is damaged, or of no known event. */
gboolean fd_perf_file_parse_sample (const FdPerfFile *self, const FdPerfRecord *record, FdPerfSample *sample);

/* When the kernel wrote a record; 0 if it does not say. */
guint64 fd_perf_file_get_time (const FdPerfFile *self, const FdPerfRecord *record);

/* Takes one record off the section of build ids. Its body is empty at the end. */
FdPerfRecord fd_perf_take_build_id (FdSpan *section);

/* Returns the id in hexadecimal. */
char *fd_perf_parse_build_id (const FdPerfRecord *record, FdSpan *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPerfFile, fd_perf_file_free)
