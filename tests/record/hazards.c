/* Does, by name, one of the things that a call recorder has to cope with. */

#include "traced.h"

#include <alloca.h>
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_THREADS 64
#define NAP_MICROSECONDS 50000

static volatile int sink;
static char **arguments;
static sigjmp_buf landing;
static sem_t has_arrived;
static volatile sig_atomic_t n_signals;

TRACED void
leaf (void)
{
  sink = 1;
}

TRACED void
branch (void)
{
  leaf ();
  leaf ();
}

TRACED void *
work (void *unused)
{
  for (int i = 0; i < 100000; i++)
    branch ();
  return NULL;
}

UNTRACED void
run_threads (void)
{
  long n_threads = strtol (arguments[0], NULL, 10);
  pthread_t threads[MOST_THREADS];

  for (long i = 0; i < n_threads; i++)
    pthread_create (&threads[i], NULL, work, NULL);
  for (long i = 0; i < n_threads; i++)
    pthread_join (threads[i], NULL);
}

TRACED void *
end_early (void *unused)
{
  leaf ();
  pthread_exit (NULL);
}

TRACED void *
linger (void *unused)
{
  sem_post (&has_arrived);
  pause ();
  return NULL;
}

UNTRACED void
run_stragglers (void)
{
  pthread_t thread;

  pthread_create (&thread, NULL, end_early, NULL);
  pthread_join (thread, NULL);
  pthread_create (&thread, NULL, linger, NULL);
  sem_wait (&has_arrived);
  usleep (NAP_MICROSECONDS);
}

TRACED void *
outlive (void *main_thread)
{
  pthread_join (*(pthread_t *) main_thread, NULL);
  branch ();
  return NULL;
}

UNTRACED void
run_outlive (void)
{
  static pthread_t main_thread;
  pthread_t thread;

  main_thread = pthread_self ();
  pthread_create (&thread, NULL, outlive, &main_thread);
  pthread_exit (NULL);
}

TRACED void
split (void)
{
  leaf ();
  if (fork () == 0) {
    leaf ();
    branch ();
    _exit (0);
  }
  wait (NULL);
}

UNTRACED void
run_fork (void)
{
  split ();
  leaf ();
}

UNTRACED void
run_exec (void)
{
  branch ();
  closefrom (3);
  execl ("/proc/self/exe", "hazards", "fork", NULL);
}

UNTRACED void
run_plugins (void)
{
  for (char **path = arguments; *path; path++) {
    void *plugin = dlopen (*path, RTLD_NOW);

    ((void (*) (void)) dlsym (plugin, "plugin_run")) ();
    dlclose (plugin);
  }
}

TRACED void
handle (int number)
{
  leaf ();
  if (++n_signals == 200)
    setitimer (ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
}

TRACED void
handle_by_jumping (int number)
{
  n_signals++;
  siglongjmp (landing, 1);
}

UNTRACED void
set_alarm (void (*handler) (int), int flags, long interval)
{
  sigaction (SIGALRM, &(struct sigaction){ .sa_handler = handler, .sa_flags = flags }, NULL);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, interval }, { 0, 100 } }, NULL);
}

/* Nearly all of the time is spent in the hooks, so that is where the signals arrive. */
UNTRACED void
run_signals (void)
{
  long n_branches = 0;

  set_alarm (handle, 0, 100);
  for (; n_signals < 200; n_branches++)
    branch ();
  printf ("%ld %d\n", n_branches, n_signals);
}

UNTRACED void
run_signal_jumps (void)
{
  sigsetjmp (landing, 1);
  if (n_signals < 200) {
    set_alarm (handle_by_jumping, 0, 0);
    for (;;)
      branch ();
  }
  split ();
}

TRACED void
interrupted (void)
{
  (void) raise (SIGALRM);
  leaf ();
}

/* The handler's stack lies above the frame that it interrupts. */
UNTRACED void
run_signal_stack (void)
{
  char stack[1 << 16];

  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  sigaction (SIGALRM, &(struct sigaction){ .sa_handler = handle, .sa_flags = SA_ONSTACK }, NULL);
  interrupted ();
  sigaltstack (&(stack_t){ .ss_flags = SS_DISABLE }, NULL);
}

TRACED void
jump (void)
{
  siglongjmp (landing, 1);
}

TRACED void
dive (void)
{
  jump ();
}

/* Its frame reaches below those that a jump has left. */
TRACED void
roomy (void)
{
  volatile unsigned char room[4096];

  room[sink] = 1;
  sink = room[sink];
}

TRACED void
recurse_and_jump (int depth)
{
  if (depth == 0)
    siglongjmp (landing, 1);
  if (depth < 2 || sigsetjmp (landing, 0) == 0)
    recurse_and_jump (depth - 1);
}

TRACED void
catch_jumps (void)
{
  for (volatile int i = 0; i < 3; i++)
    if (sigsetjmp (landing, 0) == 0)
      dive ();
  roomy ();
  recurse_and_jump (2);
  leaf ();
}

UNTRACED void
run_longjmp (void)
{
  catch_jumps ();
}

TRACED int
compare (const void *first, const void *second)
{
  return *(const int *) first - *(const int *) second;
}

UNTRACED void
call_from_here (void)
{
  leaf ();
  sink = 2;
}

UNTRACED void
call_from_there (void)
{
  leaf ();
  leaf ();
  sink = 3;
}

static inline __attribute__ ((always_inline)) void
inlined (void)
{
  leaf ();
}

TRACED void
call_in_all_ways (void)
{
  call_from_here ();
  call_from_there ();
  inlined ();
  for (size_t i = 1; i <= 2; i++) {
    *(volatile char *) alloca (64 * i + (size_t) sink) = 0;
    leaf ();
    inlined ();
  }
  qsort ((int[]){ 2, 1 }, 2, sizeof (int), compare);
}

UNTRACED void
run_callers (void)
{
  call_in_all_ways ();
}

TRACED void
nap_and_exit (void)
{
  usleep (NAP_MICROSECONDS);
  exit (0);
}

UNTRACED void
run_exit (void)
{
  (void) atexit (branch);
  nap_and_exit ();
}

UNTRACED void
run_crash (void)
{
  branch ();
  (void) raise (SIGKILL);
}

TRACED void
descend (int depth)
{
  if (depth > 1)
    descend (depth - 1);
}

UNTRACED void
run_deep (void)
{
  descend (20000);
}

UNTRACED void
run_without_room (void)
{
  leaf ();
  unlink (arguments[0]);
  run_deep ();
}

static const struct {
  const char *name;
  void (*run) (void);
} hazards[] = {
  { "threads", run_threads },
  { "stragglers", run_stragglers },
  { "outlive", run_outlive },
  { "fork", run_fork },
  { "exec", run_exec },
  { "plugins", run_plugins },
  { "signals", run_signals },
  { "signal-jumps", run_signal_jumps },
  { "signal-stack", run_signal_stack },
  { "longjmp", run_longjmp },
  { "callers", run_callers },
  { "exit", run_exit },
  { "crash", run_crash },
  { "deep", run_deep },
  { "without-room", run_without_room },
};

__attribute__ ((no_instrument_function)) int
main (int argc, char **argv)
{
  arguments = argv + 2;
  sem_init (&has_arrived, 0, 0);
  for (size_t i = 0; i < sizeof hazards / sizeof *hazards; i++)
    if (strcmp (argv[1], hazards[i].name) == 0)
      hazards[i].run ();
  return 0;
}
