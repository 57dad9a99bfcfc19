/* Finds the binary that is loaded at an address. */

#include "fd-code.h"

#include "fd-store.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

typedef ElfW (Phdr) Segment;

typedef struct {
  const char *name; /* Empty for the program itself. */
  uintptr_t bias;   /* What to add to the addresses in the file. */
  const Segment *segments;
  size_t n_segments;
} Binary;

/* The section .eh_frame_hdr, in the encoding that all linkers give it. Offsets count from its start. */
typedef struct {
  unsigned char encoding[4];
  int32_t frames;
  uint32_t n_functions;
  struct {
    int32_t start, description;
  } functions[];
} UnwindIndex;

static const unsigned char usual_encoding[] = { 0x01, 0x1b, 0x03, 0x3b };

static void *
as_pointer (uintptr_t address)
{
  return (void *) address; /* NOLINT(performance-no-int-to-ptr): the loader speaks in numbers. */
}

uintptr_t
fd_code_function_start (uintptr_t address)
{
  struct dl_find_object object;

  if (_dl_find_object (as_pointer (address), &object) != 0 || object.dlfo_eh_frame == NULL ||
      memcmp (object.dlfo_eh_frame, usual_encoding, sizeof usual_encoding) != 0)
    return address;

  const UnwindIndex *index = object.dlfo_eh_frame;
  intptr_t offset = (intptr_t) (address - (uintptr_t) index);
  uint32_t low = 0;

  for (uint32_t high = index->n_functions; low < high;) {
    uint32_t middle = low + (high - low) / 2;

    if (index->functions[middle].start <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0)
    return address;

  /* A description has a length, a link and the function's start before its size. */
  uint32_t description[4];
  intptr_t start = index->functions[low - 1].start;

  memcpy (description, (const char *) index + index->functions[low - 1].description, sizeof description);
  return offset - start < (intptr_t) description[3] ? address - (uintptr_t) (offset - start) : address;
}

static bool
find_binary (uintptr_t address, Binary *binary)
{
  struct dl_find_object object;

  if (_dl_find_object (as_pointer (address), &object) != 0)
    return false;

  const struct link_map *map = object.dlfo_link_map;
  const ElfW (Ehdr) *header = object.dlfo_map_start;

  if (*map->l_name == '\0')
    *binary = (Binary){ "", map->l_addr, as_pointer (getauxval (AT_PHDR)), getauxval (AT_PHNUM) };
  else if (memcmp (header->e_ident, ELFMAG, SELFMAG) == 0)
    *binary = (Binary){ map->l_name, map->l_addr, as_pointer ((uintptr_t) header + header->e_phoff),
                        header->e_phnum };
  else
    return false;
  return true;
}

static const Segment *
find_segment (uintptr_t address, Binary *binary)
{
  if (!find_binary (address, binary))
    return NULL;

  for (const Segment *segment = binary->segments; segment < binary->segments + binary->n_segments; segment++)
    if (segment->p_type == PT_LOAD && address - binary->bias - segment->p_vaddr < segment->p_memsz)
      return segment;
  return NULL;
}

uintptr_t
fd_code_segment_id (uintptr_t address)
{
  Binary binary;

  return (uintptr_t) find_segment (address, &binary);
}

static size_t
round_up (size_t size, size_t alignment)
{
  return (size + alignment - 1) / alignment * alignment;
}

static const char *
find_build_id_in_notes (const char *notes, const Segment *segment, uint16_t *length)
{
  size_t alignment = segment->p_align == 8 ? 8 : 4;
  ElfW (Nhdr) note;

  for (size_t at = 0; at + sizeof note + sizeof ELF_NOTE_GNU <= segment->p_memsz;) {
    memcpy (&note, notes + at, sizeof note);

    size_t content = round_up (at + sizeof note + note.n_namesz, alignment);
    if (note.n_type == NT_GNU_BUILD_ID &&
        memcmp (notes + at + sizeof note, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
      *length = (uint16_t) note.n_descsz;
      return notes + content;
    }
    at = round_up (content + note.n_descsz, alignment);
  }
  return NULL;
}

static const char *
find_build_id (const Binary *binary, uint16_t *length)
{
  const char *id = NULL;

  for (const Segment *segment = binary->segments; segment < binary->segments + binary->n_segments; segment++)
    if (id == NULL && segment->p_type == PT_NOTE)
      id = find_build_id_in_notes (as_pointer (binary->bias + segment->p_vaddr), segment, length);
  return id ? id : "";
}

/* The entry under /proc/self is gone once the main thread has ended, but the calling thread's is not. */
static const char *
find_path (const Binary *binary, char buffer[PATH_MAX])
{
  if (*binary->name == '/')
    return binary->name;
  return realpath (*binary->name ? binary->name : "/proc/thread-self/exe", buffer) ? buffer : binary->name;
}

FdCallsRecord *
fd_code_store_mapping (uintptr_t address)
{
  Binary binary;
  const Segment *segment = find_segment (address, &binary);

  if (segment == NULL)
    return NULL;

  char buffer[PATH_MAX];
  const char *path = find_path (&binary, buffer);
  FdCallsMapping mapping = {
    .kind = FD_CALLS_MAPPING,
    .path_length = (uint16_t) strlen (path),
    .start = binary.bias + segment->p_vaddr,
    .end = binary.bias + segment->p_vaddr + segment->p_memsz,
    .offset = segment->p_offset,
  };
  const char *build_id = find_build_id (&binary, &mapping.build_id_length);
  FdCallsRecord *record = fd_store_claim (1 + fd_calls_mapping_text_records (&mapping));

  if (record) {
    record->mapping = mapping;
    memcpy (mempcpy (record + 1, build_id, mapping.build_id_length), path, mapping.path_length);
  }
  return record;
}
