/* The query, and the flags that set it and spell it out. */

#include "analysis/fd-query.h"

#include "analysis/fd-pattern.h"
#include "base/fd-error.h"
#include "base/fd-span.h"

#include <glib/gi18n.h>

static const char *const groupings[] = { "none", "thread", "process", NULL };
static const char *const scalings[] = { "auto", "none", "total", NULL };
static const char *const shows[] = { "all", "grown", "shrunk", "new", "gone", NULL };
static const char *const side_prefixes[] = { "before-", "after-" };
static const char *const transform_flags[] = {
  "focus", "hide", "hide-library", "drop", "collapse-recursion", "hide-system", "by-library", "by-file", NULL,
};

static const struct {
  const char *flag;
  glong offset;
} switches[] = {
  { "bottom-up", G_STRUCT_OFFSET (FdQuery, bottom_up) },
  { "chart", G_STRUCT_OFFSET (FdQuery, chart) },
  { "exact-names", G_STRUCT_OFFSET (FdQuery, exact_names) },
  { "no-fade", G_STRUCT_OFFSET (FdQuery, no_fade) },
  { "whole-stacks", G_STRUCT_OFFSET (FdQuery, whole_stacks) },
};

static void
clear_transform (gpointer transform)
{
  g_free (((FdTransform *) transform)->pattern);
}

FdQuery *
fd_query_new (void)
{
  FdQuery *self = g_new0 (FdQuery, 1);

  self->sides[FD_BEFORE].to = self->sides[FD_AFTER].to = FD_TO_THE_END;
  self->transforms = g_array_new (FALSE, FALSE, sizeof (FdTransform));
  g_array_set_clear_func (self->transforms, clear_transform);
  self->renames = g_ptr_array_new_with_free_func (g_free);
  self->unmatched = g_ptr_array_new_with_free_func (g_free);
  return self;
}

static void
copy_setting (const char *flag, const char *value, gpointer copy)
{
  fd_query_set (copy, flag, value, NULL);
}

FdQuery *
fd_query_copy (const FdQuery *self)
{
  FdQuery *copy = fd_query_new ();

  fd_query_foreach (self, copy_setting, copy);
  return copy;
}

void
fd_query_free (FdQuery *self)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_free (self->sides[side].thread);
    g_free (self->sides[side].symbols);
    g_clear_pointer (&self->sides[side].skipped_runs, g_array_unref);
  }
  g_free (self->metric);
  g_array_unref (self->transforms);
  g_ptr_array_unref (self->renames);
  g_ptr_array_unref (self->unmatched);
  g_free (self);
}

static gboolean
find_word (const char *const *words, const char *word, guint *index)
{
  for (*index = 0; words[*index]; ++*index)
    if (g_str_equal (words[*index], word))
      return TRUE;
  return FALSE;
}

/* An empty value means none. */
static gboolean
set_text (char **text, const char *value)
{
  char *copy = *value ? g_strdup (value) : NULL;

  g_free (*text);
  *text = copy;
  return TRUE;
}

static gboolean
set_scale (FdQuery *self, const char *value, GError **error)
{
  guint scaling = 0;
  double factor = 0;

  if (!find_word (scalings, value, &scaling) &&
      !(fd_span_to_double (fd_span (value), &factor) && factor >= 1e-12 && factor <= 1e12))
    return fd_fail (error, FD_ERROR_USAGE,
                    _ ("“%s” is not a scale; use auto, none, total or a number above 0"), value);

  self->scaling = scaling;
  self->factor = factor;
  return TRUE;
}

static gboolean
set_least_change (FdQuery *self, const char *value, GError **error)
{
  FdSpan number = fd_span_between (value, value + strlen (value) - g_str_has_suffix (value, "%"));
  double percent = 0;

  if (!fd_span_to_double (number, &percent) || percent < 0 || percent > 100)
    return fd_fail (error, FD_ERROR_USAGE, _ ("“%s” is not a percentage from 0 to 100"), value);
  self->least_change = percent / 100;
  return TRUE;
}

/* An empty value clears the list. */
static gboolean
add_to_list (GPtrArray *list, const char *value)
{
  if (*value == '\0')
    g_ptr_array_set_size (list, 0);
  else if (!g_ptr_array_find_with_equal_func (list, value, g_str_equal, NULL))
    g_ptr_array_add (list, g_strdup (value));
  return TRUE;
}

static gboolean
add_rename (FdQuery *self, const char *value, GError **error)
{
  g_autoptr (FdPattern) pattern = *value ? fd_pattern_new_replacing (value, error) : NULL;

  return (pattern || *value == '\0') && add_to_list (self->renames, value);
}

static gboolean
set_grouping (FdQuery *self, const char *value, GError **error)
{
  guint grouping = 0;

  if (!find_word (groupings, value, &grouping))
    return fd_fail (error, FD_ERROR_USAGE, _ ("cannot group by “%s”; use thread, process or none"), value);
  self->grouping = grouping;
  return TRUE;
}

static gboolean
set_show (FdQuery *self, const char *value, GError **error)
{
  guint show = 0;

  if (!find_word (shows, value, &show))
    return fd_fail (error, FD_ERROR_USAGE, _ ("cannot show “%s”; use all, grown, shrunk, new or gone"),
                    value);
  self->show = show;
  self->chart &= show == FD_SHOW_ALL;
  return TRUE;
}

gboolean
fd_flag_is_transform (const char *flag)
{
  return g_strv_contains (transform_flags, flag);
}

static gboolean
add_transform (FdQuery *self, FdTransformKind kind, const char *pattern, GError **error)
{
  gboolean has_pattern = kind < FD_TRANSFORM_COLLAPSE_RECURSION;

  if (has_pattern && !fd_pattern_check_syntax (pattern, error))
    return FALSE;

  FdTransform transform = { kind, has_pattern ? g_strdup (pattern) : NULL };
  g_array_append_val (self->transforms, transform);
  return TRUE;
}

static gboolean
parse_run (const char *value, guint *run, GError **error)
{
  guint64 number = 0;

  if (!g_ascii_string_to_unsigned (value, 10, 1, G_MAXINT, &number, NULL))
    return fd_fail (error, FD_ERROR_USAGE, _ ("“%s” is not the number of a run; the first is 1"), value);
  *run = (guint) number - 1;
  return TRUE;
}

static int
compare_runs (gconstpointer a, gconstpointer b)
{
  return (int) *(const guint *) a - (int) *(const guint *) b;
}

gboolean
fd_side_query_skips_run (const FdSideQuery *self, guint run)
{
  return self->skipped_runs && g_array_binary_search (self->skipped_runs, &run, compare_runs, NULL);
}

static gboolean
skip_run (FdSideQuery *self, const char *value, GError **error)
{
  guint run = 0;

  if (*value == '\0' || g_str_equal (value, "off")) {
    g_clear_pointer (&self->skipped_runs, g_array_unref);
    return TRUE;
  }
  if (!parse_run (value, &run, error))
    return FALSE;
  if (fd_side_query_skips_run (self, run))
    return TRUE;

  if (self->skipped_runs == NULL)
    self->skipped_runs = g_array_new (FALSE, FALSE, sizeof (guint));
  g_array_append_val (self->skipped_runs, run);
  g_array_sort (self->skipped_runs, compare_runs);
  return TRUE;
}

static gboolean
set_switch (FdQuery *self, gboolean *field, gboolean is_on)
{
  if (is_on && (field == &self->chart || field == &self->bottom_up))
    self->chart = self->bottom_up = FALSE;
  if (is_on && field == &self->chart)
    self->show = FD_SHOW_ALL;
  *field = is_on;
  return TRUE;
}

static gboolean
set_on_side (FdSideQuery *self, const char *flag, const char *value, GError **error)
{
  if (g_str_equal (flag, "from"))
    return fd_parse_time (value, &self->from, error);
  if (g_str_equal (flag, "to"))
    return fd_parse_time (value, &self->to, error);
  if (g_str_equal (flag, "thread"))
    return fd_pattern_check_syntax (value, error) && set_text (&self->thread, value);
  if (g_str_equal (flag, "run"))
    return parse_run (value, &self->run, error);
  if (g_str_equal (flag, "skip-run"))
    return skip_run (self, value, error);
  if (g_str_equal (flag, "symbols"))
    return set_text (&self->symbols, value);
  return fd_fail (error, FD_ERROR_USAGE, _ ("there is no setting “%s”"), flag);
}

gboolean
fd_query_set (FdQuery *self, const char *flag, const char *value, GError **error)
{
  guint kind = 0;

  value = value ? value : "";
  if (g_str_equal (flag, "metric"))
    return set_text (&self->metric, value);
  if (g_str_equal (flag, "scale"))
    return set_scale (self, value, error);
  if (g_str_equal (flag, "min-change"))
    return set_least_change (self, value, error);
  if (g_str_equal (flag, "rename"))
    return add_rename (self, value, error);
  if (g_str_equal (flag, "unmatch"))
    return add_to_list (self->unmatched, value);
  if (g_str_equal (flag, "group"))
    return set_grouping (self, value, error);
  if (g_str_equal (flag, "show"))
    return set_show (self, value, error);
  if (find_word (transform_flags, flag, &kind))
    return add_transform (self, kind, value, error);

  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    if (g_str_equal (flag, switches[i].flag))
      return set_switch (self, G_STRUCT_MEMBER_P (self, switches[i].offset), !g_str_equal (value, "off"));
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    if (g_str_has_prefix (flag, side_prefixes[side]))
      return set_on_side (&self->sides[side], flag + strlen (side_prefixes[side]), value, error);

  return set_on_side (&self->sides[FD_BEFORE], flag, value, error) &&
         set_on_side (&self->sides[FD_AFTER], flag, value, error);
}

static void
foreach_on_side (const FdSideQuery *self, const char *prefix, FdSettingFunc func, gpointer data)
{
  g_autofree char *from = g_strdup_printf ("%" G_GINT64_FORMAT "ns", self->from);
  g_autofree char *to = g_strdup_printf ("%" G_GINT64_FORMAT "ns", self->to);
  g_autofree char *run = g_strdup_printf ("%u", self->run + 1);
  const char *const settings[][2] = {
    { "from", self->from > 0 ? from : NULL },
    { "to", self->to != FD_TO_THE_END ? to : NULL },
    { "thread", self->thread },
    { "run", self->run > 0 ? run : NULL },
    { "symbols", self->symbols },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++) {
    g_autofree char *flag = g_strconcat (prefix, settings[i][0], NULL);

    if (settings[i][1])
      func (flag, settings[i][1], data);
  }
  for (guint i = 0; self->skipped_runs && i < self->skipped_runs->len; i++) {
    g_autofree char *flag = g_strconcat (prefix, "skip-run", NULL);
    g_autofree char *number = g_strdup_printf ("%u", g_array_index (self->skipped_runs, guint, i) + 1);

    func (flag, number, data);
  }
}

static void
foreach_of_shape (const FdQuery *self, FdSettingFunc func, gpointer data)
{
  for (guint i = 0; i < self->renames->len; i++)
    func ("rename", g_ptr_array_index (self->renames, i), data);
  for (guint i = 0; i < self->unmatched->len; i++)
    func ("unmatch", g_ptr_array_index (self->unmatched, i), data);
  if (self->grouping != FD_GROUP_NONE)
    func ("group", groupings[self->grouping], data);
  for (guint i = 0; i < self->transforms->len; i++) {
    const FdTransform *transform = &g_array_index (self->transforms, FdTransform, i);

    func (transform_flags[transform->kind], transform->pattern, data);
  }
}

void
fd_query_foreach (const FdQuery *self, FdSettingFunc func, gpointer data)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (self->metric)
    func ("metric", self->metric, data);
  if (self->scaling == FD_SCALE_NUMBER)
    func ("scale", g_ascii_dtostr (number, sizeof number, self->factor), data);
  else if (self->scaling != FD_SCALE_AUTO)
    func ("scale", scalings[self->scaling], data);
  if (self->least_change > 0)
    func ("min-change", g_ascii_formatd (number, sizeof number, "%.12g", self->least_change * 100), data);

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    foreach_on_side (&self->sides[side], side_prefixes[side], func, data);
  foreach_of_shape (self, func, data);
  if (self->show != FD_SHOW_ALL)
    func ("show", shows[self->show], data);
  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    if (G_STRUCT_MEMBER (gboolean, self, switches[i].offset))
      func (switches[i].flag, NULL, data);
}

static void
spell_setting (const char *flag, const char *value, gpointer text)
{
  g_string_append_printf (text, "%s=%s%c", flag, value ? value : "", '\0');
}

static gboolean
spelled_alike (const FdQuery *self, const FdQuery *other,
               void (*list_settings) (const FdQuery *, FdSettingFunc, gpointer))
{
  g_autoptr (GString) first = g_string_new (NULL);
  g_autoptr (GString) second = g_string_new (NULL);

  list_settings (self, spell_setting, first);
  list_settings (other, spell_setting, second);
  return g_string_equal (first, second);
}

gboolean
fd_query_equal (const FdQuery *self, const FdQuery *other)
{
  return spelled_alike (self, other, fd_query_foreach);
}

gboolean
fd_query_same_shape (const FdQuery *self, const FdQuery *other)
{
  return self->bottom_up == other->bottom_up && self->exact_names == other->exact_names &&
         self->whole_stacks == other->whole_stacks && spelled_alike (self, other, foreach_of_shape);
}

void
fd_query_swap_sides (FdQuery *self)
{
  FdSideQuery before = self->sides[FD_BEFORE];

  self->sides[FD_BEFORE] = self->sides[FD_AFTER];
  self->sides[FD_AFTER] = before;
  if (self->scaling == FD_SCALE_NUMBER)
    self->factor = 1 / self->factor;
}
