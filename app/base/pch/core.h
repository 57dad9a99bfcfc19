/* What nearly every file of the core includes, for -Dpch=true to compile once. */

#include <gio/gio.h>
#include <math.h>
