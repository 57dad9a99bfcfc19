#pragma once

#include "formats/readers/common/fd-address-space.h"
#include "formats/readers/perf/fd-perf-file.h"
#include "formats/symbols/fd-binary.h"

/* An image is whatever holds code: a binary, the kernel, or all that one process compiled while it ran. A
 * site is an address in an image. Sites are collected while the samples are read, and named at the end. */
typedef struct FdPerfCode FdPerfCode;
typedef struct FdPerfImage FdPerfImage;

FdPerfCode *fd_perf_code_new (FdBuilder *builder);
void fd_perf_code_free (FdPerfCode *self);

void fd_perf_code_add_build_id (FdPerfCode *self, const FdPerfRecord *record);
void fd_perf_code_add_kernel_map (FdPerfCode *self, const FdPerfMap *map);

/* What to put into the process's address space. Its file is an FdPerfImage. */
FdMap fd_perf_code_add_map (FdPerfCode *self, const FdPerfMap *map);

/* A runtime maps its jitdump only to tell of it. Returns whether this is such a map. */
gboolean fd_perf_code_add_jit_dump (FdPerfCode *self, const FdPerfMap *map, gboolean has_same_clock);

/* `map` is NULL for an address that is in none. Times must not fall from one call to the next. */
FdId fd_perf_code_site (FdPerfCode *self, const FdMap *map, guint64 address, guint64 time);
FdId fd_perf_code_kernel_site (FdPerfCode *self, guint64 address);

/* Call it once, after the last site and before the next two. */
void fd_perf_code_name_sites (FdPerfCode *self);

FdId fd_perf_code_get_function (const FdPerfCode *self, FdId site);

/* The builder's stack with the site's function at its inner end, and then those that are inlined there. */
FdId fd_perf_code_push (FdPerfCode *self, FdId stack, FdId site);

/* These read files at the first question, so only one thread may ask at a time. */

/* The very build that was recorded; NULL if this computer lacks it, or if the image is no binary. */
FdBinary *fd_perf_image_get_binary (FdPerfImage *self);
gboolean fd_perf_image_is_jit (const FdPerfImage *self);
gboolean fd_perf_image_is_python (FdPerfImage *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPerfCode, fd_perf_code_free)
