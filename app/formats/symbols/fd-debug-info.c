/* Finds the source line of an address in DWARF, and the functions that are inlined there. */

#include "formats/symbols/fd-debug-info.h"

#include "formats/symbols/fd-range-table.h"
#include "model/fd-profile.h"

#include <dwarf.h>

/* libdw's own searches need an index that clang does not write, and walk a whole unit for each address. */
struct FdDebugInfo {
  Dwarf *dwarf;
  GArray *units;         /* Ranges whose data are the `addr` of an entry. */
  GHashTable *functions; /* From a unit to such ranges, made when first needed. */
};

static int
add_ranges (Dwarf_Die *entry, void *table)
{
  Dwarf_Addr base = 0, start = 0, end = 0;

  /* Code that the linker discarded is left at address 0. */
  for (ptrdiff_t next = 0; (next = dwarf_ranges (entry, next, &base, &start, &end)) > 0;)
    if (start > 0 && start < end)
      fd_range_table_add (table, start, end, entry->addr);
  return DWARF_CB_OK;
}

FdDebugInfo *
fd_debug_info_new (Elf *elf)
{
  Dwarf *dwarf = dwarf_begin_elf (elf, DWARF_C_READ, NULL);
  Dwarf_Die entry;

  if (dwarf == NULL)
    return NULL;

  FdDebugInfo *self = g_new0 (FdDebugInfo, 1);
  self->dwarf = dwarf;
  self->units = fd_range_table_new ();
  self->functions = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  for (Dwarf_CU *unit = NULL; dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;)
    if (entry.addr)
      add_ranges (&entry, self->units);
  fd_range_table_sort (self->units);
  return self;
}

void
fd_debug_info_free (FdDebugInfo *self)
{
  g_hash_table_unref (self->functions);
  g_array_unref (self->units);
  dwarf_end (self->dwarf);
  g_free (self);
}

static gboolean
find_entry (FdDebugInfo *self, const GArray *table, guint64 address, Dwarf_Die *entry)
{
  gconstpointer found = fd_range_table_find (table, address);

  return found && dwarf_die_addr_die (self->dwarf, (void *) found, entry);
}

static const GArray *
functions_of (FdDebugInfo *self, Dwarf_Die *unit)
{
  GArray *table = g_hash_table_lookup (self->functions, unit->addr);

  if (table == NULL) {
    table = fd_range_table_new ();
    dwarf_getfuncs (unit, add_ranges, table, 0);
    fd_range_table_sort (table);
    g_hash_table_insert (self->functions, unit->addr, table);
  }
  return table;
}

/* Moves `scope` to its child that holds the address. */
static gboolean
descend (Dwarf_Die *scope, guint64 address)
{
  int status = dwarf_child (scope, scope);

  while (status == 0 && dwarf_haspc (scope, address) <= 0)
    status = dwarf_siblingof (scope, scope);
  return status == 0;
}

/* dwarf_decl_file() takes file 0 for none, but in DWARF 5 it is the unit's own, and clang uses it. */
static const char *
file_of (Dwarf_Die *entry, guint attribute_name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word index = 0;
  Dwarf_Half version = 0;
  Dwarf_Files *files = NULL;
  Dwarf_Die unit;

  if (dwarf_formudata (dwarf_attr_integrate (entry, attribute_name, &attribute), &index) != 0 ||
      !dwarf_cu_die (attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
      (index == 0 && version < 5) || dwarf_getsrcfiles (&unit, &files, NULL) != 0)
    return NULL;
  return dwarf_filesrc (files, index, NULL, NULL);
}

static void
add_frame (GArray *frames, Dwarf_Die *function)
{
  Dwarf_Attribute attribute;
  const char *name = dwarf_formstring (dwarf_attr_integrate (function, DW_AT_linkage_name, &attribute));

  name = name ? name : dwarf_diename (function);
  g_array_append_vals (
      frames, &(FdSourceFrame){ name ? name : "[inlined]", file_of (function, DW_AT_decl_file), 0 }, 1);
}

/* GCC does not say where a lambda is declared, so it gets the file of the line. It also leaves some inlined
 * code unmarked, whose line is one of another file and means nothing in this one. */
static void
set_innermost_line (GArray *frames, const char *file, guint64 line)
{
  FdSourceFrame *frame = &g_array_index (frames, FdSourceFrame, frames->len - 1);

  frame->file = frame->file ? frame->file : file;
  if (file == NULL || g_str_equal (fd_path_tail (file), fd_path_tail (frame->file)))
    frame->line = (guint32) line;
}

void
fd_debug_info_describe (FdDebugInfo *self, guint64 address, GArray *frames)
{
  Dwarf_Die unit, scope;
  int line = 0;

  if (!find_entry (self, self->units, address, &unit) ||
      !find_entry (self, functions_of (self, &unit), address, &scope))
    return;

  add_frame (frames, &scope);
  while (descend (&scope, address)) {
    Dwarf_Attribute attribute;
    Dwarf_Word call_line = 0;

    if (dwarf_tag (&scope) == DW_TAG_inlined_subroutine) {
      dwarf_formudata (dwarf_attr (&scope, DW_AT_call_line, &attribute), &call_line);
      set_innermost_line (frames, file_of (&scope, DW_AT_call_file), call_line);
      add_frame (frames, &scope);
    }
  }

  Dwarf_Line *row = dwarf_getsrc_die (&unit, address);
  dwarf_lineno (row, &line);
  set_innermost_line (frames, dwarf_linesrc (row, NULL, NULL), (guint64) MAX (line, 0));
}

Dwarf_Frame *
fd_debug_info_find_frame (FdDebugInfo *self, guint64 address)
{
  Dwarf_CFI *rules = dwarf_getcfi (self->dwarf);
  Dwarf_Frame *frame = NULL;

  return rules && dwarf_cfi_addrframe (rules, address, &frame) == 0 ? frame : NULL;
}
