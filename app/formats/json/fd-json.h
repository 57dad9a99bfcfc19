#pragma once

#include "formats/input/fd-input.h"

/* Reads a JSON document of any size as it streams by, one value at a time:
 *
 *   for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);)
 *     if (fd_json_key_is (json, "name")) ... fd_json_text (json) ...
 *
 * Whatever a loop does not look into is skipped. A failure looks like the end of the document and is kept
 * for fd_json_finish(). A value of the wrong type reads as a missing one. */
typedef struct FdJsonParser FdJsonParser;

typedef enum {
  FD_JSON_NULL,
  FD_JSON_FALSE,
  FD_JSON_TRUE,
  FD_JSON_NUMBER,
  FD_JSON_STRING,
  FD_JSON_OBJECT,
  FD_JSON_ARRAY,
  FD_JSON_END,     /* Of an object or an array. */
  FD_JSON_NOTHING, /* The input is used up. */
} FdJsonType;

typedef struct {
  FdSpan key;  /* Empty in an array. */
  FdSpan text; /* Of a string or a number; otherwise empty. */
  FdJsonType type;
  guint depth; /* How many objects and arrays are around it. */
} FdJsonToken;

/* The tokens of one block of input. Their spans last until the next step. */
typedef struct {
  const FdJsonToken *at;
  const FdJsonToken *last;
  FdJsonParser *parser;
} FdJson;

typedef struct {
  FdJson *json;
  guint depth; /* Of the values that it visits. */
} FdJsonCursor;

/* Starts at the outermost value. */
FdJson *fd_json_new (FdInput *input);
FdJson *fd_json_new_for_text (FdSpan text); /* The text must outlive it. */
void fd_json_free (FdJson *self);

/* Reads to the end, and marks the input as cut short if more than `may_stay_open` objects and arrays were
 * never closed. The error gives the byte at which the text stopped being JSON. */
gboolean fd_json_finish (FdJson *self, guint may_stay_open, GError **error);

/* For fd_json_step(). */
void fd_json_read_block (FdJson *self);

/* Moves to the next token, whatever its depth. */
static inline void
fd_json_step (FdJson *self)
{
  if (G_LIKELY (self->at < self->last))
    self->at++;
  else
    fd_json_read_block (self);
}

/* After a loop, this tells that its object or array was cut short. */
static inline gboolean
fd_json_is_used_up (const FdJson *self)
{
  return self->at->type == FD_JSON_NOTHING;
}

static inline FdJsonCursor
fd_json_enter (FdJson *self, FdJsonType type)
{
  return (FdJsonCursor){ self->at->type == type ? self : NULL, self->at->depth + 1 };
}

static inline FdJsonCursor
fd_json_members (FdJson *self)
{
  return fd_json_enter (self, FD_JSON_OBJECT);
}

static inline FdJsonCursor
fd_json_elements (FdJson *self)
{
  return fd_json_enter (self, FD_JSON_ARRAY);
}

static inline gboolean
fd_json_next (FdJsonCursor *cursor)
{
  while (cursor->json) {
    fd_json_step (cursor->json);

    const FdJsonToken *token = cursor->json->at;
    if (token->depth == cursor->depth && token->type != FD_JSON_END)
      return TRUE;
    if (token->depth < cursor->depth)
      cursor->json = NULL;
  }
  return FALSE;
}

static inline gboolean
fd_json_key_is (const FdJson *self, const char *key)
{
  return fd_span_is (self->at->key, key);
}

static inline FdSpan
fd_json_text (const FdJson *self)
{
  return self->at->text;
}

/* Replaces what `copy` held. */
void fd_json_copy_text (const FdJson *self, GString *copy);

/* These take a number in quotes too. */
double fd_json_number (const FdJson *self, double otherwise);
gint64 fd_json_integer (const FdJson *self, gint64 otherwise);

/* Nanoseconds, from a number in a unit of `unit` nanoseconds, or FD_NO_TIME. It is exact where a double
 * would not be, and small enough for two to be added. */
gint64 fd_json_time (const FdJson *self, gint64 unit);

/* An id that may be a number or any text. A text gives a negative number. */
gint64 fd_json_id (FdSpan text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdJson, fd_json_free)
