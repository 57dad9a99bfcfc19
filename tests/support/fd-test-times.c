#include "support/fd-test-times.h"

#include "model/fd-builder.h"

#define N_THREADS 4
#define N_EVENTS 120
#define DEEPEST 6

static const char *const functions[] = { "a", "b", "c", "d" };

char *
fd_test_write_calls (const char *lines)
{
  g_auto (GStrv) calls = g_strsplit (lines, "\n", -1);
  GString *json = g_string_new (NULL);

  for (GStrv call = calls; *call; call++) {
    g_auto (GStrv) words = g_strsplit (*call, " ", 5);
    double start = 1000 * g_ascii_strtod (words[3], NULL);
    double end = 1000 * g_ascii_strtod (words[4], NULL);
    g_autofree char *ids =
        g_strdup_printf ("\"pid\":%d,\"tid\":%s", 100 + (int) g_ascii_strtod (words[1], NULL) / 10, words[1]);

    g_string_append_printf (json, "%c{\"ph\":\"M\",\"name\":\"thread_name\",%s,\"args\":{\"name\":\"%s\"}},",
                            call == calls ? '[' : ',', ids, words[0]);
    g_string_append_printf (json, "{\"ph\":\"X\",\"name\":\"%s\",%s,\"ts\":%.0f,\"dur\":%.0f}\n", words[2],
                            ids, start, end - start);
  }
  return g_string_free (g_string_append_c (json, ']'), FALSE);
}

FdTrace *
fd_test_read_calls (const char *lines)
{
  g_autofree char *json = fd_test_write_calls (lines);

  return fd_test_read (json);
}

static FdBuilder *
start_building (FdMeasure measure)
{
  FdBuilder *builder = fd_builder_new ("test", "");

  fd_builder_metric (builder, fd_span ("time"), FD_UNIT_NS, measure);
  for (gint64 i = 0; i < N_THREADS; i++)
    fd_builder_name_thread (builder, fd_builder_thread (builder, 1 + i / 2, 1 + i),
                            fd_span (i % 2 ? "odd" : "even"));
  return builder;
}

static const char *
pick_function (GRand *random)
{
  return functions[g_rand_int_range (random, 0, G_N_ELEMENTS (functions))];
}

static FdId
locate (FdBuilder *builder, const char *function)
{
  return fd_builder_frame (builder, &(FdFunctionInfo){ .name = fd_span (function) }, 0);
}

static void
add_calls (FdBuilder *builder, FdId thread, GRand *random, GArray *calls)
{
  guint open[DEEPEST] = { 0 };
  guint depth = 0;
  gint64 time = 0;

  for (guint i = 0; i < N_EVENTS || depth > 0; i++) {
    if (i < N_EVENTS && (depth == 0 || (depth < DEEPEST && g_rand_boolean (random)))) {
      FdTestCall call = { thread, depth, pick_function (random), time, time };

      open[depth++] = calls->len;
      g_array_append_val (calls, call);
      fd_builder_enter (builder, thread, time, locate (builder, call.function));
    } else {
      g_array_index (calls, FdTestCall, open[--depth]).end = time;
      fd_builder_leave (builder, thread, time);
    }
    time += g_rand_int_range (random, 0, 4) > 0 ? g_rand_int_range (random, 1, 1000) : 0;
  }
}

FdTrace *
fd_test_random_calls (GRand *random, GArray *calls)
{
  g_autoptr (FdBuilder) builder = start_building (FD_MEASURE_TIMED);

  fd_builder_time_calls (builder, 0);
  for (FdId thread = 0; thread < N_THREADS; thread++)
    add_calls (builder, thread, random, calls);
  return fd_test_finish (builder);
}

FdTrace *
fd_test_random_samples (GRand *random)
{
  g_autoptr (FdBuilder) builder = start_building (FD_MEASURE_SAMPLED);

  for (guint i = 0; i < N_THREADS * N_EVENTS; i++) {
    FdId thread = (FdId) g_rand_int_range (random, 0, N_THREADS);
    gint64 time = 5000000 + 100 * (gint64) g_rand_int_range (random, 0, 2 * N_EVENTS);
    FdId stack = FD_ROOT;

    for (int depth = g_rand_int_range (random, 0, DEEPEST); depth > 0; depth--)
      stack = fd_builder_push (builder, stack, locate (builder, pick_function (random)));

    FdId sample = fd_builder_add_sample (builder, stack, thread, time);
    fd_builder_add_weight (builder, sample, 0, g_rand_int_range (random, 80, 120));
  }
  return fd_test_finish (builder);
}
