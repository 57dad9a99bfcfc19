#pragma once

#include "formats/input/fd-input.h"

/* Undoes one layer of compression or a byte order mark. NULL if `input` has neither; otherwise `input` must
 * outlive the result. */
FdInput *fd_unwrap_once (FdInput *input);

/* Inflates data inside a file that is known to be zlib or gzip, or zstd. `input` must outlive the result. */
FdInput *fd_unwrap_zlib (FdInput *input);
FdInput *fd_unwrap_zstd (FdInput *input);
