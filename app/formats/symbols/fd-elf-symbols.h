#pragma once

#include <glib.h>
#include <libelf.h>

/* NULL unless the file has the bytes of such a section. */
Elf_Scn *fd_elf_find_section (Elf *elf, const char *name);

/* These add to a range table of names. The first borrows them from the file. */
void fd_elf_add_symbols (Elf *elf, GArray *symbols);
void fd_elf_add_plt_symbols (Elf *elf, GArray *symbols, GStringChunk *names);

/* Whether the address is in one of the stubs through which a binary calls another. */
gboolean fd_elf_is_in_plt (Elf *elf, guint64 address);
