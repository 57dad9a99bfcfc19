/* libbabeltrace2 aborts on some damaged traces, so it runs in a process of its own: this same executable,
 * started again. That process ends at the first failure and frees nothing. */

#include "formats/readers/ctf/fd-ctf-decoder.h"

#include <babeltrace2/babeltrace.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#define FLAG "--internal-decode-ctf"

/* A damaged length can make the library allocate or loop without end. */
#define MAX_MEMORY ((rlim_t) 1 << 30)
#define MAX_SECONDS_WITHOUT_PROGRESS 5

static void
require (gboolean succeeded)
{
  const bt_error *error = succeeded ? NULL : bt_current_thread_take_error ();

  if (error && bt_error_get_cause_count (error) > 0)
    g_printerr ("\n%s\n", bt_error_cause_get_message (bt_error_borrow_cause_by_index (error, 0)));
  if (!succeeded)
    _exit (EXIT_FAILURE);
}

static void
expect_progress (void)
{
  setitimer (ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_sec = MAX_SECONDS_WITHOUT_PROGRESS }, NULL);
}

static void
limit_resources (void)
{
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 });
#if !defined(__SANITIZE_ADDRESS__) && !g_macro__has_feature(address_sanitizer)
  setrlimit (RLIMIT_DATA, &(struct rlimit){ MAX_MEMORY, MAX_MEMORY });
#endif
  expect_progress ();
}

static void
print_record (FdCtfRecord record, FdCtfKind kind, const char *text)
{
  record.kind = kind;
  record.text_length = (guint32) strlen (text);
  require (fwrite (&record, sizeof record, 1, stdout) == 1 && fputs (text, stdout) != EOF);
}

static gboolean
has_type (const bt_field *field, bt_field_class_type type)
{
  return field && bt_field_class_type_is (bt_field_get_class_type (field), type);
}

static const bt_field *
member (const bt_field *structure, const char *name)
{
  return structure ? bt_field_structure_borrow_member_field_by_name_const (structure, name) : NULL;
}

static guint64
number_in (const bt_field *field)
{
  if (has_type (field, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
    return (guint64) bt_field_integer_signed_get_value (field);
  return has_type (field, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER) ? bt_field_integer_unsigned_get_value (field)
                                                                : 0;
}

static const char *
text_in (const bt_field *field)
{
  return has_type (field, BT_FIELD_CLASS_TYPE_STRING) ? bt_field_string_get_value (field) : "";
}

static void
print_build_id (FdCtfRecord record, const bt_field *bytes)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint64 i = 0; has_type (bytes, BT_FIELD_CLASS_TYPE_ARRAY) && i < bt_field_array_get_length (bytes);
       i++)
    g_string_append_printf (
        text, "%02x", (guint8) number_in (bt_field_array_borrow_element_field_by_index_const (bytes, i)));
  print_record (record, FD_CTF_BUILD_ID, text->str);
}

static void
print_call (FdCtfRecord record, FdCtfKind kind, const char *thread_name)
{
  static char last_name[64];
  static guint32 last_tid;

  if (record.tid != last_tid || !g_str_equal (thread_name, last_name)) {
    print_record (record, FD_CTF_THREAD_NAME, thread_name);
    g_strlcpy (last_name, thread_name, sizeof last_name);
    last_tid = record.tid;
  }
  print_record (record, kind, "");
}

static gint64
time_of (const bt_message *message)
{
  gint64 time = 0;

  if (bt_message_event_borrow_stream_class_default_clock_class_const (message))
    require (!bt_clock_snapshot_get_ns_from_origin (
        bt_message_event_borrow_default_clock_snapshot_const (message), &time));
  return time;
}

static void
print_event (const bt_message *message)
{
  const bt_event *event = bt_message_event_borrow_event_const (message);
  const char *name = bt_event_class_get_name (bt_event_borrow_class_const (event));
  const bt_field *context = bt_event_borrow_common_context_field_const (event);
  const bt_field *fields = bt_event_borrow_payload_field_const (event);
  const bt_field *base = member (fields, "baddr");
  FdCtfRecord record = {
    .pid = (guint32) number_in (member (context, "vpid")),
    .tid = (guint32) number_in (member (context, "vtid")),
    .time = time_of (message),
    .address = number_in (base ? base : member (fields, "addr")),
  };

  if (name && g_str_has_suffix (name, ":func_entry")) {
    print_call (record, FD_CTF_ENTER, text_in (member (context, "procname")));
  } else if (name && g_str_has_suffix (name, ":func_exit")) {
    print_call (record, FD_CTF_LEAVE, text_in (member (context, "procname")));
  } else if (base && member (fields, "path")) {
    record.size = number_in (member (fields, "memsz"));
    print_record (record, FD_CTF_IMAGE, text_in (member (fields, "path")));
  } else if (base && member (fields, "build_id")) {
    print_build_id (record, member (fields, "build_id"));
  }
}

static bt_graph_simple_sink_component_consume_func_status
print_messages (bt_message_iterator *iterator, void *unused)
{
  bt_message_array_const messages = NULL;
  guint64 count = 0;
  bt_message_iterator_next_status status = bt_message_iterator_next (iterator, &messages, &count);

  if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END)
    return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END;

  require (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK);
  for (guint64 i = 0; i < count; i++) {
    bt_message_type type = bt_message_get_type (messages[i]);

    if (type == BT_MESSAGE_TYPE_EVENT)
      print_event (messages[i]);
    else if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS || type == BT_MESSAGE_TYPE_DISCARDED_PACKETS)
      print_record ((FdCtfRecord){ 0 }, FD_CTF_LOSS, "");
    bt_message_put_ref (messages[i]);
  }
  expect_progress ();
  return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK;
}

static const bt_plugin *
find_plugin (const char *name)
{
  const bt_plugin *plugin = NULL;

  if (bt_plugin_find (name, TRUE, FALSE, TRUE, TRUE, FALSE, &plugin) != BT_PLUGIN_FIND_STATUS_OK)
    g_printerr ("\nBabeltrace's plugin \"%s\" is not installed\n", name);
  require (plugin != NULL);
  return plugin;
}

/* It logs its errors, because only the log says which stream is at fault. */
static const bt_component_source *
add_source (bt_graph *graph, const char *folder)
{
  const bt_component_class_source *kind =
      bt_plugin_borrow_source_component_class_by_name_const (find_plugin ("ctf"), "fs");
  const bt_component_source *source = NULL;
  bt_value *parameters = bt_value_map_create ();
  bt_value *inputs = NULL;

  require (!bt_value_map_insert_empty_array_entry (parameters, "inputs", &inputs));
  require (!bt_value_array_append_string_element (inputs, folder));
  require (
      !bt_graph_add_source_component (graph, kind, "source", parameters, BT_LOGGING_LEVEL_ERROR, &source));
  return source;
}

/* Threads move between processors, and so between streams. The muxer merges those by time. */
static const bt_port_output *
add_muxer (bt_graph *graph, const bt_component_source *source)
{
  const bt_component_class_filter *kind =
      bt_plugin_borrow_filter_component_class_by_name_const (find_plugin ("utils"), "muxer");
  const bt_component_filter *muxer = NULL;

  require (!bt_graph_add_filter_component (graph, kind, "muxer", NULL, BT_LOGGING_LEVEL_NONE, &muxer));
  for (guint64 i = 0; i < bt_component_source_get_output_port_count (source); i++)
    require (!bt_graph_connect_ports (graph,
                                      bt_component_source_borrow_output_port_by_index_const (source, i),
                                      bt_component_filter_borrow_input_port_by_index_const (muxer, i), NULL));
  return bt_component_filter_borrow_output_port_by_index_const (muxer, 0);
}

static void
decode (const char *folder)
{
  bt_graph *graph = bt_graph_create (0);
  const bt_port_output *merged = add_muxer (graph, add_source (graph, folder));
  const bt_component_sink *sink = NULL;

  require (!bt_graph_add_simple_sink_component (graph, "sink", NULL, print_messages, NULL, NULL, &sink));
  require (!bt_graph_connect_ports (graph, merged,
                                    bt_component_sink_borrow_input_port_by_index_const (sink, 0), NULL));
  require (!bt_graph_run (graph) && fflush (stdout) == 0);
}

/* A program that did not look for the flag would start itself without end. */
static gboolean main_knows_flag;

void
fd_ctf_decoder_run_if_asked (int argc, char **argv)
{
  main_knows_flag = TRUE;
  if (argc != 3 || !g_str_equal (argv[1], FLAG))
    return;

  limit_resources ();
  decode (argv[2]);
  _exit (EXIT_SUCCESS);
}

FdConverter *
fd_ctf_decoder_start (FdInput *metadata, const char *folder, GError **error)
{
  g_assert (main_knows_flag);
  return fd_converter_start (metadata, (const char *const[]){ "/proc/self/exe", FLAG, folder, NULL }, error);
}
