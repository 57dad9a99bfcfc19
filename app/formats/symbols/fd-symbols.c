/* Names a run's bare addresses, demangles its names, and warns of those that are still missing. */

#include "formats/symbols/fd-symbols.h"

#include "formats/fd-reader.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/symbols/fd-binary.h"
#include "formats/symbols/fd-demangle.h"
#include "formats/symbols/fd-nm-listing.h"
#include "formats/symbols/fd-r8-mapping.h"
#include "formats/symbols/fd-symbol-file.h"

#include <glib/gi18n.h>
#include <math.h>

typedef enum {
  FILE_UNFIT,
  FILE_NEEDLESS, /* It named nothing, because the code that it is for has names. */
  FILE_USED,
} FileUse;

typedef struct {
  const FdProfile *profile;
  FdBuilder *builder; /* Made at the first name. */
  GArray *frames;
  gboolean has_entry_addresses, has_file_offsets, has_read_binaries;
  gboolean *is_return_address; /* By location; made at the first question. */

  const FdSymbolFile *file;
  FdBinary *file_binary;
  gboolean file_has_own_mapping, file_was_used;

  GHashTable *binaries; /* By build id; NULL where this computer lacks the build. */
} Namer;

/* The address that a text format gives in place of a name, as in "0x4011b6"; otherwise 0. */
static guint64
address_in_name (const char *name)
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
  return self->file ? address_in_name (function->name) : 0;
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
    FdFunctionInfo info = { .name = fd_symbol_without_version (frame->name),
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
  FdBinary *binary = self->has_read_binaries ? NULL : binary_of (self, mapping);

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

static FileUse
judge_file (const Namer *self)
{
  if (self->file_was_used)
    return FILE_USED;
  return self->file && is_file_needless (self) ? FILE_NEEDLESS : FILE_UNFIT;
}

static void
free_binary (gpointer binary)
{
  if (binary)
    fd_binary_free (binary);
}

/* Names bare addresses, from `file`, which may be NULL, and from the binaries that the profile names.
 * Returns a copy of the profile with those names, or NULL if none were found. */
static FdBuilder *
name_addresses (const FdProfile *profile, const FdSymbolFile *file, FileUse *use)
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
  self.has_read_binaries = reader && reader->reads_binaries;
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

/* From this share of the default metric, missing names get in the way of reading a graph. */
#define MUCH 0.25

static void
rename_function (FdProfile *profile, FdFunction *function, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  function->mangled = function->name;
  function->name = g_string_chunk_insert (profile->strings, valid);
}

static void
demangle (FdProfile *profile)
{
  for (FdId i = 0; i < profile->n_functions; i++) {
    FdFunction *function = &profile->functions[i];
    g_autofree char *name = fd_demangle (function->name);

    if (name)
      rename_function (profile, function, name);
  }
}

/* It starts from the recorded name, so that the right mapping can follow a wrong one. */
static gboolean
restore_java_names (FdProfile *profile, GHashTable *mapping)
{
  gboolean found_any = FALSE;

  for (FdId i = 0; i < profile->n_functions; i++) {
    FdFunction *function = &profile->functions[i];
    const char *recorded = *function->mangled ? function->mangled : function->name;
    g_autofree char *name = fd_r8_mapping_restore (mapping, recorded);

    if (name) {
      function->name = recorded;
      rename_function (profile, function, name);
    }
    found_any |= name != NULL;
  }
  return found_any;
}

typedef enum {
  FEW_NAMES_MISSING,
  PROGRAM_NAMES_MISSING,
  KERNEL_NAMES_MISSING,
} Gap;

static gboolean
is_unnamed (const FdFunction *function)
{
  return function->kind == FD_FUNCTION_UNNAMED || address_in_name (function->name) != 0;
}

static gboolean
has_all_names (const FdProfile *profile)
{
  for (FdId i = 0; i < profile->n_functions; i++)
    if (is_unnamed (&profile->functions[i]))
      return FALSE;
  return TRUE;
}

static Gap
find_gap (const FdProfile *profile)
{
  const double *weights = profile->metrics[profile->default_metric].weights;
  g_autofree Gap *gaps = g_new0 (Gap, profile->n_functions);
  double sums[KERNEL_NAMES_MISSING + 1] = { 0 };

  for (FdId i = 0; i < profile->n_functions; i++)
    if (is_unnamed (&profile->functions[i]))
      gaps[i] = fd_perf_library_kind (fd_span (profile->functions[i].library)) == FD_FUNCTION_KERNEL
                    ? KERNEL_NAMES_MISSING
                    : PROGRAM_NAMES_MISSING;
  for (guint i = 0; i < profile->samples.n; i++) {
    FdId stack = profile->samples.stack[i];

    sums[stack != FD_ROOT ? gaps[fd_profile_function_of_stack (profile, stack)] : FEW_NAMES_MISSING] +=
        fabs (weights[i]);
  }

  double unnamed = sums[PROGRAM_NAMES_MISSING] + sums[KERNEL_NAMES_MISSING];
  if (unnamed == 0 || unnamed < MUCH * (unnamed + sums[FEW_NAMES_MISSING]))
    return FEW_NAMES_MISSING;
  return sums[KERNEL_NAMES_MISSING] > sums[PROGRAM_NAMES_MISSING] ? KERNEL_NAMES_MISSING
                                                                  : PROGRAM_NAMES_MISSING;
}

/* Takes `text`. A copy of a profile has the warnings of the original, which may no longer hold. */
static void
set_warning (FdProfile *profile, char *text, gboolean holds)
{
  guint index = 0;

  if (g_ptr_array_find_with_equal_func (profile->warnings, text, g_str_equal, &index))
    g_ptr_array_remove_index (profile->warnings, index);
  if (holds)
    g_ptr_array_add (profile->warnings, text);
  else
    g_free (text);
}

static void
warn_of_missing_names (FdProfile *profile)
{
  const char *of_program =
      _ ("Much of this trace has no function names. Load the unstripped program or its nm "
         "listing as symbols (--symbols FILE), or record a build that has symbols.");
  const char *of_kernel = _ ("Much of this trace is in the kernel, whose function names were hidden from the "
                             "profiler. Record as root to see them.");
  Gap gap = has_all_names (profile) ? FEW_NAMES_MISSING : find_gap (profile);

  set_warning (profile, g_strdup (of_program), gap == PROGRAM_NAMES_MISSING);
  set_warning (profile, g_strdup (of_kernel), gap == KERNEL_NAMES_MISSING);
}

/* No offset in a program's file is that large, and the kernel's addresses are larger still. */
static gboolean
lacks_offsets (const FdProfile *profile)
{
  for (const FdLocation *location = profile->locations; location < profile->locations + profile->n_locations;
       location++)
    if (location->address > G_MAXUINT32 && location->address <= G_MAXINT64 && location->mapping != FD_NONE &&
        profile->mappings[location->mapping].end == 0 && *profile->mappings[location->mapping].path == '/')
      return g_str_equal (profile->format, "perf-script");
  return FALSE;
}

static void
warn_of_unused_file (FdProfile *profile, const FdSymbolFile *file, FileUse use)
{
  char *unfit = g_strdup_printf (
      lacks_offsets (profile)
          ? _ ("“%s” names nothing, since this text does not say where the program was in memory. Open perf.data "
               "itself, or print it with “perf script -F +dsoff”.")
          : _ ("“%s” names nothing in this trace. Is it from the build that was recorded?"),
      file->name);
  char *needless = g_strdup_printf (
      _ ("“%s” was not used: symbols are for bare addresses, and this code has names already."), file->name);

  set_warning (profile, unfit, use == FILE_UNFIT);
  set_warning (profile, needless, use == FILE_NEEDLESS);
}

/* The calls of a call graph lead to functions, and naming a location has given it another. */
static void
redirect_calls (FdProfile *named, const FdProfile *bare)
{
  g_auto (FdIdMap) successors = { 0 };

  for (FdId i = 0; named->n_costs > 0 && i < bare->n_locations; i++)
    fd_id_map_insert (&successors, bare->locations[i].function, named->locations[i].function);
  for (guint i = 0; i < named->n_costs; i++) {
    FdId callee = fd_id_map_lookup (&successors, named->costs[i].callee);

    if (callee != FD_NONE)
      named->costs[i].callee = callee;
  }
}

FdProfile *
fd_symbols_complete (FdProfile *profile, const FdSymbolFile *file, GError **error)
{
  FileUse use = FILE_UNFIT;
  g_autoptr (FdBuilder) named = name_addresses (profile, file, &use);

  if (named) {
    g_autoptr (FdProfile) bare = profile;

    profile = fd_builder_finish (named, error);
    if (profile == NULL)
      return NULL;
    redirect_calls (profile, bare);
  }

  demangle (profile);
  if (file && file->r8_mapping)
    use = restore_java_names (profile, file->r8_mapping) ? FILE_USED : FILE_UNFIT;
  if (file)
    warn_of_unused_file (profile, file, use);
  warn_of_missing_names (profile);
  return profile;
}

FdProfile *
fd_symbols_complete_copy (const FdProfile *profile, const FdSymbolFile *file, GError **error)
{
  g_autoptr (FdBuilder) builder = fd_builder_new_from_profile (profile);
  FdProfile *copy = fd_builder_finish (builder, error);

  return copy ? fd_symbols_complete (copy, file, error) : NULL;
}

FdTrace *
fd_trace_apply_symbols (const FdTrace *trace, const char *path, GError **error)
{
  g_autoptr (FdSymbolFile) file = fd_symbol_file_open (path, NULL, error);
  g_autoptr (FdTrace) named = file ? fd_trace_new_like (trace) : NULL;

  for (guint i = 0; named && i < trace->runs->len; i++) {
    g_autoptr (FdProfile) run = fd_symbols_complete_copy (fd_trace_get_run (trace, i), file, error);

    if (run == NULL)
      return NULL;
    fd_trace_add_run (named, run);
  }
  return g_steal_pointer (&named);
}
