#include "support/fd-test-json.h"

#define META "'meta':{'interval':2,'sampleUnits':{'threadCPUDelta':'\\u00b5s'}}"
#define LIBS                                                                                                 \
  "'libs':[{'name':'app','debugName':'app','path':'/nowhere/app','codeId':'AB12','start':4096,'end':8192}]"
#define FUNCS                                                                                                \
  "'funcTable':{'name':[0,1],'isJS':[true,false],'resource':[-1,0],'fileName':[2,null],'lineNumber':[9,null]}"
#define TABLES(stacks)                                                                                       \
  "'stackTable':{'frame':[0,1]," stacks "},'frameTable':{'func':[0,1],'address':[-1,32]}," FUNCS             \
  ",'resourceTable':{'lib':[0]},'stringArray':['main','0x20','m.js']"
#define SAMPLES                                                                                              \
  "'samples':{'stack':[0,null,1],'weight':[1,1,5],'timeDeltas':[1,2,2],'threadCPUDelta':[7,1,3]}"
#define PROCESSED "{'threads':[{" SAMPLES "," TABLES ("'prefix':[null,0]") "}]," META "," LIBS "}"
#define RAW_THREAD(strings)                                                                                  \
  "{'samples':{'data':[[1,1],[2]],'schema':{'stack':1,'time':0}},"                                           \
  "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0],[0,1]]},"                                  \
  "'frameTable':{'schema':{'location':0,'line':1},'data':[[0],[1,5]]},'stringTable':[" strings "]}"
#define NATIVE_THREAD RAW_THREAD ("'f(int (*)()) (in app) + 12','0x1010'")
#define SCRIPT_THREAD RAW_THREAD ("'get (x) (http://h/a.js:3:4)[7]','Layout (flush)'")
#define SHARED "'shared':{" TABLES ("'prefixOffset':[0,1]") "}"

static void
check (const char *json, const char *flags, const char *expected)
{
  fd_assert_json_folds_to ("gecko", json, flags, expected);
}

static void
test_processed (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_json ("gecko", PROCESSED);
  const FdLocation *unnamed = fd_test_find_location (trace, "0x20");

  fd_assert_folds_to (trace, NULL, "main 7000\nmain;0x20 3000\n");
  fd_assert_folds_to (trace, "--metric=samples", "main 1\nmain;0x20 5\n");
  fd_assert_folds_to (trace, "--metric=time --from=3ms", "main;0x20 10000000\n");
  g_assert_cmpstr (fd_test_find_function (trace, "main")->file, ==, "m.js");
  g_assert_cmpint (fd_test_find_function (trace, "main")->kind, ==, FD_FUNCTION_SCRIPT);
  g_assert_cmpuint (unnamed->address, ==, 32);
  g_assert_cmpstr (fd_trace_get_run (trace, 0)->mappings[unnamed->mapping].build_id, ==, "ab12");
}

static void
test_shared_tables (void)
{
  check ("{'threads':[{" SAMPLES "},{'samples':{'stack':[]}},{" SAMPLES "}]," SHARED "}", NULL,
         "main 2\nmain;0x20 10\n");
  check ("{'threads':[{" SAMPLES "},{'samples':{'stack':[0]},'stackTable':{'frame':[1]}},{" SAMPLES
         "}]," SHARED "}",
         NULL, "0x20 1\nmain 2\nmain;0x20 10\n");
}

static void
test_reused_thread_id (void)
{
  const char *json = "{'threads':[{'name':'sh','tid':'7','samples':{'stack':[0]}},"
                     "{'name':'app','tid':'7.1','samples':{'stack':[1]}}]," SHARED "}";

  check (json, "--thread=sh", "main 1\n");
  check (json, "--thread=app", "main;0x20 1\n");
}

static void
test_weight_types (void)
{
  const char *json = "{'threads':[{'samples':{'stack':[0],'weight':[1.5],'weightType':'tracing-ms'}},"
                     "{'samples':{'stack':[1],'weight':[64],'weightType':'bytes'}}]," SHARED "}";

  check (json, NULL, "main 1500000\n");
  check (json, "--metric=bytes", "main;0x20 64\n");
}

static void
test_raw (void)
{
  check ("{'profile':{" LIBS ",'threads':[" NATIVE_THREAD "],'processes':[{'threads':[" SCRIPT_THREAD "]}]}}",
         NULL, "f(int (*)());0x10 1\nget (x);Layout (flush) 1\n");
}

static void
test_json_in_strings (void)
{
  g_autoptr (GString) child =
      g_string_new ("{'libs':'[{`start`:4096,`end`:8192}]','threads':[" NATIVE_THREAD "]}");

  g_string_replace (child, "'", "\\'", 0);
  g_string_replace (child, "`", "\\\\\\'", 0);

  g_autofree char *json = g_strdup_printf ("{'threads':[" SCRIPT_THREAD ",'%s']}", child->str);
  check (json, NULL, "f(int (*)());0x10 1\nget (x);Layout (flush) 1\n");
}

static void
test_sidecar (void)
{
  g_autofree char *json = g_strdelimit (g_strdup (PROCESSED), "'", '"');
  g_autofree char *names = g_strdelimit (
      g_strdup (
          "{'data':[{'known_addresses':[[32,0]],'symbol_table':[{'symbol':1}],'debug_name':'app','code_id':'AB12'},"
          "{'known_addresses':[[32,0]],'symbol_table':[{'symbol':0}],'debug_name':'app','code_id':'FF'}],'string_table':['stale','work']}"),
      "'", '"');
  g_autofree char *sidecar = fd_test_write ("p.json.syms.json", names, -1);
  const char *const spellings[] = { "p.json.gz", "p.json" };

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++) {
    g_autofree char *path = fd_test_write (spellings[i], json, -1);
    g_autoptr (FdTrace) trace = fd_test_load (path);

    fd_assert_folds_to (trace, "--metric=samples", "main 1\nmain;work 5\n");
  }
}

static void
test_damage (void)
{
  fd_assert_json_refused ("{'threads':[{'name':'io'," SAMPLES "," TABLES ("'prefix':[1,0]") "}]}",
                          "thread “io”: stack 0 does not come after its caller");
  fd_assert_json_refused ("{'threads':[{'samples':{'stack':[2]}," TABLES ("'prefix':[null,0]") "}]}",
                          "the stack of sample 0");
  fd_assert_json_cuts_are_noticed (PROCESSED);
}

static void
test_flags_gate_cells (void)
{
  g_autoptr (FdTrace) trace = fd_test_read_json (
      "gecko",
      "{'threads':[{'samples':{'stack':[2]}}]," LIBS ",'shared':{'stringArray':['m.js','idle','run','step'],"
      "'sources':{'filename':[0]},'stackTable':{'frame':[0,1,2],'prefixOffset':[0,1,1]},"
      "'funcTable':{'name':[1,2,3],'flags':[0,25,4],'resource':[0,0,0],'source':[0,0,0],'lineNumber':[5,7,5]},"
      "'frameTable':{'func':[0,1,2],'flags':[0,0,19],'lib':[0,0,0],'address':[0,0,32],'line':[0,0,3]}}}");

  g_assert_cmpint (fd_test_find_function (trace, "idle")->kind, ==, FD_FUNCTION_LABEL);
  g_assert_cmpstr (fd_test_find_function (trace, "idle")->file, ==, "");
  g_assert_cmpint (fd_test_find_function (trace, "run")->kind, ==, FD_FUNCTION_SCRIPT);
  g_assert_cmpstr (fd_test_find_function (trace, "run")->library, ==, "");
  g_assert_cmpuint (fd_test_find_location (trace, "run")->line, ==, 7);
  g_assert_cmpstr (fd_test_find_function (trace, "step")->library, ==, "/nowhere/app");
  g_assert_cmpuint (fd_test_find_location (trace, "step")->line, ==, 3);
  g_assert_true (fd_test_find_location (trace, "step")->inlined);
}

static void
test_binary_container_gets_advice (void)
{
  fd_assert_json_refused ("\xdc\xdfJSLB\x01", "-o profile.json.gz");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/gecko/processed", test_processed);
  g_test_add_func ("/gecko/shared-tables", test_shared_tables);
  g_test_add_func ("/gecko/weight-types", test_weight_types);
  g_test_add_func ("/gecko/raw", test_raw);
  g_test_add_func ("/gecko/reused-thread-id", test_reused_thread_id);
  g_test_add_func ("/gecko/json-in-strings", test_json_in_strings);
  g_test_add_func ("/gecko/sidecar", test_sidecar);
  g_test_add_func ("/gecko/damage", test_damage);
  g_test_add_func ("/gecko/flags-gate-cells", test_flags_gate_cells);
  g_test_add_func ("/gecko/binary-container-gets-advice", test_binary_container_gets_advice);
  return g_test_run ();
}
