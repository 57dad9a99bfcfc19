/* Matches a user's regular expression against many names, within a budget of time. */

#include "analysis/fd-pattern.h"

#include "base/fd-error.h"
#include "base/fd-text.h"

#include <glib/gi18n.h>
#include <time.h>

/* GRegex is made of the same library, but offers no way to stop a match. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* CPU time, so that neither a busy machine nor a large trace makes a sound pattern give up. */
#define SECONDS_TO_START_WITH 1.0
#define SECONDS_PER_BYTE 0.5e-6

/* Reading that clock takes longer than most matches. An attempt is a match from one character of a name. */
#define ATTEMPTS_BETWEEN_LOOKS 16

#define LONGEST_QUOTE 80

struct FdPattern {
  GRegex *regex; /* For its syntax errors and its replacements. */
  pcre2_code *code;
  pcre2_match_context *context;
  pcre2_match_data *match;
  double deadline;
  guint n_attempts;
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

/* The library has a limit of its own, but only for one attempt. */
static int
attempt_cb (pcre2_callout_block *block, void *data)
{
  FdPattern *self = data;

  return ++self->n_attempts % ATTEMPTS_BETWEEN_LOOKS == 0 && get_cpu_seconds () > self->deadline
             ? PCRE2_ERROR_CALLOUT
             : 0;
}

/* "(?C)" calls us at each attempt. It cannot stand before a setting such as "(*UCP)", so a pattern that
 * begins with one calls us at every step, which is slower. */
static pcre2_code *
compile (const char *text, guint32 options)
{
  g_autofree char *marked = g_strconcat ("(?C)", text, NULL);
  PCRE2_SIZE failed_at = 0;
  int failure = 0;
  pcre2_code *code =
      pcre2_compile ((PCRE2_SPTR) marked, PCRE2_ZERO_TERMINATED, options, &failure, &failed_at, NULL);

  if (code)
    return code;
  return pcre2_compile ((PCRE2_SPTR) text, PCRE2_ZERO_TERMINATED, options | PCRE2_AUTO_CALLOUT, &failure,
                        &failed_at, NULL);
}

FdPattern *
fd_pattern_new (const char *text, GRegexCompileFlags flags, GError **error)
{
  GRegex *regex = fd_regex_new (text, flags, error);

  if (regex == NULL)
    return NULL;

  FdPattern *self = g_new0 (FdPattern, 1);
  self->regex = regex;
  self->code = compile (g_regex_get_pattern (regex),
                        PCRE2_UTF | PCRE2_UCP | (flags & G_REGEX_CASELESS ? PCRE2_CASELESS : 0));
  self->context = pcre2_match_context_create (NULL);
  self->match = pcre2_match_data_create (1, NULL);
  self->deadline = get_cpu_seconds () + SECONDS_TO_START_WITH;
  self->has_given_up = self->code == NULL;
  pcre2_set_callout (self->context, attempt_cb, self);
  return self;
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
  pcre2_match_data_free (self->match);
  pcre2_match_context_free (self->context);
  pcre2_code_free (self->code);
  g_regex_unref (self->regex);
  g_free (self->replacement);
  g_free (self);
}

gboolean
fd_pattern_matches (FdPattern *self, const char *name)
{
  gsize length = strlen (name);

  if (self->has_given_up)
    return FALSE;

  self->deadline += SECONDS_PER_BYTE * (double) length;

  int result = pcre2_match (self->code, (PCRE2_SPTR) name, length, 0, 0, self->match, self->context);
  self->has_given_up = result < 0 && result != PCRE2_ERROR_NOMATCH;
  return result >= 0;
}

/* Replacing goes on after the first match, and could not be stopped, so the whole of it is tried first. */
static gboolean
finds_all_in_time (FdPattern *self, const char *name)
{
  PCRE2_UCHAR no_room[1];
  PCRE2_SIZE length = sizeof no_room;
  int result = pcre2_substitute (self->code, (PCRE2_SPTR) name, PCRE2_ZERO_TERMINATED, 0,
                                 PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH, NULL,
                                 self->context, (PCRE2_SPTR) "", 0, no_room, &length);

  self->has_given_up = result < 0 && result != PCRE2_ERROR_NOMEMORY;
  return !self->has_given_up;
}

char *
fd_pattern_replace (FdPattern *self, const char *name)
{
  return fd_pattern_matches (self, name) && finds_all_in_time (self, name)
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
