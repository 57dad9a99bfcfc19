#pragma once

#include "formats/json/fd-json.h"

/* The members "stackFrames" and "samples" of a trace, which Hermes writes. */
typedef struct FdStackSamples FdStackSamples;

FdStackSamples *fd_stack_samples_new (FdBuilder *builder);
void fd_stack_samples_free (FdStackSamples *self);

void fd_stack_samples_read_frames (FdStackSamples *self, FdJson *json);
void fd_stack_samples_read_samples (FdStackSamples *self, FdJson *json);
void fd_stack_samples_add (FdStackSamples *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdStackSamples, fd_stack_samples_free)
