#include "support/fd-test-run.h"

#define STACKS "main;parse;lex 50\nmain;parse 10\nmain;draw 30\nmain;=sum 10\n"
#define CALL_GRAPH                                                                                           \
  "# callgrind format\nevents: Ir\nob=/opt/app\nfl=/elsewhere/app.c\nfn=main\n2 10\ncfn=work\ncalls=7 5\n3 90\nfn=work\n5 90\n"

#define top(content, ...) run_top (content, (const char *const[]){ __VA_ARGS__, NULL })

static FdRun *
run_top (const char *content, const char *const *arguments)
{
  g_autofree char *path = fd_test_write ("trace", content, -1);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, fd_test_program (), "top", path, NULL);
  g_strv_builder_addv (builder, (const char **) arguments);

  g_auto (GStrv) argv = g_strv_builder_end (builder);
  return fd_run_argv (NULL, (const char *const *) argv);
}

/* This and the next two take the run. Here each run of spaces counts as one. */
static void
assert_prints (FdRun *finished, const char *expected)
{
  g_autoptr (FdRun) run = finished;
  g_autoptr (GRegex) spaces = g_regex_new ("^ +| +(?= )", G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *text = g_regex_replace_literal (spaces, run->out, -1, 0, "", 0, NULL);

  fd_assert_succeeded (run);
  fd_assert_contains (text, expected);
}

static void
assert_refuses (FdRun *finished, const char *part)
{
  g_autoptr (FdRun) run = finished;

  fd_assert_refused (run, part);
  g_assert_cmpstr (run->out, ==, "");
}

static void
test_text (void)
{
  assert_prints (top (STACKS, "-n", "3"), "trace: 100 samples · folded · 1 thread\n\n"
                                          "Self Total Function\n"
                                          "50 50.0% 50 50.0% lex\n"
                                          "30 30.0% 30 30.0% draw\n"
                                          "10 10.0% 60 60.0% parse\n");
  assert_prints (top (STACKS, "-n1", "--sort=total"), " 100.0% main\n");
  assert_prints (top (CALL_GRAPH, "--sort=calls"),
                 "Calls Self Total Library Function\n7 90 90.0% 90 90.0% app work\n");
  assert_prints (top (CALL_GRAPH "fn=a\033[2Jb\n9 1\n", "-n", "3"), "a\uFFFD[2Jb");
}

static void
test_json (void)
{
  g_autoptr (FdRun) run = top (STACKS, "--json");
  g_autoptr (JsonObject) json = fd_run_parse_json (run);
  JsonObject *metric = json_array_get_object_element (json_object_get_array_member (json, "metrics"), 0);
  JsonArray *functions = json_object_get_array_member (json, "functions");
  JsonObject *parse = json_array_get_object_element (functions, 2);

  g_assert_cmpstr (json_object_get_string_member (json, "format"), ==, "folded");
  g_assert_cmpstr (json_object_get_string_member (json, "metric"), ==, "samples");
  g_assert_cmpstr (json_object_get_string_member (json, "unit"), ==, "count");
  g_assert_cmpfloat (json_object_get_double_member (json, "total"), ==, 100);
  g_assert_cmpint (json_object_get_int_member (json, "threads"), ==, 1);
  g_assert_cmpstr (json_object_get_string_member (metric, "name"), ==, "samples");
  g_assert_cmpstr (json_object_get_string_member (metric, "unit"), ==, "count");
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (json, "warnings")), ==, 0);
  g_assert_cmpuint (json_array_get_length (functions), ==, 5);
  g_assert_cmpstr (json_object_get_string_member (parse, "name"), ==, "parse");
  g_assert_cmpfloat (json_object_get_double_member (parse, "self"), ==, 10);
  g_assert_cmpfloat (json_object_get_double_member (parse, "inclusive"), ==, 60);
}

static guint
count_in_json (FdRun *finished, const char *array)
{
  g_autoptr (FdRun) run = finished;
  g_autoptr (JsonObject) json = fd_run_parse_json (run);

  return json_array_get_length (json_object_get_array_member (json, array));
}

static void
test_json_has_everything (void)
{
  g_autoptr (GString) many = g_string_new (NULL);

  for (guint i = 0; i < 50; i++)
    g_string_append_printf (many, "f%u 1\n", i);
  g_assert_cmpuint (count_in_json (top (many->str, "--json"), "functions"), ==, 50);
  g_assert_cmpuint (count_in_json (top (many->str, "--json", "-n", "4"), "functions"), ==, 4);
  g_assert_cmpuint (count_in_json (top ("a;b 1 2\na 3 4\n", "--json"), "metrics"), ==, 2);
  g_assert_cmpuint (count_in_json (top (STACKS "no count\n", "--json"), "warnings"), ==, 1);
}

static void
test_csv (void)
{
  assert_prints (top (STACKS, "--csv", "--sort=name", "--filter=sum|lex"),
                 "function,library,file,self,total\n\"'=sum\",\"\",\"\",10,10\n\"lex\",\"\",\"\",50,50\n");
  assert_prints (top (CALL_GRAPH, "--csv"),
                 "self,total,calls\n\"work\",\"/opt/app\",\"/elsewhere/app.c\",90,90,7\n");
  assert_prints (top (STACKS, "--csv", "--focus=parse", "--hide=lex"), "total\n\"parse\",\"\",\"\",60,60\n");
}

static void
test_lines (void)
{
  g_autofree char *source = fd_test_write ("app.c", "int main () {\n\tsetup;\n\twork ();\n}\n", -1);
  g_autofree char *folder = g_path_get_dirname (source);

  assert_prints (top (CALL_GRAPH, "--lines=main", "--source-folder", folder),
                 "Self Total Line Source\n10 10 2 setup;\n90 3 work ();\n");
  assert_prints (top (CALL_GRAPH, "--lines=main", "--csv"), "\"/elsewhere/app.c\",3,0,90,\" work ();\"\n");
  assert_refuses (top (STACKS, "--lines=lex"), "no lines for lex");
  assert_refuses (top (STACKS, "--lines=absent"), "no frame matches");
}

static void
test_refusals (void)
{
  assert_refuses (top (STACKS, "--filter=a("), "a(");
  assert_refuses (top (STACKS, "--hide=a("), "a(");
  assert_refuses (top (STACKS, "--drop=main"), "no stack is left after dropping those with “main”");
  assert_refuses (top (STACKS, "--focus=main", "--focus=typo", "--drop=lex"),
                  "no stack is left after focusing on “typo”");
  assert_refuses (top (STACKS, "--sort=size"), "cannot sort by");
  assert_refuses (top (STACKS, "--sort=calls"), "does not count calls");
  assert_refuses (top (STACKS, "--json", "--csv"), "--json");
  assert_refuses (top (STACKS, "-n", "-1"), "negative");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/top/text", test_text);
  g_test_add_func ("/top/json", test_json);
  g_test_add_func ("/top/json-has-everything", test_json_has_everything);
  g_test_add_func ("/top/csv", test_csv);
  g_test_add_func ("/top/lines", test_lines);
  g_test_add_func ("/top/refusals", test_refusals);
  return g_test_run ();
}
