#pragma once

#include "render/fd-font.h"
#include "render/fd-layout.h"

/* Between a frame's edges and its text, in pixels. */
#define FD_LABEL_PADDING 5

/* Marks that tell new and removed code apart without relying on color. */
typedef enum {
  FD_TEXTURE_NONE,
  FD_TEXTURE_NEW,
  FD_TEXTURE_REMOVED,
  FD_N_TEXTURES,
} FdTexture;

/* Decides how frames look, for the canvas and every export alike. It belongs to one thread. */
typedef struct {
  const FdPalette *palette;
  FdFont *font;
  FdFont *bold;
  double font_size;
  double row_height; /* Whole pixels, with the gap below a frame. */

  /* What fd_frame_style_label() chose. */
  FdFont *name_font; /* One of the two above. */
  GString *name;
  GString *tag; /* "+67%" or "new", for the right end; often empty. */
} FdFrameStyle;

FdFrameStyle *fd_frame_style_new (const FdPalette *palette, const char *family, double font_size);
void fd_frame_style_free (FdFrameStyle *self);

/* Its color, leaving aside any search. */
FdColor fd_frame_style_color (const FdFrameStyle *self, const FdGraph *graph, FdId node);

/* Its color as it is shown: under a search, matches stand out and the others step back. */
FdColor fd_frame_style_shown_color (const FdFrameStyle *self, const FdGraph *graph, FdId node);

/* Fills in `name` and `tag` with as much as fits `width`. FALSE if nothing does. */
gboolean fd_frame_style_label (FdFrameStyle *self, const FdGraph *graph, const FdBox *box, double width);

/* A caller that changed only through a finding stays gray, with a bar along its lower edge. */
#define FD_BAR_HEIGHT 3
FdColor fd_frame_style_bar_color (const FdFrameStyle *self, const FdGraph *graph, FdId node);

FdTexture fd_frame_texture (const FdGraph *graph, FdId node);

/* The frame's name for people. */
const char *fd_frame_name (const FdGraph *graph, guint pane, FdId node);

/* A name, after the number of callers that are folded into the box. */
char *fd_frame_dup_label (const FdBox *box, const char *name);

/* The tag that a frame has when there is room, as in "total +67%"; or NULL. */
char *fd_frame_dup_tag (const FdGraph *graph, const FdBox *box);

/* The same for less room. It leaves out "total" or "self" where the legend says that. */
char *fd_frame_dup_short_tag (const FdGraph *graph, const FdBox *box);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdFrameStyle, fd_frame_style_free)
