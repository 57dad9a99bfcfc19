/* callees THREADS CALLEES CALLS: the threads share the calls, each going round that many small functions. */

#include "traced.h"

#include <pthread.h>
#include <stdlib.h>

#define MOST_THREADS 64

#define TEN(X, n) X (n##0) X (n##1) X (n##2) X (n##3) X (n##4) X (n##5) X (n##6) X (n##7) X (n##8) X (n##9)
#define FIFTY(X, n, a, b, c, d, e) TEN (X, n##a) TEN (X, n##b) TEN (X, n##c) TEN (X, n##d) TEN (X, n##e)
#define HUNDRED(X, n) FIFTY (X, n, 0, 1, 2, 3, 4) FIFTY (X, n, 5, 6, 7, 8, 9)
#define FIVE_HUNDRED(X, n)                                                                                   \
  HUNDRED (X, n##0) HUNDRED (X, n##1) HUNDRED (X, n##2) HUNDRED (X, n##3) HUNDRED (X, n##4)
#define TWO_THOUSAND(X) FIVE_HUNDRED (X, 1) FIVE_HUNDRED (X, 2) FIVE_HUNDRED (X, 3) FIVE_HUNDRED (X, 4)

#define DEFINE(n)                                                                                            \
  TRACED long callee_##n (long value) { return value + (n); }
#define LIST(n) callee_##n,

TWO_THOUSAND (DEFINE)

static long (*const callees[]) (long) = { TWO_THOUSAND (LIST) };
static long n_callees, calls_per_thread;

TRACED void *
work (void *unused)
{
  long value = 0;

  for (long call = 0, i = 0; call < calls_per_thread; call++, i = i + 1 < n_callees ? i + 1 : 0)
    value = callees[i](value);
  return NULL;
}

int
main (int argc, char **argv)
{
  long n_threads = strtol (argv[1], NULL, 10);
  pthread_t threads[MOST_THREADS];

  n_callees = strtol (argv[2], NULL, 10);
  calls_per_thread = strtol (argv[3], NULL, 10) / n_threads;
  for (long i = 0; i < n_threads; i++)
    pthread_create (&threads[i], NULL, work, NULL);
  for (long i = 0; i < n_threads; i++)
    pthread_join (threads[i], NULL);
  return 0;
}
