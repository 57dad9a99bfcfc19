#pragma once

#include "formats/input/fd-input.h"
#include "formats/readers/art/fd-art-calls.h"

/* Versions 4 and 5. `header` has been taken from the input, and is used before anything more is. */
gboolean fd_art_read_packets (FdInput *input, FdSpan header, gboolean has_two_clocks, FdArtCalls *calls,
                              GError **error);
