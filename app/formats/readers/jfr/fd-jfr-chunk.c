/* Decodes one chunk of a Java Flight Recorder file: the metadata that describes its types, the checkpoints
 * that hold its constants, and the values of both constants and events. */

#include "formats/readers/jfr/fd-jfr-chunk.h"

#include "model/fd-limits.h"

#include <math.h>

/* In the header. */
#define SIZE_AT 8
#define METADATA_AT 24
#define START_TIME_AT 32
#define START_TICKS_AT 48
#define FREQUENCY_AT 56

#define CHECKPOINT 1

#define DEEPEST 16

/* A constant is decoded again for each use. A real file reads each of its bytes a few times. */
#define MOST_READS_OF_A_BYTE 64

enum {
  STRING_NULL,
  STRING_EMPTY,
  STRING_CONSTANT,
  STRING_UTF8,
  STRING_UTF16,
  STRING_LATIN1
};

typedef enum {
  SHAPE_STRUCT,
  SHAPE_PACKED,
  SHAPE_STRING,
  SHAPE_BYTE,
  SHAPE_FLOAT,
  SHAPE_DOUBLE
} Shape;

typedef struct {
  FdJfrField name;
  guint64 type_id;
  const FdJfrType *type;
  gboolean is_constant, is_array;
} Field;

struct FdJfrType {
  const char *name;
  Shape shape;
  GArray *fields;
  FdIdMap constants; /* Offsets, by key. */
};

struct FdJfrChunk {
  FdSpan bytes;
  GPtrArray *strings; /* Of the metadata. */
  GPtrArray *types;
  FdIdMap type_of_id;
  gint64 start_time, start_ticks;
  double tick; /* In nanoseconds. */
  guint64 n_reads;
  gboolean is_damaged;
};

static const char *const field_names[FD_JFR_NO_FIELD] = {
  "allocationSize", "description", "duration",       "eventThread", "frames",    "javaName",
  "javaThreadId",   "lineNumber",  "method",         "name",        "osName",    "osThreadId",
  "sampledThread",  "samples",     "samplingPeriod", "stackTrace",  "startTime", "state",
  "string",         "tlabSize",    "truncated",      "type",        "weight",
};

/* Bytes */

static guint64
get_big_endian (FdSpan header, gsize offset)
{
  guint64 number = 0;

  memcpy (&number, header.data + offset, sizeof number);
  return GUINT64_FROM_BE (number);
}

static FdSpan
take_bytes (FdJfrChunk *self, guint32 *at, guint64 size)
{
  self->n_reads += MIN (size, self->bytes.length);
  self->is_damaged |=
      size > self->bytes.length - *at || self->n_reads > MOST_READS_OF_A_BYTE * self->bytes.length;
  if (self->is_damaged)
    return FD_NO_SPAN;
  *at += (guint32) size;
  return (FdSpan){ self->bytes.data + *at - size, size };
}

static guint8
take_byte (FdJfrChunk *self, guint32 *at)
{
  return (guint8) *take_bytes (self, at, 1).data;
}

/* Seven bits a byte, lowest first, but all eight of a ninth. */
static guint64
take_packed (FdJfrChunk *self, guint32 *at)
{
  guint64 number = 0;

  for (guint shift = 0; shift < 56; shift += 7) {
    guint8 byte = take_byte (self, at);

    number |= (guint64) (byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
  return number | (guint64) take_byte (self, at) << 56;
}

static void
append_characters (FdJfrChunk *self, guint32 *at, guint8 encoding, GString *text)
{
  guint64 length = take_packed (self, at);
  gunichar high = 0;

  for (guint64 i = 0; i < length && !self->is_damaged; i++) {
    gunichar unit = encoding == STRING_UTF16 ? take_packed (self, at) & 0xffff : take_byte (self, at);

    if (unit >= 0xd800 && unit < 0xdc00)
      high = unit;
    else if (text)
      g_string_append_unichar (text, high && unit >= 0xdc00 && unit < 0xe000
                                         ? 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff))
                                         : unit);
  }
}

/* `text` may be NULL. Returns TRUE, with a key, where the string is one of the constants. */
static gboolean
take_string (FdJfrChunk *self, guint32 *at, GString *text, guint64 *key)
{
  guint8 encoding = take_byte (self, at);

  if (encoding == STRING_UTF8) {
    FdSpan bytes = take_bytes (self, at, take_packed (self, at));

    if (text)
      g_string_append_len (text, bytes.data, (gssize) bytes.length);
  } else if (encoding == STRING_UTF16 || encoding == STRING_LATIN1) {
    append_characters (self, at, encoding, text);
  } else if (encoding == STRING_CONSTANT) {
    *key = take_packed (self, at);
  }
  self->is_damaged |= encoding > STRING_LATIN1;
  return encoding == STRING_CONSTANT;
}

/* Values */

static void skip_field (FdJfrChunk *self, guint32 *at, const Field *field, guint depth);

/* Each value takes at least a byte, so a count in a damaged file cannot keep us long. */
static void
skip_value (FdJfrChunk *self, guint32 *at, const FdJfrType *type, guint depth) /* NOLINT(misc-no-recursion) */
{
  static const guint sizes[] = { [SHAPE_BYTE] = 1, [SHAPE_FLOAT] = 4, [SHAPE_DOUBLE] = 8 };
  guint64 key = 0;

  if (type == NULL || depth > DEEPEST || (type->shape == SHAPE_STRUCT && type->fields->len == 0))
    self->is_damaged = TRUE;
  else if (type->shape == SHAPE_PACKED)
    take_packed (self, at);
  else if (type->shape == SHAPE_STRING)
    take_string (self, at, NULL, &key);
  else if (type->shape != SHAPE_STRUCT)
    take_bytes (self, at, sizes[type->shape]);
  else
    for (guint i = 0; i < type->fields->len && !self->is_damaged; i++)
      skip_field (self, at, &g_array_index (type->fields, Field, i), depth + 1);
}

static void
skip_field (FdJfrChunk *self, guint32 *at, const Field *field, guint depth) /* NOLINT(misc-no-recursion) */
{
  for (guint64 n = field->is_array ? take_packed (self, at) : 1; n > 0 && !self->is_damaged; n--) {
    if (field->is_constant)
      take_packed (self, at);
    else
      skip_value (self, at, field->type, depth);
  }
}

/* Moves the value's offset to the field. NULL if there is none. */
static const Field *
seek_field (FdJfrValue *value, FdJfrField name)
{
  for (guint i = 0; value->type && i < value->type->fields->len && !value->chunk->is_damaged; i++) {
    const Field *field = &g_array_index (value->type->fields, Field, i);

    if (field->name == name)
      return field;
    skip_field (value->chunk, &value->offset, field, 0);
  }
  return NULL;
}

static FdJfrValue
find_constant (FdJfrChunk *self, const FdJfrType *type, guint64 key)
{
  FdId offset = type ? fd_id_map_lookup (&type->constants, key) : FD_NONE;

  return offset != FD_NONE ? (FdJfrValue){ self, type, offset } : (FdJfrValue){ self, NULL, 0 };
}

FdJfrValue
fd_jfr_get (FdJfrValue value, FdJfrField name)
{
  const Field *field = seek_field (&value, name);

  if (field && field->is_constant)
    return find_constant (value.chunk, field->type, take_packed (value.chunk, &value.offset));
  value.type = field ? field->type : NULL;
  return value;
}

gint64
fd_jfr_get_number (FdJfrValue value, FdJfrField name)
{
  value = fd_jfr_get (value, name);
  if (value.type && value.type->shape == SHAPE_BYTE)
    return take_byte (value.chunk, &value.offset);
  return value.type && value.type->shape == SHAPE_PACKED ? (gint64) take_packed (value.chunk, &value.offset)
                                                         : 0;
}

/* A symbol is a struct around a string. */
void
fd_jfr_append_text (FdJfrValue value, FdJfrField name, GString *text)
{
  guint64 key = 0;

  value = fd_jfr_get (value, name);
  if (value.type && value.type->shape == SHAPE_STRUCT)
    value = fd_jfr_get (value, FD_JFR_STRING);
  if (value.type == NULL || value.type->shape != SHAPE_STRING ||
      !take_string (value.chunk, &value.offset, text, &key))
    return;

  value = find_constant (value.chunk, value.type, key);
  if (value.type)
    take_string (value.chunk, &value.offset, text, &key);
}

FdJfrArray
fd_jfr_get_array (FdJfrValue value, FdJfrField name)
{
  const Field *field = seek_field (&value, name);
  guint64 n = field && field->is_array && !field->is_constant ? take_packed (value.chunk, &value.offset) : 0;

  value.type = field ? field->type : NULL;
  return (FdJfrArray){ value, n };
}

gboolean
fd_jfr_array_next (FdJfrArray *self, FdJfrValue *element)
{
  if (self->n_left == 0)
    return FALSE;
  self->n_left--;
  *element = self->next;
  skip_value (element->chunk, &self->next.offset, element->type, 0);
  return !element->chunk->is_damaged;
}

/* Metadata */

static const char *
take_name (FdJfrChunk *self, guint32 *at)
{
  guint64 index = take_packed (self, at);

  self->is_damaged |= index >= self->strings->len;
  return self->is_damaged ? "" : self->strings->pdata[index];
}

static Shape
shape_of (const char *name)
{
  static const char *const packed[] = { "char", "short", "int", "long", NULL };

  if (g_strv_contains (packed, name))
    return SHAPE_PACKED;
  if (g_str_equal (name, "boolean") || g_str_equal (name, "byte"))
    return SHAPE_BYTE;
  if (g_str_equal (name, "float") || g_str_equal (name, "double"))
    return *name == 'f' ? SHAPE_FLOAT : SHAPE_DOUBLE;
  return g_str_equal (name, "java.lang.String") ? SHAPE_STRING : SHAPE_STRUCT;
}

static FdJfrType *
add_type (FdJfrChunk *self, const char *name, guint64 id)
{
  FdJfrType *type = g_new (FdJfrType, 1);

  *type = (FdJfrType){ .name = name,
                       .shape = shape_of (name),
                       .fields = g_array_new (FALSE, FALSE, sizeof (Field)) };
  fd_id_map_insert (&self->type_of_id, id, self->types->len);
  g_ptr_array_add (self->types, type);
  return type;
}

static void
add_field (FdJfrType *owner, const char *name, Field field)
{
  while (field.name < FD_JFR_NO_FIELD && !g_str_equal (name, field_names[field.name]))
    field.name++;
  g_array_append_val (owner->fields, field);
}

/* The metadata is a tree of elements, in which each "class" has "field"s. */
static void
read_element (FdJfrChunk *self, guint32 *at, FdJfrType *owner, guint depth) /* NOLINT(misc-no-recursion) */
{
  const char *tag = take_name (self, at);
  const char *name = "";
  Field field = { 0 };

  for (guint64 n = take_packed (self, at); n > 0 && !self->is_damaged; n--) {
    const char *key = take_name (self, at);
    const char *value = take_name (self, at);

    if (g_str_equal (key, "name"))
      name = value;
    else if (g_str_equal (key, owner ? "class" : "id"))
      field.type_id = g_ascii_strtoull (value, NULL, 10);
    field.is_constant |= g_str_equal (key, "constantPool") && g_str_equal (value, "true");
    field.is_array |= g_str_equal (key, "dimension") && g_str_equal (value, "1");
  }
  if (owner && g_str_equal (tag, "field"))
    add_field (owner, name, field);

  owner = g_str_equal (tag, "class") ? add_type (self, name, field.type_id) : NULL;
  self->is_damaged |= depth > DEEPEST;
  for (guint64 n = take_packed (self, at); n > 0 && !self->is_damaged; n--)
    read_element (self, at, owner, depth + 1);
}

static FdJfrType *
get_type (const FdJfrChunk *self, guint64 id)
{
  FdId index = fd_id_map_lookup (&self->type_of_id, id);

  return index != FD_NONE ? self->types->pdata[index] : NULL;
}

static void
skip_numbers (FdJfrChunk *self, guint32 *at, guint count)
{
  while (count-- > 0)
    take_packed (self, at);
}

static void
read_metadata (FdJfrChunk *self, guint32 at)
{
  guint64 key = 0;

  skip_numbers (self, &at, 5); /* Size, type, start, duration and id. */
  for (guint64 n = take_packed (self, &at); n > 0 && !self->is_damaged; n--) {
    GString *text = g_string_new (NULL);

    take_string (self, &at, text, &key);
    g_ptr_array_add (self->strings, g_string_free (text, FALSE));
  }
  read_element (self, &at, NULL, 0);
  for (guint t = 0; t < self->types->len; t++) {
    const GArray *fields = ((FdJfrType *) self->types->pdata[t])->fields;

    for (guint i = 0; i < fields->len; i++)
      g_array_index (fields, Field, i).type = get_type (self, g_array_index (fields, Field, i).type_id);
  }
}

/* Records */

/* Gives the record's type and where its body is, and moves `position` past it. */
static gboolean
next_record (FdJfrChunk *self, guint32 *position, guint64 *type_id, guint32 *body)
{
  if (*position >= self->bytes.length)
    return FALSE;

  *body = *position;

  guint64 size = take_packed (self, body);
  *type_id = take_packed (self, body);
  self->is_damaged |= size < *body - *position || size > self->bytes.length - *position;
  *position += (guint32) size;
  return !self->is_damaged;
}

static void
read_checkpoint (FdJfrChunk *self, guint32 at)
{
  skip_numbers (self, &at, 3); /* Start, duration, and the distance to the checkpoint before. */
  take_byte (self, &at);
  for (guint64 n_pools = take_packed (self, &at); n_pools > 0 && !self->is_damaged; n_pools--) {
    FdJfrType *type = get_type (self, take_packed (self, &at));

    for (guint64 n = take_packed (self, &at); n > 0 && !self->is_damaged; n--) {
      guint64 key = take_packed (self, &at);

      if (type)
        fd_id_map_insert (&type->constants, key, at);
      skip_value (self, &at, type, 0);
    }
  }
}

gboolean
fd_jfr_chunk_next_event (FdJfrChunk *self, guint32 *position, FdJfrValue *event)
{
  for (guint64 type_id = 0; next_record (self, position, &type_id, &event->offset);) {
    event->chunk = self;
    event->type = type_id > CHECKPOINT ? get_type (self, type_id) : NULL;
    if (event->type)
      return TRUE;
  }
  return FALSE;
}

/* The chunk */

guint64
fd_jfr_measure_chunk (FdSpan header)
{
  guint64 size = header.length == FD_JFR_HEADER_SIZE ? get_big_endian (header, SIZE_AT) : 0;
  guint64 metadata = size > 0 ? get_big_endian (header, METADATA_AT) : 0;

  return metadata >= FD_JFR_HEADER_SIZE && metadata < size ? size : 0;
}

static void
type_free (FdJfrType *self)
{
  g_array_unref (self->fields);
  fd_id_map_clear (&self->constants);
  g_free (self);
}

/* Constants often come after the events that use them, so all are found first. */
FdJfrChunk *
fd_jfr_chunk_new (FdSpan bytes)
{
  FdJfrChunk *self = g_new0 (FdJfrChunk, 1);
  guint32 position = FD_JFR_HEADER_SIZE;
  guint32 body = 0;

  self->bytes = bytes;
  self->strings = g_ptr_array_new_with_free_func (g_free);
  self->types = g_ptr_array_new_with_free_func ((GDestroyNotify) type_free);
  self->start_time = (gint64) MIN (get_big_endian (bytes, START_TIME_AT), FD_LATEST_TIME);
  self->start_ticks = (gint64) get_big_endian (bytes, START_TICKS_AT);
  self->tick = FD_NS_PER_S / (double) MAX (get_big_endian (bytes, FREQUENCY_AT), 1);
  read_metadata (self, (guint32) get_big_endian (bytes, METADATA_AT));
  for (guint64 type_id = 0; next_record (self, &position, &type_id, &body);)
    if (type_id == CHECKPOINT)
      read_checkpoint (self, body);
  return self;
}

void
fd_jfr_chunk_free (FdJfrChunk *self)
{
  g_ptr_array_unref (self->strings);
  g_ptr_array_unref (self->types);
  fd_id_map_clear (&self->type_of_id);
  g_free (self);
}

gboolean
fd_jfr_chunk_is_damaged (const FdJfrChunk *self)
{
  return self->is_damaged;
}

const FdJfrType *
fd_jfr_chunk_find_type (const FdJfrChunk *self, const char *name)
{
  for (guint i = 0; i < self->types->len; i++)
    if (g_str_equal (((FdJfrType *) self->types->pdata[i])->name, name))
      return self->types->pdata[i];
  return NULL;
}

GArray *
fd_jfr_chunk_list_constants (FdJfrChunk *self, const char *type_name)
{
  const FdJfrType *type = fd_jfr_chunk_find_type (self, type_name);
  GArray *values = g_array_new (FALSE, FALSE, sizeof (FdJfrValue));

  for (gsize i = 0; type && i < type->constants.capacity; i++)
    if (type->constants.slots[i].id != FD_NONE)
      g_array_append_vals (values, &(FdJfrValue){ self, type, type->constants.slots[i].id }, 1);
  return values;
}

double
fd_jfr_chunk_get_duration (const FdJfrChunk *self, gint64 ticks)
{
  return round ((double) ticks * self->tick);
}

gint64
fd_jfr_chunk_get_time (const FdJfrChunk *self, gint64 ticks)
{
  double offset = ((double) ticks - (double) self->start_ticks) * self->tick;

  return self->start_time + (gint64) CLAMP (offset, -(double) FD_LATEST_TIME, (double) FD_LATEST_TIME);
}
