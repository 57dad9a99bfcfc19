/* Input past one of these limits is refused with a message that names it. */

#pragma once

#define FD_MIB ((gsize) 1 << 20)

#define FD_MAX_LINE (64 * FD_MIB)
#define FD_MAX_RECORD (256 * FD_MIB)
#define FD_MAX_MESSAGE (2048 * FD_MIB)
#define FD_MAX_DEPTH 1000000U
#define FD_MAX_NESTING 100000U
#define FD_MAX_WRAPPERS 4U
#define FD_MAX_EXPANSION 10000U /* Of a compressed file, once it has given FD_HARMLESS_SIZE. */
#define FD_HARMLESS_SIZE (256 * FD_MIB)
#define FD_MAX_SAMPLES 500000000U
#define FD_MAX_STACKS 100000000U
#define FD_MAX_METRICS 256U
#define FD_MAX_WEIGHTS 1000000000U /* Samples times metrics. */
#define FD_MAX_INLINING 100U       /* Inlined stack nodes for each other one, from FD_HARMLESS_STACKS on. */
#define FD_HARMLESS_STACKS (1U << 21)

/* Between these, sums and ratios of weights stay finite, and so do their squares. A smaller weight is 0. */
#define FD_LARGEST_TOTAL 1e100
#define FD_SMALLEST_WEIGHT 1e-30

/* Times beyond this are damage. Within it, every sum and difference of two fits in 64 bits. */
#define FD_LATEST_TIME (G_MAXINT64 / 3)
