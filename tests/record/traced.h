#pragma once

/* Functions that keep their own frame and name, with the compiler's hooks and without. */
#ifdef __clang__
#define KEPT __attribute__ ((noinline))
#else
#define KEPT __attribute__ ((noipa))
#endif

#define TRACED static KEPT
#define UNTRACED static KEPT __attribute__ ((no_instrument_function))
