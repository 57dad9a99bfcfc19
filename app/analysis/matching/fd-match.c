#include "analysis/matching/fd-match.h"

#include "base/fd-text.h"
#include "model/fd-short-name.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 48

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

/* Names that differ only in what shortening drops stay whole. */
static char *
describe_pair (const char *before, const char *after)
{
  g_autofree char *short_before = fd_fit_name (before, LONGEST_NAME);
  g_autofree char *short_after = fd_fit_name (after, LONGEST_NAME);
  g_autofree char *text = g_str_equal (short_before, short_after)
                              ? g_strdup_printf ("%s → %s", before, after)
                              : g_strdup_printf ("%s → %s", short_before, short_after);

  return fd_text_printable (text);
}

char *
fd_match_describe (const FdMatch *self)
{
  const char *before = self->names[FD_BEFORE];
  const char *after = self->names[FD_AFTER];

  if (before && after)
    return describe_pair (before, after);

  g_autofree char *name = fd_fit_name (before ? before : after, LONGEST_NAME);
  g_autofree char *caller = self->caller ? fd_fit_name (self->caller, LONGEST_NAME) : NULL;
  return caller ? g_strdup_printf (_ ("%s, called by %s"), name, caller) : g_steal_pointer (&name);
}

char *
fd_matches_dup_heading (const GArray *matches, guint most)
{
  if (matches->len > most)
    return g_strdup_printf (_ ("Matched across the builds (%u of %u)"), most, matches->len);
  return g_strdup_printf (_ ("Matched across the builds (%u)"), matches->len);
}
