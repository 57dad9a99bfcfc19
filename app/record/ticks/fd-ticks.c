/* Notes where a thread of CPython is at each tick of the profiling timer, for hooks/flamediff_ticks.py,
 * and how long Python takes to exit.
 *
 * Python runs its own handler only at the next loop or call, when the function that was at work may have
 * returned. A tick can find the frames half linked, so the kernel reads them for us: a wild pointer then
 * loses a sample, and cannot crash the program. */

#include "fd-ticks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* The words that are read of any structure. They hold all that we need of a frame. */
#define HEAD 10

/* Python 3.14 keeps flags in the low bits of a frame's references. */
#define TAGS ((uintptr_t) 3)

/* The first word of an object that has been freed is 0 or a link, which is larger than any count. */
#define MOST_REFERENCES UINT32_MAX

#define COST_BYTES 8

/* Python itself has these, in every version. */
extern const char PyCode_Type;
void *PyThreadState_Get (void);
void *Py_BuildValue (const char *format, ...);

static FdFrameLayout layout;
static void (*python_handler) (int);
static _Thread_local FdTicks *ticks;
static _Thread_local uintptr_t thread_state;

static struct {
  char path[PATH_MAX];
  unsigned char bytes[32];
  size_t length;
  pid_t thread; /* 0 until Python begins to exit. */
  uint64_t since;
} last_sample;

static bool
read_head (uintptr_t address, uintptr_t head[HEAD])
{
  struct iovec to = { head, HEAD * sizeof *head }, from = { (void *) address, to.iov_len };

  return process_vm_readv (gettid (), &to, 1, &from, 1, 0) == (ssize_t) to.iov_len;
}

static uintptr_t
find_innermost_frame (void)
{
  uintptr_t address = thread_state, head[HEAD];

  for (size_t i = 0; i < layout.n_steps; i++)
    address = read_head (address, head) ? head[layout.way[i]] : 0;
  return address;
}

void
fd_ticks_note (void)
{
  uintptr_t frame = find_innermost_frame (), head[HEAD];
  size_t end = ticks->length;

  for (; end + 4 <= ticks->room && frame && read_head (frame, head); frame = head[layout.caller]) {
    ticks->words[end++] = head[layout.code] & ~TAGS;
    ticks->words[end++] = head[layout.instruction];
  }
  if (frame == 0 && end > ticks->length) {
    ticks->words[end] = ticks->words[end + 1] = 0;
    __atomic_store_n (&ticks->length, end + 2, __ATOMIC_RELEASE);
  }
}

static void
tick_cb (int number)
{
  int cause = errno;

  if (ticks)
    fd_ticks_note ();
  python_handler (number);
  errno = cause;
}

void
fd_ticks_start (const FdFrameLayout *own_layout)
{
  struct sigaction action;

  sigaction (SIGPROF, NULL, &action);
  layout = *own_layout;
  python_handler = action.sa_handler;
  action.sa_handler = tick_cb;
  sigaction (SIGPROF, &action, NULL);
}

void
fd_ticks_watch_this_thread (FdTicks *own_ticks)
{
  thread_state = (uintptr_t) PyThreadState_Get ();
  ticks = own_ticks;
}

void *
fd_ticks_find_code (uintptr_t address)
{
  uintptr_t head[HEAD];
  bool is_code = read_head (address, head) && head[0] > 0 && head[0] <= MOST_REFERENCES &&
                 head[1] == (uintptr_t) &PyCode_Type;

  return Py_BuildValue (is_code ? "O" : "", (void *) address);
}

static uint64_t
read_clock (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return (uint64_t) time.tv_sec * 1000000000 + (uint64_t) time.tv_nsec;
}

void
fd_ticks_append_at_exit (const char *path, const unsigned char *sample, size_t length)
{
  if (length < COST_BYTES || length > sizeof last_sample.bytes || strlen (path) >= sizeof last_sample.path)
    return;
  memcpy (last_sample.path, path, strlen (path) + 1);
  memcpy (last_sample.bytes, sample, length);
  last_sample.length = length;
  last_sample.thread = gettid ();
  last_sample.since = read_clock ();
}

/* Another thread may be the one that exits, and its clock says nothing. */
__attribute__ ((destructor)) static void
append_last_sample (void)
{
  uint64_t cost = read_clock () - last_sample.since;
  int file = gettid () == last_sample.thread ? open (last_sample.path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;

  if (file < 0)
    return;
  for (size_t i = last_sample.length - COST_BYTES; i < last_sample.length; i++, cost >>= 7)
    last_sample.bytes[i] &= (unsigned char) (cost | 0x80);
  (void) !write (file, last_sample.bytes, last_sample.length);
  close (file);
}
