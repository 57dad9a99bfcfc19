/* `save --benchmark` and `history`. */

#include "support/fd-test-findings.h"
#include "support/fd-test-library.h"
#include "support/fd-test-record.h"

#define N_POINTS 12
#define STEP 7

static void
save_point (const char *stacks, guint number, const char *commit)
{
  g_autofree char *name = g_strdup_printf ("p%u", number);

  fd_test_put ("run", stacks, 0);
  fd_must_run ("save", "run", "--benchmark=b", "--dst", name, commit ? "--commit" : NULL, commit);
}

static JsonObject *
read_history (void)
{
  g_autoptr (FdRun) run = fd_run_flamediff ("history", "b", "--json");

  fd_assert_succeeded (run);
  return fd_run_parse_json (run);
}

/* NULL for an empty array. Otherwise it has one element. */
static JsonObject *
get_only (JsonObject *history, const char *key)
{
  JsonArray *array = json_object_get_array_member (history, key);

  g_assert_cmpuint (json_array_get_length (array), <=, 1);
  return json_array_get_length (array) > 0 ? json_array_get_object_element (array, 0) : NULL;
}

/* The commits' dates run backwards, and the points are saved newest first. */
static void
test_step_at_a_commit (void)
{
  g_autoptr (FdRun) git = fd_run (
      "sh", "-ec",
      "git init -q; for i in $(seq 0 11); do GIT_COMMITTER_DATE=\"$((1700000000 - i)) +0000\" "
      "git -c user.name=A -c user.email=a@example.org commit -q --allow-empty -m \"<b>Change $i\"; done");

  fd_assert_succeeded (git);
  for (guint i = N_POINTS; i-- > 0;) {
    g_autofree char *commit = g_strdup_printf ("HEAD~%u", N_POINTS - 1 - i);
    g_autofree char *stacks = g_strdup_printf (FD_STEADY_STACKS "main;lex %u\nmain;stall %u\n",
                                               (i >= STEP ? 900 : 500) + i % 3, i == 3 ? 5000 : 100);

    save_point (stacks, i, commit);
  }

  g_autoptr (JsonObject) history = read_history ();
  JsonObject *change = get_only (history, "changes");
  g_assert_cmpstr (json_object_get_string_member (change, "trace"), ==, "p7");
  g_assert_cmpstr (json_object_get_string_member (change, "subject"), ==, "<b>Change 7");
  g_assert_cmpstr (json_object_get_string_member (get_only (change, "findings"), "function"), ==, "lex");
  g_assert_null (get_only (history, "shifts"));

  g_autoptr (FdRun) markdown = fd_run_flamediff ("history", "b", "--markdown", "-o", "b.svg");
  fd_assert_contains (markdown->out, " &lt;b&gt;Change 7\n");
  fd_assert_contains (markdown->out, "lex is slower");
  fd_must_run ("history", "b", "-o", "b.png");
  fd_must_refuse (".svg, .png or .pdf", "history", "b", "-o", "b.txt");
}

static void
test_creep (void)
{
  for (guint i = 0; i < 2 * N_POINTS; i++) {
    g_autofree char *stacks = g_strdup_printf (FD_STEADY_STACKS "main;lex %u\n", 800 + 25 * i);

    save_point (stacks, i, NULL);
  }

  g_autoptr (JsonObject) history = read_history ();
  JsonObject *change = get_only (history, "changes");
  g_assert_true (json_object_get_boolean_member (change, "creep"));
  g_assert_cmpstr (json_object_get_string_member (change, "since"), ==, "p0");
  g_assert_cmpstr (json_object_get_string_member (change, "trace"), ==, "p23");
}

static void
test_shift (void)
{
  for (guint i = 0; i < N_POINTS; i++)
    save_point (i < STEP ? FD_STEADY_STACKS : FD_STEADY_STACKS FD_STEADY_STACKS "main;s1 1\n", i, NULL);

  g_autoptr (JsonObject) history = read_history ();
  g_assert_null (get_only (history, "changes"));
  g_assert_cmpstr (json_object_get_string_member (get_only (history, "shifts"), "trace"), ==, "p7");
}

static void
test_beginnings (void)
{
  fd_test_put ("run", "main 1\n", 0);
  fd_must_refuse ("no benchmark “b”", "history", "b");
  fd_must_refuse ("no commit “main”", "save", "run", "--benchmark=b", "--commit=main");
  fd_must_run ("save", "run", "--benchmark=b", "--commit=0123456789abcdef");
  fd_must_run ("save", "run", "--benchmark=b");

  g_autoptr (FdRun) run = fd_run_flamediff ("history", "b", "-o", "b.pdf");
  fd_assert_contains (run->out, "only 2 recordings");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/history/step-at-a-commit", test_step_at_a_commit);
  g_test_add_func ("/history/creep", test_creep);
  g_test_add_func ("/history/shift", test_shift);
  g_test_add_func ("/history/beginnings", test_beginnings);
  return g_test_run ();
}
