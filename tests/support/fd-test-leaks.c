/* Outside a case, GLib abandons its first table of quarks and the names of each case's private folders. */

#include "support/fd-test-leaks.h"

#include <dlfcn.h>

typedef struct {
  gconstpointer data;
  GTestFixtureFunc set_up, run, tear_down;
} Case;

static gboolean is_in_case;
static gboolean is_excused;
static gboolean was_excused; /* In this case. */
static _Thread_local gboolean runs_cases;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the sanitizer chose the names. */
void __lsan_ignore_object (const volatile void *block) __attribute__ ((weak));
void __sanitizer_malloc_hook (const volatile void *block, size_t size);

void
__sanitizer_malloc_hook (const volatile void *block, size_t size)
{
  if (!g_atomic_int_get (&is_in_case) || (runs_cases ? is_excused : g_atomic_int_get (&was_excused)))
    __lsan_ignore_object (block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void
fd_test_excuse_leaks (gboolean excuses)
{
  is_excused = excuses;
  if (excuses)
    g_atomic_int_set (&was_excused, TRUE);
}

static void
begin_case (gpointer fixture, gconstpointer data)
{
  const Case *self = data;

  runs_cases = TRUE;
  g_atomic_int_set (&was_excused, is_excused);
  g_atomic_int_set (&is_in_case, TRUE);
  if (self->set_up)
    self->set_up (fixture, self->data);
}

static void
run_case (gpointer fixture, gconstpointer data)
{
  const Case *self = data;

  /* With a fixture of no size, GLib passes the data in its place. */
  self->run (fixture == data ? (gpointer) self->data : fixture, self->data);
}

static void
end_case (gpointer fixture, gconstpointer data)
{
  const Case *self = data;

  if (self->tear_down)
    self->tear_down (fixture, self->data);
  g_atomic_int_set (&is_in_case, FALSE);
}

/* These take the place of GLib's four ways to add a case, so that none escapes the check. */

void
g_test_add_vtable (const char *testpath, gsize data_size, gconstpointer test_data,
                   GTestFixtureFunc data_setup, GTestFixtureFunc data_test, GTestFixtureFunc data_teardown)
{
  __typeof__ (g_test_add_vtable) *add = dlsym (RTLD_NEXT, "g_test_add_vtable");
  Case *self = g_memdup2 (&(Case){ test_data, data_setup, data_test, data_teardown }, sizeof (Case));

  add (testpath, data_size, self, begin_case, run_case, end_case);
}

void
g_test_add_data_func (const char *testpath, gconstpointer test_data, GTestDataFunc test_func)
{
  g_test_add_vtable (testpath, 0, test_data, NULL, (GTestFixtureFunc) (GTestFunc) test_func, NULL);
}

/* The data lasts until the program ends. */
void
g_test_add_data_func_full (const char *testpath, gpointer test_data, GTestDataFunc test_func,
                           GDestroyNotify data_free_func)
{
  g_test_add_data_func (testpath, test_data, test_func);
}

void
g_test_add_func (const char *testpath, GTestFunc test_func)
{
  g_test_add_data_func (testpath, NULL, (GTestDataFunc) test_func);
}
