#pragma once

#include "model/fd-profile.h"

typedef guint32 FdColor; /* 0xRRGGBB */

typedef struct {
  FdColor background;
  FdColor text;
  FdColor dim_text;
  FdColor unchanged;
  FdColor slower;
  FdColor faster;
  FdColor slower_text; /* For words and figures on the background. */
  FdColor faster_text;
  FdColor match;
  double tint; /* How much of a library's hue is mixed into the background. */
} FdPalette;

const FdPalette *fd_palette_get (gboolean dark, gboolean high_contrast);

/* `intensity` runs from -1, the most that anything got faster, to 1. */
FdColor fd_palette_change (const FdPalette *self, double intensity);

/* By library or package, and the same in every run. Never red or blue, which mean a change. */
FdColor fd_palette_function (const FdPalette *self, const FdFunction *function);

FdColor fd_color_mix (FdColor from, FdColor to, double amount);
