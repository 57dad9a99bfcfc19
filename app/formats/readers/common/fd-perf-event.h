#pragma once

#include "model/fd-builder.h"

/* The outermost frame of a stack whose real ones are missing. */
#define FD_TRUNCATED_NAME "[truncated]"

/* The unit of the event's periods. */
FdUnit fd_perf_event_unit (FdSpan spelling);

/* Whether the event measures processor time, which is what a user means by cost. */
gboolean fd_perf_event_is_cpu_time (FdSpan spelling);

/* The event's metric. The first that measures processor time becomes the default. */
FdId fd_perf_add_metric (FdBuilder *builder, FdSpan spelling, FdUnit unit);

/* What kind of code the binary or map file of that name holds. */
FdFunctionKind fd_perf_library_kind (FdSpan library);

/* The one function, such as "[libc.so]", that stands for all of a library's code without a symbol. */
FdId fd_perf_unnamed_function (FdBuilder *builder, FdSpan library);

/* Java's symbol maps put a whole inline chain into one name: "La;::f->Lb;::g". */
gboolean fd_perf_is_inline_chain (FdSpan name);
FdId fd_perf_inline_chain_location (FdBuilder *builder, FdFunctionInfo info);

/* A function of an Android program. A Java method gets no library, because it moves between dex files,
 * compiled files and the JIT cache, and is the same method in all of them. */
FdFunctionInfo fd_perf_android_function (FdSpan name, FdSpan mangled, FdSpan library);
