/* What libFuzzer calls. The target is named by $FLAMEDIFF_FUZZ_TARGET. */

#include "fd-fuzz.h"

#include "formats/readers/ctf/fd-ctf-decoder.h"

#include <locale.h>
#include <stdint.h>

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator (uint8_t *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerMutate (uint8_t *data, size_t size, size_t max_size);

static const char *target;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  fd_ctf_decoder_run_if_asked (*argc, *argv);
  target = g_getenv ("FLAMEDIFF_FUZZ_TARGET");
  if (target == NULL)
    g_error ("FLAMEDIFF_FUZZ_TARGET is not set");
  (void) setlocale (LC_ALL, "C.UTF-8");
  return 0;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  /* Many mutations keep the size, so the fuzzer can build on what it found under one query. */
  fd_fuzz (target, (FdSpan){ (const char *) data, size }, size % FD_FUZZ_N_VARIANTS);
  return 0;
}

/* Changing bytes seldom turns a number in text into an extreme one. Returns 0 if it changed nothing. */
static gsize
replace_number (char *text, gsize size, gsize max_size, guint choice)
{
  static const char *const numbers[] = {
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "1e-320",
    "1e-30",
    "1e99",
    "1e308",
    "-1e308",
    "1e999",
    "null",
    "[]",
    "{}",
    "\"1\"",
    "65536",
    "2147483647",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "ffffffffffffffff",
  };
  const char *number = numbers[choice % G_N_ELEMENTS (numbers)];
  gsize start = choice / G_N_ELEMENTS (numbers) % size;

  while (start < size && !g_ascii_isdigit (text[start]))
    start++;

  gsize end = start;
  while (end < size && g_ascii_isdigit (text[end]))
    end++;

  gsize new_end = start + strlen (number);
  if (start == size || new_end + size - end > max_size)
    return 0;
  memmove (text + new_end, text + end, size - end);
  memcpy (text + start, number, new_end - start);
  return new_end + size - end;
}

size_t
LLVMFuzzerCustomMutator (uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
  gsize new_size = size > 0 && seed % 4 == 0 ? replace_number ((char *) data, size, max_size, seed / 4) : 0;

  return new_size > 0 ? new_size : LLVMFuzzerMutate (data, size, max_size);
}
