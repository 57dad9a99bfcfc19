/* The call recorder: the functions that -finstrument-functions calls, and what becomes of a thread's tree
 * when it ends, forks or unloads code.
 *
 * A call along a known path takes no lock and makes no system call, and a signal handler may run, or jump
 * away, at any point of it. Everything else happens with signals blocked. */

#include "fd-clock.h"
#include "fd-store.h"
#include "fd-tree.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define EXPORTED __attribute__ ((visibility ("default")))

/* Must be used in the hook itself. */
#define EVENT(function, return_address)                                                                      \
  {                                                                                                          \
    (uintptr_t) (function), (uintptr_t) (return_address), (uintptr_t) __builtin_return_address (0),          \
        __builtin_dwarf_cfa ()                                                                               \
  }

typedef enum {
  THREAD_NEW,
  THREAD_RECORDING,
  THREAD_PAUSED, /* The recorder is at work, and may reach the program's own versions of libc's functions. */
  THREAD_STOPPED,
} ThreadState;

/* What the program must find as it left it. */
typedef struct {
  sigset_t signals;
  int cancel_state;
  int error_number;
} Pause;

static _Thread_local ThreadState state;
static _Thread_local FdTree tree;

static bool has_store;
static pthread_key_t thread_end_key;
static unsigned generation;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compiler chose the names. */
EXPORTED void __cyg_profile_func_enter (void *function, void *return_address);
EXPORTED void __cyg_profile_func_exit (void *function, void *return_address);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static inline unsigned
get_generation (void)
{
  return __atomic_load_n (&generation, __ATOMIC_RELAXED);
}

/* Gives the time since the last event to the function that had it. */
static inline void
count_time (void)
{
  uint64_t now = fd_clock_ticks ();
  uint64_t since = tree.thread->since;

  /* A signal handler may have counted further already. */
  if (now > since) {
    tree.thread->since = now;
    if (tree.current->parent)
      tree.current->record->path.ticks += now - since;
  }
}

static inline void
move_to (FdNode *node)
{
  __atomic_signal_fence (__ATOMIC_SEQ_CST);
  tree.current = node;
  tree.thread->current = node->number;
}

/* Returns the state that the thread was in. */
static ThreadState
pause_thread (Pause *pause)
{
  sigset_t all;

  pause->error_number = errno;
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &pause->signals);
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &pause->cancel_state);

  ThreadState previous = state;
  state = THREAD_PAUSED;
  return previous;
}

/* The recorder's own time counts for no function. */
static void
resume_thread (const Pause *pause, ThreadState next)
{
  if (next == THREAD_STOPPED && has_store)
    fd_store_mark_incomplete ();
  if (next == THREAD_RECORDING)
    tree.thread->since = fd_clock_ticks ();

  state = next;
  pthread_setcancelstate (pause->cancel_state, NULL);
  pthread_sigmask (SIG_SETMASK, &pause->signals, NULL);
  errno = pause->error_number;
}

/* Instrumented code in a later destructor starts a new tree, and this runs again. */
static void
thread_ended_cb (void *unused)
{
  Pause pause;

  if (pause_thread (&pause) == THREAD_RECORDING) {
    count_time ();
    move_to (&tree.root);
    fd_tree_note_thread_name (&tree);
  }
  fd_tree_clear (&tree);
  resume_thread (&pause, THREAD_NEW);
}

static void
forked_cb (void)
{
  Pause pause;
  ThreadState previous = pause_thread (&pause);

  resume_thread (&pause, previous == THREAD_RECORDING && !fd_tree_detach (&tree) ? THREAD_STOPPED : previous);
}

static void
start_process (void)
{
  has_store = fd_store_open () && pthread_key_create (&thread_end_key, thread_ended_cb) == 0 &&
              pthread_atfork (NULL, NULL, forked_cb) == 0;
}

/* The constructor of another library may make the first call before ours has run. */
static bool
ensure_store (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, start_process);
  return has_store;
}

/* Opens the store before the program can change its environment or its folder. */
__attribute__ ((constructor)) static void
process_started_cb (void)
{
  Pause pause;
  ThreadState previous = pause_thread (&pause);

  ensure_store ();
  resume_thread (&pause, previous);
}

__attribute__ ((destructor)) static void
process_ending_cb (void)
{
  FdCallsRecord *record = has_store ? fd_store_claim (1) : NULL;

  if (record)
    record->exit = (FdCallsExit){ FD_CALLS_EXIT, getpid (), fd_clock_ticks () };
  if (state == THREAD_RECORDING)
    fd_tree_note_thread_name (&tree);
}

__attribute__ ((noinline)) static bool
start_thread (void)
{
  Pause pause;

  if (state != THREAD_NEW)
    return false;

  ThreadState next = pause_thread (&pause);
  if (next == THREAD_NEW) {
    bool has_started = ensure_store () && pthread_setspecific (thread_end_key, &tree) == 0 &&
                       fd_tree_start (&tree, get_generation ());

    next = has_started ? THREAD_RECORDING : THREAD_STOPPED;
  }
  resume_thread (&pause, next);
  return next == THREAD_RECORDING;
}

/* For a call that is new, or at another depth of the stack than last time. NULL if recording has stopped. */
__attribute__ ((noinline)) static FdNode *
find_node (FdEvent entry)
{
  FdNode *parent = fd_stack_find_running (tree.current, &entry);
  FdNode *node = fd_tree_recall (&tree, parent, &entry, get_generation ());

  if (node == NULL) {
    Pause pause;

    pause_thread (&pause);
    node = fd_tree_learn (&tree, parent, &entry, get_generation ());
    resume_thread (&pause, node ? THREAD_RECORDING : THREAD_STOPPED);
  }
  return node;
}

static inline void
enter (FdNode *node)
{
  node->record->path.calls++;
  tree.latest = node;
  move_to (node);
}

void
__cyg_profile_func_enter (void *function, void *return_address)
{
  const FdEvent entry = EVENT (function, return_address);

  if (state != THREAD_RECORDING && !start_thread ())
    return;

  count_time ();

  FdNode *node = fd_tree_guess (&tree, &entry, get_generation ());
  if (node == NULL) {
    node = fd_tree_recall (&tree, tree.current, &entry, get_generation ());
    if (node == NULL || node->entry.stack_pointer != entry.stack_pointer)
      node = find_node (entry);
    if (node == NULL)
      return;
    node->entry = entry;
    tree.latest->successor = node;
  }
  enter (node);
}

void
__cyg_profile_func_exit (void *function, void *return_address)
{
  const FdEvent exit = EVENT (function, return_address);

  if (state != THREAD_RECORDING)
    return;

  count_time ();

  FdNode *node = fd_stack_find_ending (tree.current, &exit);
  if (node)
    move_to (node->parent);
}

/* Stands in for libc's, because the next library may be loaded at the same addresses. */
EXPORTED int
dlclose (void *handle)
{
  int (*unload) (void *) = (int (*) (void *)) dlsym (RTLD_NEXT, "dlclose");
  int result = unload (handle);

  __atomic_fetch_add (&generation, 1, __ATOMIC_RELAXED);
  return result;
}
