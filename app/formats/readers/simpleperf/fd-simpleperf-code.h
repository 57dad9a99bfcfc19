#pragma once

#include "formats/readers/common/fd-address-space.h"
#include "model/fd-builder.h"

/* The binaries of a recording with the symbols that simpleperf stored for them, and the frames that those
 * give. It borrows the sections, which must outlive it. */
typedef struct FdSimpleperfCode FdSimpleperfCode;
typedef struct FdSimpleperfFile FdSimpleperfFile;

typedef enum {
  FD_SIMPLEPERF_NATIVE,
  FD_SIMPLEPERF_RUNTIME,    /* ART's own code. */
  FD_SIMPLEPERF_TRAMPOLINE, /* ART's way from Java into a native method. */
  FD_SIMPLEPERF_INTERPRETED,
  FD_SIMPLEPERF_JIT,
} FdSimpleperfRole;

typedef struct {
  FdId location;
  FdSimpleperfRole role;
} FdSimpleperfFrame;

FdSimpleperfCode *fd_simpleperf_code_new (FdBuilder *builder);
void fd_simpleperf_code_free (FdSimpleperfCode *self);

void fd_simpleperf_code_read_files (FdSimpleperfCode *self, FdSpan section);
void fd_simpleperf_code_read_protobuf_files (FdSimpleperfCode *self, FdSpan section);
void fd_simpleperf_code_read_build_ids (FdSimpleperfCode *self, FdSpan section);

/* Copies the text, which is that of /proc/kallsyms. */
void fd_simpleperf_code_read_kernel_symbols (FdSimpleperfCode *self, FdSpan text);

FdSimpleperfFile *fd_simpleperf_code_file (FdSimpleperfCode *self, FdSpan path);

/* `map` is NULL for an address outside all maps. Its file is an FdSimpleperfFile. */
FdSimpleperfFrame fd_simpleperf_code_frame (FdSimpleperfCode *self, const FdMap *map, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSimpleperfCode, fd_simpleperf_code_free)
