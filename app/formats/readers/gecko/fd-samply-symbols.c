#include "formats/readers/gecko/fd-samply-symbols.h"

#include <glib/gi18n.h>

struct FdSamplySymbols {
  GPtrArray *strings;
  FdIdMap names; /* Indexes of strings, by library and address. */
};

typedef struct {
  guint64 address;
  guint64 symbol;
} KnownAddress;

static guint64
key_of (FdSpan debug_name, FdSpan code_id, guint64 address)
{
  return fd_span_hash (debug_name, fd_span_hash (code_id, address));
}

static void
read_symbol (FdJson *json, GArray *symbols)
{
  FdId name = FD_NONE;

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);)
    if (fd_json_key_is (json, "symbol"))
      name = (FdId) fd_json_integer (json, FD_NONE);
  g_array_append_val (symbols, name);
}

static guint64
next_number (FdJsonCursor *cell)
{
  return fd_json_next (cell) ? (guint64) fd_json_integer (cell->json, -1) : G_MAXUINT64;
}

static void
read_known_address (FdJson *json, GArray *addresses)
{
  FdJsonCursor cell = fd_json_elements (json);
  KnownAddress known = { .address = next_number (&cell) };

  known.symbol = next_number (&cell);
  g_array_append_val (addresses, known);
}

static void
read_library (FdSamplySymbols *self, FdJson *json)
{
  g_autoptr (GString) debug_name = g_string_new (NULL);
  g_autoptr (GString) code_id = g_string_new (NULL);
  g_autoptr (GArray) symbols = g_array_new (FALSE, FALSE, sizeof (FdId));
  g_autoptr (GArray) addresses = g_array_new (FALSE, FALSE, sizeof (KnownAddress));

  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "debug_name"))
      fd_json_copy_text (json, debug_name);
    else if (fd_json_key_is (json, "code_id"))
      fd_json_copy_text (json, code_id);
    else if (fd_json_key_is (json, "symbol_table"))
      for (FdJsonCursor symbol = fd_json_elements (json); fd_json_next (&symbol);)
        read_symbol (json, symbols);
    else if (fd_json_key_is (json, "known_addresses"))
      for (FdJsonCursor address = fd_json_elements (json); fd_json_next (&address);)
        read_known_address (json, addresses);
  }

  for (guint i = 0; i < addresses->len; i++) {
    KnownAddress known = g_array_index (addresses, KnownAddress, i);
    FdId name = known.symbol < symbols->len ? g_array_index (symbols, FdId, known.symbol) : FD_NONE;

    if (name != FD_NONE)
      fd_id_map_insert (&self->names,
                        key_of (fd_span (debug_name->str), fd_span (code_id->str), known.address), name);
  }
}

static gboolean
read_file (FdSamplySymbols *self, const char *path, GError **error)
{
  g_autoptr (FdInput) input = fd_input_open (path, NULL, error);

  if (input == NULL)
    return FALSE;

  g_autoptr (FdJson) json = fd_json_new (input);
  for (FdJsonCursor member = fd_json_members (json); fd_json_next (&member);) {
    if (fd_json_key_is (json, "string_table"))
      for (FdJsonCursor string = fd_json_elements (json); fd_json_next (&string);)
        g_ptr_array_add (self->strings, fd_span_to_string (fd_json_text (json)));
    else if (fd_json_key_is (json, "data"))
      for (FdJsonCursor library = fd_json_elements (json); fd_json_next (&library);)
        read_library (self, json);
  }
  return fd_json_finish (json, 0, error) && fd_input_check (input, error);
}

/* samply replaces the last extension. A profile that was unzipped since has lost that already. */
static char *
find_file (const char *origin)
{
  const char *extension = strrchr (fd_path_tail (origin), '.');
  gsize lengths[] = { extension ? (gsize) (extension - origin) : strlen (origin), strlen (origin) };

  for (gsize i = 0; *origin && i < G_N_ELEMENTS (lengths); i++) {
    g_autofree char *path = g_strdup_printf ("%.*s.syms.json", (int) lengths[i], origin);

    if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer (&path);
  }
  return NULL;
}

FdSamplySymbols *
fd_samply_symbols_load (FdBuilder *builder)
{
  FdSamplySymbols *self = g_new0 (FdSamplySymbols, 1);
  g_autofree char *path = find_file (fd_builder_peek (builder)->origin);
  g_autoptr (GError) error = NULL;

  self->strings = g_ptr_array_new_with_free_func (g_free);
  if (path && !read_file (self, path, &error))
    fd_builder_warn (builder, _ ("The function names in %s could not be read: %s."), fd_path_tail (path),
                     error->message);
  return self;
}

void
fd_samply_symbols_free (FdSamplySymbols *self)
{
  g_ptr_array_unref (self->strings);
  fd_id_map_clear (&self->names);
  g_free (self);
}

FdSpan
fd_samply_symbols_find (const FdSamplySymbols *self, const FdGeckoLib *lib, guint64 address)
{
  FdId name = fd_id_map_lookup (&self->names, key_of (lib->debug_name, lib->code_id, address));

  return fd_span (name < self->strings->len ? g_ptr_array_index (self->strings, name) : NULL);
}
