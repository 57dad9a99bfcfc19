#pragma once

#include "model/fd-profile.h"

/* Frames that stand for noise of a kind that counting samples does not explain. */

/* The kernel handles an interrupt, on whichever stack happened to run. */
gboolean fd_is_interrupt (const FdFunction *function);

/* The kernel handles a page fault. The program causes those, but what they cost comes in bursts. */
gboolean fd_is_page_fault (const FdFunction *function);

/* The function is compiled while the program runs, so its frame comes and goes by chance. */
gboolean fd_is_jit_code (const FdFunction *function);
