/* libdwfl would find debug files for us, but it also asks debuginfod servers, and we never use the network.
 */

#include "formats/symbols/fd-binary.h"

#include "formats/input/fd-bytes.h"
#include "formats/symbols/fd-range-table.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <glib/gstdio.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

struct FdBinary {
  char *path;
  Elf *elf;
  char *build_id;
  GArray *segments; /* GElf_Phdr, of those that are loaded. */

  /* These are read at the first question. */
  GArray *symbols;
  FdBinary *debug_file;
  FdDebugInfo *debug_info;
};

static gpointer
choose_elf_version (gpointer unused)
{
  elf_version (EV_CURRENT);
  return NULL;
}

/* Merely opening a device or a named pipe can block or have effects, and a trace may name any path. */
static Elf *
open_elf (const char *path)
{
  static GOnce once = G_ONCE_INIT;
  int fd =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0) : -1;

  if (fd < 0)
    return NULL;

  g_once (&once, choose_elf_version, NULL);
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

FdBinary *
fd_binary_open (const char *path)
{
  Elf *elf = open_elf (path);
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

void
fd_binary_free (FdBinary *self)
{
  g_clear_pointer (&self->debug_info, fd_debug_info_free);
  g_clear_pointer (&self->debug_file, fd_binary_free);
  g_clear_pointer (&self->symbols, g_array_unref);
  g_array_unref (self->segments);
  g_free (self->build_id);
  elf_end (self->elf);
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

static FdBinary *
open_by_build_id (const char *folder, const char *build_id)
{
  if (strlen (build_id) <= 2 || strchr (build_id, '/'))
    return NULL;

  g_autofree char *path = g_strdup_printf ("%s/.build-id/%.2s/%s.debug", folder, build_id, build_id + 2);
  return open_build (path, build_id);
}

FdBinary *
fd_binary_open_for_mapping (const FdMapping *mapping)
{
  FdBinary *self = *mapping->build_id ? open_build (mapping->path, mapping->build_id) : NULL;

  return self ? self : open_by_build_id (SYSTEM_DEBUG_FOLDER, mapping->build_id);
}

/* The folders are those in which gdb looks. */
static FdBinary *
open_debug_file (const FdBinary *self)
{
  static const char *const folders[][2] = { { "", "" }, { "", ".debug" }, { SYSTEM_DEBUG_FOLDER, "" } };
  GElf_Word checksum = 0;
  const char *link = dwelf_elf_gnu_debuglink (self->elf, &checksum);
  g_autofree char *folder = g_path_get_dirname (self->path);
  FdBinary *found = open_by_build_id (SYSTEM_DEBUG_FOLDER, self->build_id);

  for (gsize i = 0; link && found == NULL && i < G_N_ELEMENTS (folders); i++) {
    g_autofree char *path = g_build_filename (folders[i][0], folder, folders[i][1], link, NULL);

    found = open_build (path, self->build_id);
  }
  return found;
}

static void
add_section_symbols (GArray *symbols, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Ehdr file = { 0 };
  GElf_Sym symbol;

  /* On 32-bit Arm, the lowest bit only says that the function is in Thumb code. */
  guint64 mask = gelf_getehdr (elf, &file) && file.e_machine == EM_ARM ? ~(guint64) 1 : G_MAXUINT64;

  for (int i = 0; gelf_getsym (data, i, &symbol); i++) {
    const char *name = elf_strptr (elf, header->sh_link, symbol.st_name);
    int type = GELF_ST_TYPE (symbol.st_info);
    guint64 start = symbol.st_value & mask;

    if ((type == STT_FUNC || type == STT_GNU_IFUNC) && symbol.st_shndx != SHN_UNDEF && name && *name)
      fd_range_table_add (symbols, start, start + MAX (symbol.st_size, 1), name);
  }
}

static void
add_symbols (GArray *symbols, Elf *elf)
{
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section));)
    if (gelf_getshdr (section, &header) && (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
      add_section_symbols (symbols, elf, section, &header);
}

static void
read_names (FdBinary *self)
{
  self->symbols = fd_range_table_new ();
  add_symbols (self->symbols, self->elf);
  self->debug_info = fd_debug_info_new (self->elf);
  self->debug_file = self->debug_info ? NULL : open_debug_file (self);
  if (self->debug_file) {
    add_symbols (self->symbols, self->debug_file->elf);
    self->debug_info = fd_debug_info_new (self->debug_file->elf);
  }
  fd_range_table_sort_names (self->symbols);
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

void
fd_binary_describe (FdBinary *self, const FdMapping *mapping, guint64 address, GArray *frames)
{
  guint64 linked = linked_address (self, mapping, address);

  if (self->symbols == NULL)
    read_names (self);
  if (self->debug_info)
    fd_debug_info_describe (self->debug_info, linked, frames);

  /* The symbol is what other tools show, and DWARF gives a static C++ function no more than its last name. */
  const char *symbol = fd_range_table_find (self->symbols, linked);
  if (symbol && frames->len == 0)
    g_array_append_vals (frames, &(FdSourceFrame){ .name = symbol }, 1);
  else if (symbol)
    g_array_index (frames, FdSourceFrame, 0).name = symbol;
}
