/* `bisect`, `record --since` and `history --commits`, with exact counts from Callgrind. */

#include "support/fd-test-record.h"

/* `commit N TEXT` commits a program whose function `work` loops N times. The benchmark lies in a subfolder,
 * reads an untracked file, and includes a header from a submodule. */
#define PRELUDE                                                                                                            \
  "export GIT_AUTHOR_NAME=A GIT_AUTHOR_EMAIL=a@example.org GIT_COMMITTER_NAME=A GIT_COMMITTER_EMAIL=a@example.org\n"       \
  "write () { printf '#include \"../lib/rest.h\"\\nvoid work (void)\\n{\\n  for (volatile int i = 0; i < %s; i++);\\n}\\n" \
  "int main (int n, char **words) { work (); rest (); return access (words[1], 0); }\\n' $1 > bench.c; }\n"                \
  "commit () { write $1; git add bench.c; git commit -q --allow-empty -m \"$2\"; }\n"                                      \
  "state () { (cd ..; find . -type f -exec cksum {} + | sort); }\n"                                                        \
  "run () { command=$1; shift; \"$0\" $command --with callgrind --build 'cc -g bench.c -o bench' \"$@\" -- ./bench input; }\n"

#define REPOSITORY                                                                                           \
  "git init -q lib; cd lib\n"                                                                                \
  "printf '#include <unistd.h>\\nvoid rest (void) { for (volatile int i = 0; i < 90000; i++); }' > rest.h\n" \
  "git add .; git commit -q -m Rest; git init -q -b main ../repository; cd ../repository\n"                  \
  "git -c protocol.file.allow=always submodule -q add ../lib; mkdir sub; cd sub; touch input\n"              \
  "commit 50000 First; git tag v1\n"

static FdRun *
run_script (const char *script)
{
  g_autofree char *whole = g_strconcat (PRELUDE REPOSITORY, script, NULL);
  FdRun *run = fd_run ("sh", "-ec", whole, fd_test_program ());

  g_test_message ("%s%s", run->out, run->err);
  return run;
}

static void
test_commit_on_a_branch (void)
{
  g_autoptr (FdRun) run = run_script (
      "git checkout -qb side; commit 50000 Notes; commit 90000 'Loop <more>'; commit 90000 Later\n"
      "git checkout -q main; touch other; git add other; git commit -qm Other\n"
      "git merge -q --no-edit side; commit } Broken; commit 90000 Mended\n"
      "write 7; state > ../../before; run bisect v1; state | cmp - ../../before");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, " Loop <more>\n");
  fd_assert_contains (run->out, "work costs more");
  fd_assert_contains (run->out, "\n+   for (volatile int i = 0; i < 90000; i++);\n");
  fd_assert_contains (run->err, "as the comparison");
}

static void
test_edit_in_a_caller (void)
{
  g_autoptr (FdRun) run = run_script (
      "write size; sed -i 's/work (void)/work (int size)/; s/work ()/work (50000)/' bench.c; git commit -qam Size\n"
      "sed -i s/50000/90000/ bench.c; git commit -qam More; run bisect HEAD~1");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "work costs more");
  fd_assert_contains (run->out, "What it changed in main, at bench.c:6:");
}

static void
test_skipped_commit_leaves_candidates (void)
{
  g_autoptr (FdRun) run = run_script ("commit } Broken; commit 20000 Faster; run bisect v1 HEAD --json");
  g_autoptr (JsonObject) json = fd_run_parse_json (run);
  JsonObject *step = json_array_get_object_element (json_object_get_array_member (json, "steps"), 0);

  g_assert_cmpint (run->status, ==, 3);
  g_assert_true (json_object_get_null_member (json, "commit"));
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (json, "candidates")), ==, 2);
  g_assert_cmpstr (json_object_get_string_member (step, "result"), ==, "skipped");
  fd_assert_contains (run->err, "failed; the log is");
}

static void
test_ends_that_do_not_differ (void)
{
  g_autoptr (FdRun) run = run_script ("commit 50000 Notes; run bisect v1");

  g_assert_cmpint (run->status, ==, 3);
  fd_assert_contains (run->out, "do not differ");
}

/* The fourth build kills Flamediff, after the ends and one step. */
static void
test_search_goes_on_after_a_kill (void)
{
  g_autoptr (FdRun) run = run_script (
      "for n in 50001 50002 50003 50004 50005; do commit $n Notes; done; commit 90000 Culprit; state > ../../before\n"
      "build=\"cc -g bench.c -o bench; echo >> $PWD/../../count; [ \\$(wc -l < $PWD/../../count) != 4 ] || kill -9 \\$(cat $PWD/../../pid)\"\n"
      "\"$0\" bisect v1 --with callgrind --build \"$build\" -- ./bench input & echo $! > ../../pid; ! wait $!\n"
      "state | cmp - ../../before; \"$0\" bisect v1 --hide rest --with callgrind --build \"$build\" -- ./bench input 2>&1 | grep -c Going | grep -qx 0\n"
      "\"$0\" bisect v1 --with callgrind --build \"$build\" -- ./bench input");

  fd_assert_succeeded (run);
  fd_assert_contains (run->err, "Going on with the search");
  fd_assert_contains (run->out, " Culprit\n");
}

static void
test_since (void)
{
  g_autoptr (FdRun) run =
      run_script ("write 90000; state > ../../before; run record --since v1 --fail-over 5 && false\n"
                  "state | cmp - ../../before; git checkout -q bench.c; run record --since v1 --fail-over 5");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "work costs more");
  fd_assert_contains (run->out, "working-tree");
}

static void
test_failed_build_shows_why (void)
{
  g_autoptr (FdRun) run = run_script ("write undeclared; run record --since v1 --quiet");

  g_assert_cmpint (run->status, ==, 2);
  fd_assert_contains (run->err, "undeclared");
  fd_assert_contains (run->err, "the build of working-tree failed");
}

static void
test_mistake_costs_no_build (void)
{
  g_autoptr (FdRun) run = run_script ("! run record --since v1 --build 'echo Built' -o result.txt");

  fd_assert_contains (run->err, "the name must end in .flamediff");
  g_assert_null (strstr (run->err, "Built"));
}

static void
test_full_paths_lead_into_the_checkout (void)
{
  g_autoptr (FdRun) run =
      run_script ("write 90000; state > ../../before; here=$(pwd -P)\n"
                  "run record --since v1 --build \"cd $here; cc -g bench.c -o $here/bench\"\n"
                  "state | cmp - ../../before");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "work costs more");
}

/* In the old commit, the folder of the input is a link to a folder outside the repository. */
static void
test_no_copy_goes_through_a_link (void)
{
  g_autoptr (FdRun) run = run_script (
      "mkdir ../../kept; ln -s ../../kept data; git add data; commit 50000 Link; git rm -q data; commit 90000 Folder\n"
      "mkdir data; touch data/input; state > ../../before\n"
      "\"$0\" record --since HEAD~1 --with callgrind --build 'cc bench.c -o bench' -- ./bench data/input || true\n"
      "state | cmp - ../../before; rmdir ../../kept");

  fd_assert_succeeded (run);
  fd_assert_contains (run->err, "a link leads out of the checkout");
}

/* The program fails unless it finds the file that it is given. */
static void
test_links_lead_where_they_did (void)
{
  g_autoptr (FdRun) run = run_script (
      "since () { \"$0\" record --since HEAD --with callgrind --build 'cc bench.c -o bench' -- ./bench \"$@\"; }\n"
      "mkdir ../../far inputs big; touch ../../far/file big/file; printf 'big\\nignored' > .gitignore\n"
      "ln -s ../../far tracked; ln -s $PWD/big absolute; git add tracked absolute; commit 50000 Links\n"
      "ln -s ../../far/file untracked; ln -s ../../../far/file inputs/deep; ln -s big/file ignored\n"
      "for input in tracked/file untracked ignored absolute/file; do since $input; done; since inputs/deep inputs");

  fd_assert_succeeded (run);
}

static void
test_new_submodule (void)
{
  g_autoptr (FdRun) run = run_script (
      "git -c protocol.file.allow=always submodule -q add \"$PWD/../../lib\" new; write 90000\n"
      "sed -i s,../lib,new, bench.c; state > ../../before; run record --since v1; state | cmp - ../../before");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "work costs more");
}

static void
test_within_a_hook (void)
{
  g_autoptr (FdRun) run = run_script (
      "state > ../../before; git=$(cd ../.git; pwd)\n"
      "GIT_DIR=$git GIT_INDEX_FILE=$git/index GIT_OBJECT_DIRECTORY=$git/objects \"$0\" record --since v1 \\\n"
      "  --with callgrind --build 'date > made; git add made' -- git tag -f -F made measured\n"
      "state | cmp - ../../before");

  fd_assert_succeeded (run);
}

/* The user came to the subfolder through a link, so that is what $PWD and ~ go through. */
static void
test_subfolder_behind_a_link (void)
{
  g_autoptr (FdRun) run = run_script (
      "write 90000; top=$(cd ../..; pwd); state > $top/before; ln -s $PWD \"$top/short cut\"; cd \"$top/short cut\"\n"
      "HOME=$top \"$0\" record --since v1 --with callgrind --build \"cd '$PWD'; cc -g bench.c -o ~/repository/sub/bench\" \\\n"
      "  -- \"$PWD/bench\" ../lib/rest.h\n"
      "cd -P .; state | cmp - $top/before");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "work costs more");
}

static void
test_subfolder_was_a_link (void)
{
  g_autoptr (FdRun) run = run_script (
      "cd ..; ln -s $PWD/sub inward; ln -s $PWD/../lib outward; git add *ward; git commit -qm Links\n"
      "git rm -q *ward; mkdir inward outward; cp sub/bench.c inward; cd inward; touch input; state > ../../before\n"
      "run record --since HEAD; cd ../outward; ! run record --since HEAD; state | cmp - ../../before");

  fd_assert_succeeded (run);
  fd_assert_contains (run->err, "a link leads outward/ out of the checkout");
}

static void
test_history_of_commits (void)
{
  g_autoptr (FdRun) run =
      run_script ("for n in 50000 50000 50000 } 50000; do commit $n Notes; done\n"
                  "for n in 1 2 3; do commit 90000 \"More $n\"; done\n"
                  "run history b --commits v1..HEAD~1 > /dev/null 2>&1; run history b --commits v1..HEAD");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "b changed once in 7 recordings");
  fd_assert_contains (run->out, " More 1\n");
  fd_assert_contains (run->err, "is skipped");
  g_assert_true (strstr (run->err, "Saved") == g_strrstr (run->err, "Saved"));
}

static void
test_nightly_point (void)
{
  g_autoptr (FdRun) run = run_script (
      "cc bench.c -o bench; \"$0\" record --benchmark b --commit v1 --with callgrind -- ./bench input\n"
      "\"$0\" history b --json");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "\"subject\" : \"First\"");
  g_assert_null (strstr (run->err, "no commit"));
}

static void
test_point_of_an_older_build (void)
{
  g_autoptr (FdRun) run = run_script ("cc bench.c -o bench; touch -d yesterday bench\n"
                                      "\"$0\" record --benchmark b --with callgrind -- ./bench input");

  fd_assert_succeeded (run);
  fd_assert_contains (run->err, "This point has no commit");
}

static void
test_cache_within_the_repository (void)
{
  g_autoptr (FdRun) run = run_script (
      "export XDG_CACHE_HOME=$PWD/cache; run record --since v1; test ! -e cache/flamediff/builds/*/b/sub/cache");

  fd_assert_succeeded (run);
}

/* This Makefile knows nothing of the header, nor of its own flags. */
#define CARELESS_MAKEFILE                                                                                                   \
  "echo '#define N 50000' > n.h; write N; printf 'bench: bench.c\\n\\tcc -g -include n.h bench.c -o bench\\n' > Makefile\n" \
  "git add bench.c n.h Makefile; git commit -q -m Make\n"                                                                   \
  "gate () { \"$0\" record --since HEAD --with callgrind --build make --fail-over 5 -- ./bench input; }\n"

static void
test_no_build_is_stale (void)
{
  g_autoptr (FdRun) run = run_script (
      CARELESS_MAKEFILE "gate; echo '#define N 90000' > n.h; gate || test $? = 1; git checkout -q n.h; gate");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "work costs more");
  fd_assert_contains (run->out + strlen (run->out) - 100, "is within the limit");
  fd_assert_contains (run->err, "'bench' is up to date");
}

static void
test_leftover_program_is_built_again (void)
{
  g_autoptr (FdRun) run = run_script (CARELESS_MAKEFILE "make; write 90000; gate");

  g_assert_cmpint (run->status, ==, 1);
}

/* The script and the source are in no commit, and what git ignores stays behind. */
static void
test_new_benchmark_measures_old_commits (void)
{
  g_autoptr (FdRun) run = run_script (
      "commit 90000 More; echo 'void extra (void) {}' > extra.c; echo 'cc -g \"$@\" -o bench' > build.sh\n"
      "echo config.h > .gitignore; touch config.h\n"
      "run bisect v1 --build 'test ! -f config.h && sh build.sh bench.c extra.c'");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "work costs more");
}

static void
test_generated_source_is_made_again (void)
{
  g_autoptr (FdRun) run = run_script (
      "printf 'made.c: bench.c\\n\\tcp bench.c made.c\\n' > Makefile; git add Makefile; git commit -qm Make\n"
      "write 90000; make; run record --since HEAD --build 'make made.c && cc -g made.c -o bench'");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, "work costs more");
}

static void
test_careful_build_goes_on (void)
{
  g_autoptr (FdRun) run = run_script (
      "since () { \"$0\" record --since HEAD --with callgrind --build ': ninja ; echo run >> log; wc -l log; cc bench.c -o bench' -- ./bench input 2>&1 | grep ' log' | tail -n 1; }\n"
      "since; write 60000; since; echo > settings; since");

  g_assert_cmpstr (run->out, ==, "1 log\n2 log\n1 log\n");
}

static void
test_stale_tree_is_checked_out_once (void)
{
  g_autoptr (FdRun) run = run_script (
      "run record --since v1 > /dev/null; write 90000\n"
      "GIT_TRACE=$PWD/../../calls run record --since v1 > /dev/null; grep -c 'git checkout' ../../calls");

  /* Each side has a submodule. */
  g_assert_cmpstr (run->out, ==, "4\n");
}

static void
test_one_program_is_not_two_sides (void)
{
  g_autoptr (FdRun) run = run_script (
      "since () { \"$0\" record --since HEAD --with callgrind --fail-over 5 --build \"$1\" -- ../../shared / || echo \"Status $?\"; }\n"
      "since \"cc bench.c -o $(cd ../..; pwd)/shared\"; since true");

  g_assert_cmpstr (run->out, ==, "Status 2\nStatus 2\n");
  fd_assert_contains (run->err, "both sides would run the same program");
  fd_assert_contains (run->err, "opened no file of the repository");
}

static void
test_search_path_leads_into_the_checkout (void)
{
  g_autoptr (FdRun) run = run_script (
      "build='cc -g -shared -fPIC -Dmain=start bench.c -o libbench.so'; $build; echo '*.so' > .gitignore\n"
      "echo 'int work (); int main () { work (); }' | cc -x c - -L. -lbench -o ../../driver; write 90000\n"
      "LD_LIBRARY_PATH=$(pwd -P) \"$0\" record --since HEAD --with callgrind --build \"$build\" -- ../../driver");

  fd_assert_contains (run->out, "work costs more");
}

static void
test_builds_that_cannot_go_on (void)
{
  g_autoptr (FdRun) run = run_script (
      "commit N Flag; export N=50000\n"
      "gate () { \"$0\" record --since HEAD --with callgrind --fail-over 5 --build \"$1\" -- ./bench input; }\n"
      "once='mkdir made && cc -DN=$N bench.c -o bench'; gate \"$once\"; gate \"$once\"\n"
      "lazy='test -e bench || cc -DN=$N bench.c -o bench'; gate \"$lazy\"; touch notes; N=90000; gate \"$lazy\"");

  fd_assert_succeeded (run);
}

static void
test_moved_code_is_not_the_change (void)
{
  g_autoptr (FdRun) run = run_script (
      "spin () { echo \"void $1 (void) { for (volatile int i = 0; i < $2; i++); $3 }\"; }\n"
      "save () { (echo '#include \"../lib/rest.h\"'; cat; echo 'int main () { work (); rest (); }') > bench.c; git commit -qam \"$1\"; }\n"
      "(spin leaf 10000; spin work 10000 'leaf ();') | save Base; git tag v2\n"
      "(spin leaf 10000; spin work 90000 'leaf ();') | save Slow\n"
      "(spin other 10000; spin body 90000 'other ();'; spin work 1 'body ();') | save Move; run bisect v2\n"
      "run bisect HEAD~1 || echo \"Status $?\"");

  fd_assert_succeeded (run);
  fd_assert_contains (run->out, " Slow\n");
  fd_assert_contains (run->out, "only moves work between functions");
  fd_assert_contains (run->out, "Status 3");
}

/* Products behind a link, a tool in an ignored folder on the PATH, and a new input of a generated file. */
static void
test_usual_layouts (void)
{
  g_autoptr (FdRun) run = run_script (
      "since () { \"$0\" record --since HEAD --with callgrind --build \"$@\"; }\n"
      "since 'out=$(mktemp -d -p ../..); cc bench.c -o $out/bench; ln -s $out bin' -- bin/bench /\n"
      "mkdir tools; echo tools > .gitignore; cc bench.c -o tools/false\n"
      "(PATH=$(pwd -P)/tools:$PATH; since true -- sh -c 'exec env false /' input)\n"
      "echo > made; git add made; git commit -qm Made; echo rule > rule\n"
      "since 'test -e rule && test ! rule -ot made && echo Remade; cc bench.c -o bench' -- ./bench input");

  fd_assert_succeeded (run);
  fd_assert_contains (run->err, "Remade");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/bisect/commit-on-a-branch", test_commit_on_a_branch);
  g_test_add_func ("/bisect/edit-in-a-caller", test_edit_in_a_caller);
  g_test_add_func ("/bisect/skipped-commit-leaves-candidates", test_skipped_commit_leaves_candidates);
  g_test_add_func ("/bisect/ends-that-do-not-differ", test_ends_that_do_not_differ);
  g_test_add_func ("/bisect/search-goes-on-after-a-kill", test_search_goes_on_after_a_kill);
  g_test_add_func ("/bisect/since", test_since);
  g_test_add_func ("/bisect/failed-build-shows-why", test_failed_build_shows_why);
  g_test_add_func ("/bisect/mistake-costs-no-build", test_mistake_costs_no_build);
  g_test_add_func ("/bisect/full-paths-lead-into-the-checkout", test_full_paths_lead_into_the_checkout);
  g_test_add_func ("/bisect/no-copy-goes-through-a-link", test_no_copy_goes_through_a_link);
  g_test_add_func ("/bisect/links-lead-where-they-did", test_links_lead_where_they_did);
  g_test_add_func ("/bisect/new-submodule", test_new_submodule);
  g_test_add_func ("/bisect/within-a-hook", test_within_a_hook);
  g_test_add_func ("/bisect/subfolder-behind-a-link", test_subfolder_behind_a_link);
  g_test_add_func ("/bisect/subfolder-was-a-link", test_subfolder_was_a_link);
  g_test_add_func ("/bisect/history-of-commits", test_history_of_commits);
  g_test_add_func ("/bisect/nightly-point", test_nightly_point);
  g_test_add_func ("/bisect/point-of-an-older-build", test_point_of_an_older_build);
  g_test_add_func ("/bisect/cache-within-the-repository", test_cache_within_the_repository);
  g_test_add_func ("/bisect/no-build-is-stale", test_no_build_is_stale);
  g_test_add_func ("/bisect/leftover-program-is-built-again", test_leftover_program_is_built_again);
  g_test_add_func ("/bisect/new-benchmark-measures-old-commits", test_new_benchmark_measures_old_commits);
  g_test_add_func ("/bisect/generated-source-is-made-again", test_generated_source_is_made_again);
  g_test_add_func ("/bisect/careful-build-goes-on", test_careful_build_goes_on);
  g_test_add_func ("/bisect/stale-tree-is-checked-out-once", test_stale_tree_is_checked_out_once);
  g_test_add_func ("/bisect/one-program-is-not-two-sides", test_one_program_is_not_two_sides);
  g_test_add_func ("/bisect/search-path-leads-into-the-checkout", test_search_path_leads_into_the_checkout);
  g_test_add_func ("/bisect/builds-that-cannot-go-on", test_builds_that_cannot_go_on);
  g_test_add_func ("/bisect/moved-code-is-not-the-change", test_moved_code_is_not_the_change);
  g_test_add_func ("/bisect/usual-layouts", test_usual_layouts);
  return g_test_run ();
}
