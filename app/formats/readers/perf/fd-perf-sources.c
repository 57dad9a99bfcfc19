/* Adds source lines to the frames that perf has named. */

#include "formats/readers/perf/fd-perf-sources.h"

#include "formats/symbols/fd-binary.h"
#include "formats/symbols/fd-demangle.h"

typedef struct {
  char *id;
  gboolean was_sought;
  FdBinary *binary; /* NULL if this computer lacks it. */
} Build;

/* It has no padding, because its bytes are hashed. */
typedef struct {
  const char *library;
  guint64 offset;
  FdId location;
  guint depth; /* How many frames at this offset come before it. */
} Site;

struct FdPerfSources {
  FdBuilder *builder;
  GHashTable *builds; /* By path. */
  FdIdMap locations;  /* By the hash of a site. */

  Site described; /* The frames at one offset are asked for in a row, and share one answer. */
  GArray *frames;
};

static void
free_build (gpointer data)
{
  Build *build = data;

  g_clear_pointer (&build->binary, fd_binary_free);
  g_free (build->id);
  g_free (build);
}

FdPerfSources *
fd_perf_sources_new (FdBuilder *builder)
{
  FdPerfSources *self = g_new0 (FdPerfSources, 1);

  self->builder = builder;
  self->builds = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_build);
  self->frames = g_array_new (FALSE, FALSE, sizeof (FdSourceFrame));
  return self;
}

void
fd_perf_sources_free (FdPerfSources *self)
{
  g_array_unref (self->frames);
  fd_id_map_clear (&self->locations);
  g_hash_table_unref (self->builds);
  g_free (self);
}

/* The system's libraries are slow to read, and their source is seldom at hand. A function with a file among
 * its headers would count as system code, so findings would depend on whether the build had -g. */
static gboolean
is_of_system (const char *path)
{
  return g_str_has_prefix (path, "/usr/include/") || g_str_has_prefix (path, "/usr/lib") ||
         g_str_has_prefix (path, "/lib");
}

void
fd_perf_sources_add_build (FdPerfSources *self, FdSpan path, FdSpan build_id)
{
  Build *build = g_new0 (Build, 1);

  build->id = fd_span_to_string (build_id);
  g_hash_table_insert (self->builds, fd_span_to_string (path), build);
}

/* Unless told not to, perf keeps a copy of what it records, which outlives a rebuild. */
static FdBinary *
open_build (const char *path, const char *id)
{
  g_autofree char *copy = g_build_filename (g_get_home_dir (), ".debug", path, id, "elf", NULL);
  FdBinary *binary = fd_binary_open_for_mapping (&(FdMapping){ .path = path, .build_id = id });

  return binary ? binary : fd_binary_open_for_mapping (&(FdMapping){ .path = copy, .build_id = id });
}

static FdBinary *
binary_at (FdPerfSources *self, const char *path)
{
  Build *build = is_of_system (path) ? NULL : g_hash_table_lookup (self->builds, path);

  if (build && !build->was_sought) {
    build->was_sought = TRUE;
    build->binary = open_build (path, build->id);
  }
  return build ? build->binary : NULL;
}

static const FdSourceFrame *
describe (FdPerfSources *self, const Site *site)
{
  static const FdMapping whole_file = { .end = G_MAXUINT64 };

  if (site->library != self->described.library || site->offset != self->described.offset) {
    FdBinary *binary = binary_at (self, site->library);

    self->described = *site;
    g_array_set_size (self->frames, 0);
    if (binary)
      fd_binary_describe (binary, &whole_file, site->offset, self->frames);
  }

  /* A recursion repeats the frames of its offset. */
  guint n = self->frames->len;
  return n > 0 ? &g_array_index (self->frames, FdSourceFrame, site->depth % n) : NULL;
}

/* perf leaves out return types and parameters. */
static gboolean
has_name (const FdSourceFrame *frame, const char *name)
{
  g_autofree char *demangled = fd_demangle (frame->name);

  return strstr (frame->name, name) || (demangled && strstr (demangled, name));
}

static FdId
find_line (FdPerfSources *self, const Site *site)
{
  const FdProfile *profile = fd_builder_peek (self->builder);
  FdLocation location = profile->locations[site->location];
  const FdFunction *function = &profile->functions[location.function];
  const FdSourceFrame *frame = function->kind == FD_FUNCTION_NATIVE ? describe (self, site) : NULL;
  FdFunctionInfo info = fd_function_info (function);

  if (frame == NULL || frame->line == 0 || frame->file == NULL || is_of_system (frame->file) ||
      !has_name (frame, function->name))
    return site->location;

  info.file = fd_span (frame->file);
  location.function = fd_builder_function (self->builder, &info);
  location.line = frame->line;
  return fd_builder_location (self->builder, &location);
}

static FdId
location_of (FdPerfSources *self, const Site *site)
{
  guint64 hash = fd_span_hash ((FdSpan){ (const char *) site, sizeof *site }, 0);
  FdId location = fd_id_map_lookup (&self->locations, hash);

  if (location == FD_NONE) {
    location = find_line (self, site);
    fd_id_map_insert (&self->locations, hash, location);
  }
  return location;
}

/* Where the program itself had got to, even if the kernel, whose addresses have the top bit, then took over.
 */
static guint64
find_current_address (const FdPerfPlace *places, guint n)
{
  for (guint i = 0; i < n; i++)
    if (places[i].address <= G_MAXINT64)
      return places[i].address;
  return 0;
}

void
fd_perf_sources_add_lines (FdPerfSources *self, FdId *locations, const FdPerfPlace *places, guint n)
{
  const FdProfile *profile = fd_builder_peek (self->builder);
  guint64 current = find_current_address (places, n);
  guint64 start = 0; /* The address of the library's offset 0. */
  Site site = { .library = "" };

  for (guint i = n; i-- > 0;) {
    const FdLocation *location = &profile->locations[locations[i]];

    /* perf gives no library for an inlined frame, nor for a compiler's clone of a function, which it takes
     * for one. The caller's is tried, and the name tells whether that was right. */
    if (!location->inlined) {
      site.library = profile->functions[location->function].library;
      start = places[i].address - places[i].offset;
    }

    /* A caller's address is that of the instruction after the call, which may be on another line. */
    guint64 offset = places[i].address - start - (places[i].address != current);
    site.depth = location->inlined && offset == site.offset ? site.depth + 1 : 0;
    site.offset = offset;
    site.location = locations[i];
    locations[i] = location_of (self, &site);
  }
}
