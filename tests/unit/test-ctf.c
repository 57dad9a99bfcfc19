#include "base/fd-error.h"
#include "formats/fd-load.h"
#include "support/fd-test-binary.h"

/* Every field has 64 bits, except for the text at the end of an event. */
static const char metadata[] =
    "/* CTF 1.8 */\n"
    "typealias integer { size = 64; align = 8; } := u64;\n"
    "trace { major = 1; minor = 8; byte_order = le; };\n"
    "clock { name = tick; freq = 1000000; };\n"
    "typealias integer { size = 64; align = 8; map = clock.tick.value; } := time;\n"
    "stream { event.header := struct { u64 id; time timestamp; }; event.context := struct { u64 _vtid; }; };\n"
    "event { name = \"lttng_ust_cyg_profile:func_entry\"; id = 0; fields := struct { u64 _addr; }; };\n"
    "event { name = \"lttng_ust_cyg_profile:func_exit\"; id = 1; fields := struct { u64 _addr; }; };\n"
    "event { name = \"lttng_ust_cyg_profile_fast:func_exit\"; id = 2; fields := struct { u64 _unused; }; };\n"
    "event { name = \"lttng_ust_lib:load\"; id = 3;\n"
    "        fields := struct { u64 _baddr; u64 _memsz; string _path; }; };\n"
    "event { name = \"lttng_ust_lib:build_id\"; id = 4;\n"
    "        fields := struct { u64 _baddr; integer { size = 8; } _build_id[2]; }; };\n";

enum {
  ENTER,
  LEAVE,
  FAST_LEAVE,
  LOAD,
  BUILD_ID
};

static void
add_number (GString *stream, guint64 number)
{
  number = GUINT64_TO_LE (number);
  g_string_append_len (stream, (const char *) &number, sizeof number);
}

static void
add_event (GString *stream, guint64 id, guint64 microseconds, guint64 tid, guint64 address)
{
  add_number (stream, id);
  add_number (stream, microseconds);
  add_number (stream, tid);
  add_number (stream, address);
}

static void
write_stream (const char *name, const GString *stream)
{
  g_free (fd_test_write (name, stream->str, (gssize) stream->len));
}

static FdTrace *
try_load (const char *description, const GString *stream, GError **error)
{
  g_autofree char *path = fd_test_write ("trace/metadata", description, -1);

  write_stream ("trace/cpu0", stream);
  return fd_load_trace (path, &(FdLoadOptions){ 0 }, error);
}

static FdTrace *
load (const GString *stream)
{
  g_autoptr (GError) error = NULL;
  FdTrace *trace = try_load (metadata, stream, &error);

  g_assert_no_error (error);
  return trace;
}

static void
test_thread_moves_between_streams (void)
{
  g_autoptr (GString) first = g_string_new (NULL);
  g_autoptr (GString) second = g_string_new (NULL);

  add_event (first, ENTER, 1, 7, 0xa);
  add_event (second, ENTER, 2, 7, 0xb);
  add_event (first, ENTER, 3, 8, 0xc);
  add_event (first, FAST_LEAVE, 5, 7, 0);
  add_event (second, LEAVE, 6, 7, 0xa);
  add_event (second, LEAVE, 9, 8, 0xc);
  write_stream ("trace/cpu1", second);

  g_autoptr (FdTrace) trace = load (first);
  fd_assert_folds_to (trace, NULL, "0xa 2000\n0xa;0xb 3000\n0xc 6000\n");
}

static void
test_unpaired_events (void)
{
  g_autoptr (GString) stream = g_string_new (NULL);

  add_event (stream, LEAVE, 1, 7, 0xf);
  add_event (stream, ENTER, 2, 7, 0xa);
  add_event (stream, ENTER, 3, 7, 0xb);
  add_event (stream, ENTER, 4, 7, 0xc);
  add_event (stream, LEAVE, 5, 7, 0xf);
  add_event (stream, LEAVE, 6, 7, 0xb);
  add_event (stream, ENTER, 9, 7, 0xd);

  g_autoptr (FdTrace) trace = load (stream);
  fd_assert_folds_to (trace, NULL, "0xa 4000\n0xa;0xb 1000\n0xa;0xb;0xc 2000\n");
}

static void
test_binary_is_listed_late (void)
{
  g_autoptr (GString) stream = g_string_new (NULL);

  add_event (stream, ENTER, 1, 7, 0x5010);
  add_event (stream, LOAD, 2, 7, 0x5000);
  add_number (stream, 0x1000);
  g_string_append_len (stream, "/gone/app", sizeof "/gone/app");
  add_event (stream, BUILD_ID, 3, 7, 0x5000);
  g_string_append (stream, "\x0a\xbc");
  add_event (stream, LEAVE, 4, 7, 0x5010);

  g_autoptr (FdTrace) trace = load (stream);
  const FdProfile *profile = fd_trace_get_run (trace, 0);
  const FdMapping *mapping = &profile->mappings[profile->locations[0].mapping];

  fd_assert_folds_to (trace, NULL, "0x5010 3000\n");
  g_assert_cmpstr (mapping->path, ==, "/gone/app");
  g_assert_cmpstr (mapping->build_id, ==, "0abc");
  g_assert_cmphex (mapping->start, ==, 0x5000);
}

static void
test_warns_without_thread_ids (void)
{
  g_autoptr (GString) stream = g_string_new (NULL);

  add_event (stream, ENTER, 1, 0, 0xa);
  add_event (stream, LEAVE, 2, 0, 0xa);

  g_autoptr (FdTrace) trace = load (stream);
  fd_assert_contains ((const char *) fd_trace_get_run (trace, 0)->warnings->pdata[0], "vtid");
}

static void
test_cut_stream_is_named (void)
{
  g_autoptr (GString) description = g_string_new (metadata);
  g_autoptr (GString) stream = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  g_string_replace (description, "stream {",
                    "stream { packet.context := struct { u64 packet_size; u64 content_size; };", 1);
  add_number (stream, 8000);
  add_number (stream, 8000);
  add_event (stream, ENTER, 1, 7, 0xa);

  g_assert_null (try_load (description->str, stream, &error));
  fd_assert_contains (error->message, "the stream “cpu0” is cut short");
}

static void
test_cut_metadata (void)
{
  g_autoptr (GBytes) packet =
      fd_test_assemble ("u32:0x75d11d57 zeros:20 u32:8000 u32:8000 zeros:3 u8:1 u8:8 'trace {'");
  g_autofree char *path =
      fd_test_write ("trace/metadata", g_bytes_get_data (packet, NULL), (gssize) g_bytes_get_size (packet));
  g_autoptr (GError) error = NULL;

  g_assert_null (fd_load_trace (path, &(FdLoadOptions){ 0 }, &error));
  fd_assert_contains (error->message, "metadata: the file was cut short");
}

static void
test_damage_is_an_error (void)
{
  g_autoptr (GString) stream = g_string_new (NULL);
  g_autoptr (GError) bad_event = NULL;
  g_autoptr (GError) bad_metadata = NULL;

  add_event (stream, 99, 1, 7, 0xa);
  g_assert_null (try_load (metadata, stream, &bad_event));
  g_assert_error (bad_event, FD_ERROR, FD_ERROR_DAMAGED);
  g_assert_null (try_load ("/* CTF 1.8 */ trace {", stream, &bad_metadata));
  g_assert_error (bad_metadata, FD_ERROR, FD_ERROR_DAMAGED);
}

static void
test_metadata_alone (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (fd_test_try_read (metadata, -1, &error));
  fd_assert_contains (error->message, "folder");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/ctf/thread-moves-between-streams", test_thread_moves_between_streams);
  g_test_add_func ("/ctf/unpaired-events", test_unpaired_events);
  g_test_add_func ("/ctf/binary-is-listed-late", test_binary_is_listed_late);
  g_test_add_func ("/ctf/warns-without-thread-ids", test_warns_without_thread_ids);
  g_test_add_func ("/ctf/cut-stream-is-named", test_cut_stream_is_named);
  g_test_add_func ("/ctf/cut-metadata", test_cut_metadata);
  g_test_add_func ("/ctf/damage-is-an-error", test_damage_is_an_error);
  g_test_add_func ("/ctf/metadata-alone", test_metadata_alone);
  return g_test_run ();
}
