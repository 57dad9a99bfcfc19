/* Reads XML as a stream of elements. */

#include "formats/readers/common/fd-xml.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>

#define BLOCK_SIZE ((gsize) 64 << 10)

static void
note_root_cb (GMarkupParseContext *context, const char *name, const char **names, const char **values,
              gpointer root, GError **error)
{
  *(char **) root = g_strdup (name);
  g_set_error_literal (error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "enough was read");
}

gboolean
fd_xml_has_root (FdSpan head, const char *name)
{
  static const GMarkupParser parser = { .start_element = note_root_cb };
  g_autofree char *root = NULL;
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, (gpointer) &root, NULL);

  g_markup_parse_context_parse (context, head.data, (gssize) head.length, NULL);
  return g_strcmp0 (root, name) == 0;
}

/* A block ends after a tag where it can, and so never within a character. */
static FdSpan
peek_block (FdInput *input)
{
  FdSpan block = fd_input_peek (input, BLOCK_SIZE);
  const char *last = memrchr (block.data, '>', block.length);

  return last ? fd_span_between (block.data, last + 1) : block;
}

gboolean
fd_xml_read (FdInput *input, const GMarkupParser *parser, gpointer data, GError **error)
{
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (parser, 0, data, NULL);
  g_autoptr (GError) cause = NULL;

  for (FdSpan block; (block = peek_block (input)).length > 0; fd_input_consume (input, block.length)) {
    g_autofree char *text = fd_span_to_string (block); /* Old pictures cut labels within a character. */

    if (!g_markup_parse_context_parse (context, text, -1, &cause))
      return fd_fail (error, FD_ERROR_DAMAGED,
                      cause->domain == G_MARKUP_ERROR ? _ ("the XML is damaged: %s") : "%s", cause->message);
  }
  if (!g_markup_parse_context_end_parse (context, NULL))
    fd_input_mark_cut_short (input);
  return TRUE;
}

const char *
fd_xml_get (const char **names, const char **values, const char *name)
{
  for (gsize i = 0; names[i]; i++)
    if (g_str_equal (names[i], name))
      return values[i];
  return "";
}
