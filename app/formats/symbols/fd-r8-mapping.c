/* Restores the Java and Kotlin names that ProGuard or R8 shortened. */

#include "formats/symbols/fd-r8-mapping.h"

#define ARROW " -> "

/* A name that lists more methods than this could not be read. */
#define MOST_CANDIDATES 8

typedef struct {
  GHashTable *mapping;
  char *short_class;
  char *method;  /* The last method's line, held back in case a comment says that R8 made it up. */
  char *inlined; /* The line before it, if that was inlined into it. */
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

static const char *
last_name (const char *name)
{
  return strrchr (name, '.') ? strrchr (name, '.') + 1 : name;
}

/* "shop.Cart.add" and "remove" give "shop.Cart.add|remove". */
static char *
add_candidate (const char *known, const char *name)
{
  g_auto (GStrv) candidates = g_strsplit (last_name (known), "|", -1);
  guint n = g_strv_length (candidates);

  if (n > MOST_CANDIDATES || g_strv_contains ((const char *const *) candidates, name))
    return g_strdup (known);
  return g_strconcat (known, "|", n < MOST_CANDIDATES ? name : "…", NULL);
}

/* Frames have no line numbers, so one whose short name stands for several methods is named after them all. */
void
fd_r8_mapping_add_method (GHashTable *mapping, FdSpan short_class, FdSpan short_name, FdSpan real_name)
{
  g_autofree char *class = fd_span_to_string (short_class);
  g_autofree char *name = fd_span_to_string (short_name);
  g_autofree char *real = fd_span_to_string (real_name);
  const char *real_class = g_hash_table_lookup (mapping, class);
  char *key = g_strconcat (class, " ", name, NULL);
  const char *known = g_hash_table_lookup (mapping, key);

  if (known)
    g_hash_table_insert (mapping, key, add_candidate (known, last_name (real)));
  else
    g_hash_table_insert (mapping, key,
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
  g_autofree char *inlined = g_steal_pointer (&self->inlined);
  FdSpan real, shortened;

  if (split_at_arrow (fd_span (line ? line : inlined), &real, &shortened) && fd_span_contains (real, "(")) {
    FdSpan start = fd_span_take_until (&real, '(');

    fd_r8_mapping_add_method (self->mapping, fd_span (self->short_class), shortened,
                              fd_span_take_last_word (&start));
  }
}

/* A method that was inlined is followed by its caller, with the same lines, as in "1:2:", and short name. */
static gboolean
is_inlined_into (const char *method, FdSpan line)
{
  FdSpan inner = fd_span (method);
  FdSpan range = { inner.data, strspn (inner.data, "0123456789:") };

  return range.length > 0 && fd_span_count_shared (range, line) == range.length &&
         fd_span_equal (fd_span_take_last_word (&inner), fd_span_take_last_word (&line));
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

  if (is_inlined_into (self->method, line)) {
    g_free (self->inlined);
    self->inlined = g_steal_pointer (&self->method);
  } else {
    commit_method (self);
  }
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
