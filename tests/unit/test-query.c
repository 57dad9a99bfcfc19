/* The settings of a query that hold numbers and lists, and their way to the process that has the windows. */

#include "base/fd-error.h"
#include "open/fd-request.h"
#include "support/fd-test.h"

static void
set (FdQuery *query, const char *flag, const char *value)
{
  g_assert_true (fd_query_set (query, flag, value, NULL));
}

static void
test_lists (void)
{
  g_autoptr (FdQuery) query = fd_query_new ();
  g_autoptr (FdQuery) plain = fd_query_new ();

  set (query, "skip-run", "3");
  set (query, "after-skip-run", "1");
  fd_query_swap_sides (query);
  g_assert_true (fd_side_query_skips_run (&query->sides[FD_BEFORE], 0));
  g_assert_false (fd_side_query_skips_run (&query->sides[FD_AFTER], 0));
  g_assert_true (fd_side_query_skips_run (&query->sides[FD_AFTER], 2));
  g_assert_true (fd_query_same_shape (query, plain));
  set (query, "skip-run", "off");
  g_assert_true (fd_query_equal (query, plain));

  set (query, "unmatch", "off");
  g_assert_false (fd_query_same_shape (query, plain));
  set (query, "unmatch", NULL);
  set (query, "rename", "a(?=b)=c");
  g_assert_false (fd_query_same_shape (query, plain));
  set (query, "rename", "");
  g_assert_true (fd_query_equal (query, plain));
}

static void
test_a_chart_shows_everything (void)
{
  g_autoptr (FdQuery) query = fd_test_query ("--show=new --chart");

  g_assert_cmpint (query->show, ==, FD_SHOW_ALL);
  set (query, "show", "gone");
  g_assert_false (query->chart);
}

static void
test_bad_values (void)
{
  static const char *const settings[][2] = {
    { "skip-run", "0" }, { "min-change", "-1" }, { "min-change", "nan" }, { "min-change", "" },
    { "rename", "a" },   { "rename", "=a" },     { "rename", "(=a" },     { "rename", "a=\\" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++) {
    g_autoptr (FdQuery) query = fd_query_new ();
    g_autoptr (GError) error = NULL;

    g_assert_false (fd_query_set (query, settings[i][0], settings[i][1], &error));
    g_assert_error (error, FD_ERROR, FD_ERROR_USAGE);
  }
}

static void
test_handed_on (void)
{
  static const char *const settings[][2] = {
    { "min-change", "7%" },
    { "before-skip-run", "2" },
    { "rename", "a=b" },
    { "unmatch", "parse" },
  };
  g_autoptr (FdRequest) request = fd_request_new ();
  g_autoptr (FdQuery) query = fd_query_new ();
  g_autoptr (FdViewState) view = fd_view_state_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++)
    g_assert_true (fd_request_set_query (request, settings[i][0], settings[i][1], NULL));

  g_autoptr (GVariant) variant = g_variant_ref_sink (fd_request_to_variant (request));
  g_autoptr (FdRequest) received = fd_request_new_from_variant (variant);
  fd_request_apply (received, query, view);
  g_assert_true (fd_query_equal (query, request->query));
  g_assert_cmpfloat (query->least_change, ==, 0.07);
  g_assert_cmpuint (query->renames->len, ==, 1);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/query/a-chart-shows-everything", test_a_chart_shows_everything);
  g_test_add_func ("/query/lists", test_lists);
  g_test_add_func ("/query/bad-values", test_bad_values);
  g_test_add_func ("/query/handed-on", test_handed_on);
  return g_test_run ();
}
