/* Starts a recorded program, and reports what it used. This is a program of its own, and a tiny one, because
 * Linux counts the memory of whoever forks a process toward that process's peak. */

#include "record/launcher/fd-launcher.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_S INT64_C (1000000000)
#define NS_PER_US 1000
#define BYTES_PER_KIB 1024

/* As a shell's. */
#define CANNOT_RUN 127

static void
keep_to_cpu (long cpu)
{
  cpu_set_t set;

  CPU_ZERO (&set);
  CPU_SET ((size_t) cpu, &set);
  if (sched_setaffinity (0, sizeof set, &set) != 0) {
    perror ("sched_setaffinity");
    _exit (CANNOT_RUN);
  }
}

static _Noreturn void
become_program (long cpu, char **words)
{
  for (; strcmp (*words, "--") != 0; words++)
    (void) (strchr (*words, '=') ? putenv (*words) : unsetenv (*words));
  words++;
  if (cpu >= 0)
    keep_to_cpu (cpu);

  /* A stopped process heeds no other signal. */
  prctl (PR_SET_PDEATHSIG, SIGKILL);

  /* Tracing stops it once the program is loaded, which keeps our own code out of the profile. */
  if (ptrace (PTRACE_TRACEME, 0, NULL, NULL) != 0)
    (void) raise (SIGSTOP);

  execvp (*words, words);
  perror (*words);
  _exit (CANNOT_RUN);
}

/* Returns once the process is stopped and no longer traced; or 0 if it has ended. */
static pid_t
await_start (pid_t pid)
{
  siginfo_t info = { 0 };

  while (waitid (P_PID, (id_t) pid, &info, WSTOPPED | WEXITED | WNOWAIT) == 0 && info.si_code == CLD_TRAPPED)
    ptrace (PTRACE_DETACH, pid, NULL, (long) SIGSTOP);
  return info.si_code == CLD_STOPPED ? pid : 0;
}

/* Both stay 0 on a kernel that does not count them. */
static void
read_schedule (pid_t pid, FdLauncherReport *report)
{
  char text[128];

  (void) snprintf (text, sizeof text, "/proc/%d/schedstat", pid);

  FILE *file = fopen (text, "re");
  char *rest = NULL;

  if (file && fgets (text, sizeof text, file)) {
    report->first_thread_cpu = strtoll (text, &rest, 10);
    report->first_thread_queued = strtoll (rest, NULL, 10);
  }
  if (file)
    (void) fclose (file);
}

static int64_t
to_nanoseconds (struct timeval time)
{
  return time.tv_sec * NS_PER_S + time.tv_usec * NS_PER_US;
}

/* The kernel knows a process's queuing only until it is reaped. On a busy machine, we stand in line
 * ourselves after it has ended, which would look like its waiting. */
static FdLauncherReport
await_end (pid_t pid)
{
  FdLauncherReport report = { 0 }, asleep = { 0 }, awake = { 0 };
  struct rusage usage = { 0 };
  struct timespec now;
  int status = 0;

  read_schedule (getpid (), &asleep);
  waitid (P_PID, (id_t) pid, &(siginfo_t){ 0 }, WEXITED | WNOWAIT);
  read_schedule (getpid (), &awake);
  clock_gettime (CLOCK_MONOTONIC, &now);
  read_schedule (pid, &report);
  wait4 (pid, &status, 0, &usage);

  report.wait_status = status;
  report.end = now.tv_sec * NS_PER_S + now.tv_nsec - (awake.first_thread_queued - asleep.first_thread_queued);
  report.cpu = to_nanoseconds (usage.ru_utime) + to_nanoseconds (usage.ru_stime);
  report.peak = (int64_t) usage.ru_maxrss * BYTES_PER_KIB;
  return report;
}

int
main (int argc, char **argv)
{
  FdLauncherReport at_start = { 0 };
  pid_t pid = argc > 3 && fcntl (FD_LAUNCHER_PIPE, F_SETFD, FD_CLOEXEC) == 0 ? fork () : -1;

  if (pid < 0)
    return CANNOT_RUN;
  if (pid == 0)
    become_program (strtol (argv[1], NULL, 10), argv + 2);

  /* A request to end is for the program, which we must outlast. */
  (void) signal (SIGTERM, SIG_IGN);
  prctl (PR_SET_PDEATHSIG, SIGKILL);

  pid_t waiting = await_start (pid);

  read_schedule (pid, &at_start);
  if (write (FD_LAUNCHER_PIPE, &waiting, sizeof waiting) != sizeof waiting)
    return CANNOT_RUN;

  FdLauncherReport report = await_end (pid);
  report.first_thread_queued -= at_start.first_thread_queued;
  return write (FD_LAUNCHER_PIPE, &report, sizeof report) == sizeof report ? 0 : CANNOT_RUN;
}
