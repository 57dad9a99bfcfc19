#pragma once

#include "formats/input/fd-input.h"

/* One chunk of a recording, with its own types and constants. Values are decoded only when they are asked
 * for. Damage makes them null, and is kept for fd_jfr_chunk_is_damaged(). */
typedef struct FdJfrChunk FdJfrChunk;
typedef struct FdJfrType FdJfrType;

#define FD_JFR_HEADER_SIZE 68

/* The fields that we use. They are found by name, since their order differs between writers. */
typedef enum {
  FD_JFR_ALLOCATION_SIZE,
  FD_JFR_DESCRIPTION,
  FD_JFR_DURATION,
  FD_JFR_EVENT_THREAD,
  FD_JFR_FRAMES,
  FD_JFR_JAVA_NAME,
  FD_JFR_JAVA_THREAD_ID,
  FD_JFR_LINE_NUMBER,
  FD_JFR_METHOD,
  FD_JFR_NAME,
  FD_JFR_OS_NAME,
  FD_JFR_OS_THREAD_ID,
  FD_JFR_SAMPLED_THREAD,
  FD_JFR_SAMPLES,
  FD_JFR_SAMPLING_PERIOD,
  FD_JFR_STACK_TRACE,
  FD_JFR_START_TIME,
  FD_JFR_STATE,
  FD_JFR_STRING,
  FD_JFR_TLAB_SIZE,
  FD_JFR_TRUNCATED,
  FD_JFR_TYPE,
  FD_JFR_WEIGHT,
  FD_JFR_NO_FIELD,
} FdJfrField;

typedef struct {
  FdJfrChunk *chunk;
  const FdJfrType *type; /* NULL for null. */
  guint32 offset;        /* In the chunk, so it tells constants apart. */
} FdJfrValue;

/* The elements of an array field. */
typedef struct {
  FdJfrValue next;
  guint64 n_left;
} FdJfrArray;

/* The size that a header gives its chunk; 0 if that was never finished. */
guint64 fd_jfr_measure_chunk (FdSpan header);

/* Borrows the bytes. */
FdJfrChunk *fd_jfr_chunk_new (FdSpan bytes);
void fd_jfr_chunk_free (FdJfrChunk *self);
gboolean fd_jfr_chunk_is_damaged (const FdJfrChunk *self);

/* NULL if the chunk has no such type. */
const FdJfrType *fd_jfr_chunk_find_type (const FdJfrChunk *self, const char *name);

/* The constants of a type, as FdJfrValues. */
GArray *fd_jfr_chunk_list_constants (FdJfrChunk *self, const char *type_name);

/* `position` starts at FD_JFR_HEADER_SIZE. */
gboolean fd_jfr_chunk_next_event (FdJfrChunk *self, guint32 *position, FdJfrValue *event);

/* Nanoseconds: of a number of ticks, and since 1970 at a tick. */
double fd_jfr_chunk_get_duration (const FdJfrChunk *self, gint64 ticks);
gint64 fd_jfr_chunk_get_time (const FdJfrChunk *self, gint64 ticks);

/* A field of null, and one that the type lacks, are null. As a number, null is 0. */
FdJfrValue fd_jfr_get (FdJfrValue value, FdJfrField name);
gint64 fd_jfr_get_number (FdJfrValue value, FdJfrField name);
void fd_jfr_append_text (FdJfrValue value, FdJfrField name, GString *text);
FdJfrArray fd_jfr_get_array (FdJfrValue value, FdJfrField name);
gboolean fd_jfr_array_next (FdJfrArray *self, FdJfrValue *element);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdJfrChunk, fd_jfr_chunk_free)
