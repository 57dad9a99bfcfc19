#include "formats/symbols/fd-addresses.h"

#include "formats/fd-reader.h"
#include "formats/symbols/fd-binary.h"
#include "formats/symbols/fd-nm-listing.h"

typedef struct {
  const FdProfile *profile;
  FdBuilder *builder; /* Made at the first name. */
  GArray *frames;
  gboolean has_entry_addresses, has_file_offsets;
  gboolean *is_return_address; /* By location; made at the first question. */

  const FdSymbolFile *file;
  FdBinary *file_binary;
  gboolean file_has_own_mapping, file_was_used;

  GHashTable *binaries; /* By build id; NULL where this computer lacks the build. */
} Namer;

guint64
fd_address_in_name (const char *name)
{
  guint64 address = 0;

  return g_str_has_prefix (name, "0x") && fd_span_to_unsigned (fd_span (name + strlen ("0x")), 16, &address)
             ? address
             : 0;
}

/* 0 if the location has a name or no address. */
static guint64
bare_address (const Namer *self, const FdLocation *location)
{
  const FdFunction *function = &self->profile->functions[location->function];

  if (function->kind == FD_FUNCTION_UNNAMED && location->address != 0)
    return location->address;
  return self->file ? fd_address_in_name (function->name) : 0;
}

/* The binary that holds the location. A format without mappings may still give its path. */
static FdMapping
owner_of (const FdProfile *profile, FdId id)
{
  const FdLocation *location = &profile->locations[id];

  if (location->mapping != FD_NONE)
    return profile->mappings[location->mapping];
  return (FdMapping){ .path = profile->functions[location->function].library, .build_id = "" };
}

static gboolean
is_return_address (Namer *self, FdId location)
{
  const FdProfile *profile = self->profile;

  if (self->has_entry_addresses || profile->locations[location].address == 0)
    return FALSE;
  if (self->is_return_address == NULL) {
    self->is_return_address = g_new0 (gboolean, profile->n_locations);
    for (FdId stack = 1; stack < profile->stacks.n; stack++)
      if (profile->stacks.parent[stack] != FD_ROOT)
        self->is_return_address[profile->stacks.location[profile->stacks.parent[stack]]] = TRUE;
  }
  return self->is_return_address[location];
}

static gboolean
ids_can_decide (const Namer *self, const FdMapping *mapping)
{
  return self->file_binary && *fd_binary_get_build_id (self->file_binary) && *mapping->build_id;
}

/* By build id, or else by name: "libshop.so.debug" and "libshop.nm.txt" both go with "libshop.so". */
static gboolean
is_mapping_of_file (const Namer *self, const FdMapping *mapping)
{
  const char *name = fd_path_tail (mapping->path);
  gsize stem = strcspn (name, ".");

  if (ids_can_decide (self, mapping))
    return fd_binary_has_build_id (self->file_binary, mapping->build_id);
  return stem > 0 && stem == strcspn (self->file->name, ".") && strncmp (name, self->file->name, stem) == 0;
}

static gboolean
has_mapping_of_file (const Namer *self)
{
  for (FdId i = 0; i < self->profile->n_mappings; i++)
    if (is_mapping_of_file (self, &self->profile->mappings[i]))
      return TRUE;
  for (FdId i = 0; i < self->profile->n_locations; i++) {
    FdMapping owner = owner_of (self->profile, i);

    if (is_mapping_of_file (self, &owner))
      return TRUE;
  }
  return FALSE;
}

/* A file that goes with no mapping is taken to be for the program, and never for a library. */
static gboolean
file_applies_to (const Namer *self, const FdMapping *mapping)
{
  if (self->file == NULL)
    return FALSE;
  if (*mapping->path == '\0' || g_str_equal (mapping->path, "[unknown]"))
    return TRUE;
  if (self->file_has_own_mapping || ids_can_decide (self, mapping))
    return is_mapping_of_file (self, mapping);
  return mapping->path[0] != '[' && strstr (fd_path_tail (mapping->path), ".so") == NULL;
}

static void
ask_file (Namer *self, const FdMapping *mapping, guint64 address)
{
  static const FdMapping whole_file = { .end = G_MAXUINT64 };
  const char *name =
      self->file->nm_listing ? fd_nm_listing_find (self->file->nm_listing, mapping, address) : NULL;

  if (name)
    g_array_append_vals (self->frames, &(FdSourceFrame){ .name = name }, 1);
  if (self->file_binary && self->has_file_offsets && mapping && mapping->end == 0 &&
      !fd_binary_is_fixed_at (self->file_binary, address))
    mapping = &whole_file;
  if (self->file_binary)
    fd_binary_describe (self->file_binary, mapping, address, self->frames);
  self->file_was_used |= self->frames->len > 0;
}

static FdBinary *
binary_of (Namer *self, const FdMapping *mapping)
{
  gpointer binary = NULL;

  if (mapping && !g_hash_table_lookup_extended (self->binaries, mapping->build_id, NULL, &binary)) {
    binary = fd_binary_open_for_mapping (mapping);
    g_hash_table_insert (self->binaries, (gpointer) mapping->build_id, binary);
  }
  return binary;
}

static void
record_frames (Namer *self, FdId location, const char *library)
{
  /* A function's first instruction may belong to something inlined, which is not what was called. */
  guint n_frames = self->has_entry_addresses ? 1 : self->frames->len;

  if (self->builder == NULL)
    self->builder = fd_builder_new_from_profile (self->profile);
  for (guint i = 0; i < n_frames; i++) {
    const FdSourceFrame *frame = &g_array_index (self->frames, FdSourceFrame, i);
    FdFunctionInfo info = { .name = { frame->name, strcspn (frame->name, "@") },
                            .library = fd_span (library),
                            .file = fd_span (frame->file) };

    (i == 0 ? fd_builder_name_location : fd_builder_add_inlined) (
        self->builder, location, fd_builder_function (self->builder, &info), frame->line);
  }
}

static void
name_location (Namer *self, FdId id, guint64 address)
{
  FdId mapping_id = self->profile->locations[id].mapping;
  const FdMapping *mapping = mapping_id != FD_NONE ? &self->profile->mappings[mapping_id] : NULL;
  FdMapping owner = owner_of (self->profile, id);
  gboolean file_applies = file_applies_to (self, &owner);
  FdBinary *binary = binary_of (self, mapping);

  if (!file_applies && binary == NULL)
    return;

  /* A caller's address is that of the instruction after the call, which may be on another line. */
  address -= is_return_address (self, id) ? 1 : 0;
  g_array_set_size (self->frames, 0);
  if (file_applies)
    ask_file (self, mapping, address);
  if (binary && self->frames->len == 0)
    fd_binary_describe (binary, mapping, address, self->frames);
  if (self->frames->len > 0)
    record_frames (self, id, owner.path);
}

/* A few bare addresses among the names, as in a program's stubs, do not make the file a wrong one. */
static gboolean
is_file_needless (const Namer *self)
{
  gboolean lacks_names = FALSE;

  for (FdId i = 0; i < self->profile->n_locations; i++) {
    const FdLocation *location = &self->profile->locations[i];
    FdMapping owner = owner_of (self->profile, i);

    if (self->profile->functions[location->function].kind == FD_FUNCTION_UNNAMED ||
        bare_address (self, location) != 0)
      lacks_names = TRUE;
    else if (*owner.path && file_applies_to (self, &owner))
      return TRUE;
  }
  return !lacks_names;
}

static FdSymbolsUse
judge_file (const Namer *self)
{
  if (self->file_was_used)
    return FD_SYMBOLS_USED;
  return self->file && is_file_needless (self) ? FD_SYMBOLS_NEEDLESS : FD_SYMBOLS_UNFIT;
}

static void
free_binary (gpointer binary)
{
  if (binary)
    fd_binary_free (binary);
}

FdBuilder *
fd_addresses_name (const FdProfile *profile, const FdSymbolFile *file, FdSymbolsUse *use)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (FdSourceFrame));
  g_autoptr (GHashTable) binaries = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_binary);
  g_autoptr (FdBinary) file_binary = file && file->elf_path ? fd_binary_open (file->elf_path) : NULL;
  const FdReader *reader = fd_reader_for_id (profile->format);
  Namer self = {
    .profile = profile, .frames = frames, .file = file, .file_binary = file_binary, .binaries = binaries
  };

  self.has_entry_addresses = reader && reader->has_entry_addresses;
  self.has_file_offsets = reader && reader->has_file_offsets;
  self.file_has_own_mapping = file && has_mapping_of_file (&self);
  for (FdId i = 0; i < profile->n_locations; i++) {
    guint64 address = bare_address (&self, &profile->locations[i]);

    if (address != 0)
      name_location (&self, i, address);
  }
  g_free (self.is_return_address);
  *use = judge_file (&self);
  return self.builder;
}
