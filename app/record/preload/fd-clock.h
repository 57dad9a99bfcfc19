#pragma once

#include <stdint.h>
#include <time.h>

static inline uint64_t
fd_clock_nanoseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (uint64_t) now.tv_sec * 1000000000U + (uint64_t) now.tv_nsec;
}

/* The cheapest clock that the machine has. It is read twice for every call. */
static inline uint64_t
fd_clock_ticks (void)
{
#ifdef __x86_64__
  return __builtin_ia32_rdtsc ();
#else
  return fd_clock_nanoseconds ();
#endif
}

/* Takes about a millisecond. */
double fd_clock_measure_ns_per_tick (void);
