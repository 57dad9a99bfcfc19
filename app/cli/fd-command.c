#include "cli/fd-command.h"

#include "cli/fd-flags.h"
#include "cli/fd-terminal.h"
#include "library/fd-derived-trace.h"
#include "library/fd-source.h"
#include "model/fd-error.h"

#include <glib/gi18n.h>

static void
mark_versus (GStrv arguments)
{
  for (; *arguments; arguments++) {
    if (g_str_equal (*arguments, "--vs")) {
      g_free (*arguments);
      *arguments = g_strdup (FD_VERSUS);
    }
  }
}

/* GOption leaves the program's name, and the "--" that ends the options if options follow it. */
static GStrv
dup_operands (GStrv parsed)
{
  g_autoptr (GStrvBuilder) operands = g_strv_builder_new ();
  gboolean has_passed_separator = FALSE;

  while (*++parsed) {
    if (has_passed_separator || !g_str_equal (*parsed, "--"))
      g_strv_builder_add (operands, *parsed);
    else
      has_passed_separator = TRUE;
  }
  return g_strv_builder_end (operands);
}

/* What the capitals in a command's usage stand for, or NULL. */
static const char *
explain_parameters (const FdCommand *command)
{
  if (strstr (command->parameters, "SIDES"))
    return _ (FD_SIDES_HELP);
  return strstr (command->parameters, "TRACE") ? _ (FD_TRACE_HELP) : NULL;
}

static gboolean
parse_flags (FdCall *self, const GArray *flags, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (self->command->parameters);
  g_auto (GStrv) parsed = g_steal_pointer (&self->arguments);
  g_autoptr (GError) cause = NULL;
  g_autofree char *summary =
      g_strjoin ("\n\n", _ (self->command->summary), explain_parameters (self->command), NULL);

  g_option_context_set_summary (context, summary);
  g_option_context_set_main_group (context, g_option_group_new (NULL, NULL, NULL, self->request, NULL));
  g_option_context_add_main_entries (context, &g_array_index (flags, GOptionEntry, 0), GETTEXT_PACKAGE);

  mark_versus (parsed);
  if (!g_option_context_parse_strv (context, &parsed, &cause))
    return fd_fail (error, FD_ERROR_USAGE, _ ("%s; see “%s --help”"), cause->message, g_get_prgname ());

  self->arguments = dup_operands (parsed);
  return TRUE;
}

gboolean
fd_call_parse (FdCall *self, const GOptionEntry *entries, FdFlagSets shared, GError **error)
{
  g_autoptr (GArray) flags = g_array_new (TRUE, FALSE, sizeof (GOptionEntry));

  fd_list_flags (self->flag_list ? self->flag_list : flags, entries, shared);
  return self->flag_list == NULL && parse_flags (self, flags, error);
}

gboolean
fd_call_fail_usage (const FdCall *self, const char *problem, GError **error)
{
  g_autofree char *usage =
      g_strjoin ("\n", self->command->parameters, explain_parameters (self->command), NULL);

  return fd_fail (error, FD_ERROR_USAGE, _ ("%s; usage: %s %s"), problem, g_get_prgname (), usage);
}

gboolean
fd_call_take_trace (FdCall *self, GError **error)
{
  if (self->arguments[0] == NULL || g_strv_contains ((const char *const *) self->arguments, FD_VERSUS))
    return fd_call_fail_usage (self, _ ("give one trace"), error);

  for (GStrv argument = self->arguments; *argument; argument++)
    fd_request_add_source (self->request, FD_BEFORE, *argument);
  return TRUE;
}

static guint
count_of (GStrv arguments, const char *word)
{
  guint count = 0;

  for (; *arguments; arguments++)
    count += g_str_equal (*arguments, word) ? 1 : 0;
  return count;
}

gboolean
fd_call_take_sides (FdCall *self, GError **error)
{
  guint n_versus = count_of (self->arguments, FD_VERSUS);
  GPtrArray *const *sources = self->request->sources;
  FdSide side = FD_BEFORE;

  if (n_versus > 1 || (n_versus == 0 && g_strv_length (self->arguments) > 2))
    return fd_call_fail_usage (self, _ ("put one --vs between the runs of Before and those of After"), error);
  if (count_of (self->arguments, "-") > 1)
    return fd_fail (error, FD_ERROR_USAGE, _ ("standard input can be read only once"));

  for (GStrv argument = self->arguments; *argument; argument++) {
    gboolean is_versus = g_str_equal (*argument, FD_VERSUS);

    if (!is_versus)
      fd_request_add_source (self->request, side, *argument);
    if (is_versus || n_versus == 0)
      side = FD_AFTER;
  }
  if (n_versus == 1 && (sources[FD_BEFORE]->len == 0 || sources[FD_AFTER]->len == 0))
    return fd_call_fail_usage (self, _ ("give traces on both sides of --vs"), error);
  return TRUE;
}

FdDocument *
fd_call_open (FdCall *self, GError **error)
{
  g_autoptr (FdProgress) progress = fd_progress_new ();
  g_autoptr (FdProgressLine) line = fd_progress_line_show (progress);

  return fd_document_open (self->request, progress, error);
}

void
fd_call_tell_sides_apart (const FdCall *self, FdDocument *document)
{
  GPtrArray *const *sources = self->request->sources;
  FdTrace **traces = document->traces;

  if (sources[FD_AFTER]->len == 0 || !g_str_equal (traces[FD_BEFORE]->name, traces[FD_AFTER]->name) ||
      g_str_equal (sources[FD_BEFORE]->pdata[0], sources[FD_AFTER]->pdata[0]))
    return;

  for (FdSide side = 0; side < FD_N_SIDES; side++) {
    g_autofree char *name = g_filename_display_name (sources[side]->pdata[0]);
    g_autoptr (FdTrace) old = traces[side];

    traces[side] = old->saved_path ? fd_trace_ref (old) : fd_trace_new_renamed (old, name);
  }
}

FdDocument *
fd_call_open_comparison (FdCall *self, GError **error)
{
  g_autoptr (FdDocument) document = fd_call_open (self, error);

  if (document == NULL)
    return NULL;

  fd_document_split_pair (document);
  fd_call_tell_sides_apart (self, document);
  if (document->traces[FD_BEFORE] && document->traces[FD_AFTER])
    return g_steal_pointer (&document);

  fd_call_fail_usage (self, _ ("give two traces to compare"), error);
  return NULL;
}

FdAnalysis *
fd_call_analyse (const FdDocument *document, GError **error)
{
  FdAnalysis *analysis = fd_analysis_new (document->traces[FD_BEFORE], document->traces[FD_AFTER],
                                          document->query, NULL, NULL, error);

  for (guint i = 0; analysis && i < analysis->notes->len; i++)
    fd_terminal_tell (g_ptr_array_index (analysis->notes, i));
  return analysis;
}
