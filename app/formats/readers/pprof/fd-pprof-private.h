#pragma once

#include "formats/input/fd-protobuf.h"
#include "formats/readers/pprof/fd-pprof-fields.h"
#include "model/fd-builder.h"

/* A profile.proto message that is being read. Its fields come in any order, so they are sorted by kind
 * before any is looked into. */
typedef struct {
  FdBuilder *builder;
  FdSpan message;
  gboolean is_cut_short;
  GError *error; /* The first fault that was found. */

  GArray *lists[FD_PPROF_STRING + 1];                   /* FdSpan, by field number. */
  FdProtobuf singles[FD_PPROF_DEFAULT_SAMPLE_TYPE + 1]; /* The other fields. */
} FdPprof;

/* Notes that `part` of the message is damaged, unless a fault is known already. */
void fd_pprof_fail (FdPprof *self, FdSpan part, const char *cause);

/* The same for a reference to something that is not there, which is no fault in a file that was cut short. */
void fd_pprof_miss (FdPprof *self, FdSpan part, const char *cause);

/* The string that a field of `part` refers to. */
FdSpan fd_pprof_text (FdPprof *self, FdSpan part, guint32 field);
FdSpan fd_pprof_string (FdPprof *self, FdSpan part, guint64 index);

/* The file's mappings, functions and locations, as the builder's. */
typedef struct FdPprofCode FdPprofCode;

FdPprofCode *fd_pprof_code_new (FdPprof *pprof);
void fd_pprof_code_free (FdPprofCode *self);

/* The stack of a sample, from the file's location ids. */
FdId fd_pprof_code_stack (FdPprofCode *self, FdSpan sample, const guint64 *innermost_first, guint n);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPprofCode, fd_pprof_code_free)

/* Adds the metrics and the samples. */
void fd_pprof_read_samples (FdPprof *pprof);

static inline FdSpan
fd_pprof_item (const FdPprof *self, guint list, guint index)
{
  return g_array_index (self->lists[list], FdSpan, index);
}
