/* Buffers the bytes of a file, a pipe or a decoder, and hands them out as lines or records. */

#include "formats/input/fd-input.h"

#include "base/fd-error.h"
#include "base/fd-file-system.h"
#include "model/fd-limits.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Small enough to stay in the processor's cache between being read and being parsed. */
#define BLOCK_SIZE ((gsize) 128 << 10)

/* A few kilobytes, compressed twice, could otherwise fill the disk. */
#define MAX_COPY (8192 * (guint64) FD_MIB)

struct FdInput {
  const FdInputFuncs *funcs;
  gpointer state;
  FdInput *inner;
  FdInput *file; /* The outermost input that these bytes were unpacked from, which may be this one. */
  FdProgress *progress;
  FdBuilder *builder;

  char *buffer;
  gsize capacity, start, end; /* The bytes from `start` to `end` are read and not yet consumed. */
  guint64 offset, line_number;
  guint64 n_stored, n_unpacked; /* Of a `file`: its own bytes so far, and all that were made of them. */
  gboolean at_end, cut_short, line_is_unterminated;
  GError *error;

  char *path;
  gboolean path_is_temporary;
};

typedef struct {
  GInputStream *stream;
  FdProgress *progress;
} Stream;

static gssize
stream_read (gpointer state, char *buffer, gsize size, GError **error)
{
  Stream *self = state;
  gssize count =
      g_input_stream_read (self->stream, buffer, size, fd_progress_get_cancellable (self->progress), error);

  fd_progress_advance (self->progress, (gsize) MAX (count, 0));
  return count;
}

static void
stream_free (gpointer state)
{
  g_object_unref (((Stream *) state)->stream);
  g_free (state);
}

FdInput *
fd_input_new (const FdInputFuncs *funcs, gpointer state, FdProgress *progress)
{
  FdInput *self = g_new0 (FdInput, 1);

  self->file = self;
  self->funcs = funcs;
  self->state = state;
  self->progress = progress;
  self->capacity = 2 * BLOCK_SIZE;
  self->buffer = g_malloc (self->capacity);
  return self;
}

FdInput *
fd_input_new_for_stream (GInputStream *stream, FdProgress *progress)
{
  static const FdInputFuncs funcs = { stream_read, stream_free };
  Stream state = { g_object_ref (stream), progress };

  return fd_input_new (&funcs, g_memdup2 (&state, sizeof state), progress);
}

FdInput *
fd_input_new_for_bytes (GBytes *bytes)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);

  return fd_input_new_for_stream (stream, NULL);
}

FdInput *
fd_input_new_decoded (FdInput *inner, const FdInputFuncs *funcs, gpointer state)
{
  FdInput *self = fd_input_new (funcs, state, inner->progress);

  self->inner = inner;
  self->file = inner->file;
  return self;
}

FdInput *
fd_input_new_for_part (FdInput *whole, FdSpan part)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (part.data, part.length);
  FdInput *self = fd_input_new_for_bytes (bytes);

  self->file = whole->file;
  self->progress = whole->progress;
  return self;
}

FdInput *
fd_input_open (const char *path, FdProgress *progress, GError **error)
{
  gboolean is_stdin = g_str_equal (path, "-");
  /* Without O_NONBLOCK, opening a named pipe would wait for its writer and could not be cancelled. */
  int fd = is_stdin ? STDIN_FILENO : g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  GStatBuf info;

  if (fd < 0 || fstat (fd, &info) != 0) {
    fd_fail_with_errno (NULL, error);
    return NULL;
  }

  g_autoptr (GInputStream) stream = g_unix_input_stream_new (fd, !is_stdin);
  FdInput *self = fd_input_new_for_stream (stream, progress);

  if (S_ISREG (info.st_mode)) {
    fd_progress_expect (progress, (gsize) info.st_size);
    self->path = is_stdin ? NULL : g_strdup (path);
  }
  return self;
}

void
fd_input_free (FdInput *self)
{
  if (self->path_is_temporary)
    g_unlink (self->path);
  if (self->funcs->free)
    self->funcs->free (self->state);
  g_clear_error (&self->error);
  g_free (self->buffer);
  g_free (self->path);
  g_free (self);
}

void
fd_input_watch (FdInput *self, FdBuilder *builder)
{
  self->builder = builder;
}

static FdSpan
buffered (FdInput *self)
{
  return (FdSpan){ self->buffer + self->start, self->end - self->start };
}

/* The buffer grows only as bytes really arrive, never on the word of a length field. */
static void
make_room (FdInput *self)
{
  if (self->start > 0) {
    memmove (self->buffer, self->buffer + self->start, self->end - self->start);
    self->end -= self->start;
    self->start = 0;
  }
  if (self->capacity - self->end < BLOCK_SIZE) {
    self->capacity += self->capacity / 2;
    self->buffer = g_realloc (self->buffer, self->capacity);
  }
}

/* Compression within compression lets a few hundred bytes stand for more than could ever be read. */
static gboolean
check_expansion (FdInput *file)
{
  if (file->n_unpacked <= FD_HARMLESS_SIZE || file->n_unpacked / FD_MAX_EXPANSION <= file->n_stored)
    return TRUE;
  return fd_fail (file->error ? NULL : &file->error, FD_ERROR_LIMIT,
                  _ ("it unpacks to more than the limit of %u times its size"), FD_MAX_EXPANSION);
}

static gboolean
read_more (FdInput *self)
{
  gssize count = 0;

  if (self->at_end || (self->builder && fd_builder_has_failed (self->builder)) ||
      !check_expansion (self->file))
    return FALSE;

  make_room (self);
  if (!g_cancellable_set_error_if_cancelled (fd_progress_get_cancellable (self->progress), &self->error))
    count = self->funcs->read (self->state, self->buffer + self->end, BLOCK_SIZE, &self->error);
  if (g_error_matches (self->error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
    g_clear_error (&self->error);
    self->cut_short = TRUE;
  }
  self->end += (gsize) MAX (count, 0);
  *(self == self->file ? &self->n_stored : &self->file->n_unpacked) += (gsize) MAX (count, 0);
  self->at_end = count <= 0;
  return !self->at_end;
}

/* Ends the input. Returns where to put the cause: nowhere, if there is an earlier one. */
static GError **
stop (FdInput *self)
{
  self->at_end = TRUE;
  self->start = self->end;
  return self->error ? NULL : &self->error;
}

static gboolean
exceed (FdInput *self, const char *what, guint64 limit)
{
  return fd_fail (stop (self), FD_ERROR_LIMIT, _ ("%s is longer than the limit of %u MiB"), what,
                  (guint) (limit / FD_MIB));
}

FdSpan
fd_input_peek (FdInput *self, gsize size)
{
  while (buffered (self).length < size && read_more (self))
    continue;
  return (FdSpan){ buffered (self).data, MIN (size, buffered (self).length) };
}

FdSpan
fd_input_peek_block (FdInput *self)
{
  fd_input_peek (self, 1);
  return buffered (self);
}

void
fd_input_consume (FdInput *self, gsize size)
{
  self->start += size;
  self->offset += size;
}

gboolean
fd_input_take (FdInput *self, guint64 size, FdSpan *record)
{
  if (size > FD_MAX_RECORD) {
    g_autofree char *what = g_strdup_printf (_ ("the record at byte %lu"), (unsigned long) self->offset);

    return exceed (self, what, FD_MAX_RECORD);
  }

  *record = fd_input_peek (self, size);
  fd_input_consume (self, record->length);
  self->cut_short |= record->length < size;
  return record->length == size;
}

FdSpan
fd_input_take_rest (FdInput *self)
{
  if (fd_input_peek (self, FD_MAX_MESSAGE + 1).length > FD_MAX_MESSAGE)
    exceed (self, _ ("the message"), FD_MAX_MESSAGE);

  FdSpan rest = buffered (self);
  fd_input_consume (self, rest.length);
  return rest;
}

/* The length of the next line with its line end, reading on until it is whole or too long. */
static gsize
find_line (FdInput *self)
{
  gsize searched = 0;

  do {
    FdSpan rest = fd_span_skip (buffered (self), searched);
    const char *newline = memchr (rest.data, '\n', rest.length);

    if (G_LIKELY (newline))
      return searched + (gsize) (newline - rest.data) + 1;
    searched += rest.length;
  } while (searched <= FD_MAX_LINE && read_more (self));

  self->line_is_unterminated = searched > 0;
  return searched;
}

gboolean
fd_input_next_line (FdInput *self, FdSpan *line)
{
  gsize length = find_line (self);

  if (G_UNLIKELY (length > FD_MAX_LINE)) {
    g_autofree char *what = g_strdup_printf (_ ("line %lu"), (unsigned long) self->line_number + 1);

    return exceed (self, what, FD_MAX_LINE);
  }
  /* Half a line would be misread, as when 1234 is cut to 12. */
  if (G_UNLIKELY (length == 0 || (self->line_is_unterminated && fd_input_is_cut_short (self))))
    return FALSE;

  *line = fd_span_trim_end ((FdSpan){ buffered (self).data, length });
  fd_input_consume (self, length);
  if (G_UNLIKELY (self->line_number++ == 0) && fd_span_contains (*line, "\r"))
    return fd_fail (stop (self), FD_ERROR_FORMAT, _ ("its lines end in CR alone; save it with LF or CRLF"));
  return TRUE;
}

guint
fd_input_next_lines (FdInput *self, FdSpan *lines, guint most)
{
  guint n = 1;

  if (!fd_input_next_line (self, lines))
    return 0;

  /* Reading more would move the lines that were taken. */
  FdSpan rest = buffered (self);
  for (const char *newline;
       n < most && (newline = memchr (rest.data, '\n', MIN (rest.length, FD_MAX_LINE)));) {
    lines[n++] = fd_span_trim_end (fd_span_between (rest.data, newline));
    rest = fd_span_between (newline + 1, fd_span_end (rest));
  }
  fd_input_consume (self, buffered (self).length - rest.length);
  self->line_number += n - 1;
  return n;
}

gboolean
fd_input_line_is_unterminated (FdInput *self)
{
  return self->line_is_unterminated;
}

guint64
fd_input_get_line_number (FdInput *self)
{
  return self->line_number;
}

guint64
fd_input_get_offset (FdInput *self)
{
  return self->offset;
}

FdProgress *
fd_input_get_progress (FdInput *self)
{
  return self->progress;
}

gboolean
fd_input_copy_to (FdInput *self, const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) stream = g_file_append_to (file, G_FILE_CREATE_PRIVATE, NULL, error);

  if (stream == NULL)
    return FALSE;
  for (FdSpan block; (block = fd_input_peek_block (self)).length > 0;) {
    if (!g_output_stream_write_all (G_OUTPUT_STREAM (stream), block.data, block.length, NULL, NULL, error))
      return FALSE;
    fd_input_consume (self, block.length);
    if (self->offset > MAX_COPY)
      exceed (self, _ ("the unpacked file"), MAX_COPY);
  }
  return fd_input_check (self, error);
}

const char *
fd_input_get_seekable_path (FdInput *self, GError **error)
{
  if (self->path)
    return self->path;

  int fd = g_file_open_tmp ("flamediff-XXXXXX", &self->path, error);
  if (fd < 0)
    return NULL;

  g_close (fd, NULL);
  self->path_is_temporary = TRUE;
  return fd_input_copy_to (self, self->path, error) ? self->path : NULL;
}

void
fd_input_mark_cut_short (FdInput *self)
{
  self->cut_short = TRUE;
}

gboolean
fd_input_is_cut_short (FdInput *self)
{
  while (self && !self->cut_short)
    self = self->inner;
  return self != NULL;
}

/* The innermost failure is the cause of any others. */
gboolean
fd_input_check (FdInput *self, GError **error)
{
  const GError *cause = NULL;

  for (; self; self = self->inner)
    cause = self->error ? self->error : cause;
  if (cause)
    g_propagate_error (error, g_error_copy (cause));
  return cause == NULL;
}
