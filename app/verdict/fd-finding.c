/* A finding's figures as text. */

#include "verdict/fd-finding.h"

#include "base/fd-text.h"
#include "model/fd-function-traits.h"
#include "model/fd-short-name.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_NAME 48

/* Code that should have had so many samples gets none once in 20,000 times. A trace has thousands of frames.
 */
#define TELLING_SAMPLES 10

/* A subtree's change is worth a mention if it is off the function's own by more than this part of it. */
#define NOTABLE_DIFFERENCE 0.2

/* The ends of an interval that is narrower than this would read alike. */
#define NARROWEST_INTERVAL 1.001

static void
clear_finding (gpointer data)
{
  FdFinding *self = data;

  g_free (self->raw_runs);
  g_free (self->scaled_runs);
  g_free (self->why);
}

GArray *
fd_finding_array_new (void)
{
  GArray *findings = g_array_new (FALSE, TRUE, sizeof (FdFinding));

  g_array_set_clear_func (findings, clear_finding);
  return findings;
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  double order = fabs (fd_finding_change (b)) - fabs (fd_finding_change (a));

  return order != 0 ? (order > 0) - (order < 0)
                    : strcmp (((const FdFinding *) a)->name, ((const FdFinding *) b)->name);
}

void
fd_finding_array_sort (GArray *findings)
{
  g_array_sort (findings, compare_sizes);
}

gboolean
fd_absence_is_evidence (double share, double n_samples)
{
  return n_samples == 0 || share * n_samples >= TELLING_SAMPLES;
}

static char *
describe_nameless (const char *label)
{
  g_autofree char *place = fd_fit_name (label, LONGEST_NAME);

  g_strstrip (g_strdelimit (place, "[]", ' '));
  /* Translators: This and the next two stand where a function's name would, as in "%s is slower". */
  if (g_str_has_prefix (place, "0x"))
    return g_strdup_printf (_ ("code with no name at %s"), place);
  if (*label == '[' && *place != '\0' && !g_str_has_prefix (place, "unknown"))
    return g_strdup_printf (_ ("code with no name in %s"), place);
  return g_strdup (_ ("code with no name"));
}

/* Python gives every file a "<module>", and every package an "__init__.py". */
char *
fd_name_in_heading (const FdFunction *function, guint max_characters)
{
  g_autofree char *name = fd_fit_name (function->name, max_characters);

  if (function->kind != FD_FUNCTION_SCRIPT || *name != '<' || *function->file == '\0')
    return g_steal_pointer (&name);

  g_autofree char *module = g_str_has_suffix (function->file, "/__init__.py")
                                ? g_path_get_dirname (function->file)
                                : g_strdup (function->file);
  g_autofree char *place = fd_text_abridge (fd_path_tail (module), max_characters);
  /* Translators: A function with no name of its own and its file, as in "<module> in shop.py". */
  return g_strdup_printf (C_ ("function", "%s in %s"), name, place);
}

char *
fd_name_in_sentence (const FdFunction *function)
{
  if (fd_function_is_nameless (function))
    return describe_nameless (function->name);

  /* A Java method goes by its class, without the package. */
  if (function->kind == FD_FUNCTION_MANAGED && !strpbrk (function->name, "( +"))
    return fd_fit_name (fd_path_tail (function->name), LONGEST_NAME);
  return fd_name_in_heading (function, LONGEST_NAME);
}

char *
fd_finding_format_values (const FdFinding *self, FdUnit unit)
{
  g_autofree char *before = fd_format_value (self->values[FD_BEFORE], unit);
  g_autofree char *after = fd_format_value (self->values[FD_AFTER], unit);

  return g_strdup_printf ("%s → %s", before, after);
}

char *
fd_finding_format_growth (const FdFinding *self)
{
  if (self->is_one_sided)
    return g_strdup (self->is_slower ? _ ("new") : _ ("removed"));
  if (self->values[FD_BEFORE] == 0)
    return g_strdup (_ ("from 0"));
  return fd_format_growth (self->values[FD_BEFORE], self->values[FD_AFTER]);
}

char *
fd_finding_format_interval (const FdFinding *self)
{
  if (!isnormal (self->low) || !isnormal (self->high) || self->high / self->low < NARROWEST_INTERVAL)
    return g_strdup ("");

  /* Both ends are written in one way. */
  g_autofree char *high = fd_format_growth (1, self->high);
  g_autofree char *low = g_str_has_prefix (high, "×") && self->low < 10 ? g_strdup_printf ("×%.1f", self->low)
                                                                        : fd_format_growth (1, self->low);
  /* Translators: The ends of an interval, as in "+51% to +84%". */
  return g_strdup_printf (_ ("%s to %s"), low, high);
}

char *
fd_finding_format_share (const FdFinding *self)
{
  g_autofree char *share = fd_format_share (self->share);

  return g_strconcat (self->share > 0 ? "+" : "", share, NULL);
}

char *
fd_finding_format_evidence (const FdFinding *self, FdUnit unit)
{
  double change = fd_finding_change (self);
  g_autofree char *size = fd_format_change (change, unit);
  g_autofree char *interval = fd_finding_format_interval (self);
  g_autofree char *subtree = fd_format_change (self->subtree_change, unit);
  GString *text = g_string_new (NULL);

  g_string_printf (text, *interval ? _ ("%s a run, with a 95%% interval of %s.") : _ ("%s a run."), size,
                   interval);
  if (self->samples[FD_BEFORE] + self->samples[FD_AFTER] > 0)
    g_string_append_printf (g_string_append_c (text, ' '), _ ("Samples: %.0f before, %.0f after."),
                            self->samples[FD_BEFORE], self->samples[FD_AFTER]);
  if (fabs (self->subtree_change - change) > NOTABLE_DIFFERENCE * fabs (change))
    g_string_append_printf (g_string_append_c (text, ' '), _ ("With all that it calls: %s."), subtree);
  return g_string_free (text, FALSE);
}
