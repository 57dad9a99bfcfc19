/* The file that the call recorder keeps its call trees in: a header and then records, all of one size and
 * in the machine's byte order. Every process of a run has it mapped and counts in place, so it is whole
 * however they end.
 *
 * Records are numbered from 0, which is the header, and refer only to earlier ones. They are handed out as
 * they are needed, so paths lie in the order of their first calls. */

#pragma once

#include <stdint.h>

#define FD_CALLS_MAGIC "\211FDCALLS"
#define FD_CALLS_VERSION 1U

/* The environment variable that names the file to the recorder. */
#define FD_CALLS_VARIABLE "FLAMEDIFF_CALLS"

/* One cache line, so that no two threads write to the same one. */
#define FD_CALLS_RECORD_SIZE 64

typedef struct {
  char magic[8];
  uint32_t version;
  uint32_t is_incomplete; /* A thread ran out of memory or disk space, and stopped recording. */
  double ns_per_tick;
  uint32_t n_records; /* Not counting the header. */
  uint32_t capacity;  /* How many records the file has room for, counting the header. */
} FdCallsHeader;

typedef enum {
  FD_CALLS_UNUSED, /* Its process ended before filling it in. */
  FD_CALLS_THREAD,
  FD_CALLS_MAPPING,
  FD_CALLS_PATH,
  FD_CALLS_EXIT,
} FdCallsKind;

/* The root of a call tree. */
typedef struct {
  uint32_t kind;
  uint32_t current; /* The path that is running, or the thread's own record. */
  uint64_t since;   /* The tick up to which its time has been counted. */
  int32_t pid, tid;
  char name[16], process[16];
} FdCallsThread;

/* The binary's build id and then its path follow, padded together to whole records. */
typedef struct {
  uint32_t kind;
  uint16_t build_id_length, path_length;
  uint64_t start, end, offset;
} FdCallsMapping;

/* A function as reached by one chain of callers. One that is not instrumented has no calls and no ticks. */
typedef struct {
  uint32_t kind;
  uint32_t parent;  /* A path or a thread. */
  uint32_t mapping; /* Or 0. */
  uint32_t reserved;
  uint64_t address;
  uint64_t calls;
  uint64_t ticks; /* Without those of its callees. */
} FdCallsPath;

/* The end of a process, and so of the calls that its threads were still in. */
typedef struct {
  uint32_t kind;
  int32_t pid;
  uint64_t tick;
} FdCallsExit;

typedef union {
  uint32_t kind;
  FdCallsHeader header;
  FdCallsThread thread;
  FdCallsMapping mapping;
  FdCallsPath path;
  FdCallsExit exit;
  char bytes[FD_CALLS_RECORD_SIZE];
} FdCallsRecord;

_Static_assert(sizeof (FdCallsRecord) == FD_CALLS_RECORD_SIZE, "Every kind of record must fit.");

/* How many records the text after a mapping takes. */
static inline uint32_t
fd_calls_mapping_text_records (const FdCallsMapping *self)
{
  return ((uint32_t) self->build_id_length + self->path_length + FD_CALLS_RECORD_SIZE - 1) /
         FD_CALLS_RECORD_SIZE;
}
