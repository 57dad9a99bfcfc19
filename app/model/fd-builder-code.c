/* Functions, mappings and locations, and naming them late. */

#include "model/fd-builder-private.h"

FdId
fd_builder_function (FdBuilder *self, const FdFunctionInfo *info)
{
  FdProfile *profile = self->profile;
  guint64 key = fd_span_hash (info->name, info->kind);

  key = fd_span_hash (info->file, fd_span_hash (info->library, fd_span_hash (info->mangled, key)));

  FdId id = fd_id_map_lookup (&self->functions, key);
  if (id != FD_NONE)
    return id;

  FD_GROW (profile->functions, profile->n_functions);
  profile->functions[profile->n_functions] = (FdFunction){
    .name = fd_builder_intern (self, info->name),
    .mangled = fd_builder_intern (self, info->mangled),
    .library = fd_builder_intern (self, info->library),
    .file = fd_builder_intern (self, info->file),
    .kind = info->kind,
  };
  fd_id_map_insert (&self->functions, key, profile->n_functions);
  return profile->n_functions++;
}

static guint64
hash_numbers (guint64 first, guint64 second, guint64 third)
{
  const guint64 numbers[] = { first, second, third };

  return fd_span_hash ((FdSpan){ (const char *) numbers, sizeof numbers }, 0);
}

/* Other kinds of id, such as Go's with its slashes, match no binary, and must not become part of a path. */
static const char *
intern_build_id (FdBuilder *self, FdSpan spelling)
{
  g_autofree char *id = g_ascii_strdown (spelling.data, (gssize) spelling.length);

  return fd_builder_intern (self,
                            strspn (id, "0123456789abcdef") == spelling.length ? fd_span (id) : FD_NO_SPAN);
}

FdId
fd_builder_mapping (FdBuilder *self, FdSpan path, FdSpan build_id, guint64 start, guint64 end, guint64 offset)
{
  FdProfile *profile = self->profile;
  guint64 key = fd_span_hash (path, fd_span_hash (build_id, hash_numbers (start, end, offset)));
  FdId id = fd_id_map_lookup (&self->mappings, key);

  if (id != FD_NONE)
    return id;

  FD_GROW (profile->mappings, profile->n_mappings);
  profile->mappings[profile->n_mappings] =
      (FdMapping){ fd_builder_intern (self, path), intern_build_id (self, build_id), start, end, offset };
  fd_id_map_insert (&self->mappings, key, profile->n_mappings);
  return profile->n_mappings++;
}

static FdId
append_location (FdBuilder *self, FdLocation location)
{
  FdProfile *profile = self->profile;

  FD_GROW (profile->locations, profile->n_locations);
  profile->locations[profile->n_locations] = location;
  return profile->n_locations++;
}

FdId
fd_builder_location (FdBuilder *self, const FdLocation *location)
{
  guint64 key = hash_numbers (location->address, fd_id_pair (location->function, location->mapping),
                              fd_id_pair (location->line, location->inlined != FALSE));
  FdId id = fd_id_map_lookup (&self->locations, key);

  if (id == FD_NONE) {
    id = append_location (self, *location);
    fd_id_map_insert (&self->locations, key, id);
  }
  return id;
}

FdId
fd_builder_frame (FdBuilder *self, const FdFunctionInfo *info, guint32 line)
{
  FdLocation location = { .function = fd_builder_function (self, info), .mapping = FD_NONE, .line = line };

  return fd_builder_location (self, &location);
}

FdId
fd_builder_reserve_location (FdBuilder *self)
{
  return append_location (self, (FdLocation){ .function = FD_NONE, .mapping = FD_NONE });
}

void
fd_builder_name_location (FdBuilder *self, FdId location, FdId function, guint32 line)
{
  self->profile->locations[location].function = function;
  self->profile->locations[location].line = line;
}

static FdInlinedFrame *
inlined_frame (FdBuilder *self, FdId index)
{
  return &g_array_index (self->inlined, FdInlinedFrame, index);
}

void
fd_builder_add_inlined (FdBuilder *self, FdId location, FdId function, guint32 line)
{
  FdLocation inlined = self->profile->locations[location];
  FdId first = fd_id_map_lookup (&self->first_inlined, location);
  FdId index = self->inlined->len;

  inlined.function = function;
  inlined.line = line;
  inlined.inlined = TRUE;
  g_array_append_vals (self->inlined, &(FdInlinedFrame){ append_location (self, inlined), FD_NONE, index },
                       1);

  if (first == FD_NONE) {
    fd_id_map_insert (&self->first_inlined, location, index);
  } else {
    inlined_frame (self, inlined_frame (self, first)->last)->next = index;
    inlined_frame (self, first)->last = index;
  }
}

gboolean
fd_builder_has_inlined (FdBuilder *self, FdId location)
{
  return fd_id_map_lookup (&self->first_inlined, location) != FD_NONE;
}

static void
expand_inlined_frames (FdBuilder *self)
{
  FdProfile *profile = self->profile;
  g_auto (FdTrie) old = self->stacks;
  g_autofree FdId *expanded = g_new0 (FdId, old.n);

  fd_trie_init (&self->stacks);
  for (FdId stack = 1; stack < old.n; stack++) {
    FdId first = fd_id_map_lookup (&self->first_inlined, old.key[stack]);

    expanded[stack] = fd_builder_push (self, expanded[old.parent[stack]], old.key[stack]);
    for (FdId i = first; i != FD_NONE; i = inlined_frame (self, i)->next)
      expanded[stack] = fd_builder_push (self, expanded[stack], inlined_frame (self, i)->location);
  }
  for (guint i = 0; i < profile->samples.n; i++)
    profile->samples.stack[i] = expanded[profile->samples.stack[i]];
}

/* An offset into the binary is the same in every run, where the address in memory is not. */
static FdId
function_for_address (FdBuilder *self, const FdLocation *location)
{
  FdMapping mapping = { .path = "" };
  char name[32] = "[unknown]";

  if (location->mapping != FD_NONE)
    mapping = self->profile->mappings[location->mapping];
  if (location->address != 0)
    g_snprintf (name, sizeof name, "0x%" G_GINT64_MODIFIER "x",
                location->address - mapping.start + mapping.offset);

  FdFunctionInfo info = { .name = fd_span (name),
                          .library = fd_span (mapping.path),
                          .kind = FD_FUNCTION_UNNAMED };
  return fd_builder_function (self, &info);
}

void
fd_builder_complete_code (FdBuilder *self)
{
  FdProfile *profile = self->profile;

  if (self->inlined->len > 0)
    expand_inlined_frames (self);
  for (FdId i = 0; i < profile->n_locations; i++)
    if (profile->locations[i].function == FD_NONE)
      profile->locations[i].function = function_for_address (self, &profile->locations[i]);
}
