#include "open/fd-open.h"
#include "record/fd-runtime.h"
#include "support/fd-test-record.h"

#define OUTPUT "out.flametrace"

static void
copy_program (const char *name)
{
  g_autofree char *source = g_build_filename ("runtimes", name, NULL);
  g_autofree char *path = fd_test_recorded_source (source);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_free (fd_test_write (name, text, -1));
}

/* What a recording of one program wrote to OUTPUT. */
static FdAnalysis *
analyze_output (const FdRun *run)
{
  g_autofree char *path = fd_test_scratch (OUTPUT);

  g_assert_cmpint (run->status, ==, 0);

  g_autoptr (FdTrace) trace = fd_trace_open_path (path, &(FdOpenOptions){ 0 }, NULL);
  return fd_test_analyse (trace, NULL, NULL);
}

static double
cost_of (const FdAnalysis *analysis, const char *function)
{
  return fd_test_row (analysis, function).total[FD_BEFORE];
}

static double
get_total (JsonObject *report, const char *side)
{
  return json_object_get_double_member (json_object_get_object_member (report, side), "total");
}

static void
test_choice (void)
{
  static const struct {
    const char *before, *after, *format, *profiler;
  } cases[] = {
    { "./bench", NULL, NULL, "perf" },
    { "node a.js", "/opt/bin/node b.js", NULL, "node" },
    { "node a.js", "./bench", NULL, "perf" },
    { "env A=1 B=2 java -jar a.jar", NULL, NULL, "java" },
    { "env -i java -jar a.jar", NULL, NULL, "perf" },
    { "env", NULL, NULL, "perf" },
    { "venv/bin/python3.11 -u a.py -I", NULL, NULL, "python" },
    { "python3 -uI a.py", NULL, NULL, "perf" },
    { "python3 a.py", NULL, "pstats", "cprofile" },
    { "python3 a.py", NULL, "perf-script", "perf" },
    { "go test -bench .", "./a.test -test.bench=.", NULL, "go" },
    { "go build", NULL, NULL, "perf" },
    { "./a.test", NULL, NULL, "perf" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (GStrv) before = g_strsplit (cases[i].before, " ", -1);
    g_auto (GStrv) after = cases[i].after ? g_strsplit (cases[i].after, " ", -1) : NULL;

    g_assert_cmpstr (fd_profiler_for_commands ((GStrv[]){ before, after }, cases[i].format)->id, ==,
                     cases[i].profiler);
  }
}

static void
test_names (void)
{
  static const char *const cases[][2] = {
    { "env A=1 ./bench a.py", "bench" },
    { "python3 -X dev tools/load.py in.py", "load" },
    { "python3 -m shop.bench", "shop.bench" },
    { "python3 -c pass", "python3" },
    { "java -Xmx1G -cp lib.jar demo.Shop Big", "Shop" },
    { "java -jar out/shop-1.2.jar", "shop-1.2" },
    { "node -r hook.js app.mjs", "app" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (GStrv) command = g_strsplit (cases[i][0], " ", -1);
    g_autofree char *name = fd_command_dup_name ((const char *const *) command);

    g_assert_cmpstr (name, ==, cases[i][1]);
  }
}

/* Both kinds of editable install, in a virtual environment within the repository. */
static void
test_python_imports_each_commit (void)
{
  if (!fd_test_needs_program ("python3") || !fd_test_needs_program ("git"))
    return;
  g_free (fd_test_write ("p/.gitignore", "env\n", -1));
  g_free (fd_test_write ("p/src/by_path.py", "age = 'old'\n", -1));
  g_free (fd_test_write ("p/lib/by_finder/__init__.py", "from .inner import age\n", -1));
  g_free (fd_test_write ("p/lib/by_finder/inner.py", "age = 'old'\n", -1));
  g_free (fd_test_write (
      "p/run.py", "import by_path as a, by_finder as b\nprint(a.age, b.age)\nfor i in range(10**6): pass\n",
      -1));
  g_free (fd_test_write (
      "editable.py",
      "import importlib.util as u, sys\nclass Finder:\n  def find_spec(name, path, target=None):\n"
      "    if name == 'by_finder':\n"
      "      return u.spec_from_file_location(name, sys.prefix + '/../lib/by_finder/__init__.py')\n"
      "sys.meta_path.append(Finder)\n",
      -1));

  g_autoptr (FdRun) run = fd_run (
      "sh", "-ec",
      "cd p; python3 -m venv --without-pip env; site=$(echo env/lib/*/site-packages); cp ../editable.py $site\n"
      "printf '%s\\n' \"$PWD/src\" 'import editable' > $site/editable.pth\n"
      "git init -q; git add .; git -c user.name=a -c user.email=a@example.org commit -qm a\n"
      "sed -i s/old/new/ src/by_path.py lib/by_finder/inner.py\n"
      "XDG_CACHE_HOME=$PWD/../cache \"$0\" record --since HEAD --runs 1 -- env/bin/python run.py",
      fd_test_program ());

  fd_assert_contains (run->err, "old old\n");
  fd_assert_contains (run->err, "new new\n");
  g_assert_cmpint (run->status, ==, 0);
}

static void
test_finds_regression (gconstpointer data)
{
  const char *const *words = data;

  if (!fd_test_needs_program (words[0]))
    return;
  copy_program (words[1]);

  /* The second script has another name, and is still the same program. */
  g_autofree char *renamed = g_strconcat ("new-", words[1], NULL);
  g_autoptr (FdRun) copy = fd_run ("cp", words[1], renamed);
  fd_assert_succeeded (copy);

  g_autoptr (FdRun) run = fd_run_flamediff ("record", "--together", "--runs=5", "--json", "--", words[0],
                                            words[1], "10", "--vs", words[0], renamed, "90");
  g_autoptr (JsonObject) report = fd_run_parse_json (run);
  JsonObject *first = json_array_get_object_element (json_object_get_array_member (report, "findings"), 0);

  fd_assert_contains (run->err, "Recording with");
  g_assert_cmpstr (json_object_get_string_member (first, "function"), ==, "checksum");
  g_assert_cmpstr (json_object_get_string_member (first, "verdict"), ==, "slower");
}

static void
test_node_family (void)
{
  if (!fd_test_needs_program ("node"))
    return;
  copy_program ("planted.js");

  g_autoptr (FdRun) run = fd_run_flamediff ("record", "--runs=1", "-o", OUTPUT, "--", "env",
                                            "NODE_OPTIONS=--no-warnings", "node", "planted.js", "family");
  g_autoptr (FdAnalysis) analysis = analyze_output (run);
  g_autofree char *stacks = fd_test_fold (analysis, FD_BEFORE);

  g_assert_cmpfloat (cost_of (analysis, "inWorker"), >, 0);

  /* The parent only waits there, so it may have no sample at all. */
  double waiting = strstr (stacks, "execFileSync") ? cost_of (analysis, "execFileSync") : 0;
  g_assert_cmpfloat (waiting, <, cost_of (analysis, "inChild"));
  g_assert_null (strstr (stacks, "askToSave"));
}

static FdAnalysis *
record_python (const char *scenario)
{
  copy_program ("planted.py");

  g_autoptr (FdRun) run =
      fd_run_flamediff ("record", "--runs=1", "-o", OUTPUT, "--", "python3", "planted.py", scenario);
  return analyze_output (run);
}

static void
test_python_family (void)
{
  if (!fd_test_needs_program ("python3"))
    return;

  g_autoptr (FdAnalysis) analysis = record_python ("family");
  g_autofree char *stacks = fd_test_fold (analysis, FD_BEFORE);

  g_assert_cmpfloat (cost_of (analysis, "in_worker"), >, 0);
  g_assert_cmpfloat (cost_of (analysis, "in_thread"), >, 0);
  g_assert_cmpfloat (cost_of (analysis, "in_child"), >, 0);
  g_assert_null (strstr (stacks, "_find_and_load_unlocked"));
  g_assert_true (strstr (stacks, "nap") == NULL || cost_of (analysis, "nap") < 50 * FD_NS_PER_MS);
}

static void
test_python_threads_count_in_full (void)
{
  if (!fd_test_needs_program ("python3"))
    return;

  g_autoptr (FdAnalysis) analysis = record_python ("threads");

  g_assert_cmpfloat (fd_analysis_raw (analysis, FD_BEFORE, FD_TOTAL, FD_ROOT), >, 450.0 * FD_NS_PER_MS);
  g_assert_cmpfloat (cost_of (analysis, "spin"), >, 200.0 * FD_NS_PER_MS);
}

static void
test_python_charges_last_operation (gconstpointer scenario)
{
  if (!fd_test_needs_program ("python3"))
    return;

  g_autoptr (FdAnalysis) analysis = record_python (scenario);
  FdFunctionRow caller = fd_test_row (analysis, "run_tails");

  g_assert_cmpfloat (caller.self[FD_BEFORE], <, 0.1 * caller.total[FD_BEFORE]);
  g_assert_cmpfloat (cost_of (analysis, "has_word"), >, 0);
  g_assert_cmpfloat (cost_of (analysis, "look_up"), >, 0);

  /* Half a second has 50 ticks even on a kernel that looks only a hundred times a second. */
  g_assert_cmpuint (fd_trace_get_run (analysis->traces[FD_BEFORE], 0)->samples.n, >, 40);
}

/* Two million objects cannot be freed in 5 ms, and do not take half a minute. */
static void
test_python_exit_is_counted (void)
{
  if (!fd_test_needs_program ("python3"))
    return;

  g_autoptr (FdAnalysis) analysis = record_python ("litter");

  g_assert_cmpfloat (cost_of (analysis, "(interpreter exit)"), >, 5e6);
  g_assert_cmpfloat (cost_of (analysis, "(interpreter exit)"), <, 30e9);
}

/* It is then sampled by its signal handler alone. */
static void
test_python_without_ctypes (void)
{
  if (!fd_test_needs_program ("python3"))
    return;
  copy_program ("planted.py");
  g_free (fd_test_write ("ctypes.py", "raise ImportError\n", -1));

  g_autoptr (FdRun) run = fd_run_flamediff ("record", "--runs=1", "-o", OUTPUT, "--", "env", "PYTHONPATH=.",
                                            "python3", "planted.py", "10");
  g_autoptr (FdAnalysis) analysis = analyze_output (run);

  g_assert_cmpfloat (cost_of (analysis, "render"), >, 0);
}

/* The user's own path and sitecustomize still count, and so does the exit status. */
static void
test_python_is_undisturbed (gconstpointer with)
{
  if (!fd_test_needs_program ("python3"))
    return;
  g_free (fd_test_write ("sitecustomize.py", "status = 3\n", -1));

  g_autoptr (FdRun) run = fd_run_flamediff ("record", "--with", with, "--", "env", "PYTHONPATH=.", "python3",
                                            "-c", "import sitecustomize as s; raise SystemExit(s.status)");
  fd_assert_refused (run, "exit status 3");
}

static void
test_follows_baseline (gconstpointer flag)
{
  gboolean is_perf = g_str_has_prefix (flag, "--unwind");

  if (!fd_test_needs_program ("python3") || (is_perf && !fd_test_needs_perf ()))
    return;
  copy_program ("planted.py");

  g_autoptr (FdRun) first =
      fd_run_flamediff ("record", flag, "--runs=1", "--dst=old", "--", "python3", "planted.py", "1");
  g_autoptr (FdRun) second = fd_run_flamediff ("record", "--against=old", "--runs=1", "--dst=new", "--",
                                               "python3", "planted.py", "1");
  g_autoptr (FdRun) unlike = fd_run_flamediff ("record", "--against=new", "--with=python", "--", "python3");

  g_assert_cmpint (second->status, ==, 0);
  fd_assert_refused (unlike, is_perf ? "was recorded by perf" : "was recorded by Python cProfile");
}

static void
test_script_has_commit (void)
{
  if (!fd_test_needs_program ("node") || !fd_test_needs_program ("git"))
    return;
  copy_program ("planted.js");

  g_autoptr (FdRun) git = fd_run (
      "sh", "-c",
      "git init -q && git add planted.js && git -c user.name=a -c user.email=a@example.org commit -qm a");
  g_autoptr (FdRun) run =
      fd_run_flamediff ("record", "--runs=1", "-o", OUTPUT, "--", "node", "planted.js", "1");
  g_autoptr (FdAnalysis) analysis = analyze_output (run);

  g_assert_nonnull (analysis->traces[FD_BEFORE]->provenance.commit);
}

static void
test_java (void)
{
  if (!fd_test_needs_program ("javac"))
    return;
  copy_program ("Planted.java");

  g_autoptr (FdRun) build = fd_run (
      "sh", "-c", "javac Planted.java && mkdir -p app/src/main/java && mv Planted.java app/src/main/java");
  g_autoptr (FdRun) run = fd_run_flamediff ("record", "--runs=1", "--originals", "-o", OUTPUT, "--", "java",
                                            "-cp", ".", "Planted", "10");
  g_autoptr (FdAnalysis) analysis = analyze_output (run);
  g_autoptr (FdRun) members = fd_run ("unzip", "-l", OUTPUT);
  g_autoptr (FdRun) lines = fd_run_flamediff ("top", OUTPUT, "--lines=checksum");

  g_assert_cmpfloat (cost_of (analysis, "Planted.checksum"), >, 0);
  g_assert_null (strstr (members->out, ".jfr"));
  fd_assert_contains (lines->out, "for (");
}

/* Left to themselves, both sides would run for the same time. */
static void
test_go (void)
{
  if (!fd_test_needs_program ("go"))
    return;
  copy_program ("planted_test.go");

  g_autoptr (FdRun) build = fd_run ("go", "test", "-vet=off", "-c", "-o", "built.test", "planted_test.go");
  g_autoptr (FdRun) run =
      fd_run_flamediff ("record", "--runs=1", "--json", "--", "env", "STEPS=a", "./built.test",
                        "-test.bench=.", "-test.benchtime", "200ms", "--vs", "env", "STEPS=aaaa", "go",
                        "test", "-vet=off", "planted_test.go", "-bench=.", "-benchtime=200ms");
  g_autoptr (JsonObject) report = fd_run_parse_json (run);
  g_autoptr (FdRun) files = fd_run ("find", ".", "-name", "*.test");

  g_assert_true (
      g_regex_match_simple ("\\s(\\d+)\\t[^\\t]*ns/op.*\\s\\1\\t[^\\t]*ns/op", run->err, G_REGEX_DOTALL, 0));
  g_assert_cmpfloat (get_total (report, "after"), >, get_total (report, "before"));
  g_assert_cmpfloat (get_total (report, "after"), <, 10 * FD_NS_PER_MS);
  g_assert_cmpstr (files->out, ==, "./built.test\n");

  g_autoptr (FdRun) fixed = fd_run_flamediff ("record", "--runs=1", "--", "env", "STEPS=aaaa", "./built.test",
                                              "-test.bench=.", "-test.benchtime=3001x");
  g_autoptr (FdRun) failed = fd_run_flamediff ("record", "--", "./built.test", "-test.run=Fails");

  fd_assert_contains (fixed->err, " 3001\t");
  fd_assert_refused (failed, "exit status 1");
}

int
main (int argc, char **argv)
{
  static const char *const node[] = { "node", "planted.js" };
  static const char *const python[] = { "python3", "planted.py" };

  fd_test_init (&argc, &argv);
  g_test_add_func ("/runtimes/choice", test_choice);
  g_test_add_data_func ("/runtimes/node/finds-regression", node, test_finds_regression);
  g_test_add_func ("/runtimes/node/family", test_node_family);
  g_test_add_data_func ("/runtimes/python/finds-regression", python, test_finds_regression);
  g_test_add_func ("/runtimes/names", test_names);
  g_test_add_func ("/runtimes/python/imports-each-commit", test_python_imports_each_commit);
  g_test_add_func ("/runtimes/python/family", test_python_family);
  g_test_add_func ("/runtimes/python/threads-count-in-full", test_python_threads_count_in_full);
  g_test_add_data_func ("/runtimes/python/charges-last-operation", "tails",
                        test_python_charges_last_operation);
  g_test_add_data_func ("/runtimes/python/charges-last-operation-of-thread", "tails-in-thread",
                        test_python_charges_last_operation);
  g_test_add_func ("/runtimes/python/exit-is-counted", test_python_exit_is_counted);
  g_test_add_func ("/runtimes/python/without-ctypes", test_python_without_ctypes);
  g_test_add_data_func ("/runtimes/python/is-undisturbed", "python", test_python_is_undisturbed);
  g_test_add_data_func ("/runtimes/cprofile/is-undisturbed", "cprofile", test_python_is_undisturbed);
  g_test_add_data_func ("/runtimes/follows-baseline/perf", "--unwind=fp", test_follows_baseline);
  g_test_add_data_func ("/runtimes/follows-baseline/cprofile", "--with=cprofile", test_follows_baseline);
  g_test_add_func ("/runtimes/script-has-commit", test_script_has_commit);
  g_test_add_func ("/runtimes/java", test_java);
  g_test_add_func ("/runtimes/go", test_go);
  return g_test_run ();
}
