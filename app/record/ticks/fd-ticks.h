#pragma once

#include <stddef.h>
#include <stdint.h>

/* Where a version of Python keeps things, in words. `way` leads from a thread's state to its innermost frame.
 */
typedef struct {
  size_t code, caller, instruction, n_steps, way[2];
} FdFrameLayout;

/* Each frame is the addresses of its code and of its instruction, and two zeros end a stack. */
typedef struct {
  size_t length, room;
  uintptr_t words[];
} FdTicks;

/* Python must have a handler for SIGPROF, which still runs. */
void fd_ticks_start (const FdFrameLayout *own_layout);

/* Where the calling thread's stacks go from now on, or NULL. */
void fd_ticks_watch_this_thread (FdTicks *own_ticks);

/* Does what a tick would. */
void fd_ticks_note (void);

/* A new reference to the code object at an address; or to None, since it may have been freed after the tick.
 */
void *fd_ticks_find_code (uintptr_t address);

/* As the process exits, appends a sample to a file. The sample ends in a varint of eight bytes, which becomes
 * the nanoseconds that the calling thread has worked since this call. */
void fd_ticks_append_at_exit (const char *path, const unsigned char *sample, size_t length);
