/* Finds the code that a perf recording ran, on this computer, and names its addresses. */

#include "formats/readers/perf/fd-perf-code.h"

#include "base/fd-file-system.h"
#include "base/fd-parallel.h"
#include "formats/readers/common/fd-perf-event.h"
#include "formats/readers/perf/fd-jit-symbols.h"
#include "formats/symbols/fd-kernel-symbols.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define KERNEL_PATH "[kernel.kallsyms]"
#define VDSO_PATH "[vdso]"

/* Each image reads its symbols for itself, and a recording could name one large binary in a million ways. */
#define MOST_NAMES_OF_BINARY 32

typedef enum {
  NOWHERE,
  BINARY,
  KERNEL,
  JIT,
} Kind;

struct FdPerfImage {
  FdPerfCode *code;
  Kind kind;
  char *path;
  char *build_id; /* NULL until it is known. */
  guint64 device, inode;
  guint64 start; /* Where its offset 0 lay when it was first mapped. */
  guint32 pid;   /* Of the process that compiled it. */

  gboolean was_sought, is_python;
  FdBinary *binary;
  FdJitSymbols *jit_map;
  FdJitSymbols *jit_dump; /* Borrowed. */

  FdIdMap sites_by_key;
  GArray *sites;  /* FdId */
  GArray *frames; /* FdSourceFrame, of all its sites. */
};

typedef struct {
  guint64 offset;
  const char *name; /* From a jitdump, where it depends on the time. */
  guint first, n;   /* Its part of the image's frames, and later of the locations. */
} Site;

struct FdPerfCode {
  FdBuilder *builder;
  const char *origin;
  GHashTable *build_ids; /* By path. */
  GPtrArray *images;
  FdIdMap images_by_key;
  FdIdMap n_names;       /* Of each binary, by a hash of what it is. */
  GHashTable *jit_dumps; /* By fd_file_stamp(); NULL for one that cannot be read. */
  FdPerfImage *nowhere, *kernel;
  FdKernel recorded_kernel;
  FdKernelSymbols *kernel_symbols;
  GArray *sites;
  GArray *locations;
};

/* Images */

static void
image_free (gpointer data)
{
  FdPerfImage *self = data;

  g_clear_pointer (&self->binary, fd_binary_free);
  g_clear_pointer (&self->jit_map, fd_jit_symbols_free);
  fd_id_map_clear (&self->sites_by_key);
  g_array_unref (self->sites);
  g_array_unref (self->frames);
  g_free (self->build_id);
  g_free (self->path);
  g_free (self);
}

static const char *
build_id_of (const FdPerfImage *self)
{
  const char *id = self->build_id ? self->build_id : g_hash_table_lookup (self->code->build_ids, self->path);

  return id ? id : "";
}

static gboolean
has_too_many_names (FdPerfCode *self, const FdPerfImage *image)
{
  g_autofree char *identity =
      *build_id_of (image) ? g_strdup (build_id_of (image)) : fd_file_stamp (image->path);
  guint64 key = fd_span_hash (fd_span (identity), 0);
  FdId n_before = fd_id_map_lookup (&self->n_names, key);

  fd_id_map_insert (&self->n_names, key, n_before == FD_NONE ? 1 : n_before + 1);
  return identity && n_before != FD_NONE && n_before >= MOST_NAMES_OF_BINARY;
}

static FdPerfImage *
image_of (FdPerfCode *self, Kind kind, const FdPerfMap *map)
{
  const guint64 numbers[] = { kind, kind == JIT ? map->pid : 0, map->device, map->inode };
  guint64 key = fd_span_hash ((FdSpan){ (const char *) numbers, sizeof numbers },
                              fd_span_hash (map->path, fd_span_hash (map->build_id, 0)));
  FdId id = fd_id_map_lookup (&self->images_by_key, key);

  if (id != FD_NONE)
    return self->images->pdata[id];

  FdPerfImage image = {
    .code = self,
    .kind = kind,
    .path = g_strndup (map->path.data, map->path.length),
    .build_id = map->build_id.length > 0 ? fd_bytes_to_hex (map->build_id) : NULL,
    .device = map->device,
    .inode = map->inode,
    .start = map->start - map->offset,
    .pid = map->pid,
    .sites = g_array_new (FALSE, FALSE, sizeof (FdId)),
    .frames = g_array_new (FALSE, FALSE, sizeof (FdSourceFrame)),
  };
  image.was_sought = kind == BINARY && has_too_many_names (self, &image);
  fd_id_map_insert (&self->images_by_key, key, self->images->len);
  g_ptr_array_add (self->images, g_memdup2 (&image, sizeof image));
  return self->images->pdata[self->images->len - 1];
}

/* The name has no process id in it, so that it is the same in every run. */
static FdPerfImage *
jit_image_of (FdPerfCode *self, guint32 pid)
{
  return image_of (self, JIT, &(FdPerfMap){ .pid = pid, .path = fd_span ("[JIT]") });
}

static void
free_jit_dump (gpointer dump)
{
  if (dump)
    fd_jit_symbols_free (dump);
}

FdPerfCode *
fd_perf_code_new (FdBuilder *builder)
{
  FdPerfCode *self = g_new0 (FdPerfCode, 1);

  self->builder = builder;
  self->origin = fd_builder_peek (builder)->origin;
  self->build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->jit_dumps = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_jit_dump);
  self->images = g_ptr_array_new_with_free_func (image_free);
  self->sites = g_array_new (FALSE, FALSE, sizeof (Site));
  self->locations = g_array_new (FALSE, FALSE, sizeof (FdId));
  self->kernel = image_of (self, KERNEL, &(FdPerfMap){ .path = fd_span (KERNEL_PATH) });
  self->nowhere = image_of (self, NOWHERE, &(FdPerfMap){ .path = FD_NO_SPAN });
  return self;
}

void
fd_perf_code_free (FdPerfCode *self)
{
  g_clear_pointer (&self->kernel_symbols, fd_kernel_symbols_free);
  g_hash_table_unref (self->build_ids);
  g_ptr_array_unref (self->images);
  fd_id_map_clear (&self->images_by_key);
  fd_id_map_clear (&self->n_names);
  g_hash_table_unref (self->jit_dumps);
  g_array_unref (self->sites);
  g_array_unref (self->locations);
  g_free (self);
}

void
fd_perf_code_add_build_id (FdPerfCode *self, const FdPerfRecord *record)
{
  FdSpan path;
  char *id = fd_perf_parse_build_id (record, &path);

  g_hash_table_insert (self->build_ids, g_strndup (path.data, path.length), id);
}

/* The map's name ends in that of a symbol, and its offset is where that symbol lay. */
void
fd_perf_code_add_kernel_map (FdPerfCode *self, const FdPerfMap *map)
{
  FdSpan symbol = fd_span_skip (map->path, strlen (KERNEL_PATH));

  if (!fd_span_has_prefix (map->path, KERNEL_PATH))
    return;
  self->recorded_kernel = (FdKernel){ .start = map->start, .end = map->end, .landmark_address = map->offset };
  g_snprintf (self->recorded_kernel.landmark, sizeof self->recorded_kernel.landmark, "%.*s",
              (int) symbol.length, symbol.data);
  if (map->build_id.length > 0)
    g_hash_table_insert (self->build_ids, g_strdup (KERNEL_PATH), fd_bytes_to_hex (map->build_id));
}

static gboolean
is_anonymous (FdSpan path)
{
  static const char *const starts[] = { "//anon", "/dev/zero", "/anon_hugepage", "/memfd:",
                                        "/SYSV",  "[anon",     "[heap]",         "[stack" };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (fd_span_has_prefix (path, starts[i]))
      return TRUE;
  return FALSE;
}

FdMap
fd_perf_code_add_map (FdPerfCode *self, const FdPerfMap *map)
{
  if (is_anonymous (map->path))
    return (FdMap){ map->start, map->end, map->start, jit_image_of (self, map->pid), TRUE };
  return (FdMap){ map->start, map->end, map->offset, image_of (self, BINARY, map), FALSE };
}

/* A runtime's file may have been moved along with the recording. */
static char *
find_beside_or_at (const FdPerfCode *self, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (self->origin);
  g_autofree char *beside = g_build_filename (folder, fd_path_tail (path), NULL);

  return *self->origin && g_file_test (beside, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&beside)
                                                                       : g_strdup (path);
}

gboolean
fd_perf_code_add_jit_dump (FdPerfCode *self, const FdPerfMap *map, gboolean has_same_clock)
{
  if (!fd_span_has_suffix (map->path, ".dump") || !fd_span_contains (map->path, "/jit-"))
    return FALSE;

  FdPerfImage *image = jit_image_of (self, map->pid);
  g_autofree char *recorded = g_strndup (map->path.data, map->path.length);
  g_autofree char *path = find_beside_or_at (self, recorded);
  g_autofree char *stamp = fd_file_stamp (path);

  if (stamp && !g_hash_table_contains (self->jit_dumps, stamp))
    g_hash_table_insert (self->jit_dumps, g_strdup (stamp), fd_jit_symbols_read_dump (path, has_same_clock));
  if (stamp)
    image->jit_dump = g_hash_table_lookup (self->jit_dumps, stamp);
  return TRUE;
}

static FdJitSymbols *
read_jit_map (const FdPerfImage *self)
{
  g_autofree char *usual = g_strdup_printf ("/tmp/perf-%u.map", self->pid);
  g_autofree char *path = find_beside_or_at (self->code, usual);

  return fd_jit_symbols_read_map (path);
}

/* For a binary whose build id was not recorded. Names from another build would be wrong, which is worse than
 * none. */
static gboolean
looks_unchanged (const FdPerfImage *self)
{
  gint64 recorded = fd_file_date (self->code->origin);
  GStatBuf info;

  return g_stat (self->path, &info) == 0 && (info.st_dev != self->device || info.st_ino == self->inode) &&
         (recorded == 0 || fd_file_date (self->path) <= recorded);
}

static FdBinary *
open_binary (const FdPerfImage *self)
{
  const char *id = build_id_of (self);

  if (g_str_equal (self->path, VDSO_PATH))
    return fd_binary_open_vdso (id);
  if (*id)
    return fd_binary_open_for_mapping (&(FdMapping){ .path = self->path, .build_id = id });
  return *self->path == '/' && looks_unchanged (self) ? fd_binary_open (self->path) : NULL;
}

FdBinary *
fd_perf_image_get_binary (FdPerfImage *self)
{
  if (self->kind == BINARY && !self->was_sought) {
    self->was_sought = TRUE;
    self->binary = open_binary (self);
  }
  return self->binary;
}

gboolean
fd_perf_image_is_jit (const FdPerfImage *self)
{
  return self->kind == JIT;
}

/* The map is not kept, since it still grows if the recording comes through a pipe. */
gboolean
fd_perf_image_is_python (FdPerfImage *self)
{
  if (self->kind == JIT && !self->was_sought) {
    g_autoptr (FdJitSymbols) map = self->jit_dump ? NULL : read_jit_map (self);
    const FdJitSymbols *symbols = map ? map : self->jit_dump;

    self->was_sought = TRUE;
    self->is_python = symbols && fd_jit_symbols_are_python (symbols);
  }
  return self->is_python;
}

/* Sites */

static FdId
site_of (FdPerfCode *self, FdPerfImage *image, guint64 offset, const char *name)
{
  guint64 key = name ? (guint64) (gsize) name | G_GUINT64_CONSTANT (1) << 63 : offset;
  FdId id = fd_id_map_lookup (&image->sites_by_key, key);

  if (id == FD_NONE) {
    id = self->sites->len;
    g_array_append_vals (self->sites, &(Site){ .offset = offset, .name = name }, 1);
    g_array_append_val (image->sites, id);
    fd_id_map_insert (&image->sites_by_key, key, id);
  }
  return id;
}

FdId
fd_perf_code_site (FdPerfCode *self, const FdMap *map, guint64 address, guint64 time)
{
  if (map == NULL)
    return site_of (self, self->nowhere, 0, NULL);

  FdPerfImage *image = map->file;
  return site_of (self, image, address - map->start + map->offset,
                  image->jit_dump ? fd_jit_symbols_find (image->jit_dump, address, time) : NULL);
}

FdId
fd_perf_code_kernel_site (FdPerfCode *self, guint64 address)
{
  if (self->kernel_symbols == NULL)
    self->kernel_symbols = fd_kernel_symbols_start (&self->recorded_kernel, build_id_of (self->kernel));
  return site_of (self, self->kernel, address, NULL);
}

/* Names */

static Site *
nth_site (const FdPerfImage *image, guint index)
{
  return &g_array_index (image->code->sites, Site, g_array_index (image->sites, FdId, index));
}

/* The system's libraries are slow to read, and their source is seldom at hand. A function with a file among
 * its headers would count as system code, so findings would depend on whether the build had -g. */
static gboolean
is_of_system (const char *path)
{
  return g_str_has_prefix (path, "/usr/include/") || g_str_has_prefix (path, "/usr/lib") ||
         g_str_has_prefix (path, "/lib");
}

static void
describe_site (FdPerfImage *image, const Site *site)
{
  static const FdMapping whole_file = { .end = G_MAXUINT64 };
  const char *name = site->name;

  if (image->binary && !is_of_system (image->path))
    fd_binary_describe (image->binary, &whole_file, site->offset, image->frames);
  else if (image->binary)
    name = fd_binary_find_symbol (image->binary, &whole_file, site->offset);
  else if (image->kind == KERNEL)
    name = fd_kernel_symbols_find (image->code->kernel_symbols, site->offset);
  else if (image->jit_map && name == NULL)
    name = fd_jit_symbols_find (image->jit_map, site->offset, 0);
  if (name)
    g_array_append_vals (image->frames, &(FdSourceFrame){ .name = name }, 1);
}

static gboolean
describe_image (guint index, gpointer data, GError **error)
{
  FdPerfCode *self = data;

  /* The kernel's is the first image, and gets the last turn, since its symbols may still be on their way. */
  FdPerfImage *image = self->images->pdata[(index + 1) % self->images->len];

  if (image->sites->len == 0)
    return TRUE;
  if (image->kind == JIT)
    image->jit_map = read_jit_map (image);
  else
    fd_perf_image_get_binary (image);

  for (guint i = 0; i < image->sites->len; i++) {
    Site *site = nth_site (image, i);

    site->first = image->frames->len;
    describe_site (image, site);
    site->n = image->frames->len - site->first;
  }
  return TRUE;
}

/* Its address stays, so that a file of symbols can name it later. */
static FdId
unnamed_location (FdBuilder *builder, const FdPerfImage *image, const Site *site, FdLocation *shared)
{
  FdSpan path = fd_span (image->path);

  if (shared->function == FD_NONE)
    shared->function = fd_perf_unnamed_function (builder, path);
  if (image->kind == BINARY || image->kind == KERNEL) {
    shared->address = image->start + site->offset;
    shared->mapping =
        fd_builder_mapping (builder, path, fd_span (build_id_of (image)), image->start, G_MAXUINT64, 0);
  }
  return fd_builder_location (builder, shared);
}

static FdId
named_location (FdBuilder *builder, const FdPerfImage *image, const FdSourceFrame *frame, gboolean inlined)
{
  static const FdFunctionKind kinds[] = {
    [BINARY] = FD_FUNCTION_NATIVE, [KERNEL] = FD_FUNCTION_KERNEL, [JIT] = FD_FUNCTION_MANAGED
  };
  gboolean has_source = frame->file && !is_of_system (frame->file);
  FdFunctionInfo info = { .name = image->kind == JIT ? fd_span (frame->name)
                                                     : fd_symbol_without_version (frame->name),
                          .library = fd_span (image->path),
                          .file = fd_span (has_source ? frame->file : NULL),
                          .kind = kinds[image->kind] };

  if (image->kind == JIT && fd_perf_is_inline_chain (info.name))
    return fd_perf_inline_chain_location (builder, info);
  return fd_builder_location (builder, &(FdLocation){ .function = fd_builder_function (builder, &info),
                                                      .mapping = FD_NONE,
                                                      .line = has_source ? frame->line : 0,
                                                      .inlined = inlined });
}

static void
add_locations (FdPerfCode *self, const FdPerfImage *image)
{
  FdLocation unnamed = { .function = FD_NONE, .mapping = FD_NONE };

  for (guint i = 0; i < image->sites->len; i++) {
    Site *site = nth_site (image, i);
    guint first = self->locations->len;

    for (guint j = 0; j < MAX (site->n, 1); j++) {
      FdId location =
          site->n == 0
              ? unnamed_location (self->builder, image, site, &unnamed)
              : named_location (self->builder, image,
                                &g_array_index (image->frames, FdSourceFrame, site->first + j), j > 0);

      g_array_append_val (self->locations, location);
    }
    site->first = first;
    site->n = self->locations->len - first;
  }
}

void
fd_perf_code_name_sites (FdPerfCode *self)
{
  const char *first_missing = NULL;
  guint n_missing = 0;

  fd_parallel_for (self->images->len, describe_image, self, NULL);
  for (guint i = 0; i < self->images->len; i++) {
    const FdPerfImage *image = self->images->pdata[i];

    add_locations (self, image);
    if (*image->path == '/' && image->sites->len > 0 && image->binary == NULL && n_missing++ == 0)
      first_missing = fd_path_tail (image->path);
  }
  if (n_missing > 0)
    fd_builder_warn (
        self->builder,
        ngettext ("%u recorded binary (“%s”) is not on this computer, or has changed since.",
                  "%u recorded binaries (“%s” is one) are not on this computer, or have changed since.",
                  n_missing),
        n_missing, first_missing);
}

FdId
fd_perf_code_get_function (const FdPerfCode *self, FdId site)
{
  FdId location = g_array_index (self->locations, FdId, g_array_index (self->sites, Site, site).first);

  return fd_builder_peek (self->builder)->locations[location].function;
}

FdId
fd_perf_code_push (FdPerfCode *self, FdId stack, FdId site)
{
  const Site *named = &g_array_index (self->sites, Site, site);

  for (guint i = named->first; i < named->first + named->n; i++)
    stack = fd_builder_push (self->builder, stack, g_array_index (self->locations, FdId, i));
  return stack;
}
