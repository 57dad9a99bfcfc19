/* Makes any text safe and short enough to show. */

#include "base/fd-text.h"

#define REPLACEMENT 0xfffd

static gunichar
printable (gunichar c)
{
  if (c == '\t' || c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029)
    return ' ';
  return g_unichar_iscntrl (c) || c == 0xfffe || c == 0xffff ? REPLACEMENT : c;
}

char *
fd_text_printable (const char *text)
{
  const char *rest = text;

  while (g_ascii_isprint (*rest))
    rest++;
  if (*rest == '\0')
    return g_strdup (text);

  g_autofree char *valid = g_utf8_make_valid (rest, -1);
  GString *result = g_string_new_len (text, rest - text);
  for (const char *c = valid; *c; c = g_utf8_next_char (c))
    g_string_append_unichar (result, printable (g_utf8_get_char (c)));
  return g_string_free (result, FALSE);
}

char *
fd_text_abridge (const char *text, guint max_characters)
{
  g_autofree char *whole = fd_text_printable (text);
  glong length = g_utf8_strlen (whole, -1);
  glong kept = MAX (max_characters, 1) - 1;

  if (length <= max_characters)
    return g_steal_pointer (&whole);

  g_autofree char *head = g_utf8_substring (whole, 0, kept - kept / 2);
  return g_strconcat (head, "…", g_utf8_offset_to_pointer (whole, length - kept / 2), NULL);
}

void
fd_text_add_line (GString *out, const char *opening, const char *text)
{
  g_autofree char *shown = fd_text_printable (text);

  g_string_append_printf (out, "%s%s\n", opening, shown);
}
