/* Parses a command's flags and arguments, and prints its help. */

#include "cli/fd-command.h"

#include "base/fd-error.h"

#include <glib/gi18n.h>
#include <stdlib.h>

/* GOption would refuse --vs, and cannot read "-n5", which head and tail have made a habit. */
static void
respell (GStrv arguments)
{
  for (gboolean is_flag = TRUE; *arguments; arguments++) {
    g_autofree char *word = *arguments;

    is_flag = is_flag && !g_str_equal (word, "--");
    if (g_str_equal (word, "--vs"))
      *arguments = g_strdup (FD_VERSUS);
    else if (is_flag && g_regex_match_simple ("^-n[0-9]+$", word, G_REGEX_RAW, 0))
      *arguments = g_strconcat ("--limit=", word + strlen ("-n"), NULL);
    else
      *arguments = g_steal_pointer (&word);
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
print_help (const FdCommand *command, GOptionContext *context)
{
  g_autoptr (GString) summary = g_string_new (_ (command->summary));

  if (explain_parameters (command))
    g_string_append_printf (summary, "\n\n%s", explain_parameters (command));
  if (command->example)
    g_string_append_printf (summary, "\n\n%s\n  %s %s", _ ("Example:"), g_get_prgname (), command->example);
  g_option_context_set_summary (context, summary->str);

  g_autofree char *help = g_option_context_get_help (context, FALSE, NULL);
  g_print ("%s\n", g_strchomp (help));
}

static GOptionGroup *
add_group (GOptionContext *context, FdFlagGroup flags, FdRequest *request)
{
  GOptionGroup *group = g_option_group_new (flags.title, flags.title, flags.title, request, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  if (flags.flags)
    g_option_group_add_entries (group, flags.flags);
  g_option_context_add_group (context, group);
  return group;
}

/* GOption's own --help would show only one group of flags. Of two flags with one name, it takes the first. */
static GOptionContext *
new_context (const FdInvocation *self, gboolean *wants_help)
{
  const FdCommand *command = self->command;
  GOptionContext *context = g_option_context_new (command->parameters);
  const GOptionEntry help[] = {
    { "help", 'h', 0, G_OPTION_ARG_NONE, wants_help, N_ ("Show this help"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GArray) hidden = NULL;

  g_option_context_set_help_enabled (context, FALSE);
  g_option_group_add_entries (
      add_group (context, (FdFlagGroup){ N_ ("Options:"), command->flags }, self->request), help);
  for (const FdFlagGroup *const *group = command->shared_flags; *group; group++) {
    add_group (context, **group, self->request);
    if (*group == &fd_query_flags)
      hidden = fd_list_hidden_query_flags ();
  }
  if (hidden)
    add_group (context, (FdFlagGroup){ "hidden", &g_array_index (hidden, GOptionEntry, 0) }, self->request);
  return context;
}

FdInvocation *
fd_invocation_new (const FdCommand *command, const char *const *arguments, GError **error)
{
  g_autoptr (FdInvocation) self = g_new (FdInvocation, 1);
  g_auto (GStrv) words = g_strdupv ((GStrv) arguments);
  g_autoptr (GError) cause = NULL;
  gboolean wants_help = FALSE;

  *self = (FdInvocation){ .command = command, .request = fd_request_new () };
  respell (words);

  g_autoptr (GOptionContext) context = new_context (self, &wants_help);
  if (!g_option_context_parse_strv (context, &words, &cause)) {
    g_autofree char *problem = g_strdup_printf (_ ("%s; see “%s --help”"), cause->message, g_get_prgname ());
    gboolean lacks_separator = strstr (command->parameters, "PROGRAM") && !g_strv_contains (arguments, "--");

    fd_fail (error, FD_ERROR_USAGE,
             lacks_separator ? _ ("%s; put -- before a program that has options of its own") : "%s", problem);
    return NULL;
  }
  if (wants_help) {
    print_help (command, context);
    exit (FD_EXIT_DONE);
  }
  self->arguments = dup_operands (words);
  self->n_leading = g_strv_length (self->arguments);
  while (*arguments && !g_str_equal (*arguments, "--"))
    arguments++;
  self->n_leading -= MIN (*arguments ? g_strv_length ((GStrv) arguments) - 1 : 0, self->n_leading);
  return g_steal_pointer (&self);
}

void
fd_invocation_free (FdInvocation *self)
{
  g_strfreev (self->arguments);
  g_clear_pointer (&self->request, fd_request_free);
  g_free (self);
}

gboolean
fd_invocation_fail_usage (const FdInvocation *self, const char *problem, GError **error)
{
  g_autofree char *usage =
      g_strjoin ("\n", self->command->parameters, explain_parameters (self->command), NULL);

  return fd_fail (error, FD_ERROR_USAGE, _ ("%s; usage: %s %s"), problem, g_get_prgname (), usage);
}

gboolean
fd_invocation_take_trace (FdInvocation *self, GError **error)
{
  if (self->arguments[0] == NULL || g_strv_contains ((const char *const *) self->arguments, FD_VERSUS))
    return fd_invocation_fail_usage (self, _ ("give one trace"), error);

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
fd_invocation_take_sides (FdInvocation *self, GError **error)
{
  guint n_versus = count_of (self->arguments, FD_VERSUS);
  GPtrArray *const *paths = self->request->paths;
  FdSide side = FD_BEFORE;

  if (n_versus > 1 || (n_versus == 0 && g_strv_length (self->arguments) > 2))
    return fd_invocation_fail_usage (self, _ ("put one --vs between the runs of Before and those of After"),
                                     error);
  if (count_of (self->arguments, "-") > 1)
    return fd_fail (error, FD_ERROR_USAGE, _ ("standard input can be read only once"));

  for (GStrv argument = self->arguments; *argument; argument++) {
    gboolean is_versus = g_str_equal (*argument, FD_VERSUS);

    if (!is_versus)
      fd_request_add_path (self->request, side, *argument);
    if (is_versus || n_versus == 0)
      side = FD_AFTER;
  }
  if (n_versus == 1 && (paths[FD_BEFORE]->len == 0 || paths[FD_AFTER]->len == 0))
    return fd_invocation_fail_usage (self, _ ("give traces on both sides of --vs"), error);
  return TRUE;
}
