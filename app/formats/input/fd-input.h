#pragma once

#include "formats/fd-progress.h"
#include "model/fd-builder.h"

/* A buffered stream of bytes. A span that it returns lasts until the next call.
 *
 * A failure looks like the end of the input and is kept for fd_input_check(), which the loader calls, so
 * readers have only the end to deal with. */
typedef struct FdInput FdInput;

/* Where an input's bytes come from. `read` returns 0 at the end and -1 with an error; the error
 * G_IO_ERROR_PARTIAL_INPUT means that the data was cut short, and what came before it is good. */
typedef struct {
  gssize (*read) (gpointer state, char *buffer, gsize size, GError **error);
  GDestroyNotify free; /* May be NULL. */
} FdInputFuncs;

/* Takes `state`. `progress` may be NULL. */
FdInput *fd_input_new (const FdInputFuncs *funcs, gpointer state, FdProgress *progress);

/* The path "-" is standard input. */
FdInput *fd_input_open (const char *path, FdProgress *progress, GError **error);
FdInput *fd_input_new_for_stream (GInputStream *stream, FdProgress *progress);
FdInput *fd_input_new_for_bytes (GBytes *bytes);

/* Bytes that `funcs` make out of those of `inner`, which must outlive the result. Takes `state`. */
FdInput *fd_input_new_decoded (FdInput *inner, const FdInputFuncs *funcs, gpointer state);

/* For compressed bytes within a trace, which must outlive the result. What they unpack to counts against the
 * limit of the `whole`, but their other failures are their own. */
FdInput *fd_input_new_for_part (FdInput *whole, FdSpan part);
void fd_input_free (FdInput *self);

/* Ends the input early once the builder is past a limit. */
void fd_input_watch (FdInput *self, FdBuilder *builder);

/* The next `size` bytes, or all that are left if that is less, without consuming them. */
FdSpan fd_input_peek (FdInput *self, gsize size);

/* Whatever is at hand, without consuming it; empty only at the end. */
FdSpan fd_input_peek_block (FdInput *self);

/* `size` is at most what the last peek returned. */
void fd_input_consume (FdInput *self, gsize size);

/* Consumes one binary record. FALSE if the input ends first, which marks it as cut short, or if the size
 * is past the limit. */
gboolean fd_input_take (FdInput *self, guint64 size, FdSpan *record);

/* Consumes all that is left, up to the limit for one message. */
FdSpan fd_input_take_rest (FdInput *self);

/* Consumes one line, and returns it without its line end and trailing blanks. Fails if the first has
 * a CR within it, since such text would be misread as one long line. */
gboolean fd_input_next_line (FdInput *self, FdSpan *line);

/* The same for up to `most` lines, which are valid together; 0 at the end. An unterminated line comes alone.
 */
guint fd_input_next_lines (FdInput *self, FdSpan *lines, guint most);

/* Whether the line last returned ran into the end of the input, with no line end. */
gboolean fd_input_line_is_unterminated (FdInput *self);
guint64 fd_input_get_line_number (FdInput *self);
guint64 fd_input_get_offset (FdInput *self);
FdProgress *fd_input_get_progress (FdInput *self);

/* Consumes all that is left, and adds it to the end of a file. */
gboolean fd_input_copy_to (FdInput *self, const char *path, GError **error);

/* For a reader that must seek or needs a path, before it has consumed anything: the file itself, or else
 * a temporary copy that lasts as long as the input. */
const char *fd_input_get_seekable_path (FdInput *self, GError **error);

void fd_input_mark_cut_short (FdInput *self);
gboolean fd_input_is_cut_short (FdInput *self);
gboolean fd_input_check (FdInput *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdInput, fd_input_free)
