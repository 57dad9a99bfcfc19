#pragma once

#include "model/fd-profile.h"

typedef guint32 FdColor; /* 0xRRGGBB */

typedef struct {
  FdColor background;
  FdColor text;
  FdColor dim_text;
  FdColor unchanged;
  FdColor slower; /* A culprit's. */
  FdColor faster;
  FdColor slower_soft; /* On the way to those, so that a light shade is clean and not muddy. */
  FdColor faster_soft;
  FdColor slower_text; /* For words and figures on the background. */
  FdColor faster_text;
  FdColor match;
  double tint; /* How much of a library's hue is mixed into the background. */
} FdPalette;

const FdPalette *fd_palette_get (gboolean dark, gboolean high_contrast);

/* `intensity` runs from -1, the most that anything got faster, to 1. */
FdColor fd_palette_change (const FdPalette *self, double intensity);

typedef enum {
  FD_CODE_OWN,
  FD_CODE_LIBRARY, /* Or a language's runtime. */
  FD_CODE_KERNEL,
} FdCodeKind;

/* The user's own code is strong, and the rest is pale. Never red or blue, which mean a change. The second
 * varies that by package and by name, the same in every run. */
FdColor fd_palette_code (const FdPalette *self, FdCodeKind kind);
FdColor fd_palette_function (const FdPalette *self, const FdFunction *function);

/* For text on that color. */
FdColor fd_palette_ink (const FdPalette *self, FdColor fill);

FdColor fd_color_mix (FdColor from, FdColor to, double amount);
