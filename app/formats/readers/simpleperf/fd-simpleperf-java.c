#include "formats/readers/simpleperf/fd-simpleperf-java.h"

static gboolean
is_java (FdSimpleperfFrame frame)
{
  return frame.role == FD_SIMPLEPERF_INTERPRETED || frame.role == FD_SIMPLEPERF_JIT;
}

static gboolean
is_art (FdSimpleperfFrame frame)
{
  return frame.role == FD_SIMPLEPERF_RUNTIME || frame.role == FD_SIMPLEPERF_TRAMPOLINE;
}

/* What a trampoline calls is a native method of the program's, even when ART implements it. */
static void
hide_art_frames (FdSimpleperfFrame *frames, guint n_frames)
{
  for (guint start = 0, end = 0; start < n_frames; start = ++end) {
    while (end < n_frames && is_art (frames[end]))
      end++;
    if (!(start > 0 && is_java (frames[start - 1])) && !(end < n_frames && is_java (frames[end])))
      continue;

    for (guint i = start; i < end; i++)
      if (i + 1 == end || frames[i + 1].role != FD_SIMPLEPERF_TRAMPOLINE)
        frames[i].location = FD_NONE;
  }
}

FdId
fd_simpleperf_java_stack (FdBuilder *builder, FdSimpleperfFrame *innermost_first, guint n_frames)
{
  FdSimpleperfFrame caller = { .location = FD_NONE };
  FdId stack = FD_ROOT;

  hide_art_frames (innermost_first, n_frames);
  while (n_frames > 0) {
    FdSimpleperfFrame frame = innermost_first[--n_frames];

    if (frame.location == FD_NONE)
      continue;
    if (frame.role != FD_SIMPLEPERF_JIT || caller.role != FD_SIMPLEPERF_INTERPRETED ||
        frame.location != caller.location)
      stack = fd_builder_push (builder, stack, frame.location);
    caller = frame;
  }
  return stack;
}
