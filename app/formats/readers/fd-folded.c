/* Collapsed stacks: "outer;inner COUNT", or "outer;inner BEFORE AFTER", one stack a line. */

#include "formats/fd-reader.h"
#include "model/fd-frame-line.h"

#include <glib/gi18n.h>

#define LINES_TO_PROBE 50
#define FRAMES_AT_ONCE 16

/* A line that ends in two numbers. Since a name can end in a number too, what it means is only known once
 * a line with one number turns up, or none does. */
typedef struct {
  FdId callers;
  gsize leaf_start; /* In `undecided_text`, with the first number still on its end. */
  gsize leaf_length;
  double last_number;
} UndecidedLine;

/* The stack of a line's frames up to the offset `end`, which is just past a semicolon. */
typedef struct {
  gsize end;
  FdId stack;
} Prefix;

typedef struct {
  FdBuilder *builder;
  GString *last_callers; /* Lines are mostly sorted, so one starts much like the one before. */
  GArray *prefixes;      /* Of `last_callers`, from the empty one up. It is never shortened. */
  guint n_prefixes;
  FdIdMap locations; /* By the hash of a name. */
  GArray *undecided;
  GString *undecided_text;
  FdId single_metric; /* FD_NONE until the file is known to have one column. */
} Folded;

static gboolean
is_blank_or_comment (FdSpan line)
{
  return line.length == 0 || fd_span_is (line, "#") || fd_span_has_prefix (line, "# ");
}

static gboolean
take_count (FdSpan *line, double *count)
{
  FdSpan rest = *line;
  FdSpan word = fd_span_take_last_word (&rest);

  if (word.data == line->data || !g_ascii_isdigit (word.data[0]) || !fd_span_to_double (word, count))
    return FALSE;
  *line = rest;
  return TRUE;
}

static FdFunctionKind
kind_of (FdSpan name)
{
  if (fd_span_has_suffix (name, "_[k]"))
    return FD_FUNCTION_KERNEL;
  if (fd_span_has_suffix (name, "_[j]") || fd_span_has_suffix (name, "_[0]") ||
      fd_span_has_suffix (name, "_[1]"))
    return FD_FUNCTION_MANAGED;
  return fd_span_is (name, "[unknown]") ? FD_FUNCTION_UNNAMED : FD_FUNCTION_NATIVE;
}

static FdId
push_frame (Folded *self, FdId stack, FdSpan name, guint64 hash)
{
  FdId location = fd_id_map_lookup (&self->locations, hash);

  if (location == FD_NONE) {
    FdFrameLine line = { 0 };

    fd_frame_line_find (name, &line);
    location = fd_builder_frame (self->builder,
                                 &(FdFunctionInfo){ .name = name, .file = line.file, .kind = kind_of (name) },
                                 line.number);
    fd_id_map_insert (&self->locations, hash, location);
  }
  return fd_builder_push (self->builder, stack, location);
}

/* The longest prefix of the last line that `frames` has too. */
static Prefix
find_shared_prefix (Folded *self, FdSpan frames)
{
  const Prefix *prefixes = (const Prefix *) (gpointer) self->prefixes->data;
  gsize shared = fd_span_count_shared (frames, (FdSpan){ self->last_callers->str, self->last_callers->len });

  while (prefixes[self->n_prefixes - 1].end > shared)
    self->n_prefixes--;
  return prefixes[self->n_prefixes - 1];
}

static void
add_prefix (Folded *self, Prefix prefix)
{
  if (self->n_prefixes == self->prefixes->len)
    g_array_set_size (self->prefixes, self->n_prefixes + 1);
  g_array_index (self->prefixes, Prefix, self->n_prefixes++) = prefix;
}

/* Leaves the last frame in `frames`. */
static FdId
take_callers (Folded *self, FdSpan *frames)
{
  Prefix shared = find_shared_prefix (self, *frames);
  const char *start = frames->data + shared.end;
  const char *line_end = fd_span_end (*frames);
  FdId stack = shared.stack;

  /* Most of the time would go to waiting for the table of frames, so it is asked for several at once. */
  for (guint n = FRAMES_AT_ONCE; n == FRAMES_AT_ONCE;) {
    FdSpan names[FRAMES_AT_ONCE];
    guint64 hashes[FRAMES_AT_ONCE];
    const char *end = NULL;

    for (n = 0; n < FRAMES_AT_ONCE && (end = memchr (start, ';', (gsize) (line_end - start)));
         start = end + 1) {
      names[n] = fd_span_between (start, end);
      hashes[n] = fd_span_hash (names[n], 0);
      fd_id_map_prefetch (&self->locations, hashes[n++]);
    }
    for (guint i = 0; i < n; i++) {
      stack = push_frame (self, stack, names[i], hashes[i]);
      add_prefix (self, (Prefix){ (gsize) (fd_span_end (names[i]) + 1 - frames->data), stack });
    }
  }

  g_string_truncate (self->last_callers, shared.end);
  g_string_append_len (self->last_callers, frames->data + shared.end,
                       start - frames->data - (gssize) shared.end);
  *frames = fd_span_between (start, line_end);
  return stack;
}

static FdId
add_sample (Folded *self, FdId callers, FdSpan leaf)
{
  FdId stack = callers == FD_ROOT && leaf.length == 0
                   ? FD_ROOT
                   : push_frame (self, callers, leaf, fd_span_hash (leaf, 0));

  return fd_builder_add_sample (self->builder, stack, FD_NONE, FD_NO_TIME);
}

static FdId
add_metric (Folded *self, const char *name)
{
  return fd_builder_metric (self->builder, fd_span (name), FD_UNIT_COUNT, FD_MEASURE_SUMMED);
}

/* `first_metric` is FD_NONE if the first number belongs to the name. */
static void
settle_undecided (Folded *self, FdId first_metric, FdId last_metric)
{
  for (guint i = 0; i < self->undecided->len; i++) {
    const UndecidedLine *line = &g_array_index (self->undecided, UndecidedLine, i);
    FdSpan leaf = { self->undecided_text->str + line->leaf_start, line->leaf_length };
    double first_number = 0;
    gboolean has_first = first_metric != FD_NONE && take_count (&leaf, &first_number);
    FdId sample = add_sample (self, line->callers, leaf);

    if (has_first)
      fd_builder_add_weight (self->builder, sample, first_metric, first_number);
    fd_builder_add_weight (self->builder, sample, last_metric, line->last_number);
  }
}

static void
read_stack (Folded *self, FdSpan frames, double count)
{
  FdId callers = take_callers (self, &frames);
  FdSpan name = frames;
  double first_number = 0;

  if (self->single_metric == FD_NONE && take_count (&name, &first_number)) {
    UndecidedLine line = { callers, self->undecided_text->len, frames.length, count };

    g_array_append_val (self->undecided, line);
    g_string_append_len (self->undecided_text, frames.data, (gssize) frames.length);
    return;
  }
  if (self->single_metric == FD_NONE) {
    self->single_metric = add_metric (self, "samples");
    settle_undecided (self, FD_NONE, self->single_metric);
  }
  fd_builder_add_weight (self->builder, add_sample (self, callers, frames), self->single_metric, count);
}

/* Whether a line lacks a count that those before it had. A count that lost some digits cannot be told. */
static gboolean
is_half_a_line (const Folded *self, FdSpan line)
{
  gboolean has_two_columns = self->single_metric == FD_NONE && self->undecided->len > 1;
  double count = 0;

  return !take_count (&line, &count) || (has_two_columns && !take_count (&line, &count));
}

/* "Profile of build 2026" would be a stack too. It is a title if it has several words and a gap below it.
 * With only the gap, or with three words and no gap, it may as well be a thread that had no frames, and gets
 * a warning. */
static void
pass_title (FdInput *input, FdBuilder *builder)
{
  FdSpan rest = fd_input_peek (input, FD_PROBE_SIZE);
  FdSpan name = fd_span_trim (fd_span_take_until (&rest, '\n'));
  double count = 0;

  if (!take_count (&name, &count) || !g_ascii_isalpha (name.data[0]) || !fd_span_contains (rest, ";"))
    return;

  g_autofree char *text = fd_span_to_string (name);
  if (strpbrk (text, ";(") || fd_span_contains (rest, text))
    return;

  gboolean has_gap = fd_span_trim (fd_span_take_until (&rest, '\n')).length == 0;
  fd_span_take_until (&rest, '\n');
  has_gap = has_gap && fd_span_trim (fd_span_take_until (&rest, '\n')).length > 0;
  if (has_gap && strchr (text, ' ') && fd_input_next_line (input, &name))
    fd_builder_skip_line (builder, 1);
  else if (has_gap || strchr (text, ' ') != strrchr (text, ' '))
    fd_builder_warn (builder, "%s",
                     _ ("Line 1 ends in a number, so it counts as a stack. If it is a title, remove it."));
}

static gboolean
read_folded (FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (GArray) undecided = g_array_new (FALSE, FALSE, sizeof (UndecidedLine));
  g_autoptr (GString) undecided_text = g_string_new (NULL);
  g_autoptr (GString) last_callers = g_string_new (NULL);
  g_autoptr (GArray) prefixes = g_array_new (FALSE, FALSE, sizeof (Prefix));
  Folded self = { builder, last_callers, prefixes, 0, { 0 }, undecided, undecided_text, FD_NONE };
  double count = 0;

  pass_title (input, builder);
  add_prefix (&self, (Prefix){ 0, FD_ROOT });
  for (FdSpan line; fd_input_next_line (input, &line);) {
    if (is_blank_or_comment (line))
      continue;
    if (fd_input_line_is_unterminated (input) && is_half_a_line (&self, line))
      fd_input_mark_cut_short (input);
    else if (take_count (&line, &count))
      read_stack (&self, fd_span_trim (line), count);
    else
      fd_builder_skip_line (builder, fd_input_get_line_number (input));
  }

  if (self.single_metric == FD_NONE) {
    FdId before = add_metric (&self, "before");

    settle_undecided (&self, before, add_metric (&self, "after"));
    fd_builder_mark_pair (builder);
  }
  fd_id_map_clear (&self.locations);
  return TRUE;
}

static gboolean
probe_folded (FdSpan head)
{
  gboolean goes_on = head.length == FD_PROBE_SIZE;
  guint n_lines = 0;
  guint n_stacks = 0;
  double count = 0;

  while (head.length > 0 && n_lines < LINES_TO_PROBE) {
    FdSpan line = fd_span_trim_end (fd_span_take_until (&head, '\n'));

    if (memchr (line.data, '\0', line.length))
      return FALSE;
    /* A deep stack can be longer than all that we see. */
    if (goes_on && head.length == 0 && n_lines == 0)
      return line.length > 0 && !strchr ("{[<", line.data[0]);
    if (!is_blank_or_comment (line)) {
      n_lines++;
      n_stacks += take_count (&line, &count) ? 1 : 0;
    }
  }
  return n_stacks > 0 && 2 * n_stacks >= n_lines;
}

/* "iterations 5" is a stack of one frame too. */
static gboolean
may_be_notes (FdSpan head)
{
  return !fd_span_contains (head, ";");
}

const FdReader fd_folded_reader = {
  .id = "folded",
  .name = N_ ("Folded stacks"),
  .version = 3,
  .probe = probe_folded,
  .read = read_folded,
  .may_be_notes = may_be_notes,
};
