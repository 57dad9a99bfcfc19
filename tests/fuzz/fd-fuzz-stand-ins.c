/* These take the place of the core's functions of the same names, so that an input starts no program and no
 * thread, and takes the same path every time. */

#include "fd-fuzz.h"

#include "base/fd-parallel.h"
#include "formats/input/fd-converter.h"

struct FdConverter {
  FdInput *output;
};

static FdSpan converter_output;

void
fd_fuzz_set_converter_output (FdSpan output)
{
  converter_output = output;
}

FdConverter *
fd_converter_start (FdInput *trace, const char *const *argv, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (converter_output.data, converter_output.length);
  FdConverter *self = g_new (FdConverter, 1);

  self->output = fd_input_new_for_bytes (bytes);
  return self;
}

void
fd_converter_free (FdConverter *self)
{
  fd_input_free (self->output);
  g_free (self);
}

FdInput *
fd_converter_get_output (FdConverter *self)
{
  return self->output;
}

gboolean
fd_converter_finish (FdConverter *self)
{
  return TRUE;
}

char *
fd_converter_dup_messages (FdConverter *self)
{
  return g_strdup ("");
}

gboolean
fd_parallel_for (guint count, FdParallelFunc func, gpointer data, GError **error)
{
  for (guint i = 0; i < count; i++)
    if (!func (i, data, error))
      return FALSE;
  return TRUE;
}
