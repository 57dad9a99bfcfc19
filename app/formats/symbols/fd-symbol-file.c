/* Opens the file that the user gave for names, and tells its kind. */

#include "formats/symbols/fd-symbol-file.h"

#include "base/fd-error.h"
#include "formats/symbols/fd-binary.h"
#include "formats/symbols/fd-nm-listing.h"
#include "formats/symbols/fd-r8-mapping.h"

#include <glib/gi18n.h>

static gboolean
accept_elf (FdSymbolFile *self, FdInput *input, GError **error)
{
  self->elf_path = fd_input_get_seekable_path (input, error);
  if (self->elf_path == NULL)
    return FALSE;

  g_autoptr (FdBinary) binary = fd_binary_open (self->elf_path);
  return binary != NULL || fd_fail (error, FD_ERROR_DAMAGED, _ ("the ELF file is damaged"));
}

static gboolean
read_symbols (FdSymbolFile *self, FdInput *input, GError **error)
{
  FdSpan head = fd_input_peek (input, FD_PROBE_SIZE);

  if (fd_span_has_prefix (head, ELFMAG))
    return accept_elf (self, input, error);
  if (fd_r8_mapping_probe (head))
    self->r8_mapping = fd_r8_mapping_read (input);
  else if (fd_nm_listing_probe (head))
    self->nm_listing = fd_nm_listing_read (input, self->strings);

  if (!fd_input_check (input, error))
    return FALSE;
  if (fd_input_is_cut_short (input))
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the file was cut short"));
  return self->r8_mapping || self->nm_listing ||
         fd_fail (error, FD_ERROR_FORMAT,
                  _ ("this is not an ELF file, an nm listing or a ProGuard or R8 mapping"));
}

FdSymbolFile *
fd_symbol_file_open (const char *path, FdProgress *progress, GError **error)
{
  g_autoptr (FdSymbolFile) self = g_new0 (FdSymbolFile, 1);
  g_autofree char *shown = g_filename_display_name (path);

  self->name = g_strdup (fd_path_tail (shown));
  self->strings = g_string_chunk_new (1024);
  self->input = fd_input_open (path, progress, error);
  self->content = self->input ? fd_content_unwrap (self->input, 0, error) : NULL;
  if (self->content && read_symbols (self, self->content->plain, error))
    return g_steal_pointer (&self);

  g_prefix_error (error, "%s: ", shown);
  return NULL;
}

void
fd_symbol_file_free (FdSymbolFile *self)
{
  g_clear_pointer (&self->nm_listing, g_array_unref);
  g_clear_pointer (&self->r8_mapping, g_hash_table_unref);
  g_clear_pointer (&self->content, fd_content_free);
  g_clear_pointer (&self->input, fd_input_free);
  g_string_chunk_free (self->strings);
  g_free (self->name);
  g_free (self);
}
