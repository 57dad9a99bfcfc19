/* Which calls are still running. longjmp leaves functions without telling, and so do exceptions in C and
 * in Clang's code, so the machine's own stack has the last word. It grows downwards. */

#pragma once

#include "formats/readers/fd-calls-format.h"

#include <stdbool.h>
#include <stddef.h>

/* What one of the compiler's hooks is told, and can see, of the function that calls it. */
typedef struct {
  uintptr_t function;
  uintptr_t return_address; /* The function's; for an inlined one, that of the function around it. */
  uintptr_t hook_site;      /* Where the hook returns to. */
  const uintptr_t *stack_pointer;
} FdEvent;

/* A node of a thread's call tree. Recursion makes new nodes, so each is on the stack at most once. */
typedef struct FdNode FdNode;

struct FdNode {
  FdEvent entry;     /* Of its latest call. */
  FdNode *parent;    /* NULL for the root. */
  FdNode *successor; /* The node that was entered next after this one, last time; or NULL. */
  FdCallsRecord *record;
  uint32_t number; /* The record's. */
};

/* The innermost of `current` and its ancestors that is still running when `entry` happens. */
FdNode *fd_stack_find_running (FdNode *current, const FdEvent *entry);

/* The function that made the call, if that is not `parent` but code without hooks; otherwise 0. */
uintptr_t fd_stack_find_outside_caller (const FdNode *parent, const FdEvent *entry);

/* The node that `exit` ends, or NULL if it is not on the stack. */
static inline FdNode *
fd_stack_find_ending (FdNode *current, const FdEvent *exit)
{
  /* A function that jumps to the hook as its last act has already given up its frame. */
  const uintptr_t *highest = exit->stack_pointer - (exit->hook_site == exit->return_address ? 1 : 0);
  FdNode *ending = NULL;

  /* Calls of the same function that lie deeper in the stack are those that a jump has left. */
  for (FdNode *node = current; node->parent; node = node->parent) {
    if (ending && (ending->entry.stack_pointer >= highest || node->entry.stack_pointer > highest))
      break;
    if (node->entry.function == exit->function)
      ending = node;
  }
  return ending;
}
