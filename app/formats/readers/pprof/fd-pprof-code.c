/* Mappings, functions and locations, and the stacks that are made of them. */

#include "formats/readers/pprof/fd-pprof-private.h"

#include "formats/readers/common/fd-perf-event.h"
#include "model/fd-function-traits.h"

#include <glib/gi18n.h>

/* For a location with more inlined frames than this, looking up where it leads is faster than going there. */
#define LONG_CHAIN 16

typedef struct {
  FdId location;
  gboolean is_dropped;
  guint n_inlined; /* Into it, at any depth. They lie just before it. */
} Frame;

/* How far a sample's stack has been built. */
typedef struct {
  FdId stack;
  gboolean has_kept_frame;
  gboolean has_ended;
} Walk;

struct FdPprofCode {
  FdPprof *pprof;
  GRegex *drop, *keep; /* Or NULL. */

  /* By the file's ids. */
  FdIdMap mappings;  /* The builder's. */
  FdIdMap functions; /* An index into the file's list. */
  FdIdMap locations; /* The index of its outermost frame. */
  GArray *frames;

  GArray *walks;          /* Those that have just passed a long chain. */
  FdIdMap walks_by_start; /* By the stack before the chain, and its outermost frame. */
};

static guint64
number_of (FdSpan part, guint32 field)
{
  return fd_protobuf_find (part, field).value;
}

/* The limit keeps a pattern that backtracks from taking minutes. */
static GRegex *
compile_pattern (FdPprof *pprof, guint32 field)
{
  g_autofree char *pattern =
      fd_span_to_string (fd_pprof_string (pprof, pprof->message, pprof->singles[field].value));
  g_autofree char *whole = g_strdup_printf ("(*LIMIT_MATCH=10000)^(?:%s)$", pattern);
  GRegex *regex = *pattern ? g_regex_new (whole, G_REGEX_RAW, 0, NULL) : NULL;

  if (*pattern && regex == NULL)
    fd_builder_warn (pprof->builder,
                     _ ("The file’s pattern for frames to hide is not valid, and was ignored."));
  return regex;
}

static gboolean
matches (const GRegex *regex, FdSpan name)
{
  return regex && g_regex_match_full (regex, name.data, (gssize) name.length, 0, 0, NULL, NULL);
}

/* The patterns are written for names without their parameters. */
static gboolean
is_dropped (const FdPprofCode *self, FdSpan name)
{
  FdSpan rest = name;
  FdSpan bare = fd_span_take_until (&rest, '(');

  return (matches (self->drop, name) || matches (self->drop, bare)) && !matches (self->keep, name) &&
         !matches (self->keep, bare);
}

static void
read_mapping (FdPprofCode *self, FdSpan part)
{
  FdSpan build_id = fd_pprof_text (self->pprof, part, FD_PPROF_MAPPING_BUILD_ID);
  FdId mapping =
      fd_builder_mapping (self->pprof->builder, fd_pprof_text (self->pprof, part, FD_PPROF_MAPPING_PATH),
                          build_id, number_of (part, FD_PPROF_MAPPING_START),
                          number_of (part, FD_PPROF_MAPPING_END), number_of (part, FD_PPROF_MAPPING_OFFSET));

  fd_id_map_insert (&self->mappings, number_of (part, FD_PPROF_ID), mapping);
}

/* The name is empty if the line has none. */
static FdFunctionInfo
describe_function (FdPprofCode *self, FdSpan line, FdId mapping)
{
  FdPprof *pprof = self->pprof;
  FdId index = fd_id_map_lookup (&self->functions, number_of (line, FD_PPROF_LINE_FUNCTION));

  if (index == FD_NONE) {
    fd_pprof_miss (pprof, line, _ ("a location’s function is not in the file"));
    return (FdFunctionInfo){ .name = FD_NO_SPAN };
  }

  FdSpan part = fd_pprof_item (pprof, FD_PPROF_FUNCTION, index);
  FdSpan name = fd_pprof_text (pprof, part, FD_PPROF_FUNCTION_NAME);
  FdSpan system_name = fd_pprof_text (pprof, part, FD_PPROF_FUNCTION_SYSTEM_NAME);
  FdSpan file = fd_pprof_text (pprof, part, FD_PPROF_FUNCTION_FILE);
  FdSpan library =
      fd_span (mapping == FD_NONE ? "" : fd_builder_peek (pprof->builder)->mappings[mapping].path);
  gboolean has_both = name.length > 0 && fd_span_hash (name, 0) != fd_span_hash (system_name, 0);

  return (FdFunctionInfo){
    .name = name.length > 0 ? name : system_name,
    .mangled = has_both ? system_name : FD_NO_SPAN,
    .library = library,
    .file = file,
    .kind = fd_file_kind (file, fd_perf_library_kind (library)),
  };
}

/* `line` is empty for a location that has none. */
static void
add_frame (FdPprofCode *self, FdLocation location, FdSpan line, guint n_inlined)
{
  FdFunctionInfo info = { .name = FD_NO_SPAN };

  if (line.length > 0)
    info = describe_function (self, line, location.mapping);
  if (info.name.length > 0) {
    location.function = fd_builder_function (self->pprof->builder, &info);
    location.line = (guint32) CLAMP ((gint64) number_of (line, FD_PPROF_LINE_NUMBER), 0, G_MAXINT32);
  }

  Frame frame = { fd_builder_location (self->pprof->builder, &location),
                  info.name.length > 0 && is_dropped (self, info.name), n_inlined };
  g_array_append_val (self->frames, frame);
}

static void
read_location (FdPprofCode *self, FdSpan part)
{
  FdLocation location = {
    .address = number_of (part, FD_PPROF_LOCATION_ADDRESS),
    .function = FD_NONE,
    .mapping = fd_id_map_lookup (&self->mappings, number_of (part, FD_PPROF_LOCATION_MAPPING)),
    .inlined = TRUE,
  };
  FdSpan line = FD_NO_SPAN;
  guint n_inlined = 0;

  /* Every line but the last was inlined into the next. */
  for (FdProtobuf field = fd_protobuf (part); fd_protobuf_next (&field);) {
    if (field.number != FD_PPROF_LOCATION_LINE)
      continue;
    if (line.length > 0)
      add_frame (self, location, line, n_inlined++);
    line = field.bytes;
  }
  location.inlined = FALSE;
  fd_id_map_insert (&self->locations, number_of (part, FD_PPROF_ID), self->frames->len);
  add_frame (self, location, line, n_inlined);
}

FdPprofCode *
fd_pprof_code_new (FdPprof *pprof)
{
  FdPprofCode *self = g_new0 (FdPprofCode, 1);

  self->pprof = pprof;
  self->drop = compile_pattern (pprof, FD_PPROF_DROP_FRAMES);
  self->keep = compile_pattern (pprof, FD_PPROF_KEEP_FRAMES);
  self->frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  self->walks = g_array_new (FALSE, FALSE, sizeof (Walk));

  /* The first frame stands in for locations that were cut off. */
  add_frame (self, (FdLocation){ .function = FD_NONE, .mapping = FD_NONE }, FD_NO_SPAN, 0);
  for (guint i = 0; i < pprof->lists[FD_PPROF_MAPPING]->len; i++)
    read_mapping (self, fd_pprof_item (pprof, FD_PPROF_MAPPING, i));
  for (guint i = 0; i < pprof->lists[FD_PPROF_FUNCTION]->len; i++)
    fd_id_map_insert (&self->functions, number_of (fd_pprof_item (pprof, FD_PPROF_FUNCTION, i), FD_PPROF_ID),
                      i);
  for (guint i = 0; i < pprof->lists[FD_PPROF_LOCATION]->len; i++)
    read_location (self, fd_pprof_item (pprof, FD_PPROF_LOCATION, i));
  return self;
}

void
fd_pprof_code_free (FdPprofCode *self)
{
  g_clear_pointer (&self->drop, g_regex_unref);
  g_clear_pointer (&self->keep, g_regex_unref);
  fd_id_map_clear (&self->mappings);
  fd_id_map_clear (&self->functions);
  fd_id_map_clear (&self->locations);
  g_array_unref (self->frames);
  g_array_unref (self->walks);
  fd_id_map_clear (&self->walks_by_start);
  g_free (self);
}

static const Frame *
outermost_frame (FdPprofCode *self, FdSpan sample, guint64 id)
{
  FdId index = fd_id_map_lookup (&self->locations, id);

  if (G_UNLIKELY (index == FD_NONE)) {
    fd_pprof_miss (self->pprof, sample, _ ("a sample’s location is not in the file"));
    index = 0;
  }
  return &g_array_index (self->frames, Frame, index);
}

/* As in pprof, a dropped frame takes all that it called with it, but only below a frame that is kept. */
static inline void
pass_chain (FdPprofCode *self, Walk *walk, const Frame *outermost)
{
  for (guint i = 0; i <= outermost->n_inlined; i++) {
    const Frame *frame = outermost - i;

    walk->has_ended = frame->is_dropped && walk->has_kept_frame;
    if (walk->has_ended)
      return;
    walk->has_kept_frame |= !frame->is_dropped;
    walk->stack = fd_builder_push (self->pprof->builder, walk->stack, frame->location);
  }
}

static Walk
pass_long_chain (FdPprofCode *self, Walk walk, const Frame *outermost)
{
  guint64 start = fd_id_pair (walk.stack, (FdId) (outermost - &g_array_index (self->frames, Frame, 0)));
  FdId known = fd_id_map_lookup (&self->walks_by_start, start);

  if (known != FD_NONE)
    return g_array_index (self->walks, Walk, known);

  if (fd_builder_has_failed (self->pprof->builder))
    return walk;

  pass_chain (self, &walk, outermost);
  fd_id_map_insert (&self->walks_by_start, start, self->walks->len);
  g_array_append_val (self->walks, walk);
  return walk;
}

FdId
fd_pprof_code_stack (FdPprofCode *self, FdSpan sample, const guint64 *innermost_first, guint n)
{
  Walk walk = { .stack = FD_ROOT };

  while (n > 0 && !walk.has_ended) {
    const Frame *frame = outermost_frame (self, sample, innermost_first[--n]);

    if (frame->n_inlined > LONG_CHAIN)
      walk = pass_long_chain (self, walk, frame);
    else
      pass_chain (self, &walk, frame);
  }
  return walk.stack;
}
