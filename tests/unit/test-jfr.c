/* Java Flight Recorder files, made here with few types. */

#include "support/fd-test-reader.h"

#define HEADER_SIZE 68

/* "NAME FIELD:TYPE…", where "*" marks a constant and "[" an array. A type's id is its index and a base. */
enum {
  LONG,
  BOOLEAN,
  STRING,
  SYMBOL,
  CLASS,
  METHOD,
  FRAME,
  TRACE,
  THREAD,
  SAMPLE,
  MONITOR,
  OTHER
};

static const char *const types[] = {
  "long",
  "boolean",
  "java.lang.String",
  "jdk.types.Symbol string:2",
  "java.lang.Class name:3*",
  "jdk.types.Method name:3* type:4*",
  "jdk.types.StackFrame method:5* lineNumber:0",
  "jdk.types.StackTrace truncated:1 frames:6[",
  "java.lang.Thread osThreadId:0 javaName:2",
  "jdk.ExecutionSample startTime:0 sampledThread:8* stackTrace:7*",
  "jdk.JavaMonitorEnter startTime:0 stackTrace:7* duration:0 eventThread:8*",
  "jdk.InitialEnvironmentVariable value:2",
};

static void
put (GString *out, guint64 number)
{
  for (guint i = 0; i < 8 && number >= 0x80; i++, number >>= 7)
    g_string_append_c (out, (char) (number | 0x80));
  g_string_append_c (out, (char) number);
}

static void
put_all (GString *out, const guint64 *numbers, gsize size)
{
  for (gsize i = 0; i < size / sizeof *numbers; i++)
    put (out, numbers[i]);
}

#define PUT(out, ...) put_all (out, (guint64[]){ __VA_ARGS__ }, sizeof ((guint64[]){ __VA_ARGS__ }))

static void
put_text (GString *out, const char *text)
{
  PUT (out, 3, strlen (text));
  g_string_append (out, text);
}

/* Takes the body. The size is padded to four bytes, as the JDK does. */
static void
put_record (GString *out, GString *body)
{
  for (guint i = 0; i < 4; i++)
    g_string_append_c (out, (char) (((body->len + 4) >> (7 * i) & 0x7f) | (i < 3 ? 0x80 : 0)));
  g_string_append_len (out, body->str, (gssize) body->len);
  g_string_truncate (body, 0);
}

/* An element's name and attributes, with spaces between them. */
static void
put_element (GString *tree, GPtrArray *strings, const char *text, guint n_children)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);

  for (guint i = 0; words[i]; i++) {
    put (tree, strings->len);
    g_ptr_array_add (strings, g_strdup (words[i]));
    if (i == 0)
      put (tree, g_strv_length (words) / 2);
  }
  put (tree, n_children);
}

static void
put_metadata (GString *body, guint base)
{
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) tree = g_string_new (NULL);

  put_element (tree, strings, "root", G_N_ELEMENTS (types));
  for (guint i = 0; i < G_N_ELEMENTS (types); i++) {
    g_auto (GStrv) words = g_strsplit_set (types[i], " :", -1);
    g_autofree char *class = g_strdup_printf ("class name %s id %u", words[0], base + i);

    put_element (tree, strings, class, g_strv_length (words) / 2);
    for (GStrv word = words + 1; *word; word += 2) {
      g_autofree char *field =
          g_strdup_printf ("field name %s class %u constantPool %s dimension %d", word[0],
                           base + (guint) g_ascii_strtoull (word[1], NULL, 10),
                           strchr (word[1], '*') ? "true" : "false", strchr (word[1], '[') != NULL);

      put_element (tree, strings, field, 0);
    }
  }
  PUT (body, 0, 0, 0, 1, strings->len);
  for (guint i = 0; i < strings->len; i++)
    put_text (body, strings->pdata[i]);
  g_string_append_len (body, tree->str, (gssize) tree->len);
}

static void
put_constants (GString *body, guint base, const char *leaf)
{
  PUT (body, 1, 0, 0, 0, 0, 6, base + STRING, 1, 9);
  put_text (body, "main");
  PUT (body, base + SYMBOL, 3, 1, 4, 3, 'A', 0xd835, 0xdc00, 2, 2, 9, 3);
  put_text (body, leaf);
  PUT (body, base + CLASS, 1, G_MAXUINT64, 1);
  PUT (body, base + METHOD, 2, 1, 2, G_MAXUINT64, 2, 3, G_MAXUINT64);
  PUT (body, base + TRACE, 1, 5, 1, 2, 2, 17, 1, G_MAXUINT32);
  PUT (body, base + THREAD, 1, 1, 42, 5, 1, 65);
}

static void
set_header_field (GString *chunk, gsize offset, guint64 number)
{
  number = GUINT64_TO_BE (number);
  memcpy (chunk->str + offset, &number, sizeof number);
}

/* A tick is a microsecond. */
static GString *
make_chunk (guint base, const char *leaf)
{
  GString *chunk = g_string_new_len ((char[HEADER_SIZE]){ 'F', 'L', 'R', 0, 0, 2 }, HEADER_SIZE);
  g_autoptr (GString) body = g_string_new (NULL);

  for (guint64 trace = 4; trace < 7; trace++) {
    PUT (body, base + SAMPLE, 10 * trace, 1, MIN (trace, 5));
    put_record (chunk, body);
  }
  PUT (body, base + MONITOR, 7, 5, 300, 1);
  put_record (chunk, body);
  PUT (body, base + OTHER, 1);
  put_record (chunk, body);
  put_constants (body, base, leaf);
  put_record (chunk, body);
  set_header_field (chunk, 24, chunk->len);
  put_metadata (body, base);
  put_record (chunk, body);
  set_header_field (chunk, 8, chunk->len);
  set_header_field (chunk, 56, 1000000);
  return chunk;
}

static void
test_one_chunk (void)
{
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (make_chunk (20, "hash"));
  g_autoptr (FdTrace) trace = fd_test_read_bytes ("jfr", bytes);

  fd_assert_metrics (trace, "*samples blocked");
  fd_assert_folds_to (trace, NULL, "[no stack] 1\n[truncated];A𝐀.main;A𝐀.hash 2\n");
  fd_assert_folds_to (trace, "--metric=blocked", "[truncated];A𝐀.main;A𝐀.hash 300000\n");
  g_assert_cmpuint (fd_test_find_location (trace, "A𝐀.hash")->line, ==, 17);
  g_assert_cmpuint (fd_test_find_location (trace, "A𝐀.main")->line, ==, 0);
  g_assert_cmpint (fd_trace_get_run (trace, 0)->threads[0].tid, ==, 42);
  g_assert_cmpstr (
      fd_trace_get_run (trace, 0)->functions[fd_test_find_location (trace, "A𝐀.hash")->function].file, ==,
      "A𝐀.java");
  fd_assert_only_warning (trace, "stackdepth");
  fd_assert_cuts_are_noticed (bytes);
}

static void
test_samples_are_not_time (void)
{
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (make_chunk (20, "hash"));
  g_autoptr (FdTrace) trace = fd_test_read_bytes ("jfr", bytes);
  g_autoptr (FdAnalysis) samples = fd_test_analyse (trace, trace, NULL);
  g_autoptr (FdAnalysis) blocked = fd_test_analyse (trace, trace, "--metric=blocked");

  g_assert_false (samples->is_time || samples->verdict->is_time);
  g_assert_true (blocked->is_time && blocked->verdict->is_time);
}

static void
test_chunks_whose_ids_clash (void)
{
  g_autoptr (GString) file = make_chunk (20, "hash");
  g_autoptr (GString) second = make_chunk (21, "sort");

  g_string_append_len (file, second->str, (gssize) second->len);
  g_string_append_len (file, second->str, HEADER_SIZE + 1);

  g_autoptr (GBytes) bytes = g_bytes_new (file->str, file->len);
  g_autoptr (FdTrace) trace = fd_test_read_bytes ("jfr", bytes);
  fd_assert_folds_to (trace, NULL,
                      "[no stack] 2\n[truncated];A𝐀.main;A𝐀.hash 2\n[truncated];A𝐀.main;A𝐀.sort 2\n");
  g_assert_true (fd_trace_get_run (trace, 0)->is_cut_short);
}

static void
assert_refused_with_byte (gsize offset, char byte, const char *part)
{
  GString *file = make_chunk (20, "hash");

  file->str[offset] = byte;

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (file);
  fd_assert_bytes_refused (bytes, part);
}

static void
test_refusals (void)
{
  assert_refused_with_byte (5, 0, "version 0");
  assert_refused_with_byte (5, 3, "version 3");
  assert_refused_with_byte (HEADER_SIZE, 0, "damaged");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/jfr/one-chunk", test_one_chunk);
  g_test_add_func ("/jfr/chunks-whose-ids-clash", test_chunks_whose_ids_clash);
  g_test_add_func ("/jfr/samples-are-not-time", test_samples_are_not_time);
  g_test_add_func ("/jfr/refusals", test_refusals);
  return g_test_run ();
}
