/* A small pipeline. Built with REGRESSION, its checksum does eight times the work and nothing else changes.
 * The argument is the number of steps in each stage of a round. */

#include "traced.h"

#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 20

#ifdef REGRESSION
#define CHECKSUM_PASSES 8
#else
#define CHECKSUM_PASSES 1
#endif

static unsigned long n_steps;
static volatile unsigned long state = 1;

static inline __attribute__ ((always_inline, no_instrument_function)) void
churn (unsigned long count)
{
  unsigned long value = state;

  while (count-- > 0)
    value = value * 6364136223846793005U + (value >> 29);
  state = value;
}

TRACED void
render (void)
{
  churn (n_steps);
}

TRACED void
checksum (void)
{
  churn (n_steps * CHECKSUM_PASSES);
}

TRACED void
tokenize (void)
{
  churn (n_steps);
}

TRACED void
parse (void)
{
  tokenize ();
  checksum ();
  churn (n_steps);
}

TRACED void
set_up (void)
{
  churn (n_steps);
}

int
main (int argc, char **argv)
{
  n_steps = argc > 1 ? strtoul (argv[1], NULL, 10) : 1000;
  set_up ();
  for (int i = 0; i < ROUNDS; i++) {
    parse ();
    render ();
  }
  puts ("pipeline done");
  return 0;
}
