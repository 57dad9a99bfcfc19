/* Why a function is blamed, and no other. */

#pragma once

#include "verdict/fd-change-test.h"
#include "verdict/fd-finding.h"

/* Sets the finding's reason and caller, and whether it is new or gone. Its stacks are not yet struck. */
void fd_explain_finding (FdFinding *finding, const FdChangeTest *test);
