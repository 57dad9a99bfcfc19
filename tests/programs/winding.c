/* An optimized program without frame pointers, whose stacks pass through what is hard to unwind: a signal
 * handler, the vdso, a library's callback, stubs, a realigned frame, a thread and a forked child. With an
 * argument, it only recurses under two callers, and under one of them too deep for the copy of its stack. */

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__ ((noinline)) static
#define EACH_MS 30L

static volatile long sink;

/* Until the thread has had another EACH_MS of the processor, however fast that is. */
#define REPEAT(statement)                                                                                    \
  for (long end = now () + EACH_MS; now () < end;)                                                           \
    for (int i = 0; i < 10000; i++)                                                                          \
  statement

APART long
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

APART void
in_handler (int signal)
{
  REPEAT (sink += signal);
}

APART void
interrupted (void)
{
  sink += signal (SIGUSR1, in_handler) == SIG_ERR || raise (SIGUSR1) != 0;
}

APART void
read_clock (void)
{
  struct timespec time;

  REPEAT (clock_gettime (CLOCK_MONOTONIC, &time));
}

APART int
called_back (const void *a, const void *b)
{
  REPEAT (sink++);
  return 0;
}

APART void
through_stubs (void)
{
  REPEAT (sink += rand_r (&(unsigned){ 1 }));
}

APART void
realigned (long count)
{
  _Alignas(64) volatile long aligned[8] = { 0 };
  volatile long *sized = __builtin_alloca ((size_t) count * sizeof *sized);

  sized[0] = 1;
  REPEAT (aligned[i % 8] += sized[0]);
}

APART void *
in_thread (void *unused)
{
  REPEAT (sink++);
  return NULL;
}

APART void
in_child (void)
{
  REPEAT (sink--);
  _exit (EXIT_SUCCESS);
}

static void (*volatile work) (void);

APART void
recurse (int depth)
{
  volatile char frame[500] = { 0 };

  if (depth > 0)
    recurse (depth - 1);
  else
    work ();
  sink += frame[0];
}

APART void
shallow_work (void)
{
  REPEAT (sink += 2);
}

APART void
deep_work (void)
{
  REPEAT (sink += 3);
}

APART void
go_deep (void)
{
  work = deep_work;
  recurse (20);
  sink++;
}

APART void
stay_shallow (void)
{
  work = shallow_work;
  recurse (10);
  sink++;
}

int
main (int argc, char **argv)
{
  int pair[2] = { 0 };
  pthread_t thread;

  if (argc > 1) {
    stay_shallow ();
    go_deep ();
    stay_shallow ();
    return EXIT_SUCCESS;
  }
  interrupted ();
  read_clock ();
  qsort (pair, 2, sizeof *pair, called_back);
  through_stubs ();
  realigned (sink % 2 + 2);
  if (pthread_create (&thread, NULL, in_thread, NULL) != 0 || pthread_join (thread, NULL) != 0)
    return EXIT_FAILURE;
  if (fork () == 0)
    in_child ();
  return wait (NULL) > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
