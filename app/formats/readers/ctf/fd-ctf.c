/* LTTng's function traces in the Common Trace Format 1.8: a folder with a file "metadata" that describes the
 * binary streams beside it. */

#include "base/fd-error.h"
#include "base/fd-portal.h"
#include "formats/fd-reader.h"
#include "formats/input/fd-bytes.h"
#include "formats/readers/common/fd-address-space.h"
#include "formats/readers/ctf/fd-ctf-decoder.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

#define INDEX_NAME "metadata"

/* Of a packet of metadata. Its sizes are in bits. */
#define LITTLE_ENDIAN_MAGIC "\x57\x1d\xd1\x75"
#define BIG_ENDIAN_MAGIC "\x75\xd1\x1d\x57"
#define CONTENT_SIZE_AT 24
#define PACKET_SIZE_AT 28
#define PACKET_HEADER_SIZE 37

typedef struct {
  guint64 start, end;
  const char *path, *build_id;
} Image;

typedef struct {
  gint64 time;
  guint64 address;
  FdId thread;
  gboolean enters;
} Call;

typedef struct {
  FdBuilder *builder;
  GPtrArray *images;
  GHashTable *spaces; /* By pid. Each map's file is an image. */
  GArray *calls;      /* They wait until the end: a running program's binaries are listed among its calls. */
  GStringChunk *strings;
  FdIdMap locations;
} Ctf;

static void
ctf_clear (Ctf *self)
{
  g_ptr_array_unref (self->images);
  g_hash_table_unref (self->spaces);
  g_array_unref (self->calls);
  g_string_chunk_free (self->strings);
  fd_id_map_clear (&self->locations);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Ctf, ctf_clear)

static Image *
find_image (const Ctf *self, guint32 pid, guint64 address)
{
  const FdMap *map = fd_address_space_find (fd_address_space_of (self->spaces, pid), address);

  return map ? map->file : NULL;
}

static const char *
keep (Ctf *self, FdSpan text)
{
  return g_string_chunk_insert_len (self->strings, text.data, (gssize) text.length);
}

static void
add_image (Ctf *self, const FdCtfRecord *record, FdSpan path)
{
  FdAddressSpace *space = fd_address_space_of (self->spaces, record->pid);
  Image *image = g_new (Image, 1);

  *image = (Image){ record->address, record->address + record->size, keep (self, path), "" };
  g_ptr_array_add (self->images, image);
  fd_address_space_add (space, &(FdMap){ .start = image->start, .end = image->end, .file = image });
}

static void
add_call (Ctf *self, const FdCtfRecord *record)
{
  Call call = { record->time, record->address, fd_builder_thread (self->builder, record->pid, record->tid),
                record->kind == FD_CTF_ENTER };

  if (self->calls->len == 0 && record->tid == 0)
    fd_builder_warn (self->builder,
                     _ ("Threads cannot be told apart, so stacks are wrong if there were several. "
                        "Record with “lttng add-context -u -t vtid”."));
  g_array_append_val (self->calls, call);
}

static void
add_record (Ctf *self, const FdCtfRecord *record, FdSpan text)
{
  Image *image = NULL;

  switch (record->kind) {
  case FD_CTF_ENTER:
  case FD_CTF_LEAVE:
    add_call (self, record);
    break;
  case FD_CTF_THREAD_NAME:
    fd_builder_named_thread (self->builder, record->pid, record->tid, text);
    break;
  case FD_CTF_IMAGE:
    add_image (self, record, text);
    break;
  case FD_CTF_BUILD_ID:
    if ((image = find_image (self, record->pid, record->address)))
      image->build_id = keep (self, text);
    break;
  case FD_CTF_LOSS:
    fd_builder_warn (self->builder,
                     _ ("LTTng lost events, so some calls are missing or too long. Record with a "
                        "larger --subbuf-size."));
    break;
  }
}

static gboolean
read_records (Ctf *self, FdInput *records, GError **error)
{
  FdCtfRecord record;

  for (FdSpan bytes; fd_input_take (records, sizeof record, &bytes);) {
    memcpy (&record, bytes.data, sizeof record);
    if (fd_input_take (records, record.text_length, &bytes))
      add_record (self, &record, bytes);
    if (self->calls->len > FD_MAX_SAMPLES)
      return fd_fail (error, FD_ERROR_LIMIT, _ ("%s is past the limit of %u"), _ ("the number of samples"),
                      FD_MAX_SAMPLES);
  }
  return fd_input_check (records, error);
}

/* It is called by its address as other CTF viewers show it, until symbols are found for it. */
static FdId
add_location (Ctf *self, guint32 pid, guint64 address)
{
  const Image *image = find_image (self, pid, address);
  g_autofree char *name = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);
  FdFunctionInfo info = { .name = fd_span (name),
                          .library = fd_span (image ? image->path : NULL),
                          .kind = FD_FUNCTION_UNNAMED };
  FdLocation location = { .address = address,
                          .function = fd_builder_function (self->builder, &info),
                          .mapping = FD_NONE };

  if (image)
    location.mapping = fd_builder_mapping (self->builder, info.library, fd_span (image->build_id),
                                           image->start, image->end, 0);
  return fd_builder_location (self->builder, &location);
}

static FdId
location_of (Ctf *self, const Call *call)
{
  guint32 pid = (guint32) fd_builder_peek (self->builder)->threads[call->thread].pid;
  guint64 key = fd_span_hash ((FdSpan){ (const char *) &call->address, sizeof call->address }, pid);
  FdId location = fd_id_map_lookup (&self->locations, key);

  if (location == FD_NONE) {
    location = add_location (self, pid, call->address);
    fd_id_map_insert (&self->locations, key, location);
  }
  return location;
}

static void
replay_calls (Ctf *self)
{
  FdBuilder *builder = self->builder;

  fd_builder_time_calls (builder,
                         fd_builder_metric (builder, fd_span ("duration"), FD_UNIT_NS, FD_MEASURE_TIMED));
  for (guint i = 0; i < self->calls->len; i++) {
    const Call *call = &g_array_index (self->calls, Call, i);

    if (call->enters)
      fd_builder_enter (builder, call->thread, call->time, location_of (self, call));
    else if (call->address != 0)
      fd_builder_unwind (builder, call->thread, call->time, location_of (self, call));
    else
      fd_builder_leave (builder, call->thread, call->time);
  }
}

/* The file in `folder` that the decoder's messages speak of last, other than the metadata; or NULL. */
static char *
find_blamed_stream (const char *folder, const char *messages)
{
  g_autofree char *prefix = g_strconcat (folder, "/", NULL);
  const char *path = g_strrstr (messages, prefix);
  const char *name = path ? path + strlen (prefix) : "";
  gsize length = strcspn (name, "`'\"),\n");

  return length > 0 && !g_str_has_prefix (name, INDEX_NAME) ? g_strndup (name, length) : NULL;
}

static gboolean
explain_failure (FdConverter *decoder, const char *folder, GError **error)
{
  g_autofree char *messages = g_strchomp (fd_converter_dup_messages (decoder));
  g_autofree char *stream = find_blamed_stream (folder, messages);
  const char *last_line_end = strrchr (messages, '\n');

  if (stream)
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the stream “%s” is cut short or damaged"), stream);
  if (last_line_end && !strchr (last_line_end, '\033'))
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("Babeltrace cannot read it: %s"), last_line_end + 1);
  return fd_fail (error, FD_ERROR_DAMAGED, _ ("its metadata or one of its streams is damaged"));
}

static gboolean
begins_packet (FdSpan bytes)
{
  return fd_span_has_prefix (bytes, LITTLE_ENDIAN_MAGIC) || fd_span_has_prefix (bytes, BIG_ENDIAN_MAGIC);
}

static gsize
size_at (FdSpan packet, gsize offset)
{
  guint32 bits = (guint32) fd_bytes_number (packet, offset, sizeof bits);

  return (fd_span_has_prefix (packet, BIG_ENDIAN_MAGIC) ? GUINT32_SWAP_LE_BE (bits) : bits) / 8;
}

/* Babeltrace would try to read the rest of such a packet until its time ran out. */
static gboolean
ends_within_packet (FdSpan metadata)
{
  for (; begins_packet (metadata);
       metadata = fd_span_skip (metadata, MAX (size_at (metadata, PACKET_SIZE_AT), PACKET_HEADER_SIZE)))
    if (metadata.length < MAX (size_at (metadata, CONTENT_SIZE_AT), PACKET_HEADER_SIZE))
      return TRUE;
  return FALSE;
}

static gboolean
read_ctf (FdInput *input, FdBuilder *builder, GError **error)
{
  const char *path = fd_input_get_seekable_path (input, error);
  g_auto (Ctf) self = {
    .builder = builder,
    .images = g_ptr_array_new_with_free_func (g_free),
    .spaces = fd_address_spaces_new (),
    .calls = g_array_new (FALSE, FALSE, sizeof (Call)),
    .strings = g_string_chunk_new (1024),
  };

  if (path == NULL)
    return FALSE;

  g_autofree char *came_alone = fd_portal_dup_shared_name (path);
  if (came_alone || !g_str_equal (fd_path_tail (path), INDEX_NAME))
    return fd_fail (error, FD_ERROR_FORMAT,
                    _ ("this is only the metadata of a CTF trace; open the trace’s folder"));
  if (ends_within_packet (fd_input_peek (input, FD_MAX_RECORD)))
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the file was cut short"));

  g_autofree char *absolute_path = g_canonicalize_filename (path, NULL);
  g_autofree char *folder = g_path_get_dirname (absolute_path);
  g_autoptr (FdConverter) decoder = fd_ctf_decoder_start (input, folder, error);
  if (decoder == NULL || !read_records (&self, fd_converter_get_output (decoder), error))
    return FALSE;
  if (!fd_converter_finish (decoder))
    return explain_failure (decoder, folder, error);

  replay_calls (&self);
  return TRUE;
}

/* Metadata is text, or that text in packets. A packet header ends in the version, since CTF 2 has them too.
 */
static gboolean
probe_ctf (FdSpan head)
{
  if (begins_packet (head))
    return fd_span_has_suffix ((FdSpan){ head.data, MIN (head.length, PACKET_HEADER_SIZE) }, "\x01\x08");
  return fd_span_has_prefix (head, "/* CTF 1.8");
}

const FdReader fd_ctf_reader = {
  .id = "ctf",
  .name = N_ ("LTTng function trace"),
  .version = 1,
  .probe = probe_ctf,
  .read = read_ctf,
  .has_entry_addresses = TRUE,
  .index_name = INDEX_NAME,
};
