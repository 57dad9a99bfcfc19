/* Names that are added to a trace afterwards: module symbols, and the real names of obfuscated methods. */

#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/perfetto/fd-perfetto-private.h"
#include "formats/symbols/fd-r8-mapping.h"

#define MAX_INLINED 256

/* clang-format off */
enum { MODULE_PATH = 1, MODULE_BUILD_ID, MODULE_ADDRESS };
enum { ADDRESS_VALUE = 1, ADDRESS_LINE };
enum { LINE_FUNCTION = 1, LINE_FILE, LINE_NUMBER };
enum { MAPPING_CLASS = 3 };
enum { SHORT_NAME = 1, REAL_NAME, CLASS_METHOD = 4 };
/* clang-format on */

struct FdPerfettoNames {
  GPtrArray *symbols; /* The message of each address, as GBytes. */
  FdIdMap symbols_by_address;
  GHashTable *r8_mapping;
};

FdPerfettoNames *
fd_perfetto_names_new (void)
{
  FdPerfettoNames *names = g_new0 (FdPerfettoNames, 1);

  names->symbols = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  names->r8_mapping = fd_r8_mapping_new ();
  return names;
}

void
fd_perfetto_names_free (FdPerfettoNames *names)
{
  g_ptr_array_unref (names->symbols);
  fd_id_map_clear (&names->symbols_by_address);
  g_hash_table_unref (names->r8_mapping);
  g_free (names);
}

static guint64
key_of (FdId mapping, guint64 address)
{
  return fd_span_hash ((FdSpan){ (const char *) &address, sizeof address }, mapping);
}

void
fd_perfetto_read_module_symbols (FdPerfetto *self, FdSpan message)
{
  FdPerfettoNames *names = self->names;
  FdId mapping = fd_perfetto_mapping (self->builder, fd_protobuf_find (message, MODULE_PATH).bytes,
                                      fd_protobuf_find (message, MODULE_BUILD_ID).bytes);

  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next_numbered (&field, MODULE_ADDRESS);) {
    guint64 address = fd_protobuf_find (field.bytes, ADDRESS_VALUE).value;

    fd_id_map_insert (&names->symbols_by_address, key_of (mapping, address), names->symbols->len);
    g_ptr_array_add (names->symbols, g_bytes_new (field.bytes.data, field.bytes.length));
  }
}

static void
read_class (GHashTable *mapping, FdSpan message)
{
  FdSpan class = fd_protobuf_find (message, SHORT_NAME).bytes;

  fd_r8_mapping_add_class (mapping, class, fd_protobuf_find (message, REAL_NAME).bytes);
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next_numbered (&field, CLASS_METHOD);)
    fd_r8_mapping_add_method (mapping, class, fd_protobuf_find (field.bytes, SHORT_NAME).bytes,
                              fd_protobuf_find (field.bytes, REAL_NAME).bytes);
}

void
fd_perfetto_read_deobfuscation (FdPerfetto *self, FdSpan message)
{
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next_numbered (&field, MAPPING_CLASS);)
    read_class (self->names->r8_mapping, field.bytes);
}

/* Several lines mean inlining, and the innermost comes first. */
static void
apply_symbol (FdBuilder *builder, FdId location, GBytes *symbol)
{
  const FdProfile *profile = fd_builder_peek (builder);
  FdSpan library = fd_span (profile->mappings[profile->locations[location].mapping].path);
  FdProtobuf field = fd_protobuf ((FdSpan){ g_bytes_get_data (symbol, NULL), g_bytes_get_size (symbol) });
  FdSpan lines[MAX_INLINED];
  guint n_lines = 0;

  while (n_lines < MAX_INLINED && fd_protobuf_next_numbered (&field, ADDRESS_LINE))
    if (fd_protobuf_find (field.bytes, LINE_FUNCTION).bytes.length > 0)
      lines[n_lines++] = field.bytes;

  for (guint i = n_lines; i-- > 0;) {
    FdFunctionInfo info =
        fd_perf_android_function (fd_protobuf_find (lines[i], LINE_FUNCTION).bytes, FD_NO_SPAN, library);
    guint32 line = (guint32) fd_protobuf_find (lines[i], LINE_NUMBER).value;

    info.file = fd_protobuf_find (lines[i], LINE_FILE).bytes;
    if (i == n_lines - 1)
      fd_builder_name_location (builder, location, fd_builder_function (builder, &info), line);
    else
      fd_builder_add_inlined (builder, location, fd_builder_function (builder, &info), line);
  }
}

static void
deobfuscate (FdPerfetto *self, FdId id)
{
  const FdProfile *profile = fd_builder_peek (self->builder);
  FdLocation location = profile->locations[id];
  g_autofree char *name =
      fd_r8_mapping_restore (self->names->r8_mapping, profile->functions[location.function].name);
  FdFunctionInfo info = { .name = fd_span (name), .kind = FD_FUNCTION_MANAGED };

  if (name)
    fd_builder_name_location (self->builder, id, fd_builder_function (self->builder, &info), location.line);
}

/* This goes through all of the builder's locations, so one member of a zip may name an earlier one's. */
void
fd_perfetto_finish_names (FdPerfetto *self)
{
  const FdProfile *profile = fd_builder_peek (self->builder);

  for (FdId id = 0; id < profile->n_locations; id++) {
    FdLocation location = profile->locations[id];
    FdId symbol =
        fd_id_map_lookup (&self->names->symbols_by_address, key_of (location.mapping, location.address));

    if (symbol != FD_NONE && !location.inlined && !fd_builder_has_inlined (self->builder, id))
      apply_symbol (self->builder, id, g_ptr_array_index (self->names->symbols, symbol));
    if (g_hash_table_size (self->names->r8_mapping) > 0)
      deobfuscate (self, id);
  }
}
