/* The colors of the light, dark and high contrast styles. */

#include "render/fd-palette.h"

#include "base/fd-span.h"
#include "model/fd-function-traits.h"

#include <math.h>

#define KERNEL_HUE 0xf08a24
#define LIBRARY_HUE 0x8a74b0
#define SHADE_RANGE 0.14

/* How much of its hue other people's code has. */
#define PALE 0.2

/* The intensity at which a change has its soft color. */
#define SOFT 0.65

/* Of 255. On anything darker, white is easier to read than black. */
#define LEAST_LUMA_FOR_BLACK 122

static const FdColor own_hues[] = { 0x33b36b, 0x1fb5a0, 0x62b946, 0x8cc63f };

const FdPalette *
fd_palette_get (gboolean dark, gboolean high_contrast)
{
  static const FdPalette palettes[2][2] = {
    { { 0xffffff, 0x202024, 0x6b6b72, 0xe6e6e9, 0xd92b3a, 0x1c6fd4, 0xfb8a92, 0x82b7f6, 0xc01c28, 0x1a5fb4,
        0xf9dc4a, 0.52 },
      { 0xffffff, 0x000000, 0x303030, 0xcfcfd3, 0xb30d1c, 0x0b4ea8, 0xff7d86, 0x6cadfa, 0xa0101c, 0x0f4690,
        0xffe000, 0.68 } },
    { { 0x1e1e1e, 0xf4f4f6, 0xa6a6ad, 0x3a3a3f, 0xdc2c3c, 0x1f6fdb, 0x96303b, 0x28569a, 0xff8f8a, 0x86b8f4,
        0x8a6d00, 0.5 },
      { 0x1e1e1e, 0xffffff, 0xe0e0e0, 0x4c4c52, 0xe0101f, 0x0f66e6, 0xa8222f, 0x1a55ad, 0xffb0ac, 0xb0d2fa,
        0x8a6d00, 0.52 } },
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
  FdColor soft = intensity > 0 ? self->slower_soft : self->faster_soft;

  if (fabs (intensity) <= SOFT)
    return fd_color_mix (self->unchanged, soft, fabs (intensity) / SOFT);
  return fd_color_mix (soft, intensity > 0 ? self->slower : self->faster,
                       (fabs (intensity) - SOFT) / (1 - SOFT));
}

FdColor
fd_palette_ink (const FdPalette *self, FdColor fill)
{
  guint luma = (77 * (fill >> 16) + 150 * (fill >> 8 & 0xff) + 29 * (fill & 0xff)) >> 8;

  return luma < LEAST_LUMA_FOR_BLACK ? 0xffffff : self->text;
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

/* Where package managers put what they fetch. */
static gboolean
is_dependency (const char *path)
{
  static const char *const folders[] = { "site-packages/",    "dist-packages/", "node_modules/",
                                         "/.cargo/registry/", "/pkg/mod/",      "/lib/python",
                                         "<frozen ",          "node:",          NULL };
  const char *const *folder = folders;

  while (*folder && !strstr (path, *folder))
    folder++;
  return *folder != NULL;
}

/* For folded stacks, which have only names. C keeps "__" for its own library; a script may use it too. */
static gboolean
has_name_of_runtime (const FdFunction *function)
{
  static const char *const starts[] = { "__",       "start_thread", "clone3", "Builtins_",
                                        "_PyEval_", "JavaCalls::",  NULL };
  const char *const *start = starts;

  while (*start && !g_str_has_prefix (function->name, *start))
    start++;
  return function->kind == FD_FUNCTION_NATIVE && !strchr (function->name, ' ') &&
         (*start || g_str_equal (function->name, "_start"));
}

static FdCodeKind
kind_of (const FdFunction *function)
{
  if (function->kind == FD_FUNCTION_KERNEL || g_str_has_suffix (function->name, "_[k]") ||
      fd_function_is_interrupt (function) || fd_function_is_page_fault (function))
    return FD_CODE_KERNEL;
  return fd_function_is_system (function) || fd_file_is_system (function->file) ||
                 has_name_of_runtime (function) || is_dependency (function->library) ||
                 is_dependency (function->file) || is_dependency (function->name)
             ? FD_CODE_LIBRARY
             : FD_CODE_OWN;
}

FdColor
fd_palette_code (const FdPalette *self, FdCodeKind kind)
{
  if (kind == FD_CODE_OWN)
    return fd_color_mix (self->background, own_hues[0], self->tint);
  return fd_color_mix (fd_color_mix (self->unchanged, self->background, 0.4),
                       kind == FD_CODE_KERNEL ? KERNEL_HUE : LIBRARY_HUE, PALE);
}

FdColor
fd_palette_function (const FdPalette *self, const FdFunction *function)
{
  FdCodeKind kind = kind_of (function);
  double shade = SHADE_RANGE * (double) (fd_span_hash (fd_span (function->name), 0) % 5) / 4;

  /* As in "[no stack]" and "(idle)". */
  gboolean is_no_code = function->kind == FD_FUNCTION_LABEL && strspn (function->name, "[(") > 0;

  if (kind != FD_CODE_KERNEL && (is_no_code || fd_function_is_nameless (function)))
    return self->unchanged;
  if (kind != FD_CODE_OWN)
    return fd_color_mix (fd_palette_code (self, kind), self->background, 2 * shade);
  return fd_color_mix (self->background,
                       own_hues[fd_span_hash (family_of (function), 0) % G_N_ELEMENTS (own_hues)],
                       self->tint + shade - SHADE_RANGE / 2);
}
