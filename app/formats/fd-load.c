#include "formats/fd-load.h"

#include "formats/fd-reader.h"
#include "formats/fd-wrappers.h"
#include "model/fd-error.h"
#include "model/fd-limits.h"

#include <glib/gi18n.h>

/* Returns the plain input. `layers` owns it, and those in between. */
static FdInput *
unwrap (FdInput *input, GPtrArray *layers, GError **error)
{
  for (FdInput *inside; (inside = fd_unwrap_once (input)); input = inside) {
    g_ptr_array_insert (layers, 0, inside);
    if (layers->len > FD_MAX_WRAPPERS) {
      fd_fail (error, FD_ERROR_LIMIT, _ ("it is wrapped more often than the limit of %u times"),
               FD_MAX_WRAPPERS);
      return NULL;
    }
  }
  return input;
}

static const FdReader *
choose_reader (FdInput *input, GError **error)
{
  FdSpan head = fd_input_peek (input, FD_PROBE_SIZE);
  const FdReader *reader = fd_reader_for_content (head);

  if (reader || !fd_input_check (input, error))
    return reader;

  if (fd_input_is_cut_short (input))
    fd_fail (error, FD_ERROR_DAMAGED, _ ("the file was cut short before anything that can be read"));
  else if (fd_span_trim (head).length == 0)
    fd_fail (error, FD_ERROR_FORMAT, _ ("the file is empty"));
  else
    fd_fail (error, FD_ERROR_FORMAT, _ ("this is not a trace in any format that Flamediff reads"));
  return NULL;
}

static gboolean
run_reader (const FdReader *reader, FdInput *input, FdBuilder *builder, GError **error)
{
  g_autoptr (GError) reader_error = NULL;

  fd_input_watch (input, builder);
  gboolean succeeded = reader->read (input, builder, &reader_error);
  fd_input_watch (input, NULL);

  /* When the input or the builder stopped, the reader only saw an early end, and they know why. */
  if (!fd_input_check (input, error))
    return FALSE;
  if (!succeeded && !fd_builder_has_failed (builder)) {
    g_propagate_error (error, g_steal_pointer (&reader_error));
    return FALSE;
  }
  if (fd_input_is_cut_short (input))
    fd_builder_warn (builder, _ ("The file was cut short; this is the part that could be read."));
  return TRUE;
}

FdProfile *
fd_load_profile (FdInput *input, const char *origin, const FdLoadOptions *options, GError **error)
{
  g_autoptr (GPtrArray) layers = g_ptr_array_new_with_free_func ((GDestroyNotify) fd_input_free);
  FdInput *plain = unwrap (input, layers, error);
  const FdReader *reader = plain ? choose_reader (plain, error) : NULL;

  if (reader == NULL)
    return NULL;

  g_autoptr (FdBuilder) builder = fd_builder_new (reader->id, origin);
  return run_reader (reader, plain, builder, error) ? fd_builder_finish (builder, error) : NULL;
}

FdTrace *
fd_load_trace (const char *path, const FdLoadOptions *options, GError **error)
{
  gboolean is_stdin = g_str_equal (path, "-");
  g_autofree char *origin = is_stdin ? NULL : g_canonicalize_filename (path, NULL);
  g_autofree char *shown = is_stdin ? g_strdup (_ ("standard input")) : g_filename_display_name (path);
  g_autoptr (FdInput) input = fd_input_open (path, options->progress, error);
  g_autoptr (FdProfile) profile = input ? fd_load_profile (input, origin, options, error) : NULL;

  if (profile == NULL) {
    g_prefix_error (error, "%s: ", shown);
    return NULL;
  }

  FdTrace *trace = fd_trace_new (fd_path_tail (shown));
  fd_trace_add_run (trace, profile);
  return trace;
}
