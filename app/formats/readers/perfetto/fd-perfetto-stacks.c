/* Turns a sequence's interned stacks, frames and mappings into the builder's, each when it is first used. */

#include "formats/input/fd-bytes.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/perfetto/fd-perfetto-private.h"

/* Chrome writes Breakpad's ids, which are text; all others are bytes, 20 at most. */
#define SHORTEST_TEXT_ID 32

/* clang-format off */
enum { STACK_FRAME = 2 };
enum { FRAME_NAME = 2, FRAME_MAPPING, FRAME_ADDRESS };
enum { MAPPING_BUILD_ID = 2, MAPPING_PATH_PIECE = 7 };
/* clang-format on */

static char *
spell_build_id (FdSpan id)
{
  g_autofree char *text = fd_span_to_string (id);

  if (id.length >= SHORTEST_TEXT_ID && strspn (text, "0123456789abcdefABCDEF") == id.length)
    return g_ascii_strdown (text, -1);
  return fd_bytes_to_hex (id);
}

FdId
fd_perfetto_mapping (FdBuilder *builder, FdSpan path, FdSpan build_id)
{
  g_autofree char *digits = spell_build_id (build_id);

  /* Perfetto puts a slash even before what is not a file. */
  if (fd_span_is (path, "/kernel"))
    path = fd_span ("[kernel]");
  else if (fd_span_has_prefix (path, "/["))
    path = fd_span_skip (path, 1);
  return fd_builder_mapping (builder, path, fd_span (digits), 0, 0, 0);
}

static FdId
resolve_mapping (FdPerfetto *self, FdSpan message)
{
  g_autoptr (GString) path = g_string_new (NULL);
  guint64 build_id = fd_protobuf_find (message, MAPPING_BUILD_ID).value;
  FdProtobuf pieces = fd_protobuf (message);

  for (guint64 id; path->len < PATH_MAX && fd_protobuf_next_integer (&pieces, MAPPING_PATH_PIECE, &id);) {
    FdSpan piece = fd_perfetto_sequence_text (self->sequence, FD_PERFETTO_PATH_PIECES, id);

    if (!fd_span_has_prefix (piece, "/"))
      g_string_append_c (path, '/');
    g_string_append_len (path, piece.data, (gssize) piece.length);
  }
  return fd_perfetto_mapping (self->builder, (FdSpan){ path->str, path->len },
                              fd_perfetto_sequence_text (self->sequence, FD_PERFETTO_BUILD_IDS, build_id));
}

static FdId
look_up (FdPerfetto *self, FdPerfettoTable table, guint64 id, FdId (*resolve) (FdPerfetto *, FdSpan))
{
  FdPerfettoEntry *entry = fd_perfetto_sequence_find (self->sequence, table, id);

  if (entry && entry->resolved == FD_NONE && !entry->is_lost) {
    entry->resolved = resolve (self, entry->message);
    entry->is_lost = entry->resolved == FD_NONE;
  }
  return entry ? entry->resolved : FD_NONE;
}

/* Even a frame with a name keeps its address, because module symbols may yet give it a better one. */
static FdId
resolve_frame (FdPerfetto *self, FdSpan message)
{
  FdSpan name = fd_perfetto_sequence_text (self->sequence, FD_PERFETTO_FUNCTION_NAMES,
                                           fd_protobuf_find (message, FRAME_NAME).value);
  FdId mapping =
      look_up (self, FD_PERFETTO_MAPPINGS, fd_protobuf_find (message, FRAME_MAPPING).value, resolve_mapping);
  FdSpan library =
      fd_span (mapping != FD_NONE ? fd_builder_peek (self->builder)->mappings[mapping].path : "");
  FdFunctionInfo info = fd_perf_android_function (name, FD_NO_SPAN, library);
  FdLocation location = {
    .address = fd_protobuf_find (message, FRAME_ADDRESS).value,
    .mapping = mapping,
    .function = name.length > 0 ? fd_builder_function (self->builder, &info)
                                : fd_perf_unnamed_function (self->builder, library),
  };

  return fd_builder_location (self->builder, &location);
}

static FdId
resolve_stack (FdPerfetto *self, FdSpan message)
{
  FdId stack = FD_ROOT;
  FdProtobuf frames = fd_protobuf (message);

  for (guint64 id; fd_protobuf_next_integer (&frames, STACK_FRAME, &id);) {
    FdId location = look_up (self, FD_PERFETTO_FRAMES, id, resolve_frame);

    if (location == FD_NONE)
      return FD_NONE;
    stack = fd_builder_push (self->builder, stack, location);
  }
  return stack;
}

FdId
fd_perfetto_stack (FdPerfetto *self, guint64 id)
{
  return look_up (self, FD_PERFETTO_STACKS, id, resolve_stack);
}
