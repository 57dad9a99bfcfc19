#include "formats/symbols/fd-r8-mapping.h"

#define ARROW " -> "

typedef struct {
  GHashTable *mapping;
  char *short_class;
  char *method; /* The last method's line, held back in case a comment says that R8 made it up. */
} Parser;

GHashTable *
fd_r8_mapping_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

void
fd_r8_mapping_add_class (GHashTable *mapping, FdSpan short_class, FdSpan real_class)
{
  g_hash_table_insert (mapping, fd_span_to_string (short_class), fd_span_to_string (real_class));
}

/* Frames have no line numbers, so of the methods with one short name, the last and outermost wins. */
void
fd_r8_mapping_add_method (GHashTable *mapping, FdSpan short_class, FdSpan short_name, FdSpan real_name)
{
  g_autofree char *class = fd_span_to_string (short_class);
  g_autofree char *name = fd_span_to_string (short_name);
  g_autofree char *real = fd_span_to_string (real_name);
  const char *real_class = g_hash_table_lookup (mapping, class);

  g_hash_table_insert (mapping, g_strconcat (class, " ", name, NULL),
                       strchr (real, '.') ? g_strdup (real) : g_strconcat (real_class, ".", real, NULL));
}

static gboolean
split_at_arrow (FdSpan line, FdSpan *real, FdSpan *shortened)
{
  const char *arrow = memmem (line.data, line.length, ARROW, strlen (ARROW));

  if (arrow == NULL)
    return FALSE;
  *real = fd_span_trim (fd_span_between (line.data, arrow));
  *shortened = fd_span_between (arrow + strlen (ARROW), fd_span_end (line));
  return TRUE;
}

static gboolean
parse_class (FdSpan line, FdSpan *real, FdSpan *shortened)
{
  return fd_span_has_suffix (line, ":") && line.data[0] != '#' &&
         split_at_arrow ((FdSpan){ line.data, line.length - 1 }, real, shortened);
}

gboolean
fd_r8_mapping_probe (FdSpan head)
{
  FdSpan real, shortened;

  while (head.length > 0)
    if (parse_class (fd_span_trim (fd_span_take_until (&head, '\n')), &real, &shortened))
      return TRUE;
  return FALSE;
}

static void
commit_method (Parser *self)
{
  g_autofree char *line = g_steal_pointer (&self->method);
  FdSpan real, shortened;

  if (split_at_arrow (fd_span (line), &real, &shortened) && fd_span_contains (real, "(")) {
    FdSpan start = fd_span_take_until (&real, '(');

    fd_r8_mapping_add_method (self->mapping, fd_span (self->short_class), shortened,
                              fd_span_take_last_word (&start));
  }
}

static void
read_line (Parser *self, FdSpan line)
{
  FdSpan real, shortened;

  if (line.length == 0 || line.data[0] == '#') {
    if (fd_span_contains (line, "com.android.tools.r8.synthesized"))
      g_clear_pointer (&self->method, g_free);
    return;
  }

  commit_method (self);
  if (parse_class (line, &real, &shortened)) {
    fd_r8_mapping_add_class (self->mapping, shortened, real);
    g_free (self->short_class);
    self->short_class = fd_span_to_string (shortened);
  } else if (self->short_class) {
    self->method = fd_span_to_string (line);
  }
}

GHashTable *
fd_r8_mapping_read (FdInput *input)
{
  Parser self = { .mapping = fd_r8_mapping_new () };

  for (FdSpan line; fd_input_next_line (input, &line);)
    read_line (&self, fd_span_trim (line));
  commit_method (&self);
  g_free (self.short_class);
  return self.mapping;
}

char *
fd_r8_mapping_restore (GHashTable *mapping, const char *frame)
{
  FdSpan before = { frame, strcspn (frame, "(") };
  FdSpan name = fd_span_take_last_word (&before);
  g_autofree char *key = g_strndup (name.data, name.length);
  char *dot = strrchr (key, '.');
  int prefix_length = (int) (name.data - frame);

  if (dot == NULL)
    return NULL;

  *dot = ' ';
  const char *method = g_hash_table_lookup (mapping, key);
  if (method)
    return g_strdup_printf ("%.*s%s%s", prefix_length, frame, method, fd_span_end (name));

  *dot = '\0';
  const char *class = g_hash_table_lookup (mapping, key);
  return class ? g_strdup_printf ("%.*s%s%s", prefix_length, frame, class, name.data + (dot - key)) : NULL;
}
