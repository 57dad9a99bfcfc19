/* The text that `perf script` prints: for each sample a header line, then its frames, innermost first. */

#include "formats/fd-reader.h"
#include "formats/fd-unreadable.h"
#include "formats/readers/common/fd-perf-event.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

/* The three kinds of line that `perf script` prints. Spans point into the line. */

/* COMM [PID/]TID [[CPU]] [SECONDS:] [PERIOD] [EVENT:] [REST] */
typedef struct {
  FdSpan comm;
  gint64 pid; /* 0 if it is not printed. */
  gint64 tid;
  gint64 time; /* Or FD_NO_TIME. */
  gboolean has_period;
  guint64 period;
  FdSpan event; /* Without its last colon. */
  FdSpan rest;
} Header;

/* ADDRESS SYMBOL[+0xOFFSET] [(LIBRARY[+0xOFFSET])] */
typedef struct {
  guint64 address; /* In memory, or for the call chains of an older perf, in the library's file. */
  guint64 offset;  /* In the file, if `has_offset`; otherwise the same as the address. */
  gboolean has_offset;
  FdSpan name;
  FdSpan library;
  gboolean inlined;
} Frame;

/* Two spaces, then FILE:LINE or LIBRARY[ADDRESS], then perhaps " (inlined)". */
typedef struct {
  FdSpan file;
  guint32 line; /* 0 if it is not known. */
  gboolean inlined;
} SourceLine;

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
parse_ids (FdSpan word, Header *header)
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
parse_thread (FdSpan text, Header *header)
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
parse_after_time (FdSpan text, Header *header)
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
parse_period_after_thread (FdSpan text, Header *header)
{
  FdSpan period = fd_span_take_last_word (&text);
  FdSpan rest = text;
  FdSpan previous = fd_span_take_last_word (&rest);
  Header with_period = *header;

  with_period.has_period = fd_span_to_unsigned (period, 10, &with_period.period);
  if (with_period.has_period && (is_cpu (previous) || find_last (previous, '/')) &&
      parse_thread (text, &with_period))
    *header = with_period;
}

static Header
empty_header (void)
{
  return (Header){ .comm = FD_NO_SPAN, .time = FD_NO_TIME, .event = FD_NO_SPAN, .rest = FD_NO_SPAN };
}

/* A header must have a time or an event, because without either it looks like many other things. */
static gboolean
parse_header (FdSpan line, Header *header)
{
  /* COMM has at most 15 bytes, so the fields are never further in than this. */
  const guint max_words = 16;
  FdSpan rest = line;

  *header = empty_header ();
  for (guint i = 0; i < max_words && rest.length > 0; i++) {
    FdSpan word = fd_span_take_word (&rest);
    FdSpan before = fd_span_between (line.data, word.data);
    Header candidate = empty_header ();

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

/* A header that is only COMM and ids. */
static gboolean
parse_bare_header (FdSpan line, Header *header)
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

static gboolean
parse_frame (FdSpan line, Frame *frame)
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

static gboolean
parse_source_line (FdSpan line, SourceLine *source)
{
  guint64 number = 0;

  if (line.length < 3 || !fd_span_has_prefix (line, "  ") || g_ascii_isspace (line.data[2]))
    return FALSE;

  *source = (SourceLine){ FD_NO_SPAN, 0, fd_span_has_suffix (line, " (inlined)") };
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

#define LINES_AT_ONCE 32

typedef enum {
  BETWEEN_SAMPLES,
  IN_SAMPLE,
  AFTER_BLANK, /* The sample is over, unless an indented frame shows that the text is double-spaced. */
  IN_RECORD,   /* After a header that is not a sample's. */
} State;

typedef struct {
  FdId thread, metric;
  gint64 time;
  double weight;
} Sample;

/* Samples wait here until their stacks can be looked up together. */
typedef struct {
  Sample samples[FD_STACKS_AT_ONCE];
  FdPendingStack stacks[FD_STACKS_AT_ONCE];
  guint length;
  FdId *frames; /* Room for two stacks that are too deep by one, so that the builder sees the excess. */
} Queue;

typedef struct {
  FdBuilder *builder;
  FdIdMap locations; /* By the hash of a whole frame line: most lines have been seen before. */
  FdIdMap symbols;   /* The same, by the hash of a frame's name and library. */
  FdIdMap metrics;   /* By the hash of an event's spelling. */
  FdIdMap outermost; /* The locations that stacks have begun with. */
  State state;
  Queue queue;

  Sample sample;
  FdId header_frame; /* The one frame of a sample without a call chain, or FD_NONE. */
  FdId *frames;      /* Within the queue's. */
  guint n_frames;
  gboolean has_headers;
  gboolean prints_libraries;
  gboolean prints_chains; /* Some sample had frames and then a blank line. */
  guint n_old_locations;  /* How many there were before this sample. */
} PerfScript;

static FdId
unnamed_location (PerfScript *self, const Frame *frame)
{
  FdLocation location = {
    .address = frame->address,
    .function = fd_perf_unnamed_function (self->builder, frame->library),
    .mapping = fd_builder_mapping (self->builder, frame->library, FD_NO_SPAN, frame->address - frame->offset,
                                   frame->has_offset ? G_MAXUINT64 : 0, 0),
  };

  return fd_builder_location (self->builder, &location);
}

static FdId
named_location (PerfScript *self, const Frame *frame)
{
  FdFunctionInfo info = { .name = frame->name,
                          .library = frame->library,
                          .kind = fd_perf_library_kind (frame->library) };

  if (fd_span_has_suffix (frame->library, ".map") && fd_perf_is_inline_chain (frame->name))
    return fd_perf_inline_chain_location (self->builder, info);

  FdId function = fd_builder_function (self->builder, &info);
  return fd_builder_location (
      self->builder, &(FdLocation){ .function = function, .mapping = FD_NONE, .inlined = frame->inlined });
}

static FdId
location_of (PerfScript *self, const Frame *frame)
{
  if (frame->name.length == 0 || fd_span_is (frame->name, "[unknown]"))
    return unnamed_location (self, frame);

  guint64 hash = fd_span_hash (frame->name, fd_span_hash (frame->library, (guint64) frame->inlined));
  FdId location = fd_id_map_lookup (&self->symbols, hash);
  if (location == FD_NONE) {
    location = named_location (self, frame);
    fd_id_map_insert (&self->symbols, hash, location);
  }
  return location;
}

static void
add_frame (PerfScript *self, FdId location)
{
  if (self->n_frames <= FD_MAX_DEPTH)
    self->frames[self->n_frames++] = location;
  self->state = IN_SAMPLE;
}

static void
add_source_line (PerfScript *self, const SourceLine *source)
{
  const FdProfile *profile = fd_builder_peek (self->builder);
  FdId *frame = &self->frames[self->n_frames - 1];
  FdLocation location = profile->locations[*frame];
  const FdFunction *function = &profile->functions[location.function];
  FdFunctionInfo info = { fd_span (function->name), FD_NO_SPAN, fd_span (function->library), source->file,
                          function->kind };

  if (source->line == 0 && !source->inlined)
    return;

  location.function = fd_builder_function (self->builder, &info);
  location.line = source->line;
  location.inlined |= source->inlined;
  *frame = fd_builder_location (self->builder, &location);
}

static gboolean
has_sample (const PerfScript *self)
{
  return self->state == IN_SAMPLE || self->state == AFTER_BLANK;
}

static void
empty_queue (PerfScript *self)
{
  Queue *queue = &self->queue;

  fd_builder_push_pending (self->builder, queue->stacks, queue->length);
  for (guint i = 0; i < queue->length; i++) {
    const Sample *sample = &queue->samples[i];
    FdId id = fd_builder_add_sample (self->builder, queue->stacks[i].stack, sample->thread, sample->time);

    fd_builder_add_weight (self->builder, id, sample->metric, sample->weight);
  }
  queue->length = 0;
  self->frames = queue->frames;
}

static void
queue_sample (PerfScript *self)
{
  Queue *queue = &self->queue;

  queue->samples[queue->length] = self->sample;
  queue->stacks[queue->length++] = (FdPendingStack){ self->frames, self->n_frames, FD_ROOT };
  self->frames += self->n_frames;
  if (queue->length == FD_STACKS_AT_ONCE || self->frames - queue->frames > FD_MAX_DEPTH)
    empty_queue (self);
}

static void
end_sample (PerfScript *self)
{
  if (has_sample (self)) {
    self->prints_chains |= self->state == AFTER_BLANK && self->n_frames > 0;

    if (self->n_frames == 0 && self->header_frame != FD_NONE)
      add_frame (self, self->header_frame);
    if (self->n_frames > 0)
      fd_id_map_insert (&self->outermost, self->frames[self->n_frames - 1], 0);
    queue_sample (self);
  }
  self->state = BETWEEN_SAMPLES;
  self->n_frames = 0;
}

static FdId
metric_of (PerfScript *self, const Header *header)
{
  guint64 hash = fd_span_hash (header->event, 0);
  FdId metric = fd_id_map_lookup (&self->metrics, hash);

  if (metric == FD_NONE) {
    FdSpan name = header->event.length > 0 ? header->event : fd_span ("samples");

    metric = fd_perf_add_metric (self->builder, name,
                                 header->has_period ? fd_perf_event_unit (name) : FD_UNIT_COUNT);
    fd_id_map_insert (&self->metrics, hash, metric);
  }
  return metric;
}

/* Lines that --show-task-events, --show-lost-events and the like put among the samples. */
static gboolean
read_record (PerfScript *self, const Header *header)
{
  FdSpan rest = header->rest;
  FdSpan word = header->event.length > 0 ? header->event : fd_span_take_word (&rest);
  guint64 lost = 0;

  if (fd_span_is (word, "PERF_RECORD_LOST") &&
      fd_span_to_unsigned (fd_span_take_last_word (&rest), 10, &lost))
    fd_builder_lose_samples (self->builder, lost);
  return fd_span_has_prefix (word, "PERF_RECORD_");
}

static void
begin_sample (PerfScript *self, const Header *header)
{
  Frame frame;

  end_sample (self);
  self->has_headers = TRUE;
  self->state = read_record (self, header) ? IN_RECORD : IN_SAMPLE;
  if (self->state == IN_RECORD)
    return;

  self->sample.thread = fd_builder_named_thread (self->builder, header->pid, header->tid, header->comm);
  self->sample.metric = metric_of (self, header);
  self->n_old_locations = fd_builder_peek (self->builder)->n_locations;
  self->sample.time = header->time;
  self->sample.weight = header->has_period ? (double) header->period : 1;
  self->header_frame = parse_frame (header->rest, &frame) ? location_of (self, &frame) : FD_NONE;
}

static gboolean
read_header (PerfScript *self, FdSpan line)
{
  Header header;

  if (line.data[0] == '\t' || !parse_header (line, &header) ||
      (line.data[0] == '#' && header.time == FD_NO_TIME))
    return FALSE;
  begin_sample (self, &header);
  return TRUE;
}

/* A line that is neither a header nor a frame seen before. FALSE if it makes no sense here. */
static gboolean
read_new_line (PerfScript *self, FdSpan line, guint64 hash)
{
  gboolean is_indented = g_ascii_isspace (line.data[0]);
  SourceLine source;
  Header header;
  Frame frame;

  if (line.data[0] == '#' || fd_span_has_prefix (line, "PERF_RECORD_") ||
      (self->state == IN_RECORD && is_indented))
    return TRUE;

  if (has_sample (self) && parse_source_line (line, &source)) {
    if (self->n_frames == 0 && self->header_frame != FD_NONE)
      add_frame (self, self->header_frame);
    if (self->n_frames > 0)
      add_source_line (self, &source);
  } else if ((self->state == IN_SAMPLE || (has_sample (self) && is_indented)) && parse_frame (line, &frame)) {
    FdId location = location_of (self, &frame);

    /* Callers recur to the letter, but a sample falls anywhere in its leaf, and such lines would only
     * crowd the table out of the processor's cache. */
    if (self->n_frames > 0)
      fd_id_map_insert (&self->locations, hash, location);
    add_frame (self, location);
  } else if (self->state != IN_SAMPLE && !is_indented && self->sample.time == FD_NO_TIME &&
             parse_bare_header (line, &header)) {
    begin_sample (self, &header);
  } else {
    /* It may be a broken header, whose frames must not join the sample before it. */
    if (!is_indented)
      end_sample (self);
    return FALSE;
  }
  return TRUE;
}

static gboolean
read_line (PerfScript *self, FdSpan line, guint64 hash)
{
  if (line.length == 0) {
    self->state = has_sample (self) ? AFTER_BLANK : self->state;
    return TRUE;
  }

  FdId location = has_sample (self) ? fd_id_map_lookup (&self->locations, hash) : FD_NONE;

  if (location == FD_NONE)
    return read_header (self, line) || read_new_line (self, line, hash);
  add_frame (self, location);
  return TRUE;
}

/* An editor may drop the last line end, but then the line still has all of its library. */
static gboolean
is_half_a_line (FdInput *input, FdSpan line)
{
  SourceLine source;

  return fd_input_line_is_unterminated (input) && line.length > 0 && line.data[0] != '#' &&
         !fd_span_has_suffix (line, ")") && !parse_source_line (line, &source);
}

/* perf ends a call chain with a blank line, but an editor may drop the last one. So a chain without it counts
 * as cut only if it is empty, or stops at a frame that has always had a caller. */
static gboolean
is_half_a_chain (const PerfScript *self)
{
  if (self->state != IN_SAMPLE || !self->prints_chains)
    return FALSE;
  if (self->n_frames == 0)
    return self->header_frame == FD_NONE;

  FdId last = self->frames[self->n_frames - 1];
  return last < self->n_old_locations && fd_id_map_lookup (&self->outermost, last) == FD_NONE;
}

/* Most of the time would go to waiting for the table of frames, so it is asked for many lines at once. */
static gboolean
read_some_lines (PerfScript *self, FdInput *input)
{
  FdSpan lines[LINES_AT_ONCE];
  guint64 hashes[LINES_AT_ONCE];
  guint64 first_number = fd_input_get_line_number (input) + 1;
  guint n_lines = fd_input_next_lines (input, lines, LINES_AT_ONCE);

  for (guint i = 0; i < n_lines; i++) {
    hashes[i] = fd_span_hash (lines[i], 0);
    fd_id_map_prefetch (&self->locations, hashes[i]);
  }
  for (guint i = 0; i < n_lines; i++) {
    if (n_lines == 1 && self->prints_libraries && is_half_a_line (input, lines[i]))
      fd_input_mark_cut_short (input);
    else if (!read_line (self, lines[i], hashes[i]))
      fd_builder_skip_line (self->builder, first_number + i);
    self->prints_libraries =
        self->prints_libraries || (has_sample (self) && fd_span_has_suffix (lines[i], ")"));
  }
  return n_lines > 0;
}

static gboolean
read_perf_script (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autofree FdId *frames = g_new (FdId, 2 * ((gsize) FD_MAX_DEPTH + 1));
  PerfScript self = {
    .builder = builder, .queue.frames = frames, .sample.time = FD_NO_TIME, .frames = frames
  };

  while (read_some_lines (&self, input))
    continue;

  if (is_half_a_chain (&self))
    fd_input_mark_cut_short (input);

  /* A stack that was cut has lost its outer frames, and would be drawn in the wrong place. */
  if (self.state != IN_SAMPLE || (self.n_frames == 0 && !self.prints_chains) ||
      !fd_input_is_cut_short (input))
    end_sample (&self);
  empty_queue (&self);

  fd_id_map_clear (&self.locations);
  fd_id_map_clear (&self.symbols);
  fd_id_map_clear (&self.metrics);
  fd_id_map_clear (&self.outermost);
  return self.has_headers || fd_unreadable_refuse_perf_fields (error);
}

static FdSpan
take_data_line (FdSpan *head)
{
  FdSpan line = FD_NO_SPAN;

  while (head->length > 0 && (line.length == 0 || line.data[0] == '#'))
    line = fd_span_trim_end (fd_span_take_until (head, '\n'));
  return fd_span_has_prefix (line, "#") ? FD_NO_SPAN : line;
}

/* perf's own warnings come first when both of its outputs went to one file, so look a little further. */
static gboolean
probe_perf_script (FdSpan head)
{
  const guint lines_to_probe = 20;
  FdSpan line = take_data_line (&head);
  Header header;
  Frame frame;

  for (guint i = 0; i < lines_to_probe && !memchr (line.data, '\0', line.length); i++) {
    FdSpan next = take_data_line (&head);
    gboolean frame_follows = next.length > 0 &&
                             (g_ascii_isspace (next.data[0]) || fd_span_has_suffix (next, ")")) &&
                             parse_frame (next, &frame);

    if (parse_header (line, &header)) {
      if (frame_follows ||
          (!fd_span_contains (header.comm, ";") &&
           ((header.time != FD_NO_TIME && header.tid != 0) || fd_span_has_suffix (line, ")"))))
        return TRUE;
    } else if (frame_follows && next.data[0] == '\t' && parse_bare_header (line, &header)) {
      return TRUE;
    }
    line = next;
  }
  return FALSE;
}

const FdReader fd_perf_script_reader = {
  .id = "perf-script",
  .name = N_ ("perf script text"),
  .version = 3,
  .probe = probe_perf_script,
  .read = read_perf_script,
  .has_file_offsets = TRUE,
};
