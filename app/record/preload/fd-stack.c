/* Follows which calls are still running. */

#include "fd-stack.h"

#include "fd-code.h"

#include <signal.h>

/* Where the call pushed its return address, if that is below the frame of `node`. Other machines keep it
 * in a register, and there the stack pointers alone decide. */
static const uintptr_t *
find_return_slot (const FdNode *node, const FdEvent *entry)
{
#if defined __x86_64__ || defined __i386__
  for (const uintptr_t *slot = entry->stack_pointer; slot < node->entry.stack_pointer; slot++)
    if (*slot == entry->return_address)
      return slot;
  return NULL;
#else
  return entry->stack_pointer < node->entry.stack_pointer ? entry->stack_pointer : NULL;
#endif
}

/* Whether `entry` starts afresh in the place of `node`, rather than inside it. */
static bool
replaces (const FdEvent *entry, const FdNode *node)
{
  if (entry->hook_site == node->entry.hook_site)
    return entry->function == node->entry.function;
  return fd_code_function_start (entry->hook_site) == entry->function &&
         fd_code_function_start (node->entry.hook_site) != entry->function;
}

static bool
is_inlined_in (const FdNode *node, const FdEvent *entry)
{
  const uintptr_t *frame = node->entry.stack_pointer;

  if (entry->return_address != node->entry.return_address || entry->stack_pointer > frame)
    return false;

  for (; node->parent && node->entry.stack_pointer == frame; node = node->parent)
    if (replaces (entry, node))
      return false;
  return true;
}

/* A handler on a stack of its own may lie above the calls that it has interrupted. */
static bool
is_interrupted (const FdNode *node)
{
  stack_t stack;

  return sigaltstack (NULL, &stack) == 0 && (stack.ss_flags & SS_ONSTACK) &&
         (uintptr_t) node->entry.stack_pointer - (uintptr_t) stack.ss_sp >= stack.ss_size;
}

FdNode *
fd_stack_find_running (FdNode *current, const FdEvent *entry)
{
  FdNode *node = current;

  while (node->parent && !find_return_slot (node, entry) && !is_inlined_in (node, entry) &&
         !is_interrupted (node))
    node = node->parent;
  return node;
}

uintptr_t
fd_stack_find_outside_caller (const FdNode *parent, const FdEvent *entry)
{
  uintptr_t caller = fd_code_function_start (entry->return_address - 1);

  if (parent->parent == NULL)
    return caller;

  /* The stack tells about code that the compiler moved out of its function, and the address tells about a
   * function that has grown its frame, with alloca or with arguments. */
  const uintptr_t *slot = find_return_slot (parent, entry);
  bool is_direct = slot ? slot + 1 == parent->entry.stack_pointer : is_inlined_in (parent, entry);

  return is_direct || caller == fd_code_function_start (parent->entry.hook_site) ? 0 : caller;
}
