#include "analysis/matching/fd-match.h"

#include "model/fd-text.h"

#include <glib/gi18n.h>

static const struct {
  const char *id;
  const char *title;
} kinds[] = {
  [FD_MATCH_SPELLING] = { "spelling", N_ ("Same function") },
  [FD_MATCH_RENAMED] = { "renamed", N_ ("Renamed") },
  [FD_MATCH_MOVED] = { "moved", N_ ("Moved") },
  [FD_MATCH_INLINED] = { "inlined", N_ ("Inlined") },
  [FD_MATCH_OUTLINED] = { "outlined", N_ ("No longer inlined") },
  [FD_MATCH_WRAPPER_ADDED] = { "wrapper-added", N_ ("Wrapper added") },
  [FD_MATCH_WRAPPER_REMOVED] = { "wrapper-removed", N_ ("Wrapper removed") },
};

const char *
fd_match_kind_id (FdMatchKind kind)
{
  return kinds[kind].id;
}

const char *
fd_match_kind_title (FdMatchKind kind)
{
  return _ (kinds[kind].title);
}

char *
fd_match_describe (const FdMatch *self)
{
  const char *before = self->names[FD_BEFORE];
  const char *after = self->names[FD_AFTER];
  g_autofree char *text = NULL;

  if (before && after)
    text = g_strdup_printf ("%s → %s", before, after);
  else if (self->caller)
    text = g_strdup_printf (_ ("%s, called by %s"), before ? before : after, self->caller);
  return fd_text_printable (text ? text : before ? before : after);
}

char *
fd_matches_dup_heading (const GArray *matches, guint most)
{
  if (matches->len > most)
    return g_strdup_printf (_ ("Matched across the builds (%u of %u)"), most, matches->len);
  return g_strdup_printf (_ ("Matched across the builds (%u)"), matches->len);
}
