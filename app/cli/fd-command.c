#include "cli/fd-command.h"

#include "base/fd-error.h"
#include "cli/fd-query-flags.h"

#include <glib/gi18n.h>
#include <stdlib.h>

static void
add_entries (FdCall *self, GOptionGroup *group, const GOptionEntry *entries)
{
  if (entries)
    g_option_group_add_entries (group, entries);
  for (; entries && entries->long_name; entries++)
    g_array_append_vals (self->flags, entries, 1);
}

static GOptionGroup *
add_group (FdCall *self, const char *title, gpointer data)
{
  GOptionGroup *group = g_option_group_new (title, title, title, data, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_context_add_group (self->context, group);
  return group;
}

FdCall *
fd_call_new (const FdCommand *command, const char *const *arguments)
{
  FdCall *self = g_new (FdCall, 1);

  *self = (FdCall){
    .command = command,
    .arguments = g_strdupv ((GStrv) arguments),
    .request = fd_request_new (),
    .context = g_option_context_new (command->parameters),
    .flags = g_array_new (TRUE, FALSE, sizeof (GOptionEntry)),
  };
  self->own_group = add_group (self, N_ ("Options:"), self);
  return self;
}

void
fd_call_free (FdCall *self)
{
  g_strfreev (self->arguments);
  g_clear_pointer (&self->request, fd_request_free);
  g_option_context_free (self->context);
  g_array_unref (self->flags);
  g_free (self);
}

void
fd_call_add_flags (FdCall *self, const char *title, const GOptionEntry *entries)
{
  add_entries (self, add_group (self, title, self->request), entries);
}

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

static void
print_help (const FdCall *self)
{
  const FdCommand *command = self->command;
  g_autoptr (GString) summary = g_string_new (_ (command->summary));

  if (explain_parameters (command))
    g_string_append_printf (summary, "\n\n%s", explain_parameters (command));
  if (command->example)
    g_string_append_printf (summary, "\n\n%s\n  %s %s", _ ("Example:"), g_get_prgname (), command->example);
  g_option_context_set_summary (self->context, summary->str);

  g_autofree char *help = g_option_context_get_help (self->context, FALSE, NULL);
  g_print ("%s\n", g_strchomp (help));
}

/* GOption's own --help would show only one group of flags. */
static gboolean
show_help_cb (const char *option, const char *value, gpointer call, GError **error)
{
  print_help (call);
  exit (FD_EXIT_DONE);
}

static const GOptionEntry help_flag[] = {
  { "help", 'h', G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, show_help_cb, N_ ("Show this help"), NULL },
  G_OPTION_ENTRY_NULL,
};

static gboolean
parse_arguments (FdCall *self, GError **error)
{
  g_auto (GStrv) parsed = g_steal_pointer (&self->arguments);
  g_autoptr (GError) cause = NULL;

  g_option_context_set_help_enabled (self->context, FALSE);
  mark_versus (parsed);
  if (!g_option_context_parse_strv (self->context, &parsed, &cause))
    return fd_fail (error, FD_ERROR_USAGE, _ ("%s; see “%s --help”"), cause->message, g_get_prgname ());

  self->arguments = dup_operands (parsed);
  return TRUE;
}

gboolean
fd_call_parse (FdCall *self, const GOptionEntry *entries, FdSharedFlags shared, GError **error)
{
  add_entries (self, self->own_group, entries);
  add_entries (self, self->own_group, help_flag);
  fd_call_add_query_flags (self, shared);
  return !self->only_lists_flags && parse_arguments (self, error);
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
    fd_request_add_path (self->request, FD_BEFORE, *argument);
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
  GPtrArray *const *sources = self->request->paths;
  FdSide side = FD_BEFORE;

  if (n_versus > 1 || (n_versus == 0 && g_strv_length (self->arguments) > 2))
    return fd_call_fail_usage (self, _ ("put one --vs between the runs of Before and those of After"), error);
  if (count_of (self->arguments, "-") > 1)
    return fd_fail (error, FD_ERROR_USAGE, _ ("standard input can be read only once"));

  for (GStrv argument = self->arguments; *argument; argument++) {
    gboolean is_versus = g_str_equal (*argument, FD_VERSUS);

    if (!is_versus)
      fd_request_add_path (self->request, side, *argument);
    if (is_versus || n_versus == 0)
      side = FD_AFTER;
  }
  if (n_versus == 1 && (sources[FD_BEFORE]->len == 0 || sources[FD_AFTER]->len == 0))
    return fd_call_fail_usage (self, _ ("give traces on both sides of --vs"), error);
  return TRUE;
}
