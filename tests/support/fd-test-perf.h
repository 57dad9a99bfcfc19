/* Pieces of perf.data for fd_test_assemble(). All is about process 7, unless it says otherwise. */

#pragma once

#include "support/fd-test-binary.h"

/* The formatter would take a row of macros for nested calls. */
/* clang-format off */

#define RECORD(type, flags, body) "u32:" #type " u16:" #flags " u16+8{" body "} "

/* `rest` is the sample type, the read format and the flags. */
#define ATTRIBUTE(type, config, rest, branches, registers) \
  "u32:" #type " u32:96 u64:" #config " u64:10 " rest " zeros:24 u64:" #branches " u64:" #registers " zeros:8 "
#define PIPE_OF(attribute) "'PERFILE2' u64:16 " RECORD (64, 0, attribute)

/* Samples have an address, ids of the process and thread, a time and a chain, and weigh 10 ns. */
#define CLOCK ATTRIBUTE (1, 0, "u64:0x27 u64:0 u64:0", 0, 0)
#define PIPE PIPE_OF (CLOCK)
#define IDS(pid) " u32:" #pid " u32:" #pid " "
#define SAMPLE_AT(pid, time, address, rest) RECORD (9, 2, "u64:" #address IDS (pid) "u64:" #time " " rest)
#define SAMPLE(address, chain) SAMPLE_AT (7, 0, address, chain)
#define LEAF(address) SAMPLE (address, "u64:0")

#define RANGE(start, length, offset) IDS (7) "u64:" #start " u64:" #length " u64:" #offset
#define MAP(start, length, path) RECORD (1, 2, RANGE (start, length, 0) " '" path "' u8:0")
#define MACHINE(name) RECORD (80, 0, "u64:6 u32'" name "'")

/* clang-format on */

/* Reads it from the file "perf.data" in the scratch folder, so that what lies beside it counts. */
static inline FdTrace *
fd_test_load_perf_data (const char *source)
{
  g_autoptr (GBytes) bytes = fd_test_assemble (source);
  g_autofree char *path =
      fd_test_write ("perf.data", g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));

  return fd_test_load (path);
}

static inline void
fd_assert_perf_data_folds_to (const char *source, const char *expected)
{
  g_autoptr (FdTrace) trace = fd_test_load_perf_data (source);

  fd_assert_folds_to (trace, NULL, expected);
}
