#include "formats/symbols/fd-r8-mapping.h"

#define ARROW " -> "

typedef struct {
  GHashTable *names;
  char *real_class, *short_class;
  char *key, *method; /* The last method, held back in case a comment says that R8 made it up. */
} Parser;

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
  if (self->key)
    g_hash_table_insert (self->names, g_steal_pointer (&self->key), g_steal_pointer (&self->method));
}

static void
begin_class (Parser *self, FdSpan real, FdSpan shortened)
{
  g_free (self->real_class);
  g_free (self->short_class);
  self->real_class = fd_span_to_string (real);
  self->short_class = fd_span_to_string (shortened);
  g_hash_table_insert (self->names, g_strdup (self->short_class), g_strdup (self->real_class));
}

/* Frames have no line numbers, so of the methods with one short name, the last and outermost wins. */
static void
hold_method (Parser *self, FdSpan real, FdSpan shortened)
{
  FdSpan signature = fd_span_take_until (&real, '(');
  g_autofree char *name = fd_span_to_string (fd_span_take_last_word (&signature));
  g_autofree char *short_name = fd_span_to_string (shortened);

  self->key = g_strconcat (self->short_class, " ", short_name, NULL);
  self->method = strchr (name, '.') ? g_strdup (name) : g_strconcat (self->real_class, ".", name, NULL);
}

static void
read_line (Parser *self, FdSpan line)
{
  FdSpan real, shortened;

  if (line.length == 0 || line.data[0] == '#') {
    if (fd_span_contains (line, "com.android.tools.r8.synthesized")) {
      g_clear_pointer (&self->key, g_free);
      g_clear_pointer (&self->method, g_free);
    }
    return;
  }

  commit_method (self);
  if (parse_class (line, &real, &shortened))
    begin_class (self, real, shortened);
  else if (self->real_class && split_at_arrow (line, &real, &shortened) && fd_span_contains (real, "("))
    hold_method (self, real, shortened);
}

GHashTable *
fd_r8_mapping_read (FdInput *input)
{
  Parser self = { .names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };

  for (FdSpan line; fd_input_next_line (input, &line);)
    read_line (&self, fd_span_trim (line));
  commit_method (&self);
  g_free (self.real_class);
  g_free (self.short_class);
  return self.names;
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
