/* The recorder's clock. */

#include "fd-clock.h"

#define TRIES 8
#define MEASURING_NS 1000000U

typedef struct {
  uint64_t ticks;
  uint64_t nanoseconds;
} Moment;

/* The thread may be preempted between the two clocks, so the quickest of several readings counts. */
static Moment
read_both_clocks (void)
{
  Moment best = { 0 };
  uint64_t shortest = UINT64_MAX;

  for (int i = 0; i < TRIES; i++) {
    Moment moment;

    moment.ticks = fd_clock_ticks ();
    moment.nanoseconds = fd_clock_nanoseconds ();

    uint64_t taken = fd_clock_ticks () - moment.ticks;
    if (taken < shortest) {
      shortest = taken;
      best = moment;
    }
  }
  return best;
}

double
fd_clock_measure_ns_per_tick (void)
{
  Moment first = read_both_clocks ();
  Moment last = first;

  while (last.nanoseconds - first.nanoseconds < MEASURING_NS)
    last = read_both_clocks ();
  return (double) (last.nanoseconds - first.nanoseconds) / (double) (last.ticks - first.ticks);
}
