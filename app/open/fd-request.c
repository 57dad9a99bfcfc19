/* What someone asked to open, and its way to the process that has the windows. */

#include "open/fd-request.h"

#include "open/fd-open-path.h"

FdRequest *
fd_request_new (void)
{
  FdRequest *self = g_new0 (FdRequest, 1);

  for (FdSide side = 0; side < FD_N_SIDES; side++)
    self->paths[side] = g_ptr_array_new_with_free_func (g_free);
  self->query = fd_query_new ();
  self->view = fd_view_state_new ();
  self->flags = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
fd_request_free (FdRequest *self)
{
  g_clear_pointer (&self->before, fd_trace_unref);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    g_ptr_array_unref (self->paths[side]);
  fd_query_free (self->query);
  fd_view_state_free (self->view);
  g_ptr_array_unref (self->flags);
  g_free (self);
}

void
fd_request_reset (FdRequest *self)
{
  g_autoptr (FdRequest) other = fd_request_new ();
  FdRequest old = *self;

  *self = *other;
  *other = old;
}

static gboolean
note_flag (FdRequest *self, const char *flag, const char *value)
{
  g_ptr_array_add (self->flags, g_strdup (flag));
  g_ptr_array_add (self->flags, g_strdup (value ? value : ""));
  return TRUE;
}

/* A transform has no default, and must not be applied twice. */
gboolean
fd_request_set_query (FdRequest *self, const char *flag, const char *value, GError **error)
{
  guint n_transforms = self->query->transforms->len;

  return fd_query_set (self->query, flag, value, error) &&
         (self->query->transforms->len > n_transforms || note_flag (self, flag, value));
}

gboolean
fd_request_set_view (FdRequest *self, const char *flag, const char *value, GError **error)
{
  return fd_view_state_set (self->view, flag, value, error) && note_flag (self, flag, value);
}

static void
set_query (const char *flag, const char *value, gpointer query)
{
  fd_query_set (query, flag, value, NULL);
}

static void
set_view (const char *setting, const char *value, gpointer view)
{
  fd_view_state_set (view, setting, value, NULL);
}

void
fd_request_apply (const FdRequest *self, FdQuery *query, FdViewState *view)
{
  for (guint i = 0; i + 1 < self->flags->len; i += 2)
    if (!fd_query_set (query, self->flags->pdata[i], self->flags->pdata[i + 1], NULL))
      fd_view_state_set (view, self->flags->pdata[i], self->flags->pdata[i + 1], NULL);

  if (self->view->zoom)
    g_clear_pointer (&view->zoom, g_strfreev);
  if (self->view->selection)
    g_clear_pointer (&view->selection, g_strfreev);
  fd_query_foreach (self->query, set_query, query);
  fd_view_state_foreach (self->view, set_view, view);
}

void
fd_request_add_path (FdRequest *self, FdSide side, const char *given)
{
  g_ptr_array_add (self->paths[side], g_strdup (given));
}

gboolean
fd_request_reads_stdin (const FdRequest *self)
{
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    for (guint i = 0; i < self->paths[side]->len; i++)
      if (fd_path_is_pipe (g_ptr_array_index (self->paths[side], i)))
        return TRUE;
  return FALSE;
}

static GVariant *
paths_to_variant (const GPtrArray *paths)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_BYTESTRING_ARRAY);
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *given = fd_path_resolve (g_ptr_array_index (paths, i));
    g_autofree char *path =
        g_str_equal (given, "-") ? g_strdup (given) : g_canonicalize_filename (given, NULL);

    g_variant_builder_add (&builder, "^ay", path);
  }
  return g_variant_builder_end (&builder);
}

static void
add_setting (const char *flag, const char *value, gpointer builder)
{
  g_autofree char *path = g_str_has_suffix (flag, "symbols") ? g_canonicalize_filename (value, NULL) : NULL;

  g_variant_builder_add (builder, "(^ay^ay)", flag, path ? path : value ? value : "");
}

GVariant *
fd_request_to_variant (const FdRequest *self)
{
  GVariantBuilder query;
  GVariantBuilder view;

  g_variant_builder_init (&query, G_VARIANT_TYPE ("a(ayay)"));
  g_variant_builder_init (&view, G_VARIANT_TYPE ("a(ayay)"));
  fd_query_foreach (self->query, add_setting, &query);
  fd_view_state_foreach (self->view, add_setting, &view);
  return g_variant_new (
      "(@aay@aaya(ayay)a(ayay)@aayu)", paths_to_variant (self->paths[FD_BEFORE]),
      paths_to_variant (self->paths[FD_AFTER]), &query, &view,
      g_variant_new_bytestring_array ((const char *const *) self->flags->pdata, self->flags->len),
      self->files_are);
}

FdRequest *
fd_request_new_from_variant (GVariant *variant)
{
  FdRequest *self = fd_request_new ();
  g_autoptr (GVariantIter) before = NULL;
  g_autoptr (GVariantIter) after = NULL;
  g_autoptr (GVariantIter) query = NULL;
  g_autoptr (GVariantIter) view = NULL;
  g_autoptr (GVariantIter) flags = NULL;
  const char *flag = NULL;
  const char *value = NULL;

  g_variant_get (variant, FD_REQUEST_VARIANT_TYPE, &before, &after, &query, &view, &flags, &self->files_are);
  while (g_variant_iter_next (before, "^&ay", &value))
    fd_request_add_path (self, FD_BEFORE, value);
  while (g_variant_iter_next (after, "^&ay", &value))
    fd_request_add_path (self, FD_AFTER, value);
  while (g_variant_iter_next (query, "(^&ay^&ay)", &flag, &value))
    fd_query_set (self->query, flag, value, NULL);
  while (g_variant_iter_next (view, "(^&ay^&ay)", &flag, &value))
    fd_view_state_set (self->view, flag, value, NULL);
  while (g_variant_iter_next (flags, "^&ay", &value))
    g_ptr_array_add (self->flags, g_strdup (value));
  return self;
}
