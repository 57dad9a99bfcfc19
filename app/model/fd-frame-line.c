/* The spellings of a line number in a frame's name. */

#include "model/fd-frame-line.h"

/* No profiler writes longer frames, and this bounds the time that the pattern can take. */
#define LONGEST_NAME 1024

/* JavaScript and Lua profilers give the line where a function begins, which tells anonymous ones apart. */
#define FILE_END "(?:\\.(?!(?:[cm]?[jt]sx?|lua|html)\\b)[A-Za-z]\\w*|>)"

/* In each alternative the groups are the file, the line's spelling and its number. */
static const char pattern[] =
    "^(?|"
    "[^(]+\\((.+" FILE_END ")(:(\\d+))\\)$"           /* py-spy: "f (a.py:12)" */
    "|(.+(?:\\.py\\w?|>)):[^:]+(:(\\d+))$"            /* Austin: "a.py:f:12" */
    "|.+? - (.+" FILE_END ")((?::| line )(\\d+))$"    /* rbspy: "f - a.rb:12" */
    "|(.+" FILE_END ")(:(\\d+))(?: - |:in )"          /* Pyroscope, Ruby: "a.py:12 - f" */
    "|\\S+ (\\S+\\.(?:go|py|rb|php))(:(\\d+))$"       /* pprof, phpspy: "f a.go:12" */
    "|()[\\w$/.]+\\.[\\w$<>]+(:(\\d+))_\\[[ji01]\\]$" /* async-profiler: "A.f:12_[j]" */
    ")";

static const GRegex *
get_regex (void)
{
  static GRegex *regex;

  if (g_once_init_enter (&regex))
    g_once_init_leave (&regex, g_regex_new (pattern, G_REGEX_RAW, 0, NULL));
  return regex;
}

/* Far quicker than the pattern, and most names fail it. */
static gboolean
may_have_line (FdSpan name)
{
  for (gsize i = 1; i < name.length; i++)
    if (name.data[i - 1] == ':' && g_ascii_isdigit (name.data[i]))
      return TRUE;
  return fd_span_contains (name, " line ");
}

static FdSpan
get_group (const GMatchInfo *match, FdSpan name, int group)
{
  int start = 0;
  int end = 0;

  g_match_info_fetch_pos (match, group, &start, &end);
  return fd_span_between (name.data + start, name.data + end);
}

gboolean
fd_frame_line_find (FdSpan name, FdFrameLine *line)
{
  g_autoptr (GMatchInfo) match = NULL;
  guint64 number = 0;

  if (name.length == 0 || name.length > LONGEST_NAME || !may_have_line (name) ||
      !g_regex_match_full (get_regex (), name.data, (gssize) name.length, 0, 0, &match, NULL) ||
      !fd_span_to_unsigned (get_group (match, name, 3), 10, &number) || number > G_MAXINT32)
    return FALSE;

  *line = (FdFrameLine){ get_group (match, name, 1), get_group (match, name, 2), (guint32) number };
  return TRUE;
}
