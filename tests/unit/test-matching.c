#include "analysis/lines/fd-line-costs.h"
#include "analysis/matching/fd-matching.h"
#include "analysis/matching/fd-name-matching.h"
#include "support/fd-test-findings.h"

#define STEADY FD_STEADY_STACKS

typedef struct {
  const char *before, *after;
  const char *name; /* Of the function that both are. */
} Spelling;

static const Spelling spellings[] = {
  { "parse.isra.0", "parse.constprop.3.part.1", "parse" },
  { "parse.llvm.8817263", "parse.lto_priv.0.cold", "parse" },
  { "parse.__uniq.1234", "parse", "parse" },
  { "parse(int) [clone .isra.0]", "parse(int) [clone .cold]", "parse(int)" },
  { "memcpy@GLIBC_2.2.5", "memcpy@@GLIBC_2.14", "memcpy" },
  { "app::run::h0123456789abcdef", "app::run::hfedcba9876543210", "app::run" },
  { "app[0123456789abcdef]::run", "app[fedcba9876543210]::run", "app::run" },
  { "App$$Lambda$12/0x0000000800c0.run", "App$$Lambda$47/0x0000000800d8.run", "App$$Lambda.run" },
  { "App.lambda$load$3", "App.lambda$load$5", "App.lambda$load" },
  { "App.draw_[j]", "App.draw_[i]", "App.draw" },
  { "ListKt.Row$lambda$2", "ListKt.Row$lambda$4", "ListKt.Row$lambda" },
  { "Store.load$app_debug", "Store.load$app_release", "Store.load" },
  { "run()::{lambda(int)#1}::operator()", "run()::{lambda(int)#2}::operator()",
    "run()::{lambda(int)}::operator()" },
  { "run()::$_1::operator()", "run()::$_4::operator()", "run()::$_::operator()" },
  { "main.serve.func1", "main.serve.func2", "main.serve.func" },
  { "JS:~render /old/app.js:10:3", "JS:*render /new/app.js:12:3", "render app.js" },
  { "[libz.so.1.2.11]", "[libz.so.1.3]", "[libz.so]" },
  { "Choreographer#doFrame 1041", "Choreographer#doFrame 77310", "Choreographer#doFrame" },
  { "bake(long)", "bake", "bake" },
  { "Oven::bake", "Oven::bake(std::function<void (int)>) const", "Oven::bake" },
  { "void bake<int, 2>(long) [clone .cold]", "bake<int, 2>", "bake<int, 2>" },
  { "Oven::operator()(int)", "Oven::operator()", "Oven::operator()" },
  { "/old/app.py:load:3", "/new/app.py:load:4", "app.py:load" },
  { "load (old/app.py:3)", "load (new/app.py:4)", "load (app.py)" },
  { "draw (/old/app.js:10:3)", "draw (/new/app.js:12:3)", "draw (app.js)" },
  { "thread (0x7F3A)", "thread (0x7E11)", "thread" },
  { "fmt::v10::find(fmt::v10::view)", "fmt::v11::find(fmt::v11::view)", "fmt::find(fmt::view)" },
  { "absl::lts_20230802::Hash", "absl::lts_20240116::Hash", "absl::Hash" },
  { "(anonymous emit.js:396)", "(anonymous emit.js:397)", "(anonymous emit.js)" },
  { "T0:4100", "T0:4277", "T" },
};

/* These are one function within a single run too. */
static const Spelling instances[] = {
  { "load (app/io.py:12)", "load (app/io.py:14)", "load (app/io.py)" },
  { "_find (<frozen importlib._bootstrap>:7)", "_find (<frozen importlib._bootstrap>:9)",
    "_find (<frozen importlib._bootstrap>)" },
  { "C:\\app.py:Shop.load:12", "C:\\app.py:Shop.load:14", "C:\\app.py:Shop.load" },
  { "block in load - app.rb:12", "block in load - app.rb:14", "block in load - app.rb" },
  { "load - app.rb line 12", "load - app.rb line 14", "load - app.rb" },
  { "app.py:12 - load", "app.py:14 - load", "app.py - load" },
  { "main.load /src/main.go:12", "main.load /src/main.go:14", "main.load /src/main.go" },
  { "shop/Cart.sum:12_[j]", "shop/Cart.sum:14_[j]", "shop/Cart.sum_[j]" },
  { "Cart.sum(Cart.java:12)", "Cart.sum(Cart.java:14)", "Cart.sum(Cart.java)" },
  { "GeneratedMethodAccessor18.invoke", "GeneratedMethodAccessor9.invoke", "GeneratedMethodAccessor.invoke" },
  { "LambdaForm$DMH/0x00007f1c.invokeStatic", "LambdaForm$DMH/920.invokeStatic",
    "LambdaForm$DMH.invokeStatic" },
  { "A$$Lambda/0x00007f1c.run", "A$$Lambda$7.1627656208.run", "A$$Lambda.run" },
  { "A$Hidden/0x0000000800c01000.run", "A$Hidden.0x0000000800c02400.run", "A$Hidden.run" },
  { "jdk.proxy2.$Proxy41.find", "jdk.proxy3.$Proxy7.find", "jdk.proxy.$Proxy.find" },
  { "A$$EnhancerBySpringCGLIB$$1f3c9a.go", "A$$EnhancerBySpringCGLIB$$e07b.go",
    "A$$EnhancerBySpringCGLIB.go" },
  { "A$HibernateProxy$x7Gq1LzA.id", "A$HibernateProxy$Pm20aaKe.id", "A$HibernateProxy.id" },
  { "A$ByteBuddy$x7Gq1LzA.id", "A$ByteBuddy$Pm20aaKe.id", "A$ByteBuddy.id" },
  { "A_$$_jvst3f_1a.id", "A_$$_jvstb2_0.id", "A_$$_jvst.id" },
  { "Oven::bake(long)", "Oven::bake", "Oven::bake" },
};

static const Spelling different[] = {
  { "bake(long)", "bake(int)", NULL },        { "read", "read(File&)", NULL },
  { "load (a.py:1)", "load (b.py:1)", NULL }, { "(anonymous) (a.js:1)", "(anonymous) (a.js:9)", NULL },
  { "game.lua:10", "game.lua:40", NULL },     { "libz.so+0x000000001234", "libz.so+0x000000005678", NULL },
};

static FdAnalysis *
compare_leaves (const char *before, const char *after, const char *flags)
{
  g_autofree char *first = g_strdup_printf (STEADY "main;%s 500\n", before);
  g_autofree char *second = g_strdup_printf (STEADY "main;%s 1500\n", after);

  return fd_test_compare (first, second, flags);
}

static void
test_spellings (void)
{
  for (const Spelling *s = spellings; s < spellings + G_N_ELEMENTS (spellings); s++) {
    g_autoptr (FdAnalysis) analysis = compare_leaves (s->before, s->after, NULL);
    g_autofree char *expected = g_strconcat ("+", s->name, NULL);

    fd_assert_findings (analysis, expected);
    fd_assert_matches (analysis, "");
    g_assert_cmpuint (analysis->tree->shape->matches->len, ==, 1);
    g_assert_cmpfloat (fd_test_finding (analysis, 0)->values[FD_BEFORE], ==, 500);
  }
}

static void
test_no_own_name_keeps_its_place (void)
{
  static const char *const names[] = { "(anonymous emit.js:396)", "(anonymous) emit.js:396:7",
                                       "run()::{lambda(int)#2}::operator()" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autoptr (FdAnalysis) analysis = compare_leaves (names[i], names[i], NULL);

    g_assert_cmpstr (fd_test_finding (analysis, 0)->name, ==, names[i]);
  }
}

/* In Callgrind's format, which gives files. */
static char *
write_lexer (guint inlined, guint apart, const char *rest)
{
  return g_strdup_printf (
      "events: Ir\nfl=lex.cc\nfn=next\n1 %u\nfn=(anonymous namespace)::Lexer::next(int)\n1 %u\n"
      "fn=(anonymous namespace)::Lexer::next(char)\n1 100\nfn=steady\n1 9000\n%s",
      inlined, apart, rest);
}

static void
test_inlined_copy_of_a_static_function (void)
{
  static const struct {
    const char *rest, *findings;
  } cases[] = {
    { "", "" },
    { "fl=parse.cc\nfn=(anonymous namespace)::Parser::next()\n1 100\n", "" },
    { "fn=Public::next()\n1 100\n", "" },
    { "fn=(anonymous namespace)::Parser::next()\n1 100\n", "+(anonymous namespace)::Lexer::next(int) -next" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *before = write_lexer (3000, 500, cases[i].rest);
    g_autofree char *after = write_lexer (500, 3000, cases[i].rest);
    g_autoptr (FdAnalysis) analysis = fd_test_compare (before, after, NULL);

    fd_assert_findings (analysis, cases[i].findings);
  }
}

static void
test_class_in_another_package (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;s1;old/Text.find 500\nmain;s1;old/List.sort 400\n",
                       STEADY "main;s2;new/Text.find 500\nmain;s2;new/Heap.sort 400\n", NULL);

  fd_assert_matches (analysis, "moved old/Text.find new/Text.find");
}

/* A V8 profile in which a function `parse` in each file takes as many milliseconds as its place in the list.
 */
static FdTrace *
read_parsers (const char *files)
{
  g_auto (GStrv) paths = g_strsplit (files, " ", -1);
  g_autoptr (GString) nodes = g_string_new (NULL);
  g_autoptr (GString) children = g_string_new (NULL);
  g_autoptr (GString) samples = g_string_new (NULL);
  g_autoptr (GString) deltas = g_string_new ("0");
  guint total = 0;

  for (guint i = 1; paths[i - 1]; total += i++) {
    g_string_append_printf (nodes, ",{\"id\":%u,\"callFrame\":{\"functionName\":\"parse\",\"url\":\"%s\"}}",
                            i + 1, paths[i - 1]);
    g_string_append_printf (children, i > 1 ? ",%u" : "%u", i + 1);
    g_string_append_printf (samples, "%u,", i + 1);
    g_string_append_printf (deltas, ",%u", 1000 * i);
  }

  g_autofree char *text = g_strdup_printf (
      "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[%s]}%s],"
      "\"startTime\":0,\"endTime\":%u,\"samples\":[%s1],\"timeDeltas\":[%s]}",
      children->str, nodes->str, 1000 * total, samples->str, deltas->str);
  return fd_test_read (text);
}

static void
test_scripts_of_one_name (void)
{
  static const struct {
    const char *before, *after, *rows;
  } cases[] = {
    { "/a/x/index.js /a/y/index.js", NULL, "2 0, 1 0, " },
    { "/a/x/lib/index.js /a/y/lib/index.js /a/index.js", "/b/y/lib/index.js /b/x/lib/index.js /b/index.js",
      "3 3, 1 2, 2 1, " },
    { "/a/x/index.js /a/y/index.js", "index.js", "3 1, " },
    { "/a/x/__init__.py /a/y/__init__.py", "/b/z/__init__.py", "2 0, 1 0, 0 1, " },
    { "/a/x/__init__.py /a/y/__init__.py", "__init__.py", "3 1, " },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (FdTrace) before = read_parsers (cases[i].before);
    g_autoptr (FdTrace) after = cases[i].after ? read_parsers (cases[i].after) : NULL;
    g_autoptr (FdAnalysis) analysis = fd_test_analyse (before, after, "--exact-names");
    g_autoptr (FdFunctionTable) table = fd_function_table_new (analysis);
    g_autoptr (GString) rows = g_string_new (NULL);

    for (guint r = 0; r < table->rows->len; r++) {
      const double *self = fd_function_table_get (table, r)->self;

      g_string_append_printf (rows, "%g %g, ", self[FD_BEFORE] / 1e6, self[FD_AFTER] / 1e6);
    }
    g_assert_cmpstr (rows->str, ==, cases[i].rows);
  }
}

static void
test_spellings_that_both_have (void)
{
  const char *text = STEADY "main;memcpy@@GLIBC_2.14 500\nmain;memcpy 500\n";
  g_autoptr (FdAnalysis) analysis = fd_test_compare (text, text, NULL);

  g_assert_cmpuint (analysis->tree->shape->matches->len, ==, 0);
}

static FdAnalysis *
analyze_leaves (const Spelling *leaves, const char *flags)
{
  g_autofree char *text = g_strdup_printf ("main;%s 5\nmain;%s 7\nmain 1\n", leaves->before, leaves->after);
  g_autoptr (FdTrace) trace = fd_trace_new ("one");

  fd_test_add_run (trace, text);
  return fd_test_analyse (trace, NULL, flags);
}

static void
test_one_run (void)
{
  for (const Spelling *s = instances; s < instances + G_N_ELEMENTS (instances); s++) {
    g_autoptr (FdAnalysis) analysis = analyze_leaves (s, NULL);
    g_autoptr (FdAnalysis) exact = analyze_leaves (s, "--exact-names");

    g_assert_cmpstr (fd_tree_shape_function (analysis->tree->shape, 2)->name, ==, s->name);
    g_assert_cmpuint (analysis->tree->shape->n_nodes, ==, 3);
    g_assert_cmpuint (exact->tree->shape->n_nodes, ==, 4);
  }
  for (const Spelling *s = different; s < different + G_N_ELEMENTS (different); s++) {
    g_autoptr (FdAnalysis) analysis = analyze_leaves (s, NULL);

    g_assert_cmpuint (analysis->tree->shape->n_nodes, ==, 4);
  }
}

static void
test_lines_are_kept (void)
{
  g_autoptr (FdAnalysis) analysis = analyze_leaves (&instances[0], NULL);
  g_autoptr (GPtrArray) files = fd_list_line_costs (analysis, analysis->tree->shape->function[2]);
  const FdFileCosts *file = g_ptr_array_index (files, 0);

  g_assert_cmpstr (file->paths[FD_BEFORE], ==, "app/io.py");
  g_assert_cmpuint (g_array_index (file->lines, FdLineCost, 1).number, ==, 14);
  g_assert_cmpfloat (g_array_index (file->lines, FdLineCost, 1).self[FD_BEFORE], ==, 7);
}

static void
test_overloads (void)
{
  const char *both = STEADY "main;bake(int) 400\nmain;bake(long) 600\n";
  g_autoptr (FdAnalysis) apart =
      fd_test_compare (both, STEADY "main;bake(int) 400\nmain;bake(long) 1800\n", NULL);
  g_autoptr (FdAnalysis) summed = fd_test_compare (both, STEADY "main;bake 1000\n", NULL);

  fd_assert_findings (apart, "+bake(long)");
  g_assert_cmpfloat (summed->largest_change[FD_TOTAL], ==, 0);
}

static void
test_rename (void)
{
  g_autoptr (FdAnalysis) analysis =
      compare_leaves ("job_a1_run", "job_f7_run", "--rename=_..(_run)=\\1 --rename=job=task");
  g_autoptr (FdAnalysis) alone =
      analyze_leaves (&(Spelling){ "a1", "a2", NULL }, "--exact-names --rename=[0-9]=");

  fd_assert_findings (analysis, "+task_run");
  g_assert_cmpuint (alone->tree->shape->n_nodes, ==, 3);
}

/* With one match of each kind, undoing any leaves just the others. */
static void
test_unmatch (void)
{
  const char *before =
      STEADY "main;s1;a.isra.0 300\nmain;s2;load;lex 700\nmain;s3;io::get 500\nmain;s4;small 800\n"
             "main;s5;send 800\nmain;s6;f.func1;x 300\nmain;s6;f.func2;y 300\n";
  const char *after =
      STEADY "main;s1;a.isra.1 300\nmain;s2;fetch;lex 700\nmain;s3;net::get 500\nmain;s4 800\n"
             "main;s5;retry;send 800\nmain;s6;f.func3;x 300\nmain;s6;f.func4;y 300\n";
  g_autoptr (FdAnalysis) all = fd_test_compare (before, after, NULL);
  const GArray *matches = all->tree->shape->matches;

  g_assert_cmpuint (matches->len, ==, 7);
  for (guint i = 0; i < matches->len; i++) {
    const char *name = fd_match_get_name (&g_array_index (matches, FdMatch, i));
    g_autofree char *flag = g_strconcat ("--unmatch=", name, NULL);
    g_autoptr (FdAnalysis) fewer = fd_test_compare (before, after, flag);
    const GArray *left = fewer->tree->shape->matches;

    g_assert_cmpuint (left->len, ==, matches->len - 1);
    g_assert_cmpuint (fewer->tree->shape->n_nodes, >, all->tree->shape->n_nodes);
    for (guint j = 0; j < left->len; j++)
      g_assert_cmpstr (fd_match_get_name (&g_array_index (left, FdMatch, j)), !=, name);
  }
}

static char *
make_program (GRand *random, char letter)
{
  GString *text = g_string_new (NULL);

  for (int i = g_rand_int_range (random, 1, 30); i > 0; i--)
    g_string_append_printf (text, "main;%cstage%d;%cwork%d 900\nmain;%cstage%d;%cwork%d;malloc %d\n", letter,
                            i % 3, letter, i, letter, i % 3, letter, i, g_rand_int_range (random, 100, 800));
  return g_string_free (text, FALSE);
}

static void
test_unrelated_programs (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < 50; i++) {
    g_autofree char *before = make_program (random, 'a');
    g_autofree char *after = make_program (random, 'b');
    g_autoptr (FdAnalysis) analysis = fd_test_compare (before, after, NULL);

    g_assert_cmpuint (analysis->tree->shape->matches->len, ==, 0);
  }
}

static void
test_doubtful_matches (void)
{
  static const char *const pairs[][2] = {
    { STEADY "[unknown];old 800\n", STEADY "[unknown];fresh 800\n" },
    { STEADY "old 800\n", STEADY "fresh 800\n" },
    { STEADY "main;old 15\n", STEADY "main;fresh 15\n" },
    { STEADY "main;a 800\nmain;b 700\n", STEADY "main;c 800\nmain;d 700\n" },
    { STEADY "main;s1;small 30\n", STEADY "main;s1 30\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++) {
    g_autoptr (FdAnalysis) analysis = fd_test_compare (pairs[i][0], pairs[i][1], NULL);

    fd_assert_matches (analysis, "");
  }
}

static void
test_all_moved (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare ("a.App.main;a.App.load 901\na.App.main;a.App.save 800\n",
                       "b.App.main;b.App.load 901\nb.App.main;b.App.save 800\n", NULL);

  g_assert_cmpuint (analysis->tree->shape->n_nodes, ==, 4);
}

/* Each letter is a function of the file. The slices of py-spy have a file beside their name. */
static FdTrace *
read_script (const char *file, const char *functions)
{
  g_autoptr (GString) text = g_string_new ("[");

  for (int i = 0; functions[i]; i++)
    g_string_append_printf (text,
                            "{'ph':'X','name':'%c','ts':%d,'dur':10,'args':{'filename':'%s','line':1}},",
                            functions[i], 10 * i, file);
  return fd_test_read (g_strdelimit (text->str, "'", '"'));
}

/* By names alone, without the evidence of calls and costs. */
static guint
count_matched_functions (const char *file, const char *functions, const char *flags)
{
  g_autoptr (FdTrace) before = read_script ("old.py", "abcd");
  g_autoptr (FdTrace) after = read_script (file, functions);
  g_autoptr (FdTreeDraft) draft = fd_tree_draft_new (before, after);
  g_autoptr (FdQuery) query = fd_test_query (flags);
  g_auto (FdIdMap) families = { 0 };
  guint count = 0;

  fd_match_names (draft, query, &families);
  for (FdId i = 0; functions[i]; i++)
    count += fd_tree_draft_get_run (draft, 0)->functions[i] == fd_tree_draft_get_run (draft, 1)->functions[i];
  return count;
}

static void
test_renamed_scripts (void)
{
  g_assert_cmpuint (count_matched_functions ("new.py", "abcd", NULL), ==, 4);
  g_assert_cmpuint (count_matched_functions ("new.py", "abxy", NULL), ==, 2);
  g_assert_cmpuint (count_matched_functions ("new.py", "axyz", NULL), ==, 0);
  g_assert_cmpuint (count_matched_functions ("new.rb", "abcd", NULL), ==, 0);
  g_assert_cmpuint (count_matched_functions ("new.py", "abcd", "--unmatch=a"), ==, 3);
}

static void
test_exact_names (void)
{
  g_autoptr (FdAnalysis) analysis = compare_leaves ("parse.isra.0", "parse.isra.1", "--exact-names");

  fd_assert_findings (analysis, "+parse.isra.1 -parse.isra.0");
  g_assert_cmpuint (analysis->tree->shape->matches->len, ==, 0);
}

static void
test_other_digits_count (void)
{
  g_autoptr (FdAnalysis) templates = compare_leaves ("blur<1>", "blur<64>", NULL);
  g_autoptr (FdAnalysis) hashes = compare_leaves ("sha1", "sha256", NULL);

  fd_assert_findings (templates, "+blur<64> -blur<1>");
  fd_assert_findings (hashes, "+sha256 -sha1");
}

static void
test_lambdas_stay_apart (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;A.lambda$go$0 900\nmain;A.lambda$go$1 400\n",
                       STEADY "main;A.lambda$go$0 900\nmain;A.lambda$go$1 1200\n", NULL);

  fd_assert_findings (analysis, "+A.lambda$go$1");
}

static void
test_lambdas_whose_numbers_shift (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;A.lambda$go$0;read 900\nmain;A.lambda$go$1;write 400\n",
                       STEADY "main;A.lambda$go$1;read 900\nmain;A.lambda$go$2;write 400\n", NULL);

  fd_assert_findings (analysis, "");
  g_assert_cmpfloat (analysis->largest_change[FD_TOTAL], ==, 0);
}

typedef struct {
  const char *path;
  const char *before, *after;
  const char *matches, *findings;
} Edit;

static const Edit edits[] = {
  { "/matching/renamed", "main;load 300\nmain;load;lex 700\n", "main;fetch 300\nmain;fetch;lex 700\n",
    "renamed load fetch", "" },
  { "/matching/renamed-with-callee", "main;load 300\nmain;load;lex 700\n",
    "main;fetch 300\nmain;fetch;scan 700\n", "renamed load fetch, renamed lex scan", "" },
  { "/matching/renamed-and-slower", "main;load 100\nmain;load;lex 700\n",
    "main;fetch 100\nmain;fetch;lex 1400\n", "renamed load fetch", "+lex" },
  { "/matching/moved", "main;io::load 800\n", "main;net::load 800\n", "moved io::load net::load", "" },
  { "/matching/replaced", "main;bubble_sort 2000\n", "main;merge_sort 400\n", "",
    "-bubble_sort +merge_sort" },
  { "/matching/unrelated", "main;s1;old 800\n", "main;s2;fresh 900\n", "", "+fresh -old" },
  { "/matching/inlined", "main;load 200\nmain;load;lex 800\n", "main;load 1000\n", "inlined lex -", "" },
  { "/matching/outlined", "main;load 1000\n", "main;load 200\nmain;load;lex 800\n", "outlined - lex", "" },
  { "/matching/outlined-beside-a-cold-part", "main;load 1000\n",
    "main;load 200\nmain;load;load.cold 500\nmain;load;lex 300\n", "outlined - lex", "" },
  { "/matching/new-beside-a-cold-part", "main;load 1000\n",
    "main;load 500\nmain;load;load.cold 500\nmain;load;lex 900\n", "", "+lex" },
  { "/matching/page-faults-are-not-inlined", "main;load 1000\nmain;load;asm_exc_page_fault;clear_page 900\n",
    "main;load 1900\n", "", "+load" /* One run proves nothing of page faults. */ },
  { "/matching/removed", "main;load 200\nmain;load;lex 800\n", "main;load 200\n", "", "-lex" },
  { "/matching/wrapper-added", "main;load;lex 800\n", "main;retry;load;lex 800\n", "wrapper-added - retry",
    "" },
  { "/matching/wrapper-removed", "main;retry;load;lex 800\n", "main;load;lex 800\n",
    "wrapper-removed retry -", "" },
  { "/matching/wrapped-and-slower", "main;load;lex 800\n", "main;retry;load;lex 1600\n",
    "wrapper-added - retry", "+lex" },
  { "/matching/costly-wrapper", "main;load 1800\n", "main;retry 600\nmain;retry;load 1800\n",
    "wrapper-added - retry", "+retry" },
};

static void
test_edit (gconstpointer data)
{
  const Edit *edit = data;
  g_autofree char *before = g_strconcat (STEADY, edit->before, NULL);
  g_autofree char *after = g_strconcat (STEADY, edit->after, NULL);
  g_autoptr (FdAnalysis) analysis = fd_test_compare (before, after, NULL);

  fd_assert_matches (analysis, edit->matches);
  fd_assert_findings (analysis, edit->findings);

  /* The graph lines up too, and no weight is lost on the way. */
  if (*edit->findings == '\0')
    g_assert_cmpfloat (analysis->largest_change[FD_TOTAL], ==, 0);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_assert_cmpfloat (analysis->verdict->totals[side], ==, analysis->metrics[side]->total);
}

static void
test_new_recursion_stays (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;walk 1000\n", STEADY "main;walk 100\nmain;walk;walk;walk 900\n", NULL);
  const FdTreeShape *shape = analysis->tree->shape;
  FdId deepest = fd_tree_shape_follow_path (shape, (const char *[]){ "main", "walk", "walk", "walk", NULL });

  g_assert_cmpuint (fd_tree_shape_depth (shape, deepest), ==, 4);
  fd_assert_findings (analysis, "");
}

/* As when only After was built with debug information: no function has the same own code on both sides. */
static void
test_all_outlined (void)
{
  g_autoptr (FdAnalysis) analysis = fd_test_compare (
      "main;a 1001\nmain;b 1000\nmain;c 1000\n",
      "main;a 201\nmain;a;x 800\nmain;b 300\nmain;b;y 700\nmain;c 400\nmain;c;z 600\n", NULL);

  fd_assert_matches (analysis, "outlined - x, outlined - y, outlined - z");
  fd_assert_findings (analysis, "");
}

static void
test_interrupts_are_not_inlined (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;load 1000\nmain;load;asm_common_interrupt;handle_softirqs 100\n",
                       STEADY "main;load 1100\n", NULL);

  fd_assert_matches (analysis, "");
  g_assert_cmpfloat (analysis->verdict->interrupts[FD_BEFORE], ==, 100);
}

#define LONG_ARGUMENTS "<std::pair<int const, int>, std::allocator<std::pair<int const, int> > >"

static void
test_long_names_are_shortened (void)
{
  FdMatch inlined = { .names = { "geo::lex" LONG_ARGUMENTS }, .caller = "load" LONG_ARGUMENTS };
  FdMatch overload = { .names = { "lex" LONG_ARGUMENTS "(int)", "lex" LONG_ARGUMENTS "(long)" } };
  g_autofree char *shortened = fd_match_describe (&inlined);
  g_autofree char *difference = fd_match_describe (&overload);

  g_assert_cmpstr (shortened, ==, "geo::lex, called by load");
  g_assert_cmpstr (difference, ==, "lex: …int) → …long)");
}

static void
test_body_moved_behind_a_tail_call (void)
{
  const char *whole = STEADY "main;parse;value 2000\nmain;parse 20\n";
  const char *split = STEADY "main;parse_counted;value 2000\nmain;parse_counted 10\nmain;parse 10\n";
  g_autoptr (FdAnalysis) forward = fd_test_compare (whole, split, NULL);
  g_autoptr (FdAnalysis) backward = fd_test_compare (split, whole, NULL);

  fd_assert_findings (forward, "");
  fd_assert_findings (backward, "");

  g_autoptr (FdAnalysis) other_path =
      fd_test_compare (whole, STEADY "main;scan;value 5000\nmain;parse;value 20\n", NULL);
  g_assert_cmpuint (other_path->tree->shape->matches->len, ==, 0);
}

static void
test_versions_within_a_run_stay_apart (void)
{
  g_autoptr (FdAnalysis) analysis =
      fd_test_compare (STEADY "main;api::v1::get 500\nmain;api::v2::get 500\n",
                       STEADY "main;api::v1::get 500\nmain;api::v2::get 1500\n", NULL);

  fd_assert_findings (analysis, "+api::v2::get");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/matching/spellings", test_spellings);
  g_test_add_func ("/matching/spellings-that-both-have", test_spellings_that_both_have);
  g_test_add_func ("/matching/inlined-copy-of-a-static-function", test_inlined_copy_of_a_static_function);
  g_test_add_func ("/matching/class-in-another-package", test_class_in_another_package);
  g_test_add_func ("/matching/scripts-of-one-name", test_scripts_of_one_name);
  g_test_add_func ("/matching/one-run", test_one_run);
  g_test_add_func ("/matching/lines-are-kept", test_lines_are_kept);
  g_test_add_func ("/matching/overloads", test_overloads);
  g_test_add_func ("/matching/rename", test_rename);
  g_test_add_func ("/matching/unmatch", test_unmatch);
  g_test_add_func ("/matching/unrelated-programs", test_unrelated_programs);
  g_test_add_func ("/matching/doubtful-matches", test_doubtful_matches);
  g_test_add_func ("/matching/all-moved", test_all_moved);
  g_test_add_func ("/matching/new-recursion-stays", test_new_recursion_stays);
  g_test_add_func ("/matching/all-outlined", test_all_outlined);
  g_test_add_func ("/matching/interrupts-are-not-inlined", test_interrupts_are_not_inlined);
  g_test_add_func ("/matching/long-names", test_long_names_are_shortened);
  g_test_add_func ("/matching/renamed-scripts", test_renamed_scripts);
  g_test_add_func ("/matching/exact-names", test_exact_names);
  g_test_add_func ("/matching/other-digits-count", test_other_digits_count);
  g_test_add_func ("/matching/lambdas-stay-apart", test_lambdas_stay_apart);
  g_test_add_func ("/matching/lambdas-whose-numbers-shift", test_lambdas_whose_numbers_shift);
  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    g_test_add_data_func (edits[i].path, &edits[i], test_edit);
  g_test_add_func ("/matching/body-moved-behind-a-tail-call", test_body_moved_behind_a_tail_call);
  g_test_add_func ("/matching/versions-within-a-run-stay-apart", test_versions_within_a_run_stay_apart);
  g_test_add_func ("/matching/no-own-name-keeps-its-place", test_no_own_name_keeps_its_place);
  return g_test_run ();
}
