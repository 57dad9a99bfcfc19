/* Names that are added to a trace afterwards: module symbols, and the real names of obfuscated methods. */

#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/perfetto/fd-perfetto-private.h"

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
  GHashTable *real_classes;
  GHashTable *real_methods; /* Both sides are "class.method". */
};

FdPerfettoNames *
fd_perfetto_names_new (void)
{
  FdPerfettoNames *names = g_new0 (FdPerfettoNames, 1);

  names->symbols = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  names->real_classes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  names->real_methods = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return names;
}

void
fd_perfetto_names_free (FdPerfettoNames *names)
{
  g_ptr_array_unref (names->symbols);
  fd_id_map_clear (&names->symbols_by_address);
  g_hash_table_unref (names->real_classes);
  g_hash_table_unref (names->real_methods);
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

static char *
dup_name (FdSpan message, guint32 number)
{
  return fd_span_to_string (fd_protobuf_find (message, number).bytes);
}

static void
read_class (FdPerfettoNames *names, FdSpan message)
{
  char *short_class = dup_name (message, SHORT_NAME);
  char *real_class = dup_name (message, REAL_NAME);

  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next_numbered (&field, CLASS_METHOD);) {
    g_autofree char *short_method = dup_name (field.bytes, SHORT_NAME);
    g_autofree char *real_method = dup_name (field.bytes, REAL_NAME);

    g_hash_table_insert (names->real_methods, g_strjoin (".", short_class, short_method, NULL),
                         strchr (real_method, '.') ? g_strdup (real_method)
                                                   : g_strjoin (".", real_class, real_method, NULL));
  }
  g_hash_table_insert (names->real_classes, short_class, real_class);
}

void
fd_perfetto_read_deobfuscation (FdPerfetto *self, FdSpan message)
{
  for (FdProtobuf field = fd_protobuf (message); fd_protobuf_next_numbered (&field, MAPPING_CLASS);)
    read_class (self->names, field.bytes);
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

/* NULL if the name is not obfuscated. */
static char *
dup_real_name (FdPerfettoNames *names, const char *name)
{
  const char *real_method = g_hash_table_lookup (names->real_methods, name);
  const char *dot = strrchr (name, '.');

  if (real_method || dot == NULL)
    return g_strdup (real_method);

  g_autofree char *short_class = g_strndup (name, (gsize) (dot - name));
  const char *real_class = g_hash_table_lookup (names->real_classes, short_class);
  return real_class ? g_strconcat (real_class, dot, NULL) : NULL;
}

static void
deobfuscate (FdPerfetto *self, FdId id)
{
  const FdProfile *profile = fd_builder_peek (self->builder);
  FdLocation location = profile->locations[id];
  g_autofree char *name = dup_real_name (self->names, profile->functions[location.function].name);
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

    if (symbol != FD_NONE && !location.inlined)
      apply_symbol (self->builder, id, g_ptr_array_index (self->names->symbols, symbol));
    if (g_hash_table_size (self->names->real_classes) > 0)
      deobfuscate (self, id);
  }
}
