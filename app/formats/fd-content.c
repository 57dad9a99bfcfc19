/* Undoes a file's wrappers, chooses its reader, and runs that. */

#include "formats/fd-content.h"

#include "base/fd-error.h"
#include "formats/fd-unreadable.h"
#include "formats/folders/fd-zip.h"
#include "formats/input/fd-wrappers.h"
#include "formats/json/fd-json-probe.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

static gboolean
go_deeper (FdContent *self, GError **error)
{
  return ++self->depth <= FD_MAX_WRAPPERS ||
         fd_fail (error, FD_ERROR_LIMIT, _ ("it is wrapped more often than the limit of %u times"),
                  FD_MAX_WRAPPERS);
}

FdContent *
fd_content_unwrap (FdInput *input, guint depth, GError **error)
{
  g_autoptr (FdContent) self = g_new0 (FdContent, 1);

  self->depth = depth;
  self->layers = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_input_free);
  for (self->plain = input; (input = fd_unwrap_once (self->plain)); self->plain = input) {
    g_ptr_array_insert (self->layers, 0, input);
    if (!go_deeper (self, error))
      return NULL;
  }
  return g_steal_pointer (&self);
}

static gboolean
explain_unknown (FdInput *input, FdSpan head, GError **error)
{
  if (!fd_input_check (input, error))
    return FALSE;
  if (fd_input_is_cut_short (input))
    return fd_fail (error, FD_ERROR_DAMAGED, _ ("the file was cut short before anything that can be read"));
  if (fd_span_trim (head).length == 0)
    return fd_fail (error, FD_ERROR_FORMAT, _ ("the file is empty"));
  if (!fd_json_check_unknown (head, error) || !fd_unreadable_check_unknown (head, error))
    return FALSE;

  /* Text may be unknown only for its line ends, which reading a line tells. */
  if (!memchr (head.data, '\0', head.length) && fd_span_contains (head, "\r"))
    fd_input_next_line (input, &head);
  return fd_input_check (input, error) &&
         fd_fail (error, FD_ERROR_FORMAT, _ ("this is not a trace in any format that Flamediff reads"));
}

static gboolean
choose_reader (FdContent *self, GError **error)
{
  FdSpan head = fd_input_peek (self->plain, FD_PROBE_SIZE);

  if (fd_zip_probe (head))
    return go_deeper (self, error);
  if (!fd_unreadable_check_content (head, error))
    return FALSE;
  self->reader = fd_reader_for_content (head);
  return self->reader != NULL || explain_unknown (self->plain, head, error);
}

FdContent *
fd_content_recognize (FdInput *input, guint depth, GError **error)
{
  g_autoptr (FdContent) self = fd_content_unwrap (input, depth, error);

  return self && choose_reader (self, error) ? g_steal_pointer (&self) : NULL;
}

void
fd_content_free (FdContent *self)
{
  g_ptr_array_unref (self->layers);
  g_free (self);
}

gboolean
fd_content_read (FdContent *self, FdBuilder *builder, GError **error)
{
  g_autoptr (GError) reader_error = NULL;

  fd_input_watch (self->plain, builder);
  gboolean succeeded = self->reader->read (self->plain, builder, &reader_error);
  fd_input_watch (self->plain, NULL);

  /* When the input or the builder stopped, the reader only saw an early end, and they know why. */
  if (!fd_input_check (self->plain, error))
    return FALSE;
  if (!succeeded && !fd_builder_has_failed (builder)) {
    g_propagate_error (error, g_steal_pointer (&reader_error));
    return FALSE;
  }
  if (fd_input_is_cut_short (self->plain))
    fd_builder_mark_cut_short (builder, _ ("The file was cut short; this is the part that could be read."));
  return TRUE;
}
