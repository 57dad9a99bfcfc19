/* A program for profilers to record: in each of two threads, run() spends three times as long under heavy()
 * as under light(). Its argument is the number of rounds of the innermost loop. */

#include <pthread.h>
#include <stdlib.h>

static unsigned long rounds = 10000000;

static void
spin (unsigned long count)
{
  for (volatile unsigned long i = 0; i < count; i++)
    continue;
}

static void
heavy (void)
{
  spin (3 * rounds);
}

static void
light (void)
{
  spin (rounds);
}

static void *
run (void *unused)
{
  heavy ();
  light ();
  return NULL;
}

int
main (int argc, char **argv)
{
  pthread_t worker;

  if (argc > 1)
    rounds = strtoul (argv[1], NULL, 10);
  if (pthread_create (&worker, NULL, run, NULL) != 0)
    return EXIT_FAILURE;
  run (NULL);
  return pthread_join (worker, NULL) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
