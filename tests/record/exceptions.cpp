/* GCC calls the exit hook while it unwinds, and Clang does not. */

#include "traced.h"

static volatile int sink;

namespace shop
{

TRACED void
refuse ()
{
  throw 1;
}

TRACED void
order ()
{
  refuse ();
}

TRACED void
recover ()
{
  sink = 1;
}

}

int
main ()
{
  for (int i = 0; i < 3; i++) {
    try {
      shop::order ();
    } catch (int) {
      shop::recover ();
    }
  }
  shop::recover ();
}
