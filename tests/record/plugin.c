/* Built twice under different names, so that the two lie at the same addresses one after the other. */

#include "traced.h"

void plugin_run (void);

static volatile int sink;

TRACED void
PLUGIN_NAME (void)
{
  sink = 1;
}

void
plugin_run (void)
{
  PLUGIN_NAME ();
}
