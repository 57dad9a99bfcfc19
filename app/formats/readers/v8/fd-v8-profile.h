#pragma once

#include "formats/json/fd-json.h"

/* One thread's profile by V8, or a piece of one. Its frames go to the builder as they are read. */
typedef struct FdV8Profile FdV8Profile;

FdV8Profile *fd_v8_profile_new (FdBuilder *builder);
void fd_v8_profile_free (FdV8Profile *self);

/* Reads the member at hand if it belongs to a profile, or wraps one. */
void fd_v8_profile_read_member (FdV8Profile *self, FdJson *json);

/* Adds the piece that comes next. */
void fd_v8_profile_append (FdV8Profile *self, const FdV8Profile *piece);

/* When it was started, in nanoseconds; 0 if the file does not say. */
gint64 fd_v8_profile_get_start (const FdV8Profile *self);

/* Adds the samples from the time `from` on, and returns the time up to which the thread is now covered. */
gint64 fd_v8_profile_add_samples (const FdV8Profile *self, FdId thread, gint64 from);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdV8Profile, fd_v8_profile_free)
