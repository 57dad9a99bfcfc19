#include "support/fd-test.h"

#include "base/fd-error.h"
#include "formats/fd-load.h"
#include "model/fd-limits.h"

#include <gio/gunixinputstream.h>
#include <glib-unix.h>
#include <glib/gstdio.h>

static const char *const compressors[] = { "gzip", "zstd", "xz", "bzip2" };

/* NULL, with the test skipped, if the program is not installed. */
static GBytes *
compress (const char *program, GBytes *plain)
{
  g_autoptr (GSubprocess) child = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, program, "-c", "-1", NULL);
  GBytes *packed = NULL;

  if (child)
    g_assert_true (g_subprocess_communicate (child, plain, NULL, &packed, NULL, NULL));
  else
    g_test_skip_printf ("%s is not installed", program);
  return packed;
}

static GBytes *
random_stacks (guint n_lines)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_lines; i++)
    g_string_append_printf (text, "main;f%u 1000\n", g_rand_int (random));
  return g_string_free_to_bytes (text);
}

static FdTrace *
try_bytes (GBytes *bytes, gsize length, GError **error)
{
  return fd_test_try_read (g_bytes_get_data (bytes, NULL), (gssize) length, error);
}

static double
total_of (const FdTrace *trace)
{
  g_assert_nonnull (trace);
  return fd_trace_get_run (trace, 0)->metrics[0].total;
}

static void
test_joined_members (gconstpointer program)
{
  g_autoptr (GBytes) plain = random_stacks (20000);
  g_autoptr (GBytes) packed = compress (program, plain);
  g_autoptr (GString) twice = g_string_new (NULL);

  if (packed == NULL)
    return;
  for (int i = 0; i < 2; i++)
    g_string_append_len (twice, g_bytes_get_data (packed, NULL), (gssize) g_bytes_get_size (packed));

  g_autoptr (FdTrace) trace = fd_test_try_read (twice->str, (gssize) twice->len, NULL);
  g_assert_cmpfloat (total_of (trace), ==, 2 * 20000 * 1000);
  g_assert_cmpuint (fd_trace_get_run (trace, 0)->warnings->len, ==, 0);
}

static void
test_cut (gconstpointer program)
{
  g_autoptr (GBytes) plain = random_stacks (30000);
  g_autoptr (GBytes) packed = compress (program, plain);

  for (gsize tenths = 6; packed && tenths < 10; tenths++) {
    g_autoptr (FdTrace) trace = try_bytes (packed, g_bytes_get_size (packed) * tenths / 10, NULL);

    g_assert_cmpfloat (total_of (trace), <, 30000 * 1000);
    g_assert_cmpint ((gint64) total_of (trace) % 1000, ==, 0);
    g_assert_cmpuint (fd_trace_get_run (trace, 0)->warnings->len, ==, 1);
    fd_assert_contains (fd_trace_get_run (trace, 0)->warnings->pdata[0], "cut short");
  }
}

static void
test_damaged (gconstpointer program)
{
  g_autoptr (GBytes) plain = random_stacks (2000);
  g_autoptr (GBytes) packed = compress (program, plain);
  g_autoptr (GError) error = NULL;

  if (packed == NULL)
    return;

  g_autoptr (GByteArray) copy = g_bytes_unref_to_array (g_steal_pointer (&packed));
  copy->data[copy->len / 2] ^= 0x55;
  g_assert_null (fd_test_try_read (copy->data, copy->len, &error));
  g_assert_error (error, FD_ERROR, FD_ERROR_DAMAGED);
}

static void
test_byte_order_marks (void)
{
  static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++) {
    gsize length = 0;
    g_autofree char *text =
        g_convert ("\ufeffmain;größe🔥 3\r\n", -1, encodings[i], "UTF-8", NULL, &length, NULL);
    g_autoptr (FdTrace) trace = fd_test_try_read (text, (gssize) length, NULL);

    fd_assert_folds_to (trace, NULL, "main;größe🔥 3\n");
  }
}

static void
test_line_ends (void)
{
  static const char *const texts[] = { "a 1\r\nb 2", "a 1\r\r\nb 2\r",
                                       "events:\tIr\nfn=a\n1 1\nfn=b\n1 2\n" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (FdTrace) trace = fd_test_read (texts[i]);

    fd_assert_folds_to (trace, NULL, "a 1\nb 2\n");
  }
}

static void
test_lines_in_batches (void)
{
  g_autoptr (GBytes) bytes = random_stacks (100000);
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);
  g_autoptr (FdInput) batches = fd_input_new_for_stream (stream, NULL);
  g_autoptr (FdInput) singles = fd_input_new_for_bytes (bytes);
  FdSpan lines[7];
  FdSpan line;

  for (guint n; (n = fd_input_next_lines (batches, lines, G_N_ELEMENTS (lines))) > 0;) {
    for (guint i = 0; i < n; i++) {
      g_assert_true (fd_input_next_line (singles, &line));
      g_assert_cmpuint (lines[i].length, ==, line.length);
      g_assert_cmpuint (fd_span_count_shared (lines[i], line), ==, line.length);
    }
    g_assert_cmpuint (fd_input_get_line_number (batches), ==, fd_input_get_line_number (singles));
  }
  g_assert_cmpuint (fd_input_get_line_number (batches), ==, 100000);
}

static void
test_lone_carriage_returns (void)
{
  static const char *const texts[] = { "a 1\rb 2\r", "\ufeffa 1\rb 2\n", "events: Ir\rfn=a\r1 1\r",
                                       "# callgrind format\revents: Ir\r",
                                       "a 1 1.0: 1 cycles:\r\t10 f (/a)\r" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (fd_test_try_read (texts[i], -1, &error));
    fd_assert_contains (error->message, "end in CR alone");
  }
}

static void
test_bad_utf16 (void)
{
  static const char lone_surrogate[] = "\xff\xfex\0 \0001\0\n\0\0\xdcx\0";
  g_autoptr (GError) error = NULL;

  g_assert_null (fd_test_try_read (lone_surrogate, sizeof lone_surrogate - 1, &error));
  fd_assert_contains (error->message, "not valid UTF-16 at byte 10");
}

static void
test_nesting_limit (void)
{
  g_autoptr (GBytes) bytes = random_stacks (1);

  for (guint depth = 1; depth <= FD_MAX_WRAPPERS + 1; depth++) {
    g_autoptr (GBytes) inner = g_steal_pointer (&bytes);
    g_autoptr (GError) error = NULL;

    bytes = compress ("gzip", inner);
    g_autoptr (FdTrace) trace = try_bytes (bytes, g_bytes_get_size (bytes), &error);
    if (depth <= FD_MAX_WRAPPERS)
      g_assert_cmpfloat (total_of (trace), ==, 1000);
    else
      g_assert_error (error, FD_ERROR, FD_ERROR_LIMIT);
  }
}

/* Takes `part`. Streams of gzip may follow one another, and so may Perfetto's packets. */
static GBytes *
repeat (GBytes *part, guint n_times)
{
  GByteArray *whole = g_byte_array_new ();

  for (guint i = 0; i < n_times; i++)
    g_byte_array_append (whole, g_bytes_get_data (part, NULL), (guint) g_bytes_get_size (part));
  g_bytes_unref (part);
  return g_byte_array_free_to_bytes (whole);
}

static GBytes *
as_it_is (GBytes *content)
{
  return content;
}

/* Takes `content`. The length is padded to four bytes, as Perfetto's own writer pads it. */
static GBytes *
in_field (const char *key, GBytes *content)
{
  g_autoptr (GBytes) owned = content;
  GString *field = g_string_new (key);
  gsize size = g_bytes_get_size (owned);

  for (guint i = 0; i < 4; i++)
    g_string_append_c (field, (char) ((size >> 7 * i & 0x7f) | (i < 3 ? 0x80 : 0)));
  return g_string_free_to_bytes (g_string_append_len (field, g_bytes_get_data (owned, NULL), (gssize) size));
}

static GBytes *
in_packet (GBytes *compressed)
{
  return in_field ("\x0a", in_field ("\x92\x03", compressed));
}

/* Three layers make a terabyte of `filler`, which holds no sample and so meets no other limit. */
static void
assert_bomb_is_refused (GBytes *filler, GBytes *(*enclose) (GBytes *compressed))
{
  g_autoptr (GBytes) bytes = filler;
  g_autoptr (GError) error = NULL;

  for (guint layer = 0; layer < 3; layer++) {
    g_autoptr (GBytes) inner = g_steal_pointer (&bytes);

    bytes = repeat (enclose (compress ("gzip", inner)), layer < 2 ? 1000 : 1);
  }
  g_assert_null (try_bytes (bytes, g_bytes_get_size (bytes), &error));
  fd_assert_contains (error->message, "limit of 10000 times its size");
}

static void
test_expansion_limit (void)
{
  g_autofree char *blanks = g_strnfill (FD_MIB, ' ');
  char *text = g_strconcat ("events: Ir\n#", blanks, "#\n", NULL);

  assert_bomb_is_refused (g_bytes_new_take (text, strlen (text)), as_it_is);
  assert_bomb_is_refused (in_field ("\x0a", in_field ("\x1a", g_bytes_new (blanks, FD_MIB))), in_packet);
}

static gssize
read_endless (gpointer state, char *buffer, gsize size, GError **error)
{
  memset (buffer, 'a', size);
  return (gssize) size;
}

static const FdInputFuncs endless = { read_endless, NULL };

static void
test_limits (void)
{
  g_autoptr (FdInput) lines = fd_input_new (&endless, NULL, NULL);
  g_autoptr (FdInput) records = fd_input_new (&endless, NULL, NULL);
  g_autoptr (GError) line_error = NULL;
  g_autoptr (GError) record_error = NULL;
  FdSpan span;

  g_assert_false (fd_input_next_line (lines, &span));
  g_assert_false (fd_input_check (lines, &line_error));
  g_assert_cmpstr (line_error->message, ==, "line 1 is longer than the limit of 64 MiB");

  g_assert_true (fd_input_take (records, 7, &span));
  g_assert_false (fd_input_take (records, FD_MAX_RECORD + 1, &span));
  g_assert_false (fd_input_check (records, &record_error));
  g_assert_cmpstr (record_error->message, ==, "the record at byte 7 is longer than the limit of 256 MiB");
}

static gpointer
cancel (gpointer progress)
{
  g_cancellable_cancel (fd_progress_get_cancellable (progress));
  return NULL;
}

static void
test_cancel_idle_pipe (void)
{
  g_autofree char *path = fd_test_scratch ("pipe");
  g_autoptr (FdProgress) progress = fd_progress_new ();
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (mkfifo (path, 0600));
  GThread *thread = g_thread_new ("cancel", cancel, progress);
  g_assert_null (fd_load_trace (path, &(FdLoadOptions){ .progress = progress }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join (thread);
}

static void
test_pipe_gets_a_temporary_copy (void)
{
  g_autofree char *copied = NULL;
  int ends[2];

  g_assert_true (g_unix_open_pipe (ends, FD_CLOEXEC, NULL));
  g_assert_cmpint (write (ends[1], "bytes", 5), ==, 5);
  g_close (ends[1], NULL);

  g_autoptr (GInputStream) stream = g_unix_input_stream_new (ends[0], TRUE);
  FdInput *input = fd_input_new_for_stream (stream, NULL);
  g_assert_true (fd_span_is (fd_input_peek (input, 2), "by"));

  g_autofree char *path = g_strdup (fd_input_get_seekable_path (input, NULL));
  g_assert_true (g_file_get_contents (path, &copied, NULL, NULL));
  g_assert_cmpstr (copied, ==, "bytes");
  fd_input_free (input);
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
add_for_each_compressor (const char *name, GTestDataFunc test)
{
  for (gsize i = 0; i < G_N_ELEMENTS (compressors); i++) {
    g_autofree char *path = g_strdup_printf ("/input/%s/%s", compressors[i], name);

    g_test_add_data_func (path, compressors[i], test);
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  add_for_each_compressor ("joined-members", test_joined_members);
  add_for_each_compressor ("cut", test_cut);
  add_for_each_compressor ("damaged", test_damaged);
  g_test_add_func ("/input/byte-order-marks", test_byte_order_marks);
  g_test_add_func ("/input/expansion-limit", test_expansion_limit);
  g_test_add_func ("/input/line-ends", test_line_ends);
  g_test_add_func ("/input/lines-in-batches", test_lines_in_batches);
  g_test_add_func ("/input/lone-carriage-returns", test_lone_carriage_returns);
  g_test_add_func ("/input/bad-utf16", test_bad_utf16);
  g_test_add_func ("/input/nesting-limit", test_nesting_limit);
  g_test_add_func ("/input/limits", test_limits);
  g_test_add_func ("/input/cancel-idle-pipe", test_cancel_idle_pipe);
  g_test_add_func ("/input/pipe-gets-a-temporary-copy", test_pipe_gets_a_temporary_copy);
  return g_test_run ();
}
