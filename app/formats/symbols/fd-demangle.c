/* Has libiberty make C++ and Rust names readable. */

#include "formats/symbols/fd-demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* Back references let a name of 200 bytes stand for one of gigabytes. */
#define LONGEST_NAME ((gsize) 64 << 10)

typedef struct {
  GString *text;
  jmp_buf too_long;
} Output;

/* libiberty has no way to stop early, but these demanglers keep their state on the stack. */
static void
append (const char *text, size_t length, void *data)
{
  Output *output = data;

  g_string_append_len (output->text, text, (gssize) length);
  if (output->text->len > LONGEST_NAME)
    longjmp (output->too_long, 1);
}

/* Rust's older names are valid C++ names too, so Rust goes first. */
static gboolean
write_name (const char *mangled, Output *output)
{
  if (setjmp (output->too_long) != 0)
    return FALSE;
  if (rust_demangle_callback (mangled, DMGL_PARAMS, append, output))
    return TRUE;
  g_string_truncate (output->text, 0);
  return cplus_demangle_v3_callback (mangled, DMGL_PARAMS | DMGL_ANSI, append, output);
}

char *
fd_demangle (const char *name)
{
  if (name[0] != '_' || (name[1] != 'Z' && name[1] != 'R'))
    return NULL;

  /* As in "_Znwm@plt", what follows the @ is the linker's. */
  const char *suffix = strchrnul (name, '@');
  g_autofree char *mangled = g_strndup (name, (gsize) (suffix - name));
  g_autoptr (GString) text = g_string_new (NULL);

  return write_name (mangled, &(Output){ .text = text }) ? g_strconcat (text->str, suffix, NULL) : NULL;
}
