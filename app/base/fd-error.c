/* The kinds of error, and a failure in one statement. */

#include "base/fd-error.h"

G_DEFINE_QUARK (fd - error - quark, fd_error)

gboolean
fd_fail (GError **error, FdError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (FD_ERROR, (int) code, format, arguments));
  va_end (arguments);
  return FALSE;
}
