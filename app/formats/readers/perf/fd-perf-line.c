#include "formats/readers/perf/fd-perf-line.h"

#define NS_DIGITS 9

static const char *
find_last (FdSpan span, char c)
{
  return memrchr (span.data, c, span.length);
}

static gboolean
parse_id (FdSpan word, gint64 *id)
{
  guint64 number = (guint64) -1;

  if (!fd_span_is (word, "-1") && !fd_span_to_unsigned (word, 10, &number))
    return FALSE;
  *id = (gint64) number;
  return TRUE;
}

static gboolean
parse_ids (FdSpan word, FdPerfHeader *header)
{
  gint64 pid = 0;

  if (find_last (word, '/') && !parse_id (fd_span_take_until (&word, '/'), &pid))
    return FALSE;
  if (!parse_id (word, &header->tid))
    return FALSE;
  header->pid = pid;
  return TRUE;
}

static gboolean
is_cpu (FdSpan word)
{
  gint64 cpu = 0;

  return fd_span_has_prefix (word, "[") && fd_span_has_suffix (word, "]") &&
         parse_id ((FdSpan){ word.data + 1, word.length - 2 }, &cpu);
}

/* COMM is free text, so the fields after it are taken from the right. FALSE if there are none. */
static gboolean
parse_thread (FdSpan text, FdPerfHeader *header)
{
  FdSpan rest = text;
  FdSpan word = fd_span_take_last_word (&rest);
  gboolean found = is_cpu (word);

  if (found) {
    text = rest;
    word = fd_span_take_last_word (&rest);
  }
  if (parse_ids (word, header)) {
    text = rest;
    found = TRUE;
  }
  header->comm = fd_span_trim (text);
  return found;
}

/* As two integers, since a double cannot hold nanoseconds since 1970. */
static gboolean
parse_time (FdSpan word, gint64 *time)
{
  guint64 seconds = 0;
  guint64 fraction = 0;

  if (!fd_span_to_unsigned (fd_span_take_until (&word, '.'), 10, &seconds) || seconds > G_MAXUINT32 ||
      word.length > NS_DIGITS || !fd_span_to_unsigned (word, 10, &fraction))
    return FALSE;

  for (gsize digits = word.length; digits < NS_DIGITS; digits++)
    fraction *= 10;
  *time = (gint64) (seconds * FD_NS_PER_S + fraction);
  return TRUE;
}

static FdSpan
without_colon (FdSpan word)
{
  return (FdSpan){ word.data, word.length - 1 };
}

static void
parse_after_time (FdSpan text, FdPerfHeader *header)
{
  FdSpan rest = text;
  FdSpan word = fd_span_take_word (&rest);
  guint64 address = 0;

  if (fd_span_to_unsigned (word, 10, &header->period)) {
    FdSpan after_number = rest;

    /* With no event after it, the number could also be the address of the sample's one frame. */
    word = fd_span_take_word (&rest);
    header->has_period =
        word.length == 0 || fd_span_has_suffix (word, ":") || fd_span_to_unsigned (word, 16, &address);
    text = header->has_period ? after_number : text;
  }
  if (fd_span_has_suffix (word, ":")) {
    header->event = without_colon (word);
    text = rest;
  }
  header->rest = text;
}

/* With no time between them, a period can be told from a thread id only after PID/TID or a CPU. */
static void
parse_period_after_thread (FdSpan text, FdPerfHeader *header)
{
  FdSpan period = fd_span_take_last_word (&text);
  FdSpan rest = text;
  FdSpan previous = fd_span_take_last_word (&rest);
  FdPerfHeader with_period = *header;

  with_period.has_period = fd_span_to_unsigned (period, 10, &with_period.period);
  if (with_period.has_period && (is_cpu (previous) || find_last (previous, '/')) &&
      parse_thread (text, &with_period))
    *header = with_period;
}

static FdPerfHeader
empty_header (void)
{
  return (FdPerfHeader){ .comm = FD_NO_SPAN, .time = FD_NO_TIME, .event = FD_NO_SPAN, .rest = FD_NO_SPAN };
}

gboolean
fd_perf_parse_header (FdSpan line, FdPerfHeader *header)
{
  /* COMM has at most 15 bytes, so the fields are never further in than this. */
  const guint max_words = 16;
  FdSpan rest = line;

  *header = empty_header ();
  for (guint i = 0; i < max_words && rest.length > 0; i++) {
    FdSpan word = fd_span_take_word (&rest);
    FdSpan before = fd_span_between (line.data, word.data);
    FdPerfHeader candidate = empty_header ();

    if (!fd_span_has_suffix (word, ":"))
      continue;

    gboolean has_ids = parse_thread (before, &candidate);
    if (parse_time (without_colon (word), &candidate.time)) {
      parse_after_time (rest, &candidate);
      *header = candidate;
      return TRUE;
    }
    if (has_ids && candidate.comm.length > 0 && header->event.length == 0) {
      parse_period_after_thread (before, &candidate);
      candidate.event = without_colon (word);
      candidate.rest = rest;
      *header = candidate;
    }
  }
  return header->event.length > 0;
}

gboolean
fd_perf_parse_bare_header (FdSpan line, FdPerfHeader *header)
{
  *header = empty_header ();
  return parse_thread (line, header);
}

/* Brackets are counted from the end, because a path may end in " (deleted)". */
static FdSpan
take_library (FdSpan *text)
{
  guint depth = 0;

  if (!fd_span_has_suffix (*text, ")"))
    return FD_NO_SPAN;

  for (gsize i = text->length - 1; i > 0; i--) {
    depth += text->data[i] == ')';
    if (text->data[i] != '(' || --depth > 0)
      continue;
    if (!g_ascii_isspace (text->data[i - 1]))
      break;

    FdSpan library = { text->data + i + 1, text->length - i - 2 };
    text->length = i;
    return library;
  }
  return FD_NO_SPAN;
}

static gboolean
take_offset (FdSpan *text, guint64 *value)
{
  const char *plus = find_last (*text, '+');
  FdSpan offset = plus ? fd_span_between (plus, fd_span_end (*text)) : FD_NO_SPAN;

  if (!fd_span_has_prefix (offset, "+0x") || !fd_span_to_unsigned (fd_span_skip (offset, 3), 16, value))
    return FALSE;
  text->length -= offset.length;
  return TRUE;
}

gboolean
fd_perf_parse_frame (FdSpan line, FdPerfFrame *frame)
{
  guint64 offset = 0;

  if (!fd_span_to_unsigned (fd_span_take_word (&line), 16, &frame->address))
    return FALSE;

  frame->library = take_library (&line);
  frame->has_offset = take_offset (&frame->library, &offset);
  frame->offset = frame->has_offset ? offset : frame->address;
  frame->name = fd_span_trim (line);
  take_offset (&frame->name, &offset);
  frame->inlined = fd_span_is (frame->library, "inlined");
  if (frame->inlined || fd_span_is (frame->library, "[unknown]"))
    frame->library = FD_NO_SPAN;
  return TRUE;
}

gboolean
fd_perf_parse_source_line (FdSpan line, FdPerfSourceLine *source)
{
  guint64 number = 0;

  if (line.length < 3 || !fd_span_has_prefix (line, "  ") || g_ascii_isspace (line.data[2]))
    return FALSE;

  *source = (FdPerfSourceLine){ FD_NO_SPAN, 0, fd_span_has_suffix (line, " (inlined)") };
  line = fd_span_skip (line, 2);
  if (source->inlined)
    fd_span_take_last_word (&line);

  const char *colon = find_last (line, ':');
  if (colon == NULL || !fd_span_to_unsigned (fd_span_between (colon + 1, fd_span_end (line)), 10, &number))
    return fd_span_has_suffix (line, "]") || fd_span_has_suffix (line, ":?");

  if (number > 0 && number <= G_MAXUINT32) {
    source->file = fd_span_between (line.data, colon);
    source->line = (guint32) number;
  }
  return TRUE;
}
