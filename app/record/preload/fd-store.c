/* The recording's file, which all threads and processes of a run share. */

#include "fd-store.h"

#include "fd-clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Addresses for this many records are reserved at the start, so that none has to move. */
#define MOST_RECORDS (sizeof (void *) > 4 ? 1U << 26 : 1U << 22)
#define GROWTH 1024U

static char file_path[PATH_MAX];
static FdCallsRecord *records;
static uint32_t n_reserved;

static off_t
size_of (uint32_t n_records)
{
  return (off_t) n_records * FD_CALLS_RECORD_SIZE;
}

/* Settles for less under a limit on address space. */
static bool
map_file (int file)
{
  for (n_reserved = MOST_RECORDS; n_reserved >= GROWTH; n_reserved /= 4) {
    records = mmap (NULL, (size_t) size_of (n_reserved), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (records != MAP_FAILED)
      return true;
  }
  return false;
}

static bool
is_empty_or_ours (int file)
{
  static const char nothing[sizeof records->header.magic];
  FdCallsHeader header = { 0 };

  if (pread (file, &header, sizeof header, 0) < 0)
    return false;

  errno = EEXIST;
  return memcmp (header.magic, nothing, sizeof nothing) == 0 ||
         memcmp (header.magic, FD_CALLS_MAGIC, sizeof header.magic) == 0;
}

/* Processes that start at once may all do this, and write the same. */
static void
fill_header (FdCallsHeader *header)
{
  memcpy (header->magic, FD_CALLS_MAGIC, sizeof header->magic);
  header->version = FD_CALLS_VERSION;
  if (header->ns_per_tick == 0)
    header->ns_per_tick = fd_clock_measure_ns_per_tick ();
}

bool
fd_store_open (void)
{
  const char *path = secure_getenv (FD_CALLS_VARIABLE);

  if (path == NULL)
    return false;

  int file = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  bool is_usable = file >= 0 && realpath (path, file_path) && is_empty_or_ours (file) &&
                   (errno = posix_fallocate (file, 0, size_of (1))) == 0 && map_file (file);

  if (is_usable)
    fill_header (&records->header);
  else
    dprintf (STDERR_FILENO, "flamediff: %s: %s\n", path, strerror (errno));
  if (file >= 0)
    close (file);
  return is_usable;
}

/* The file is opened anew because programs close descriptors that they do not know. Allocating the space
 * turns a full disk into a failure here, rather than a SIGBUS at some later call. */
static bool
make_room (uint32_t needed)
{
  uint32_t capacity = __atomic_load_n (&records->header.capacity, __ATOMIC_ACQUIRE);
  uint32_t wanted = (needed / GROWTH + 1) * GROWTH;

  if (needed <= capacity)
    return true;

  int file = open (file_path, O_RDWR | O_CLOEXEC);
  if (file < 0)
    return false;

  bool has_grown = posix_fallocate (file, size_of (capacity), size_of (wanted - capacity)) == 0;
  close (file);
  if (has_grown)
    __atomic_store_n (&records->header.capacity, wanted, __ATOMIC_RELEASE);
  return has_grown;
}

FdCallsRecord *
fd_store_claim (uint32_t count)
{
  uint32_t *n_records = &records->header.n_records;
  uint32_t last = __atomic_load_n (n_records, __ATOMIC_RELAXED);

  do {
    if (last + count >= n_reserved || !make_room (last + count + 1))
      return NULL;
  } while (!__atomic_compare_exchange_n (n_records, &last, last + count, true, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED));
  return &records[last + 1];
}

FdCallsRecord *
fd_store_get (uint32_t number)
{
  return &records[number];
}

uint32_t
fd_store_number_of (const FdCallsRecord *record)
{
  return (uint32_t) (record - records);
}

void
fd_store_mark_incomplete (void)
{
  records->header.is_incomplete = true;
}
