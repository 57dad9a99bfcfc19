#include "ui/library/fd-editing.h"

#include "ui/fd-toast.h"
#include "ui/library/fd-entry-words.h"
#include "ui/library/fd-saving.h"

#include <glib/gi18n.h>

#define SECONDS_TO_UNDO 10

static gboolean
edit (FdChore *chore, GError **error)
{
  g_autoptr (FdLibraryEntry) old = fd_library_entry_ref (chore->entry);

  chore->paths = g_strdupv ((char *[]){ old->path, NULL });
  return (g_str_equal (chore->notes, old->notes ? old->notes : "") ||
          fd_library_set_notes (old->kind, old->name, chore->notes, error)) &&
         fd_library_rename (old->kind, old->name, chore->name, error) &&
         fd_chore_find_entry (chore, old->kind, chore->name, error);
}

static void
edited_cb (FdChore *chore, FdPanel *panel)
{
  FdSession *session = fd_panel_get_session (panel);

  for (FdSide side = 0; side < FD_N_SIDES && !g_str_equal (chore->paths[0], chore->entry->path); side++) {
    const FdTrace *trace = fd_session_get_trace (session, side);

    if (trace && g_strcmp0 (trace->saved_path, chore->paths[0]) == 0)
      fd_show_as_saved (session, side, chore->entry);
  }
}

void
fd_edit_entry (gpointer panel, FdLibraryEntry *entry, FdNameQuestion question)
{
  FdChore *chore = fd_chore_new (edit, edited_cb);

  chore->entry = fd_library_entry_ref (entry);
  chore->name = g_strdup (entry->name);
  chore->notes = g_strdup (entry->notes);
  fd_name_dialog_present (panel, question, chore);
}

static gboolean
pin (FdChore *chore, GError **error)
{
  return fd_library_set_baseline (chore->name, error);
}

void
fd_pin_entry (gpointer panel, const FdLibraryEntry *entry)
{
  FdChore *chore = fd_chore_new (pin, NULL);

  chore->name = entry ? g_strdup (entry->name) : NULL;
  chore->outcome = entry
                       ? g_strdup_printf (_ ("Traces that you open are now compared with “%s”"), entry->name)
                       : g_strdup (_ ("Traces now open on their own"));
  fd_chore_start (chore, panel);
}

static gboolean
remove_all (FdChore *chore, GError **error)
{
  for (guint i = 0; i < chore->entries->len; i++) {
    const FdLibraryEntry *entry = g_ptr_array_index (chore->entries, i);

    if (!fd_library_remove (entry->kind, entry->name, error))
      return FALSE;
  }
  return TRUE;
}

static void
removed_cb (FdChore *chore, FdPanel *panel)
{
  guint count = chore->entries->len;
  g_autofree char *title = fd_entry_format_title (g_ptr_array_index (chore->entries, 0));
  g_autofree char *text =
      count == 1 ? g_strdup_printf (_ ("Removed “%s”"), title)
                 : g_strdup_printf (ngettext ("Removed %u item", "Removed %u items", count), count);

  g_object_set (fd_toast_for (panel, SECONDS_TO_UNDO, text), "button-label", _ ("_Undo"), "action-name",
                "library.undo", NULL);
}

void
fd_remove_entries (gpointer panel, GPtrArray *entries)
{
  FdChore *chore = fd_chore_new (remove_all, removed_cb);

  chore->entries = g_ptr_array_ref (entries);
  fd_chore_start (chore, panel);
}

static gboolean
restore_all (FdChore *chore, GError **error)
{
  guint count = chore->entries->len;
  g_autofree char *name = NULL;

  for (guint i = 0; i < count; i++) {
    const FdLibraryEntry *entry = g_ptr_array_index (chore->entries, i);

    g_free (name);
    if ((name = fd_library_restore (entry->kind, entry->name, error)) == NULL)
      return FALSE;
  }
  chore->outcome = count == 1
                       ? g_strdup_printf (_ ("Restored “%s”"), name)
                       : g_strdup_printf (ngettext ("Restored %u item", "Restored %u items", count), count);
  return TRUE;
}

void
fd_restore_entries (gpointer panel, GPtrArray *entries)
{
  FdChore *chore = fd_chore_new (restore_all, NULL);

  chore->entries = g_ptr_array_ref (entries);
  fd_chore_start (chore, panel);
}
