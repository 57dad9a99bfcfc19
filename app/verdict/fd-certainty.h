#pragma once

#include "verdict/fd-verdict.h"

#define FD_NO_LIMIT (-1.0)

/* Whether a recording may stop, since more rounds would not change the answer. It may be asked after every
 * round. `limit` is the growth that a gate allows, as a share. */
gboolean fd_verdict_is_certain (const FdVerdict *self, double limit);
