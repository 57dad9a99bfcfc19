#include "record/fd-command-line.h"
#include "support/fd-test.h"

static void
test_expands_home (void)
{
  g_autofree char *inside = g_build_filename (g_get_home_dir (), "a b", NULL);
  g_autofree char *folder = fd_command_line_resolve_path ("~/a b");
  g_auto (GStrv) words = fd_command_line_split ("~/a\\ b ~ '~' \" ~ \" a~ ~b c\\ ~ '|' \\>", NULL);

  g_assert_cmpstrv (
      words, ((const char *[]){ inside, g_get_home_dir (), "~", " ~ ", "a~", "~b", "c ~", "|", ">", NULL }));
  g_assert_cmpstr (folder, ==, inside);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { " ", "no command has been typed" },   { "a 'b", "not closed" },
    { "a 'b' > 'c'", "“>” needs a shell" }, { "a \"b\\\"\"|c", "“|” needs a shell" },
    { "a $HOME", "“$” needs a shell" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;

    g_assert_null (fd_command_line_split (cases[i][0], &error));
    fd_assert_contains (error->message, cases[i][1]);
  }
}

static char *
make_word (GRand *random)
{
  static const char letters[] = "ab/ \t\n\"'\\#~|&;<>$`*";
  GString *word = g_string_new (NULL);

  for (int n = g_rand_int_range (random, 0, 5); n > 0; n--)
    g_string_append_c (word, letters[g_rand_int_range (random, 0, sizeof letters - 1)]);
  return g_string_free (word, FALSE);
}

static void
test_splits_what_it_joined (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int i = 0; i < 1000; i++) {
    g_auto (GStrv) words = g_new0 (char *, 4);

    for (int j = 0; j < 3; j++)
      words[j] = make_word (random);

    g_autofree char *line = fd_command_line_join ((const char *const *) words);
    g_auto (GStrv) again = fd_command_line_split (line, NULL);
    g_assert_cmpstrv (again, words);
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/command-line/expands-home", test_expands_home);
  g_test_add_func ("/command-line/refusals", test_refusals);
  g_test_add_func ("/command-line/splits-what-it-joined", test_splits_what_it_joined);
  return g_test_run ();
}
