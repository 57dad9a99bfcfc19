/* Prints a table of saved traces or comparisons. */

#include "cli/fd-saved-items.h"

#include "base/fd-text.h"
#include "cli/fd-terminal.h"

#include <glib/gi18n.h>

#define LONGEST_NOTES 60

char *
fd_format_date (gint64 date)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (date / G_USEC_PER_SEC);

  return time ? g_date_time_format (time, "%F %T") : g_strdup ("");
}

static void
add_details (FdTextTable *table, const FdLibraryEntry *entry)
{
  gboolean is_trace = entry->kind == FD_STORED_TRACE;

  if (entry->problem) {
    fd_text_table_add_many (table, "", "", is_trace ? "" : NULL);
  } else if (is_trace) {
    fd_text_table_take (table, g_strdup_printf ("%u", entry->n_runs));
    fd_text_table_take (table, fd_format_value (entry->total, entry->unit));
    fd_text_table_add (table, entry->format);
  } else {
    fd_text_table_add_many (table, entry->sides[FD_BEFORE].name, entry->sides[FD_AFTER].name);
  }
}

void
fd_print_entries (const GPtrArray *entries, FdStoredKind kind)
{
  g_autoptr (FdTextTable) table = fd_text_table_new (kind == FD_STORED_TRACE ? "rllrrll" : "rlllll");

  fd_text_table_add_many (table, _ ("Id"), _ ("Name"), _ ("Last Modified"));
  if (kind == FD_STORED_TRACE)
    fd_text_table_add_many (table, _ ("Runs"), _ ("Total"), _ ("Format"), _ ("Notes"));
  else
    fd_text_table_add_many (table, _ ("Before"), _ ("After"), _ ("Notes"));

  for (guint i = 0; i < entries->len; i++) {
    const FdLibraryEntry *entry = g_ptr_array_index (entries, i);

    fd_text_table_take (table, g_strdup_printf ("%u", i + 1));
    fd_text_table_add (table, entry->name);
    fd_text_table_take (table, fd_format_date (entry->date));
    add_details (table, entry);
    fd_text_table_take (table, entry->problem
                                   ? g_strdup_printf (_ ("Cannot be read: %s"), entry->problem)
                                   : fd_text_abridge (entry->notes ? entry->notes : "", LONGEST_NOTES));
  }
  fd_terminal_print_table (table);
}
