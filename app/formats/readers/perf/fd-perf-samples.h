#pragma once

#include "formats/readers/perf/fd-perf-code.h"

typedef struct FdPerfSamples FdPerfSamples;

FdPerfSamples *fd_perf_samples_new (FdBuilder *builder, const FdPerfFile *file, FdPerfCode *code);
void fd_perf_samples_free (FdPerfSamples *self);

/* Call it in time order. The sample's bytes and `maps` must stay as they are until the next flush. Fails for
 * a kind of sample that we cannot read. See FdPerfStack for `maps_version`. */
gboolean fd_perf_samples_add (FdPerfSamples *self, const FdPerfSample *sample, FdId thread,
                              FdAddressSpace *maps, guint64 maps_version, GError **error);

/* Finds the stacks of the samples so far. Fails past a limit. */
gboolean fd_perf_samples_flush (FdPerfSamples *self, GError **error);

/* Hands all to the builder. */
void fd_perf_samples_finish (FdPerfSamples *self);

/* Says that the file has `what`, and how to have perf read it. Returns FALSE. */
gboolean fd_perf_refuse (const char *what, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPerfSamples, fd_perf_samples_free)
