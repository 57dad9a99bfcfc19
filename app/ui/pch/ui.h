/* What nearly every file of the window includes, for -Dpch=true to compile once. */

#include <adwaita.h>
