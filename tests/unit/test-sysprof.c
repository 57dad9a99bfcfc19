#include "base/fd-span.h"
#include "support/fd-test.h"

#include <gio/gio.h>

#define KERNEL ((guint64) -128)
#define USER ((guint64) -512)
#define TOKEN 0xe000000000000001

enum {
  SAMPLE = 2,
  MAP = 3,
  PROCESS = 4,
  FORK = 5,
  JITMAP = 7,
  LOG = 12,
  FILE_CHUNK = 13,
  ALLOCATION = 14
};

typedef struct {
  GString *bytes;
  gboolean is_big_endian;
  gsize frame_start;
} Capture;

static void
set (Capture *self, gsize offset, guint size, guint64 number)
{
  for (guint i = 0; i < size; i++)
    self->bytes->str[offset + (self->is_big_endian ? size - 1 - i : i)] = (char) (number >> (8 * i));
}

static void
put (Capture *self, guint size, guint64 number)
{
  g_string_set_size (self->bytes, self->bytes->len + size);
  set (self, self->bytes->len - size, size, number);
}

static void
pad_to (Capture *self, gsize offset_in_frame)
{
  while (self->bytes->len < self->frame_start + offset_in_frame)
    put (self, 1, 0);
}

static void
put_text (Capture *self, const char *text)
{
  g_string_append_len (self->bytes, text, (gssize) strlen (text) + 1);
}

static void
begin_frame (Capture *self, guint type, guint pid)
{
  self->frame_start = self->bytes->len;
  pad_to (self, 24);
  set (self, self->frame_start + 4, 4, pid);
  set (self, self->frame_start + 16, 1, type);
}

static void
end_frame (Capture *self)
{
  pad_to (self, (self->bytes->len - self->frame_start + 7) / 8 * 8);
  set (self, self->frame_start, 2, self->bytes->len - self->frame_start);
}

static void
add_sample (Capture *self, guint pid, const guint64 *addresses)
{
  guint count = 0;

  begin_frame (self, SAMPLE, pid);
  put (self, 4, 0);
  put (self, 4, pid);
  while (addresses[count] != 0)
    put (self, 8, addresses[count++]);
  set (self, self->frame_start + 24, 2, count);
  end_frame (self);
}

#define SAMPLE_OF(self, pid, ...) add_sample (self, pid, (const guint64[]){ __VA_ARGS__, 0 })

static void
add_chunk (Capture *self, const char *path, FdSpan data, gboolean is_last)
{
  begin_frame (self, FILE_CHUNK, 0);
  put (self, 1, is_last != FALSE);
  put (self, 1, 0);
  put (self, 2, data.length);
  put_text (self, path);
  pad_to (self, 284);
  g_string_append_len (self->bytes, data.data, (gssize) data.length);
  end_frame (self);
}

/* Process 7 has "main" from 0x100 to 0x110, and Sysprof's stand-in for a name at 0x200. */
static void
add_symbols (Capture *self)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  Capture file = { bytes, self->is_big_endian, 0 };

  for (guint64 i = 0; i < 2; i++) {
    put (&file, 8, 0x100 + 0x100 * i);
    put (&file, 8, 0x110 + 0x100 * i);
    put (&file, 4, 7);
    put (&file, 4, 96 + i * sizeof "main");
    put (&file, 8, 0);
  }
  pad_to (&file, 96);
  put_text (&file, "main");
  put_text (&file, "In File /gone/app");
  add_chunk (self, "__symbols__", (FdSpan){ bytes->str, bytes->len }, FALSE);
  add_chunk (self, "__symbols__", FD_NO_SPAN, TRUE);
}

static void
add_compressed_kallsyms (Capture *self, const char *text)
{
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  char packed[256];
  gsize n_read = 0;
  gsize length = 0;

  g_converter_convert (G_CONVERTER (gzip), text, strlen (text), packed, sizeof packed,
                       G_CONVERTER_INPUT_AT_END, &n_read, &length, NULL);
  add_chunk (self, "/proc/kallsyms.gz", (FdSpan){ packed, 10 }, FALSE);
  add_chunk (self, "/proc/kallsyms.gz", (FdSpan){ packed + 10, length - 10 }, TRUE);
}

static void
set_up (Capture *self, gconstpointer is_big_endian)
{
  *self = (Capture){ g_string_new (NULL), is_big_endian != NULL, 0 };
  put (self, 4, 0xfdca975e);
  put (self, 1, 1);
  put (self, 1, !self->is_big_endian);
  pad_to (self, 256);
}

static void
tear_down (Capture *self, gconstpointer unused)
{
  g_string_free (self->bytes, TRUE);
}

static FdTrace *
read_capture (const Capture *self)
{
  g_autoptr (GError) error = NULL;
  FdTrace *trace = fd_test_try_read (self->bytes->str, (gssize) self->bytes->len, &error);

  g_assert_no_error (error);
  return trace;
}

static void
test_names (Capture *self, gconstpointer unused)
{
  SAMPLE_OF (self, 7, KERNEL, 0xf050, 0xf150, USER, TOKEN, 0x110);
  SAMPLE_OF (self, 7, 0x111, 0x100);
  SAMPLE_OF (self, 8, 0x100);
  SAMPLE_OF (self, 7, KERNEL, USER);
  begin_frame (self, LOG, 7);
  end_frame (self);
  begin_frame (self, JITMAP, 7);
  put (self, 4, 1);
  put (self, 8, TOKEN);
  put_text (self, "script");
  end_frame (self);
  add_symbols (self);
  add_compressed_kallsyms (self, "f100 T entry\n0 T hidden\nf000 t read\t[ext4]\n");

  g_autoptr (FdTrace) trace = read_capture (self);
  fd_assert_folds_to (trace, NULL, "[no stack] 1\n[unknown] 1\nmain;[unknown] 1\nmain;script;entry;read 1\n");
}

static void
test_maps (Capture *self, gconstpointer unused)
{
  begin_frame (self, MAP, 7);
  put (self, 8, 0x200);
  put (self, 8, 0x300);
  put (self, 8, 0x1000);
  put (self, 8, 0);
  put_text (self, "/gone/app");
  put_text (self, "@0abc");
  end_frame (self);
  begin_frame (self, FORK, 7);
  put (self, 4, 8);
  end_frame (self);
  begin_frame (self, PROCESS, 7);
  put_text (self, "/gone/app --fast");
  end_frame (self);
  SAMPLE_OF (self, 7, 0x200);
  SAMPLE_OF (self, 8, 0x2ff);
  add_symbols (self);

  g_autoptr (FdTrace) trace = read_capture (self);
  const FdProfile *profile = fd_trace_get_run (trace, 0);

  fd_assert_folds_to (trace, NULL, "[app] 2\n");
  g_assert_cmpstr (profile->threads[0].process, ==, "app");
  g_assert_cmpstr (profile->mappings[0].build_id, ==, "0abc");
  g_assert_cmphex (profile->mappings[0].offset, ==, 0x1000);
}

static void
test_allocations (Capture *self, gconstpointer unused)
{
  for (guint64 size = 0; size <= 48; size += 24) {
    begin_frame (self, ALLOCATION, 7);
    put (self, 8, 0xbeef);
    put (self, 8, size);
    put (self, 4, 7);
    put (self, 2, 1);
    put (self, 2, 0);
    put (self, 8, 0x100);
    end_frame (self);
  }
  add_symbols (self);

  g_autoptr (FdTrace) trace = read_capture (self);
  fd_assert_folds_to (trace, "--metric=allocated", "main 72\n");
}

static void
test_damage (Capture *self, gconstpointer unused)
{
  add_symbols (self);
  SAMPLE_OF (self, 7, 0x100);
  SAMPLE_OF (self, 7, 0x100);
  set (self, self->frame_start + 24, 2, 500);
  SAMPLE_OF (self, 7, 0x100);
  g_string_truncate (self->bytes, self->bytes->len - 1);

  g_autoptr (FdTrace) trace = read_capture (self);
  const GPtrArray *warnings = fd_trace_get_run (trace, 0)->warnings;

  fd_assert_folds_to (trace, NULL, "main 1\n");
  g_assert_cmpuint (warnings->len, ==, 2);
  fd_assert_contains ((const char *) warnings->pdata[0], "cut short");
  g_assert_cmpstr (warnings->pdata[1], ==, "1 sample was lost.");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add ("/sysprof/names", Capture, NULL, set_up, test_names, tear_down);
  g_test_add ("/sysprof/big-endian", Capture, "big-endian", set_up, test_names, tear_down);
  g_test_add ("/sysprof/maps", Capture, NULL, set_up, test_maps, tear_down);
  g_test_add ("/sysprof/allocations", Capture, NULL, set_up, test_allocations, tear_down);
  g_test_add ("/sysprof/damage", Capture, NULL, set_up, test_damage, tear_down);
  return g_test_run ();
}
