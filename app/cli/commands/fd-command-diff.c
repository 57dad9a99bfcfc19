/* `flamediff diff`: compares two traces, in the window or in a file. */

#include "base/fd-error.h"
#include "cli/fd-export-flags.h"
#include "cli/fd-loading.h"
#include "cli/fd-saved-items.h"
#include "cli/fd-terminal.h"
#include "open/fd-microbenchmark.h"

#include <glib/gi18n.h>

#define NO_ID G_MININT

/* bench-flame-diff's ways of giving a side. */
static struct {
  char *files[FD_N_SIDES];
  int ids[FD_N_SIDES];
  GPtrArray *traces; /* The library's, listed once so that ids keep their meaning. */
  gboolean are_shown;
} flags = { .ids = { NO_ID, NO_ID } };

static const GOptionEntry entries[] = {
  { "before-file", 0, 0, G_OPTION_ARG_FILENAME, &flags.files[FD_BEFORE], N_ ("Before is this file"), "FILE" },
  { "before-id", 0, 0, G_OPTION_ARG_INT, &flags.ids[FD_BEFORE], N_ ("Before is the saved trace with this id"),
    "N" },
  { "after-file", 0, 0, G_OPTION_ARG_FILENAME, &flags.files[FD_AFTER], N_ ("After is this file"), "FILE" },
  { "after-id", 0, 0, G_OPTION_ARG_INT, &flags.ids[FD_AFTER], N_ ("After is the saved trace with this id"),
    "N" },
  G_OPTION_ENTRY_NULL,
};

static gboolean
is_given (FdSide side)
{
  return flags.files[side] || flags.ids[side] != NO_ID;
}

static gboolean
ask_for_id (FdSide side, GError **error)
{
  /* The two newest are the usual pair. */
  guint usual = side == FD_BEFORE && !is_given (FD_AFTER) ? MIN (2, flags.traces->len) : 1;

  if (flags.traces->len == 0)
    return fd_fail (error, FD_ERROR_USAGE, _ ("there are no saved traces; save one with “flamediff save”"));
  if (!flags.are_shown)
    fd_print_entries (flags.traces, FD_STORED_TRACE);
  flags.are_shown = TRUE;
  flags.ids[side] =
      (int) fd_prompt_id (side == FD_BEFORE ? _ ("Id of the Before trace") : _ ("Id of the After trace"),
                          flags.traces->len, usual, error);
  return flags.ids[side] > 0;
}

static gboolean
take_side (FdInvocation *invocation, FdSide side, GError **error)
{
  if (flags.files[side] && flags.ids[side] != NO_ID)
    return fd_invocation_fail_usage (invocation, _ ("give each side by its file or by its id, not both"),
                                     error);
  if (flags.files[side]) {
    fd_request_add_path (invocation->request, side, flags.files[side]);
    return TRUE;
  }

  if (flags.ids[side] == NO_ID && !fd_can_prompt ())
    return fd_invocation_fail_usage (invocation, _ ("give two traces to compare"), error);
  if (flags.traces == NULL && (flags.traces = fd_library_list (FD_STORED_TRACE, error)) == NULL)
    return FALSE;
  if (flags.ids[side] == NO_ID && !ask_for_id (side, error))
    return FALSE;
  if (flags.ids[side] < 1 || (guint) flags.ids[side] > flags.traces->len)
    return fd_fail (error, FD_ERROR_USAGE, _ ("no saved trace has the id %d; see “flamediff list”"),
                    flags.ids[side]);

  fd_request_add_path (invocation->request, side,
                       ((FdLibraryEntry *) flags.traces->pdata[flags.ids[side] - 1])->path);
  return TRUE;
}

/* A lone argument is the side that no flag gives; with no such flag, it may hold both. */
static gboolean
take_sides (FdInvocation *invocation, GError **error)
{
  guint n_given = (guint) (is_given (FD_BEFORE) + is_given (FD_AFTER));
  guint n_arguments = g_strv_length (invocation->arguments);

  if (n_given == 0 && n_arguments > 0)
    return fd_invocation_take_sides (invocation, error);
  if (n_given + n_arguments > FD_N_SIDES)
    return fd_invocation_fail_usage (invocation, _ ("a side was given twice"), error);
  if (n_arguments == 1)
    flags.files[is_given (FD_BEFORE) ? FD_AFTER : FD_BEFORE] = g_strdup (invocation->arguments[0]);
  return take_side (invocation, FD_BEFORE, error) && take_side (invocation, FD_AFTER, error);
}

/* Only loading tells whether a lone argument holds both sides. */
static FdDocument *
open_both (FdInvocation *invocation, GError **error)
{
  g_autoptr (FdDocument) document = fd_invocation_open (invocation, error);

  if (document == NULL)
    return NULL;

  fd_document_split_pair (document);
  if (document->traces[FD_AFTER])
    return g_steal_pointer (&document);
  return take_side (invocation, FD_AFTER, error) ? fd_invocation_open (invocation, error) : NULL;
}

static void
print_results (const FdDocument *document)
{
  g_auto (GStrv) lines = fd_describe_results (document->traces[FD_BEFORE], document->traces[FD_AFTER]);

  for (GStrv line = lines; *line; line++)
    fd_terminal_say ("%s", *line);
}

/* The saved file has the query and the view, so the window is asked for nothing else. */
static gboolean
save (FdInvocation *invocation, const FdDocument *document, GError **error)
{
  g_autofree char *path = NULL;
  g_autofree char *name = fd_library_save (document, NULL, FD_SAVE_NUMBER, &path, error);

  if (name == NULL)
    return FALSE;

  fd_terminal_say (_ ("Saved the comparison as “%s”."), name);
  fd_request_reset (invocation->request);
  fd_request_add_path (invocation->request, FD_BEFORE, path);
  return TRUE;
}

static gboolean
run_diff (FdInvocation *invocation, GError **error)
{
  if (!fd_check_export_flags (TRUE, error) || !take_sides (invocation, error))
    return FALSE;

  invocation->request->keeps_pipes = fd_get_output () == NULL || fd_wants_originals ();

  g_autoptr (FdDocument) document = open_both (invocation, error);
  if (document == NULL)
    return FALSE;

  print_results (document);
  if (fd_get_output ())
    return fd_export_document (document, invocation->request, error);

  if (!fd_document_check_query (document, error))
    return FALSE;

  invocation->opens_window = document->saved_path != NULL || save (invocation, document, error);
  return invocation->opens_window;
}

const FdCommand fd_diff_command = {
  "diff",
  "SIDES [-o FILE]",
  N_ ("Compare two traces, in the window or in a file"),
  run_diff,
  "old.data new.data -o diff.svg",
  entries,
  { &fd_export_flags, FD_VIEW_FLAGS },
};
