/* Looks up a message's strings, and keeps its first fault. */

#include "formats/readers/pprof/fd-pprof-private.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>

void
fd_pprof_fail (FdPprof *self, FdSpan part, const char *cause)
{
  if (self->error == NULL)
    fd_fail (&self->error, FD_ERROR_DAMAGED, _ ("byte %lu: %s"),
             (unsigned long) (part.data - self->message.data), cause);
}

void
fd_pprof_miss (FdPprof *self, FdSpan part, const char *cause)
{
  if (!self->is_cut_short)
    fd_pprof_fail (self, part, cause);
}

FdSpan
fd_pprof_string (FdPprof *self, FdSpan part, guint64 index)
{
  if (index < self->lists[FD_PPROF_STRING]->len)
    return fd_pprof_item (self, FD_PPROF_STRING, (guint) index);
  fd_pprof_miss (self, part, _ ("a name is not in the table of strings"));
  return FD_NO_SPAN;
}

FdSpan
fd_pprof_text (FdPprof *self, FdSpan part, guint32 field)
{
  return fd_pprof_string (self, part, fd_protobuf_find (part, field).value);
}
