/* Steps and creep in seeded series with noise. */

#include "stats/fd-steps.h"
#include "support/fd-test.h"

#include <math.h>

#define N_SERIES 20
#define N_TRIALS 50
#define NOISE 0.03

typedef double (*Shape) (guint point);

/* The first series has the shape, and the others are flat. Gives "LAST-FIRST" for each change. */
static char *
find (GRand *random, guint n_points, Shape shape)
{
  g_autofree double *values = g_new (double, (gsize) n_points *N_SERIES);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_points * N_SERIES; i++)
    values[i] = (i < n_points ? shape (i) : 0) + NOISE * sqrt (-2 * log (1 - g_rand_double (random))) *
                                                     cos (2 * G_PI * g_rand_double (random));

  g_autoptr (GArray) changes =
      fd_find_level_changes (&(FdSeriesSet){ n_points, N_SERIES, values, 0.001, 0.01 });
  for (guint i = 0; i < changes->len; i++)
    g_string_append_printf (text, "%s%u-%u", i > 0 ? " " : "", g_array_index (changes, FdLevelChange, i).last,
                            g_array_index (changes, FdLevelChange, i).first);
  return g_string_free (text, FALSE);
}

static double
spikes (guint point)
{
  return point == 0 || point == 30 || point == 31 || point == 99;
}

static double
bump_and_late_step (guint point)
{
  return (point >= 20 && point < 26 ? 0.3 : 0) - (point >= 97 ? 0.4 : 0);
}

static double
slope (guint point)
{
  return 0.002 * point;
}

typedef struct {
  const char *name;
  Shape shape;
  const char *changes;
} Case;

static void
test_shape (gconstpointer data)
{
  const Case *expected = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_right = 0;

  for (guint trial = 0; trial < N_TRIALS; trial++) {
    g_autofree char *changes = find (random, 100, expected->shape);

    n_right += g_str_equal (changes, expected->changes);
    g_test_message ("%s", changes);
  }
  g_assert_cmpuint (n_right, >=, N_TRIALS * 9 / 10);
}

int
main (int argc, char **argv)
{
  static const Case cases[] = {
    { "/steps/spikes-are-none", spikes, "" },
    { "/steps/bump-and-late-step", bump_and_late_step, "19-20 25-26 96-97" },
    { "/steps/creep", slope, "24-75" },
  };

  fd_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_shape);
  return g_test_run ();
}
