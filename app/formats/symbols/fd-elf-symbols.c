/* Reads the names of an ELF file's functions, and makes up those of its stubs, as in "memcpy@plt". */

#include "formats/symbols/fd-elf-symbols.h"

#include "formats/input/fd-bytes.h"
#include "formats/symbols/fd-range-table.h"

#include <gelf.h>

#define STUB_SIZE 16U

static const char *const plt_sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };

Elf_Scn *
fd_elf_find_section (Elf *elf, const char *name)
{
  gsize names = 0;
  GElf_Shdr header;

  elf_getshdrstrndx (elf, &names);
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section));)
    if (gelf_getshdr (section, &header) && header.sh_type != SHT_NOBITS &&
        g_strcmp0 (elf_strptr (elf, names, header.sh_name), name) == 0)
      return section;
  return NULL;
}

static guint
machine_of (Elf *elf)
{
  GElf_Ehdr header;

  return gelf_getehdr (elf, &header) ? header.e_machine : EM_NONE;
}

/* Assembly often gives no size. Such a function runs to the next one, or else to the end of its section. */
static guint64
size_of (Elf *elf, const GElf_Sym *symbol)
{
  GElf_Shdr section;

  if (symbol->st_size > 0 || !gelf_getshdr (elf_getscn (elf, symbol->st_shndx), &section))
    return symbol->st_size;
  return section.sh_addr + section.sh_size - symbol->st_value;
}

static void
add_section_symbols (GArray *symbols, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Sym symbol;

  /* On 32-bit Arm, the lowest bit only says that the function is in Thumb code. */
  guint64 mask = machine_of (elf) == EM_ARM ? ~(guint64) 1 : G_MAXUINT64;

  for (int i = 0; gelf_getsym (data, i, &symbol); i++) {
    int type = GELF_ST_TYPE (symbol.st_info);
    gboolean is_code = (type == STT_FUNC || type == STT_GNU_IFUNC) && symbol.st_shndx != SHN_UNDEF;
    const char *name = is_code ? elf_strptr (elf, header->sh_link, symbol.st_name) : NULL;
    guint64 start = symbol.st_value & mask;

    /* In a stripped file, the next name may be far beyond the function's end. */
    if (name && *name)
      fd_range_table_add (
          symbols, start,
          start + MAX (header->sh_type == SHT_SYMTAB ? size_of (elf, &symbol) : symbol.st_size, 1), name);
  }
}

void
fd_elf_add_symbols (Elf *elf, GArray *symbols)
{
  Elf_Scn *section = fd_elf_find_section (elf, ".symtab");
  GElf_Shdr header;

  /* A stripped file has only those that it exports, which the whole table has too. */
  section = section ? section : fd_elf_find_section (elf, ".dynsym");
  if (gelf_getshdr (section, &header))
    add_section_symbols (symbols, elf, section, &header);
}

/* A stub jumps through a slot, and a relocation says which function the loader puts there. */
static void
find_slots (Elf *elf, const char *section_name, GHashTable *slots)
{
  Elf_Scn *section = fd_elf_find_section (elf, section_name);
  GElf_Shdr header, table;
  GElf_Rela relocation;
  GElf_Sym symbol;

  if (!gelf_getshdr (section, &header) || !gelf_getshdr (elf_getscn (elf, header.sh_link), &table))
    return;

  Elf_Data *relocations = elf_getdata (section, NULL);
  Elf_Data *symbols = elf_getdata (elf_getscn (elf, header.sh_link), NULL);
  for (int i = 0; gelf_getrela (relocations, i, &relocation); i++) {
    guint64 type = GELF_R_TYPE (relocation.r_info);

    if ((type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT) &&
        gelf_getsym (symbols, (int) GELF_R_SYM (relocation.r_info), &symbol))
      g_hash_table_insert (slots, GSIZE_TO_POINTER (relocation.r_offset),
                           elf_strptr (elf, table.sh_link, symbol.st_name));
  }
}

/* The slot of "jmp *OFFSET(%rip)", or 0. */
static guint64
slot_of_x86_stub (FdSpan code, guint64 address)
{
  const char *jump = memmem (code.data, code.length, "\xff\x25", 2);
  gsize at = jump ? (gsize) (jump - code.data) + 2 : 0;

  return jump ? address + at + 4 + (guint64) (gint32) fd_bytes_number (code, at, 4) : 0;
}

/* The slot of "adrp x16, PAGE; ldr x17, [x16, OFFSET]", or 0. */
static guint64
slot_of_arm_stub (FdSpan code, guint64 address)
{
  for (gsize at = 0; at + 8 <= code.length; at += 4) {
    guint64 page = fd_bytes_number (code, at, 4);
    guint64 load = fd_bytes_number (code, at + 4, 4);
    gint64 n_pages = (gint64) (((page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3)) << 43) >> 43;

    if ((page & 0x9f00001f) == 0x90000010 && (load & 0xffc003ff) == 0xf9400211)
      return ((address + at) / 4096 + (guint64) n_pages) * 4096 + (load >> 10 & 0xfff) * 8;
  }
  return 0;
}

static void
add_stubs (Elf *elf, Elf_Scn *section, GHashTable *slots, GArray *symbols, GStringChunk *names)
{
  const Elf_Data *data = section ? elf_getdata (section, NULL) : NULL;
  gboolean is_x86 = machine_of (elf) == EM_X86_64;
  GElf_Shdr header;

  if (data == NULL || data->d_buf == NULL || !gelf_getshdr (section, &header))
    return;

  gsize size = header.sh_entsize >= STUB_SIZE / 2 ? header.sh_entsize : STUB_SIZE;
  for (gsize at = 0; at < data->d_size; at += MIN (size, data->d_size)) {
    FdSpan code = fd_bytes_part ((FdSpan){ data->d_buf, data->d_size }, at, size);
    guint64 address = header.sh_addr + at;
    const char *name = g_hash_table_lookup (
        slots, GSIZE_TO_POINTER ((is_x86 ? slot_of_x86_stub : slot_of_arm_stub) (code, address)));
    g_autofree char *stub = name ? g_strconcat (name, "@plt", NULL) : NULL;

    if (stub)
      fd_range_table_add (symbols, address, address + code.length, g_string_chunk_insert (names, stub));
  }
}

void
fd_elf_add_plt_symbols (Elf *elf, GArray *symbols, GStringChunk *names)
{
  g_autoptr (GHashTable) slots = g_hash_table_new (NULL, NULL);

  find_slots (elf, ".rela.plt", slots);
  if (fd_elf_find_section (elf, ".plt.got"))
    find_slots (elf, ".rela.dyn", slots);
  for (gsize i = 0; i < G_N_ELEMENTS (plt_sections); i++)
    add_stubs (elf, fd_elf_find_section (elf, plt_sections[i]), slots, symbols, names);
}

gboolean
fd_elf_is_in_plt (Elf *elf, guint64 address)
{
  GElf_Shdr header;

  for (gsize i = 0; i < G_N_ELEMENTS (plt_sections); i++)
    if (gelf_getshdr (fd_elf_find_section (elf, plt_sections[i]), &header) &&
        address - header.sh_addr < header.sh_size)
      return TRUE;
  return FALSE;
}
