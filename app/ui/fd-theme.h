#pragma once

#include "render/fd-frame-style.h"

#include <adwaita.h>

const FdPalette *fd_theme_get_palette (void);

/* The desktop's font and colors, for a widget that draws with cairo. The result is borrowed until the
 * next call, and the widget is drawn again whenever either changes. */
FdFrameStyle *fd_theme_get_style (gpointer widget);
