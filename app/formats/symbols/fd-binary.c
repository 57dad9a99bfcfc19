/* Opens an ELF file and its debug file, and asks them about an address. libdwfl would find debug files for
 * us, but it also asks debuginfod servers, and we never use the network. */

#include "formats/symbols/fd-binary.h"

#include "formats/input/fd-bytes.h"
#include "formats/symbols/fd-elf-symbols.h"
#include "formats/symbols/fd-range-table.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <glib/gstdio.h>
#include <sys/auxv.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

struct FdBinary {
  char *path;
  Elf *elf;
  char *image; /* What `elf` reads, if that is not a file. */
  char *build_id;
  GArray *segments; /* GElf_Phdr, of those that are loaded. */

  /* These are read at the first question. */
  GArray *symbols;
  GStringChunk *plt_names;
  gboolean has_sought_debug_file, has_sought_debug_info, has_sought_frames, has_debug_frame;
  FdBinary *debug_file;
  FdDebugInfo *debug_info;
  Dwarf_CFI *eh_frame;
};

static void
prepare_libelf (void)
{
  static gsize version;

  if (g_once_init_enter (&version))
    g_once_init_leave (&version, elf_version (EV_CURRENT));
}

/* Merely opening a device or a named pipe can block or have effects, and a trace may name any path. */
static Elf *
open_elf (const char *path)
{
  int fd =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0) : -1;

  if (fd < 0)
    return NULL;

  prepare_libelf ();
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  if (elf_kind (elf) != ELF_K_ELF || elf_cntl (elf, ELF_C_FDREAD) != 0)
    g_clear_pointer (&elf, elf_end);
  g_close (fd, NULL);
  return elf;
}

static char *
dup_build_id (Elf *elf)
{
  const void *id = NULL;
  gssize length = dwelf_elf_gnu_build_id (elf, &id);

  return fd_bytes_to_hex ((FdSpan){ id, (gsize) MAX (length, 0) });
}

/* Takes `elf`, which may be NULL. */
static FdBinary *
binary_new (Elf *elf, const char *path)
{
  GElf_Phdr segment;

  if (elf == NULL)
    return NULL;

  FdBinary *self = g_new0 (FdBinary, 1);
  self->path = g_strdup (path);
  self->elf = elf;
  self->build_id = dup_build_id (elf);
  self->segments = g_array_new (FALSE, FALSE, sizeof segment);
  for (int i = 0; gelf_getphdr (elf, i, &segment); i++)
    if (segment.p_type == PT_LOAD)
      g_array_append_val (self->segments, segment);
  return self;
}

FdBinary *
fd_binary_open (const char *path)
{
  return binary_new (open_elf (path), path);
}

void
fd_binary_free (FdBinary *self)
{
  g_clear_pointer (&self->debug_info, fd_debug_info_free);
  g_clear_pointer (&self->debug_file, fd_binary_free);
  g_clear_pointer (&self->symbols, g_array_unref);
  g_clear_pointer (&self->plt_names, g_string_chunk_free);
  g_clear_pointer (&self->eh_frame, dwarf_cfi_end);
  g_array_unref (self->segments);
  g_free (self->build_id);
  elf_end (self->elf);
  g_free (self->image);
  g_free (self->path);
  g_free (self);
}

const char *
fd_binary_get_build_id (const FdBinary *self)
{
  return self->build_id;
}

/* perf and simpleperf pad short ids with zeroes. */
gboolean
fd_binary_has_build_id (const FdBinary *self, const char *build_id)
{
  if (*self->build_id == '\0' || !g_str_has_prefix (build_id, self->build_id))
    return FALSE;

  const char *padding = build_id + strlen (self->build_id);
  return padding[strspn (padding, "0")] == '\0';
}

static FdBinary *
open_build (const char *path, const char *build_id)
{
  g_autoptr (FdBinary) self = fd_binary_open (path);

  return self && fd_binary_has_build_id (self, build_id) ? g_steal_pointer (&self) : NULL;
}

static char *
path_by_build_id (const char *folder, const char *build_id, const char *ending)
{
  if (strlen (build_id) <= 2 || strchr (build_id, '/'))
    return NULL;
  return g_strdup_printf ("%s/.build-id/%.2s/%s%s", folder, build_id, build_id + 2, ending);
}

char *
fd_perf_cache_path (const char *build_id, const char *name)
{
  const char *chosen = g_getenv ("PERF_BUILDID_DIR");
  g_autofree char *usual = g_build_filename (g_get_home_dir (), ".debug", NULL);
  g_autofree char *ending = g_strconcat ("/", name, NULL);

  return path_by_build_id (chosen ? chosen : usual, build_id, ending);
}

/* Unless told not to, perf keeps a copy of what it records, which outlives a rebuild. */
static FdBinary *
open_cached (const char *build_id, const char *name)
{
  g_autofree char *path = fd_perf_cache_path (build_id, name);

  return path ? open_build (path, build_id) : NULL;
}

static FdBinary *
open_system_debug_file (const char *build_id)
{
  g_autofree char *path = path_by_build_id (SYSTEM_DEBUG_FOLDER, build_id, ".debug");

  return path ? open_build (path, build_id) : NULL;
}

FdBinary *
fd_binary_open_for_mapping (const FdMapping *mapping)
{
  FdBinary *self = *mapping->build_id ? open_build (mapping->path, mapping->build_id) : NULL;

  /* A debug link counts from where the binary was. */
  if (self == NULL && (self = open_cached (mapping->build_id, "elf"))) {
    g_free (self->path);
    self->path = g_strdup (mapping->path);
  }
  return self ? self : open_system_debug_file (mapping->build_id);
}

/* It is a whole ELF file, which ends in its table of sections. */
static FdBinary *
open_own_vdso (void)
{
  const Elf64_Ehdr *header = sizeof (gpointer) == 8 ? GSIZE_TO_POINTER (getauxval (AT_SYSINFO_EHDR)) : NULL;
  gsize size = header ? header->e_shoff + (gsize) header->e_shnum * header->e_shentsize : 0;
  g_autofree char *image = g_memdup2 (header, size);

  prepare_libelf ();
  FdBinary *self = image ? binary_new (elf_memory (image, size), "") : NULL;
  if (self)
    self->image = g_steal_pointer (&image);
  return self;
}

FdBinary *
fd_binary_open_vdso (const char *build_id)
{
  g_autoptr (FdBinary) own = open_own_vdso ();

  return own && (*build_id == '\0' || fd_binary_has_build_id (own, build_id))
             ? g_steal_pointer (&own)
             : open_cached (build_id, "vdso");
}

/* The folders are those in which gdb looks. */
static FdBinary *
open_debug_file (const FdBinary *self)
{
  static const char *const folders[][2] = { { "", "" }, { "", ".debug" }, { SYSTEM_DEBUG_FOLDER, "" } };
  GElf_Word checksum = 0;
  const char *link = dwelf_elf_gnu_debuglink (self->elf, &checksum);
  g_autofree char *folder = g_path_get_dirname (self->path);
  FdBinary *found = open_system_debug_file (self->build_id);

  for (gsize i = 0; link && found == NULL && i < G_N_ELEMENTS (folders); i++) {
    g_autofree char *path = g_build_filename (folders[i][0], folder, folders[i][1], link, NULL);

    found = open_build (path, self->build_id);
  }
  return found ? found : open_cached (self->build_id, "debug");
}

static gboolean
has_dwarf_section (Elf *elf, const char *name)
{
  g_autofree char *plain = g_strconcat (".debug_", name, NULL);
  g_autofree char *compressed = g_strconcat (".zdebug_", name, NULL);

  return fd_elf_find_section (elf, plain) || fd_elf_find_section (elf, compressed);
}

/* The file's own, if it has no separate one. */
static Elf *
get_debug_elf (FdBinary *self)
{
  if (!self->has_sought_debug_file && !has_dwarf_section (self->elf, "info"))
    self->debug_file = open_debug_file (self);
  self->has_sought_debug_file = TRUE;
  return self->debug_file ? self->debug_file->elf : self->elf;
}

static FdDebugInfo *
get_debug_info (FdBinary *self)
{
  if (!self->has_sought_debug_info)
    self->debug_info = fd_debug_info_new (get_debug_elf (self));
  self->has_sought_debug_info = TRUE;
  return self->debug_info;
}

static const GArray *
get_symbols (FdBinary *self)
{
  if (self->symbols == NULL) {
    self->symbols = fd_range_table_new ();
    self->plt_names = g_string_chunk_new (1024);
    fd_elf_add_symbols (self->elf, self->symbols);
    if (get_debug_elf (self) != self->elf)
      fd_elf_add_symbols (self->debug_file->elf, self->symbols);
    fd_elf_add_plt_symbols (self->elf, self->symbols, self->plt_names);
    fd_range_table_sort_names (self->symbols);
  }
  return self->symbols;
}

static guint64
find_image_start (const FdBinary *self)
{
  const GElf_Phdr *first = self->segments->len > 0 ? &g_array_index (self->segments, GElf_Phdr, 0) : NULL;

  return first ? first->p_vaddr - first->p_offset : 0;
}

gboolean
fd_binary_is_fixed_at (const FdBinary *self, guint64 address)
{
  return find_image_start (self) > 0 && address >= find_image_start (self);
}

/* The address by which the file's own tables know the code. */
static guint64
linked_address (const FdBinary *self, const FdMapping *mapping, guint64 address)
{
  if (mapping == NULL || self->segments->len == 0)
    return address;

  const GElf_Phdr *segments = &g_array_index (self->segments, GElf_Phdr, 0);
  guint64 image_start = find_image_start (self);
  guint64 offset = address - mapping->start + mapping->offset;

  /* For a program with a fixed place, some tools print the address in memory. */
  if (mapping->end == 0)
    return fd_binary_is_fixed_at (self, address) ? address : image_start + address;
  for (guint i = 0; i < self->segments->len; i++)
    if ((segments[i].p_flags & PF_X) && offset - segments[i].p_offset < segments[i].p_filesz)
      return offset - segments[i].p_offset + segments[i].p_vaddr;

  /* A debug file has lost the offsets of its code. */
  return image_start + offset;
}

const char *
fd_binary_find_symbol (FdBinary *self, const FdMapping *mapping, guint64 address)
{
  return fd_range_table_find (get_symbols (self), linked_address (self, mapping, address));
}

void
fd_binary_describe (FdBinary *self, const FdMapping *mapping, guint64 address, GArray *frames)
{
  guint first = frames->len;

  if (get_debug_info (self))
    fd_debug_info_describe (self->debug_info, linked_address (self, mapping, address), frames);

  /* The symbol is what other tools show, and DWARF gives a static C++ function no more than its last name. */
  const char *symbol = fd_binary_find_symbol (self, mapping, address);
  if (symbol && frames->len == first)
    g_array_append_vals (frames, &(FdSourceFrame){ .name = symbol }, 1);
  else if (symbol)
    g_array_index (frames, FdSourceFrame, first).name = symbol;
}

/* Go, and code built without unwind tables, have their rules among the debug information. */
Dwarf_Frame *
fd_binary_find_frame (FdBinary *self, guint64 offset)
{
  guint64 address = linked_address (self, &(FdMapping){ .end = G_MAXUINT64 }, offset);
  Dwarf_Frame *frame = NULL;

  if (!self->has_sought_frames) {
    self->has_sought_frames = TRUE;
    self->eh_frame = dwarf_getcfi_elf (self->elf);
    self->has_debug_frame = has_dwarf_section (get_debug_elf (self), "frame");
  }
  if (self->eh_frame && dwarf_cfi_addrframe (self->eh_frame, address, &frame) == 0)
    return frame;
  return self->has_debug_frame && get_debug_info (self) ? fd_debug_info_find_frame (self->debug_info, address)
                                                        : NULL;
}

gboolean
fd_binary_is_in_plt (const FdBinary *self, guint64 offset)
{
  return fd_elf_is_in_plt (self->elf, linked_address (self, &(FdMapping){ .end = G_MAXUINT64 }, offset));
}

FdSpan
fd_symbol_without_version (const char *name)
{
  return (FdSpan){ name, g_str_has_suffix (name, "@plt") ? strlen (name) : strcspn (name, "@") };
}
