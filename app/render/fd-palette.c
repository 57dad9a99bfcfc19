/* The colors of the light, dark and high contrast styles. */

#include "render/fd-palette.h"

#include "base/fd-span.h"

#include <math.h>

#define KERNEL_HUE 0xf08a24
#define SHADE_RANGE 0.16

static const FdColor hues[] = { 0xf2b418, 0x4fb85a, 0x1fb5a0, 0xa76fd6, 0xa98bab,
                                0xc08b55, 0x8cc63f, 0xd57fc9, 0x5fae8a, 0xe0a04a };

const FdPalette *
fd_palette_get (gboolean dark, gboolean high_contrast)
{
  static const FdPalette palettes[2][2] = {
    { { 0xffffff, 0x202024, 0x6b6b72, 0xe6e6e9, 0xf7707a, 0x6aa8f2, 0xc01c28, 0x1a5fb4, 0xf9dc4a, 0.48 },
      { 0xffffff, 0x000000, 0x303030, 0xcfcfd3, 0xff4d58, 0x3d90f5, 0xa0101c, 0x0f4690, 0xffe000, 0.66 } },
    { { 0x1e1e1e, 0xf4f4f6, 0xa6a6ad, 0x3a3a3f, 0xb5333f, 0x2866bd, 0xff8f8a, 0x86b8f4, 0x8a6d00, 0.44 },
      { 0x1e1e1e, 0xffffff, 0xe0e0e0, 0x4c4c52, 0xd01526, 0x0f62dc, 0xffb0ac, 0xb0d2fa, 0x8a6d00, 0.48 } },
  };

  return &palettes[dark != FALSE][high_contrast != FALSE];
}

FdColor
fd_color_mix (FdColor from, FdColor to, double amount)
{
  guint32 weight = (guint32) (256 * CLAMP (amount, 0, 1));
  FdColor mixed = 0;

  for (guint shift = 0; shift < 24; shift += 8)
    mixed |= (((from >> shift & 0xff) * (256 - weight) + (to >> shift & 0xff) * weight) >> 8) << shift;
  return mixed;
}

FdColor
fd_palette_change (const FdPalette *self, double intensity)
{
  return fd_color_mix (self->unchanged, intensity > 0 ? self->slower : self->faster, fabs (intensity));
}

/* "java.util" of "java.util.List.add", "std" of "std::sort". A name with no package is its own. */
static FdSpan
package_of (const char *name)
{
  gsize length = strcspn (name, ".:/<(");

  if (name[length] == '.' || name[length] == '/') {
    gsize second = length + 1 + strcspn (name + length + 1, "./<(");

    length = name[second] == '.' || name[second] == '/' ? second : length;
  }
  return (FdSpan){ name, length };
}

/* Without its folder and its version, which change between builds. */
static FdSpan
family_of (const FdFunction *function)
{
  const char *place =
      fd_path_tail (function->kind == FD_FUNCTION_SCRIPT ? function->file : function->library);

  /* Go links everything into one file. */
  if (*place == '\0' || function->kind == FD_FUNCTION_MANAGED || g_str_has_suffix (function->file, ".go"))
    return package_of (function->name);
  return (FdSpan){ place, strcspn (place, ".-") };
}

FdColor
fd_palette_function (const FdPalette *self, const FdFunction *function)
{
  if (function->kind == FD_FUNCTION_UNNAMED)
    return self->unchanged;

  FdColor hue = function->kind == FD_FUNCTION_KERNEL
                    ? KERNEL_HUE
                    : hues[fd_span_hash (family_of (function), 0) % G_N_ELEMENTS (hues)];
  double shade = (double) (fd_span_hash (fd_span (function->name), 0) % 5) / 4 - 0.5;

  return fd_color_mix (self->background, hue, self->tint + SHADE_RANGE * shade);
}
