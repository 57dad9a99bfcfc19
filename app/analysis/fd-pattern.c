#include "analysis/fd-pattern.h"

#include "model/fd-error.h"
#include "model/fd-text.h"

#include <glib/gi18n.h>
#include <time.h>

/* CPU time, so that neither a busy machine nor a large trace makes a sound pattern give up. */
#define SECONDS_TO_START_WITH 1.0
#define SECONDS_PER_BYTE 0.5e-6

/* Reading that clock takes longer than most matches. */
#define NAMES_BETWEEN_LOOKS 16

#define LONGEST_QUOTE 80

struct FdPattern {
  GRegex *regex;
  double deadline;
  guint n_names;
  gboolean has_given_up;
  char *replacement;
};

GRegex *
fd_regex_new (const char *text, GRegexCompileFlags flags, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GError) cause = NULL;
  GRegex *regex = g_regex_new (valid, flags, 0, &cause);

  if (regex == NULL)
    fd_fail (error, FD_ERROR_USAGE, "%s", cause->message);
  return regex;
}

gboolean
fd_pattern_check_syntax (const char *text, GError **error)
{
  g_autoptr (GRegex) regex = fd_regex_new (text, 0, error);

  return regex != NULL;
}

static double
get_cpu_seconds (void)
{
  struct timespec now = { 0 };

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

FdPattern *
fd_pattern_new (const char *text, GRegexCompileFlags flags, GError **error)
{
  FdPattern pattern = { .regex = fd_regex_new (text, flags, error),
                        .deadline = get_cpu_seconds () + SECONDS_TO_START_WITH };

  return pattern.regex ? g_memdup2 (&pattern, sizeof pattern) : NULL;
}

FdPattern *
fd_pattern_new_replacing (const char *rule, GError **error)
{
  const char *equals = strrchr (rule, '=');
  g_autofree char *text = equals ? g_strndup (rule, (gsize) (equals - rule)) : NULL;
  g_autofree char *replacement = equals ? g_utf8_make_valid (equals + 1, -1) : NULL;
  g_autoptr (GError) cause = NULL;
  FdPattern *self = NULL;

  if (text == NULL || *text == '\0')
    fd_fail (error, FD_ERROR_USAGE, _ ("“%s” is not of the form REGEX=TEXT"), rule);
  else if (!g_regex_check_replacement (replacement, NULL, &cause))
    fd_fail (error, FD_ERROR_USAGE, "%s", cause->message);
  else
    self = fd_pattern_new (text, 0, error);

  if (self)
    self->replacement = g_steal_pointer (&replacement);
  return self;
}

void
fd_pattern_free (FdPattern *self)
{
  g_regex_unref (self->regex);
  g_free (self->replacement);
  g_free (self);
}

/* The library has a limit of its own, but only for one name. */
gboolean
fd_pattern_matches (FdPattern *self, const char *name)
{
  g_autoptr (GError) limit = NULL;

  if (self->has_given_up)
    return FALSE;

  gboolean matches = g_regex_match_full (self->regex, name, -1, 0, 0, NULL, &limit);
  self->deadline += SECONDS_PER_BYTE * (double) strlen (name);
  self->has_given_up =
      limit || (++self->n_names % NAMES_BETWEEN_LOOKS == 0 && get_cpu_seconds () > self->deadline);
  return matches;
}

char *
fd_pattern_replace (FdPattern *self, const char *name)
{
  return fd_pattern_matches (self, name)
             ? g_regex_replace (self->regex, name, -1, 0, self->replacement, 0, NULL)
             : NULL;
}

gboolean
fd_pattern_check (const FdPattern *self, GError **error)
{
  g_autofree char *quote = fd_text_abridge (g_regex_get_pattern (self->regex), LONGEST_QUOTE);

  return !self->has_given_up ||
         fd_fail (error, FD_ERROR_LIMIT,
                  _ ("the regular expression “%s” takes too long; try one with fewer * and +"), quote);
}
