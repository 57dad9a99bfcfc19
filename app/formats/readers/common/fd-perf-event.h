#pragma once

#include "model/fd-builder.h"

/* The unit of the event's periods. */
FdUnit fd_perf_event_unit (FdSpan spelling);

/* Whether the event measures processor time, which is what a user means by cost. */
gboolean fd_perf_event_is_cpu_time (FdSpan spelling);

/* What kind of code the binary or map file of that name holds. */
FdFunctionKind fd_perf_library_kind (FdSpan library);

/* The one function, such as "[libc.so]", that stands for all of a library's code without a symbol. */
FdId fd_perf_unnamed_function (FdBuilder *builder, FdSpan library);

/* A function of an Android program. A Java method gets no library, because it moves between dex files,
 * compiled files and the JIT cache, and is the same method in all of them. */
FdFunctionInfo fd_perf_android_function (FdSpan name, FdSpan mangled, FdSpan library);
