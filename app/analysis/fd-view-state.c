/* The view state, and the settings that set it and spell it out. */

#include "analysis/fd-view-state.h"

#include "base/fd-error.h"
#include "base/fd-span.h"

#include <glib/gi18n.h>

static const struct {
  const char *id;
  const char *alias; /* What bench-flame-diff calls it. */
} views[] = {
  [FD_VIEW_DIFF] = { "diff", NULL },
  [FD_VIEW_DIFF_BEFORE] = { "diff-before", "base-vs-curr" },
  [FD_VIEW_DIFF_AFTER] = { "diff-after", "curr-vs-base" },
  [FD_VIEW_BEFORE] = { "before", "base" },
  [FD_VIEW_AFTER] = { "after", "curr" },
  [FD_VIEW_SIDE_BY_SIDE] = { "side-by-side", NULL },
};

const char *
fd_view_id (FdView view)
{
  return views[view].id;
}

FdViewState *
fd_view_state_new (void)
{
  FdViewState *self = g_new0 (FdViewState, 1);

  self->span = 1;
  return self;
}

FdViewState *
fd_view_state_copy (const FdViewState *self)
{
  FdViewState *copy = g_memdup2 (self, sizeof *self);

  copy->search = g_strdup (self->search);
  copy->pane = g_strdup (self->pane);
  copy->zoom = g_strdupv (self->zoom);
  copy->selection = g_strdupv (self->selection);
  return copy;
}

void
fd_view_state_free (FdViewState *self)
{
  g_free (self->search);
  g_free (self->pane);
  g_strfreev (self->zoom);
  g_strfreev (self->selection);
  g_free (self);
}

void
fd_view_state_take_position (FdViewState *self, FdViewState *other)
{
  g_strfreev (self->zoom);
  g_strfreev (self->selection);
  self->zoom = g_steal_pointer (&other->zoom);
  self->selection = g_steal_pointer (&other->selection);
  self->left = other->left;
  self->span = other->span;
}

static gboolean
set_view (FdViewState *self, const char *id, GError **error)
{
  for (FdView view = 0; view < FD_N_VIEWS; view++) {
    if (g_str_equal (id, views[view].id) || g_strcmp0 (id, views[view].alias) == 0) {
      self->view = view;
      return TRUE;
    }
  }
  return fd_fail (error, FD_ERROR_USAGE,
                  _ ("“%s” is not a view; use diff, diff-before, diff-after, before, after or side-by-side"),
                  id);
}

static gboolean
choose (const char *value, const char *first, const char *second, gboolean *is_second, GError **error)
{
  if (!g_str_equal (value, first) && !g_str_equal (value, second))
    return fd_fail (error, FD_ERROR_USAGE, _ ("“%s” is neither “%s” nor “%s”"), value, first, second);
  *is_second = g_str_equal (value, second);
  return TRUE;
}

static gboolean
set_color_by (FdViewState *self, const char *value, GError **error)
{
  gboolean by_self = self->color_by == FD_SELF;
  gboolean is_valid = choose (value, "total", "self", &by_self, error);

  self->color_by = by_self ? FD_SELF : FD_TOTAL;
  return is_valid;
}

static gboolean
set_text (char **text, const char *value)
{
  g_free (*text);
  *text = *value ? g_strdup (value) : NULL;
  return TRUE;
}

static gboolean
set_number (double *number, const char *value, GError **error)
{
  return fd_span_to_double (fd_span (value), number) ||
         fd_fail (error, FD_ERROR_USAGE, _ ("“%s” is not a number"), value);
}

static gboolean
extend_path (GStrv *path, const char *name)
{
  guint length = *path ? g_strv_length (*path) : 0;

  *path = g_renew (char *, *path, length + 2);
  (*path)[length] = g_strdup (name);
  (*path)[length + 1] = NULL;
  return TRUE;
}

gboolean
fd_view_state_set (FdViewState *self, const char *setting, const char *value, GError **error)
{
  value = value ? value : "";
  if (g_str_equal (setting, "view"))
    return set_view (self, value, error);
  if (g_str_equal (setting, "color-by"))
    return set_color_by (self, value, error);
  if (g_str_equal (setting, "root"))
    return choose (value, "top", "bottom", &self->root_at_bottom, error);
  if (g_str_equal (setting, "order"))
    return choose (value, "weight", "name", &self->by_name, error);
  if (g_str_equal (setting, "search"))
    return set_text (&self->search, value);
  if (g_str_equal (setting, "pane"))
    return set_text (&self->pane, value);
  if (g_str_equal (setting, "left"))
    return set_number (&self->left, value, error);
  if (g_str_equal (setting, "span"))
    return set_number (&self->span, value, error);
  if (g_str_equal (setting, "zoom-frame"))
    return extend_path (&self->zoom, value);
  if (g_str_equal (setting, "selected-frame"))
    return extend_path (&self->selection, value);
  return fd_fail (error, FD_ERROR_USAGE, _ ("there is no setting “%s”"), setting);
}

void
fd_view_state_foreach (const FdViewState *self, FdSettingFunc func, gpointer data)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (self->view != FD_VIEW_DIFF)
    func ("view", fd_view_id (self->view), data);
  if (self->color_by == FD_SELF)
    func ("color-by", "self", data);
  if (self->root_at_bottom)
    func ("root", "bottom", data);
  if (self->by_name)
    func ("order", "name", data);
  if (self->search)
    func ("search", self->search, data);
  if (self->pane)
    func ("pane", self->pane, data);
  if (self->left != 0 || self->span != 1) {
    func ("left", g_ascii_dtostr (number, sizeof number, self->left), data);
    func ("span", g_ascii_dtostr (number, sizeof number, self->span), data);
  }
  for (GStrv name = self->zoom; name && *name; name++)
    func ("zoom-frame", *name, data);
  for (GStrv name = self->selection; name && *name; name++)
    func ("selected-frame", *name, data);
}
