#pragma once

#include "analysis/tree/fd-call-tree.h"
#include "verdict/fd-verdict.h"

/* In rising order of emphasis. */
typedef enum {
  FD_ROLE_NOISE,
  FD_ROLE_UNPROVEN,   /* The verdict cannot tell whether its change is noise. */
  FD_ROLE_WITH_WHOLE, /* It moved as the whole did, which no finding explains. */
  FD_ROLE_CALLER,     /* A finding lies under it, and it moved the same way. */
  FD_ROLE_CALLEE,     /* The same, under a finding. */
  FD_ROLE_CULPRIT,
  FD_ROLE_PLAIN, /* No verdict bears on it, so its change is shown as it is. */
} FdRole;

/* An FdRole for each node. The tree has the function ids of the one that was judged. */
guint8 *fd_assign_roles (const FdCallTree *tree, const FdVerdict *verdict);

/* The frame that shows the most of the finding's change; FD_NONE if there is none. */
FdId fd_locate_finding (const FdCallTree *tree, const FdVerdict *verdict, const FdFinding *finding);
