/* What leaves the machine, what the library keeps, and what must never be lost. */

#include "export/fd-redactor.h"
#include "formats/folders/fd-folder.h"
#include "library/fd-library.h"
#include "open/fd-open.h"
#include "store/fd-process-memory.h"
#include "support/fd-test-library.h"
#include "support/fd-test-record.h"

#include <glib/gstdio.h>
#include <linux/perf_event.h>

#define PRIVATE_STACKS                                                                                       \
  "main (/home/kim/app/main.py:1);vendored (/home/kim/vendor/v.py:2);leaf 3\nmain (/home/kim/app/main.py:1) "
#define PRIVATE_CALLS                                                                                        \
  "cmd: /home/kim/bench --password=x\nevents: Ir\nob=/home/kim/bench\nfl=/home/kim/a.c\nfn=main\n3 10\n"

/* One function, on lines 2 and 3 of a.c in the scratch folder. */
#define CALLS_IN_A "events: Ir\nfl=a.c\nfn=work\n2 10\n3 20\n"

static void
run_shell (const char *script)
{
  g_autoptr (FdRun) run = fd_run ("sh", "-ec", script, fd_test_program ());

  fd_assert_succeeded (run);
}

static gboolean
input_holds (FdInput *input, const char *secret)
{
  g_autoptr (FdContent) content = fd_content_unwrap (input, 0, NULL);

  return fd_span_contains (fd_input_take_rest (content->plain), secret);
}

/* Looks into compressed files, and into each entry of a zip. */
static gboolean
holds (const char *name, const char *secret)
{
  g_autofree char *path = g_path_is_absolute (name) ? g_strdup (name) : fd_test_scratch (name);
  g_autoptr (FdInput) input = fd_input_open (path, NULL, NULL);
  g_autoptr (FdZip) zip = fd_zip_probe (fd_input_peek (input, 64)) ? fd_zip_open (path, NULL) : NULL;
  gboolean found = input_holds (input, secret);

  for (guint i = 0; zip && i < fd_zip_get_n_members (zip) && !found; i++) {
    g_autoptr (FdInput) member = fd_zip_read (zip, fd_zip_get_member (zip, i), NULL);

    found = input_holds (member, secret);
  }
  return found;
}

static gboolean
saved_holds (const char *name, const char *secret)
{
  g_autofree char *path = fd_library_find (FD_STORED_TRACE, name);

  return holds (path, secret);
}

static void
test_texts (void)
{
  static const char *const cases[][2] = {
    { "work (/home/kim/app/x.py:12)", "work (x.py:12)" },
    { "JS:*f /Users/kim/My Project/a.js:1:2", "JS:*f a.js:1:2" },
    { "JS:*a /home/kim/acme (copy)/app.js:1:36", "JS:*a app.js:1:36" },
    { "f (/home/o'neil/Acme, Inc/[id]/a.py:3)", "f (a.py:3)" },
    { "f (/home/kim/a.py) g (/home/kim/b.py)", "f (a.py) g (b.py)" },
    { "g (../../acme/secret/y.py) ~/acme/z.py", "g (y.py) z.py" },
    { "Source /nowhere/include/a.h", "Source a.h" },
    { "[/home/kim/libx.so]", "[libx.so]" },
    { "copy /home/kim/a to /home/kim/b", "copy a to b" },
    { "cc -I/home/kim/include", "cc -Iinclude" },
    { "Main at C:\\Users\\Kim Lee\\a.cs:3", "Main at a.cs:3" },
    { "f file:///home/kim/a.mjs:1", "f a.mjs:1" },
    { "fetch https://kim:x@intranet/js/a.js?token=1", "fetch js/a.js" },
    { "process 7:\"python3 b.py --key=x\"", "process 7:\"python3\"" },
    { "GET /api/users/7", NULL },
    { "net/http.(*conn).serve", NULL },
    { "Ljava/lang/String;::length", NULL },
    { "operator/(a/b.c)", NULL },
    { "//foo/bar:baz.o", NULL },
    { "[/usr/lib/libz.so]", NULL },
  };
  g_autoptr (FdRedactor) redactor = fd_redactor_new ();
  g_autofree char *tracked = fd_test_scratch ("repository/src/a b.c");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpstr (fd_redact_text (redactor, cases[i][0]), ==, cases[i][1] ? cases[i][1] : cases[i][0]);

  fd_test_put ("repository/.git", "", 0);
  g_assert_cmpstr (fd_redact_path (redactor, tracked), ==, "src/a b.c");
  g_assert_cmpstr (fd_redact_path (redactor, "/home/kim/gcc/include/c++/12/map"), ==, "/include/c++/12/map");
  g_assert_cmpstr (fd_redact_path (redactor, "../../home/kim/a.c"), ==, "a.c");
  g_assert_cmpstr (fd_redact_thread (redactor, "/home/kim/bench secret"), ==, "bench");
  g_assert_cmpstr (fd_redact_thread (redactor, "node --key=x"), ==, "node");
  g_assert_cmpstr (fd_redact_thread (redactor, "Worker - 1"), ==, "Worker - 1");
}

static void
test_every_kind (void)
{
  static const char *const outputs[] = { "o.svg", "o.dot", "o.folded", "o.csv", "o.pb.gz", "o.flametrace" };
  g_autofree char *scratch = fd_test_scratch ("");

  fd_test_put ("stacks", PRIVATE_STACKS "1\n", 0);
  fd_test_put ("calls", PRIVATE_CALLS, 0);
  fd_must_run ("save", "calls", "--dst=saved", "--notes=from /home/kim/calls.out");
  for (gsize i = 0; i < G_N_ELEMENTS (outputs); i++) {
    for (const char *const *source = (const char *const[]){ "stacks", "calls", "saved", NULL }; *source;
         source++) {
      fd_must_run ("export", *source, "-o", outputs[i], "--group=process");
      g_assert_true (holds (outputs[i], "main"));
      g_assert_false (holds (outputs[i], "kim") || holds (outputs[i], "password") ||
                      holds (outputs[i], scratch));
    }
  }
}

static void
test_query_follows (void)
{
  fd_test_put ("old", PRIVATE_STACKS "1\n", 0);
  fd_test_put ("new", PRIVATE_STACKS "2\n", 0);
  fd_must_run ("diff", "old", "new", "--exact-names", "--hide=kim/vendor",
               "--focus=^main \\(/home/kim/app/main\\.py", "--zoom=leaf", "--search=/home/kim/app/main.py",
               "-o", "sent.flamediff");
  g_assert_false (holds ("sent.flamediff", "kim"));
  fd_assert_shows ("sent.flamediff", "main (main.py:1);leaf 3 3\n");

  /* Without --exact-names, a pattern sees no line numbers. */
  fd_must_run ("diff", "old", "new", "--hide=kim/vendor", "-o", "sent.flamediff");
  fd_assert_shows ("sent.flamediff", "main (main.py) 1 2\nmain (main.py);leaf 3 3\n");

  fd_must_run ("export", "old", "--callers=vendored", "-o", "callers.svg");
  g_assert_true (holds ("callers.svg", "vendored (v.py)"));
  g_assert_false (holds ("callers.svg", "kim"));
}

static void
test_parts_of_paths (void)
{
  static const char *const cases[][3] = {
    { "stacks", "--focus=kim/vendor", "Focus on vendored" },
    { "stacks", "--drop=kim/nothing", "Drop stacks" },
    { "stacks", "--hide='leaf|kim/nothing'", "Hide leaf" },
    { "stacks", "--focus=net/http", "Focus on net/http" },
    { "calls", "--hide-library=kim/libs", "Hide library libz.so.1" },
  };

  fd_test_put ("stacks", PRIVATE_STACKS "1\nmain;net/http.serve 2\n", 0);
  fd_test_put ("calls", PRIVATE_CALLS "cob=/home/kim/libs/libz.so.1\ncfn=zip\ncalls=1 1\n3 5\n", 0);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *script = g_strdup_printf (
        "p=$0; set -- %s %s %s; \"$p\" report \"$@\" --markdown >o.md; for o in o.svg o.flamediff; do "
        "\"$p\" diff \"$@\" --search=file:kim/app -o $o; done; \"$p\" diff \"$@\" -o o.dot",
        cases[i][0], cases[i][0], cases[i][1]);

    run_shell (script);
    g_assert_false (holds ("o.md", "kim") || holds ("o.svg", "kim") || holds ("o.dot", "kim") ||
                    holds ("o.flamediff", "kim"));
    g_assert_true (holds ("o.md", cases[i][2]) && holds ("o.svg", cases[i][2]));
  }
  fd_must_run ("diff", "stacks", "stacks", "--search=net/http", "-o", "o.flamediff");
  g_assert_true (holds ("o.flamediff", "\"net/http\""));
}

/* Too long a name loses its start, and with that the look of a URL. */
static void
test_long_url (void)
{
  run_shell (
      "for n in 3 9; do printf 'm;https://kim.example/%0120d/a.js?key=kim %d000\\nm;b 9000\\n' 0 $n >$n; "
      "done; \"$0\" report 3 9 --markdown >o.md");
  g_assert_true (holds ("o.md", "a.js"));
  g_assert_false (holds ("o.md", "kim"));
}

static void
test_originals_on_request (void)
{
  fd_test_put ("calls", PRIVATE_CALLS, 0);

  g_autoptr (FdRun) run = fd_run_flamediff ("export", "calls", "--originals", "-o", "all.flametrace");
  fd_assert_contains (run->err, "commands, folders, host name");
  fd_must_run ("extract", "all.flametrace", "back");
  fd_assert_file_holds ("back/calls", PRIVATE_CALLS);

  fd_must_run ("export", "all.flametrace", "-o", "again.flametrace");
  fd_must_refuse ("without its original files", "extract", "again.flametrace");
  fd_must_refuse ("--originals needs", "export", "calls", "--originals", "-o", "a.svg");
}

static gboolean
perf_data_holds_memory (guint64 second_type, gboolean is_pipe)
{
  struct {
    struct perf_event_header header;
    struct perf_event_attr attr;
  } events[2] = { { { 64, 0, sizeof *events }, { .sample_type = PERF_SAMPLE_CALLCHAIN } },
                  { { 64, 0, sizeof *events }, { .sample_type = second_type } } };
  guint64 header[] = { is_pipe ? 16 : 104, sizeof *events, 40 + sizeof events->header, sizeof events };
  GString *file = g_string_new ("PERFILE2");

  g_string_append_len (file, (const char *) header, is_pipe ? sizeof *header : sizeof header);
  g_string_append_len (file, (const char *) events, sizeof events);
  g_string_append_len (file, "\0\0\0\0\0\0\0", 8);

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (file);
  g_autoptr (FdInput) input = fd_input_new_for_bytes (bytes);
  return fd_may_hold_process_memory (input);
}

static void
test_no_memory_is_kept (void)
{
  for (gboolean is_pipe = FALSE; is_pipe <= TRUE; is_pipe++) {
    g_assert_false (perf_data_holds_memory (PERF_SAMPLE_IP, is_pipe));
    g_assert_true (perf_data_holds_memory (PERF_SAMPLE_STACK_USER, is_pipe));
  }

  fd_test_put ("run.folded", "# PATH=/usr/bin TOKEN=secret\nmain;work 1\n", 0);
  run_shell ("gzip run.folded");

  g_autoptr (FdRun) run = fd_run_flamediff ("save", "run.folded.gz", "--dst=kept");
  fd_assert_contains (run->err, "was not kept");
  fd_assert_shows ("kept", "main;work 1\n");
  fd_must_refuse ("without its original files", "extract", "kept");
}

static void
test_only_what_was_read (void)
{
  if (!fd_test_needs_program ("python3"))
    return;

  fd_test_put ("runs/1.folded", "main;a 1\n", 0);
  fd_test_put ("runs/2.folded", "main;a 3\n", 0);
  fd_test_put ("runs/.env", "secret", 0);
  run_shell ("python3 -m zipfile -c all.zip runs; python3 -m zipfile -c outer.zip all.zip;"
             "python3 -m zipfile -c clean.zip runs/1.folded; \"$0\" save - --dst piped < all.zip;"
             "for each in all outer clean; do \"$0\" save $each.zip --dst $each; done;"
             "\"$0\" save all.zip/runs/2.folded --dst member;"
             "for each in all piped member clean; do \"$0\" extract $each back/$each; done;"
             "cmp clean.zip back/clean/clean.zip; rm -r back/clean; find back -type f | sort > found");
  fd_assert_file_holds ("found", "back/all/all.zip/runs/1.folded\nback/all/all.zip/runs/2.folded\n"
                                 "back/member/all.zip/runs/2.folded\n"
                                 "back/piped/stdin/runs/1.folded\nback/piped/stdin/runs/2.folded\n");
  fd_must_refuse ("without its original files", "extract", "outer");
}

static void
test_library_is_private (void)
{
  g_autofree char *traces = fd_library_get_kind_folder (FD_STORED_TRACE);
  GStatBuf info;

  g_assert_no_errno (g_mkdir_with_parents (traces, 0755));
  g_assert_no_errno (g_chmod (traces, 0755));
  fd_test_save ("own", "a 1\n");

  g_autofree char *file = fd_library_find (FD_STORED_TRACE, "own");
  g_assert_no_errno (g_stat (traces, &info));
  g_assert_cmpuint (info.st_mode & 0777, ==, 0700);
  g_assert_no_errno (g_stat (file, &info));
  g_assert_cmpuint (info.st_mode & 0777, ==, 0600);
}

static void
test_every_version_comes_back (void)
{
  fd_test_save ("base", "a 1\n");
  fd_test_save ("other", "a 9\n");
  run_shell ("\"$0\" diff base other -o c.flamediff; \"$0\" save c.flamediff --dst c");
  fd_test_save ("base", "a 2\n");
  run_shell ("\"$0\" diff base other -o c.flamediff; \"$0\" save c.flamediff --dst c --force");
  fd_test_save ("base", "a 3\n");
  fd_must_run ("remove", "base", "other", "c");

  fd_must_run ("remove", "--undo", "c", "c");
  fd_assert_shows ("c", "a 2 9\n");
  fd_assert_shows ("c_001", "a 1 9\n");
  fd_must_run ("remove", "--undo", "base", "base", "base");
  fd_assert_shows ("base", "a 3\n");
  fd_assert_shows ("base_001", "a 2\n");
  fd_assert_shows ("base_002", "a 1\n");
  fd_must_refuse ("removed lately", "remove", "--undo", "base");
}

static void
test_inputs_stay (void)
{
  fd_test_put ("runs/1.folded", "a;b 1\n", 0);
  fd_test_put ("runs/2.folded", "a;b 3\n", 0);
  fd_test_put ("names.csv", "0000000000001000 T main\n", 0);
  run_shell ("ln -s runs/2.folded soft.folded; ln runs/2.folded hard.folded;"
             "\"$0\" export runs -o runs/picture.svg; \"$0\" export runs -o runs/picture.svg;"
             "\"$0\" export runs -o a.flametrace; cp a.flametrace b.flametrace;"
             "\"$0\" diff runs runs -o c.flamediff;"
             "! \"$0\" export - -o soft.folded < hard.folded");
  fd_must_refuse ("was read from this file", "export", "runs", "-o", "soft.folded");
  fd_must_refuse ("was read from this file", "diff", "runs/1.folded", "soft.folded", "-o", "hard.folded");
  fd_must_refuse ("was read from this file", "export", "a.flametrace", "b.flametrace", "-o",
                  "./b.flametrace");
  fd_must_refuse ("was read from this file", "diff", "c.flamediff", "-o", "c.flamediff");
  fd_must_refuse ("was read from this file", "export", "runs", "--symbols=names.csv", "-o", "names.csv");
  fd_must_refuse ("was read from this file", "record", "--against=a.flametrace", "-o", "a.flametrace",
                  "true");
  fd_assert_file_holds ("runs/2.folded", "a;b 3\n");
}

static double
total_of (const char *source)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("top", "--json", source);
  g_autoptr (JsonObject) top = fd_run_parse_json (run);

  return json_object_get_double_member (top, "total");
}

static void
test_folded_reads_back (void)
{
  static const char *const names[] = { "step 1", "step 2.5", "7", "# note", "a;b 3", "x 1 2", "plain" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int round = 0; round < 12; round++) {
    g_autoptr (GString) events = g_string_new ("[");
    int n_events = g_rand_int_range (rand, 1, 4);

    for (int i = 0; i < n_events; i++)
      g_string_append_printf (
          events, "{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%d,\"dur\":5,\"pid\":1,\"tid\":1}%s",
          names[g_rand_int_range (rand, 0, G_N_ELEMENTS (names))], 9 * i, i + 1 < n_events ? "," : "]");
    fd_test_put ("events.json", events->str, 0);
    fd_must_run ("export", "events.json", "-o", "events.folded");
    g_assert_cmpfloat (total_of ("events.folded"), ==, 5000 * n_events);
  }

  fd_test_put ("stackless", "a 1\n 4\n", 0);
  fd_must_run ("export", "stackless", "-o", "stackless.folded");
  g_assert_cmpfloat (total_of ("stackless.folded"), ==, 5);
}

static void
test_one_run (void)
{
  fd_test_put ("runs/1.folded", "a;b 1\n", 0);
  fd_test_put ("runs/2.folded", "a;b 5\n", 0);
  fd_must_run ("export", "runs", "--run=2", "-o", "second.flametrace");
  g_assert_cmpfloat (total_of ("second.flametrace"), ==, 5);
  fd_must_run ("export", "runs", "--run=1", "-o", "first.folded");
  fd_assert_file_holds ("first.folded", "a;b 1\n");
  fd_must_run ("diff", "runs", "runs", "--after-run=2", "-o", "both.folded");
  fd_assert_file_holds ("both.folded", "a;b 3 5\n");
  fd_must_refuse ("there is no run 3", "export", "runs", "--run=3", "-o", "third.folded");
}

static void
assert_source (const char *trace, const char *text, const char *remark)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("top", trace, "--lines=^work$");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, text);
  fd_assert_contains (run->err, remark);
  g_assert_null (strstr (run->out, "edited"));
}

static void
test_source_as_traced (void)
{
  gint64 now = time (NULL);

  fd_test_put ("a.c", "one\ntwo\nthree\n", now - 10);
  fd_test_put ("calls", CALLS_IN_A, now + 10);
  fd_must_run ("save", "calls", "--dst=early");
  fd_must_run ("export", "early", "-o", "sent.flametrace");
  g_assert_true (saved_holds ("early", "three"));
  g_assert_false (holds ("sent.flametrace", "three"));

  fd_test_put ("a.c", "edited\nedited\nedited\n", now + 20);
  fd_must_run ("save", "calls", "--dst=late");
  assert_source ("early", "three", "this is the text that was traced");
  assert_source ("calls", "20", "has changed since it was traced");
  assert_source ("late", "20", "has changed since it was traced");
}

#define COMMIT "git add -A; git -c user.name=t -c user.email=t@localhost commit -qm t; "

static FdTrace *
record (const char *steps)
{
  g_autofree char *path = fd_test_scratch ("t.flametrace");

  run_shell (steps);
  fd_must_run ("record", "--with=calls", "--runs=1", "-o", path, "--", "./bench");
  return fd_trace_open_path (path, &(FdOpenOptions){ 0 }, NULL);
}

static void
test_commit_of_the_program (void)
{
  if (!fd_test_needs_program ("git") || !fd_test_needs_program ("cc"))
    return;

  fd_test_put ("repository/a.c", "void work (void) { /* first */ }\nint main (void) { work (); }\n", 0);

  g_autoptr (FdTrace) clean = record ("git init -q; echo > other; git add other;"
                                      "git -c user.name=t -c user.email=t@localhost commit -qm other;"
                                      "(cd repository; git init -q; " COMMIT "); (cd repository; cc -g "
                                      "-finstrument-functions a.c -o bench); ln -s repository/bench bench");
  g_autoptr (FdRun) head = fd_run ("git", "-C", "repository", "rev-parse", "HEAD");
  g_assert_cmpstr (clean->provenance.commit, ==, g_strchomp (head->out));
  g_assert_false (clean->provenance.has_changes);

  run_shell ("sed -i s/first/edited/ repository/a.c");
  g_autoptr (FdRun) lines =
      fd_run_flamediff ("top", "t.flametrace", "--lines=^work$", "--source-folder=repository");
  fd_assert_contains (lines->out, "/* first */");

  g_autoptr (FdTrace) stale = record ("true");
  g_assert_null (stale->provenance.commit);

  g_autoptr (FdTrace) dirty = record ("cd repository; cc -g -finstrument-functions a.c -o bench");
  g_assert_cmpstr (dirty->provenance.commit, ==, head->out);
  g_assert_true (dirty->provenance.has_changes);
}

/* The first release wrote this library, which must open for ever. */
static void
test_version_1_library (void)
{
  g_autofree char *fixture = fd_test_fixture ("version-1-library");
  g_autofree char *library = fd_library_get_folder ();
  g_autofree char *parent = g_path_get_dirname (library);

  g_assert_no_errno (g_mkdir_with_parents (parent, 0700));

  g_autoptr (FdRun) copy = fd_run ("cp", "-r", fixture, library);
  g_autofree char *baseline = fd_library_get_baseline ();
  g_autoptr (FdDocument) pair = fd_document_open_path ("pair", &(FdOpenOptions){ 0 }, NULL);
  g_autoptr (FdTrace) main = fd_trace_open_path ("main", &(FdOpenOptions){ 0 }, NULL);

  g_assert_cmpstr (baseline, ==, "main");
  g_assert_cmpuint (pair->traces[FD_AFTER]->runs->len, ==, 2);
  g_assert_cmpstr (pair->traces[FD_AFTER]->provenance.command[1], ==, "--key=secret");
  g_assert_false (fd_traces_were_recorded_apart (pair->traces[FD_BEFORE], pair->traces[FD_AFTER]));
  g_assert_true (fd_traces_were_recorded_apart (pair->traces[FD_BEFORE], main));
  fd_assert_listed ("traces", "main|pair-before");
  fd_must_run ("extract", "main");
  fd_assert_file_holds ("main.folded", "main;work 2\n");

  fd_must_run ("export", "pair", "-o", "sent.flamediff");
  g_assert_true (saved_holds ("pair-before", "/tmp/demo"));
  g_assert_false (holds ("sent.flamediff", "secret") || holds ("sent.flamediff", "/tmp"));

  fd_test_save ("main", "main;work 3\n");
  fd_must_run ("remove", "--undo", "main", "main", "pair-after");
  fd_assert_shows ("main_001", "main;work 2\n");
  fd_assert_shows ("main_002", "main;work 1\n");
}

static void
test_names_of_sides (void)
{
  static const char *const outputs[] = { "o.svg", "o.dot", "o.flamediff", "o.md" };

  fd_test_put ("secret-one/run", "main;a 1\nnonsense\n", 0);
  fd_test_put ("secret-two/run", "main;a 2\n", 0);
  run_shell (
      "for o in o.svg o.dot o.flamediff; do \"$0\" diff */run -o $o; done; \"$0\" report --markdown */run > o.md");
  for (gsize i = 0; i < G_N_ELEMENTS (outputs); i++)
    g_assert_false (holds (outputs[i], "secret"));
  g_assert_true (holds ("o.md", "Before: Skipped 1 line"));
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/sending/texts", test_texts);
  g_test_add_func ("/sending/every-kind", test_every_kind);
  g_test_add_func ("/sending/query-follows", test_query_follows);
  g_test_add_func ("/sending/parts-of-paths", test_parts_of_paths);
  g_test_add_func ("/sending/long-url", test_long_url);
  g_test_add_func ("/sending/originals-on-request", test_originals_on_request);
  g_test_add_func ("/keeping/no-memory", test_no_memory_is_kept);
  g_test_add_func ("/keeping/only-what-was-read", test_only_what_was_read);
  g_test_add_func ("/keeping/private", test_library_is_private);
  g_test_add_func ("/keeping/every-version", test_every_version_comes_back);
  g_test_add_func ("/keeping/source-as-traced", test_source_as_traced);
  g_test_add_func ("/keeping/commit-of-the-program", test_commit_of_the_program);
  g_test_add_func ("/keeping/version-1-library", test_version_1_library);
  g_test_add_func ("/writing/inputs-stay", test_inputs_stay);
  g_test_add_func ("/writing/folded-reads-back", test_folded_reads_back);
  g_test_add_func ("/writing/one-run", test_one_run);
  g_test_add_func ("/sending/names-of-sides", test_names_of_sides);
  return g_test_run ();
}
