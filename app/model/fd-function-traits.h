#pragma once

#include "base/fd-span.h"
#include "model/fd-profile.h"

/* What counts as the function's library: for a script, which has none, its file. May be "". */
const char *fd_function_get_owner (const FdFunction *function);

/* Whether the function belongs to the kernel, the platform or a language's runtime. */
gboolean fd_function_is_system (const FdFunction *function);

/* Whether programs or threads begin in a function of this name, whatever they do. */
gboolean fd_function_is_entry (const FdFunction *function);

/* What kind of function a source file of that name or URL holds; `otherwise` if the name does not tell. */
FdFunctionKind fd_file_kind (FdSpan file, FdFunctionKind otherwise);

/* Whether the source file came with the system or the compiler. */
gboolean fd_file_is_system (const char *path);

/* Whether the frame only stands in for code: "[unknown]", "[libz.so]" or an address. */
gboolean fd_function_is_nameless (const FdFunction *function);

/* The rest are sources of noise that counting samples does not explain. */

/* The kernel handles an interrupt, on whichever stack happened to run. */
gboolean fd_function_is_interrupt (const FdFunction *function);

/* The kernel handles a page fault. The program causes those, but what they cost comes in bursts. */
gboolean fd_function_is_page_fault (const FdFunction *function);

/* The function is compiled while the program runs, so its frame comes and goes by chance. */
gboolean fd_function_is_jit_code (const FdFunction *function);
