/* One thread's calling-context tree. */

#include "fd-tree.h"

#include "fd-clock.h"
#include "fd-code.h"
#include "fd-store.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static void
set_record (FdNode *node, FdCallsRecord *record)
{
  node->record = record;
  node->number = fd_store_number_of (record);
}

void
fd_tree_note_thread_name (FdTree *self)
{
  prctl (PR_GET_NAME, self->thread->name);
}

/* No look-up or guess leads to the nodes that there are any more. */
static bool
forget_nodes (FdTree *self, unsigned generation)
{
  FdMemo *memo = fd_memo_new (&self->arena, generation);

  if (memo == NULL)
    return false;

  self->memo = memo;
  self->latest = &self->root;
  self->root.successor = NULL;
  return true;
}

static bool
add_root (FdTree *self, unsigned generation)
{
  FdCallsRecord *record = fd_store_claim (1);

  if (record == NULL || !forget_nodes (self, generation))
    return false;

  set_record (&self->root, record);
  self->thread = &record->thread;
  *self->thread = (FdCallsThread){
    .kind = FD_CALLS_THREAD,
    .current = self->root.number,
    .since = fd_clock_ticks (),
    .pid = getpid (),
    .tid = gettid (),
  };
  strncpy (self->thread->process, program_invocation_short_name, sizeof self->thread->process - 1);
  fd_tree_note_thread_name (self);
  return true;
}

bool
fd_tree_start (FdTree *self, unsigned generation)
{
  self->current = &self->root;
  return add_root (self, generation);
}

/* 0 for code in no binary. */
static uint32_t
find_mapping (FdTree *self, uintptr_t address)
{
  FdMemoKey key = { .code = fd_code_segment_id (address) };
  FdCallsRecord *record = fd_memo_lookup (self->memo, key);

  if (record == NULL && (record = fd_code_store_mapping (address)))
    fd_memo_insert (&self->memo, &self->arena, key, record);
  return record ? fd_store_number_of (record) : 0;
}

static FdCallsRecord *
add_path (uint32_t parent, uint32_t mapping, uint64_t address)
{
  FdCallsRecord *record = fd_store_claim (1);

  if (record) {
    record->path = (FdCallsPath){ .parent = parent, .mapping = mapping, .address = address };
    __atomic_store_n (&record->kind, FD_CALLS_PATH, __ATOMIC_RELEASE);
  }
  return record;
}

/* A caller without hooks gets a record but no node, since nothing says when it starts or ends. */
static FdNode *
add_node (FdTree *self, FdNode *parent, uintptr_t outside_caller, uintptr_t function)
{
  FdNode *node = fd_arena_allocate (&self->arena, sizeof *node);
  FdCallsRecord *record = parent->record;

  if (outside_caller)
    record = add_path (parent->number, find_mapping (self, outside_caller), outside_caller);
  if (record)
    record = add_path (fd_store_number_of (record), find_mapping (self, function), function);
  if (node == NULL || record == NULL)
    return NULL;

  node->parent = parent;
  set_record (node, record);
  return node;
}

/* The memo holds each node under its caller, and again under every place in the caller that calls it. */
FdNode *
fd_tree_learn (FdTree *self, FdNode *parent, const FdEvent *entry, unsigned generation)
{
  if (self->memo->generation != generation && !forget_nodes (self, generation))
    return NULL;

  FdMemoKey by_caller = { parent, entry->function, fd_stack_find_outside_caller (parent, entry) };
  FdMemoKey by_place = { parent, entry->function, entry->return_address };
  FdNode *node = fd_memo_lookup (self->memo, by_caller);

  if (node == NULL) {
    node = add_node (self, parent, by_caller.caller, entry->function);
    if (node == NULL || !fd_memo_insert (&self->memo, &self->arena, by_caller, node))
      return NULL;
  }
  return fd_memo_insert (&self->memo, &self->arena, by_place, node) ? node : NULL;
}

/* Turns a chain of `parent` links round, and returns its other end. */
static FdNode *
reverse (FdNode *node)
{
  FdNode *reversed = NULL;

  while (node) {
    FdNode *next = node->parent;

    node->parent = reversed;
    reversed = node;
    node = next;
  }
  return reversed;
}

static FdCallsRecord *
copy_path (const FdCallsRecord *original, const FdCallsRecord *parent)
{
  return parent ? add_path (fd_store_number_of (parent), original->path.mapping, original->path.address)
                : NULL;
}

bool
fd_tree_detach (FdTree *self)
{
  uint32_t old_number = self->root.number;

  if (!add_root (self, self->memo->generation))
    return false;

  FdCallsRecord *copy = self->root.record;
  for (FdNode *node = reverse (self->current)->parent; node && copy; node = node->parent) {
    uint32_t caller = node->record->path.parent;

    copy = copy_path (node->record, caller == old_number ? copy : copy_path (fd_store_get (caller), copy));
    old_number = node->number;
    if (copy)
      set_record (node, copy);
  }
  reverse (&self->root);
  if (copy)
    self->thread->current = self->current->number;
  return copy != NULL;
}

void
fd_tree_clear (FdTree *self)
{
  fd_arena_clear (&self->arena);
  *self = (FdTree){ 0 };
}
