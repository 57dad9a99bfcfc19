/* Offers commands, flags and saved names to a shell that completes a word. */

#include "cli/fd-completion.h"

#include "library/fd-library-entry.h"

#include <glib/gi18n.h>

typedef struct {
  GString *lines;
  const char *typed;
  char *lead; /* The "--flag=" that the typed word starts with, or "". */
  gboolean offers_files;
} Offer;

static void
offer_word (Offer *offer, const char *word, const char *description)
{
  g_autofree char *candidate = g_strconcat (offer->lead, word, NULL);

  if (g_str_has_prefix (candidate, offer->typed))
    g_string_append_printf (offer->lines, "%s%s%s\n", candidate, description ? "\t" : "",
                            description ? description : "");
}

static void
offer_saved_names (Offer *offer, FdStoredKind kind)
{
  g_autoptr (GPtrArray) entries = fd_library_list (kind, NULL);
  const char *description = kind == FD_STORED_TRACE ? _ ("Saved trace") : _ ("Saved comparison");

  for (guint i = 0; entries && i < entries->len; i++) {
    const FdLibraryEntry *entry = g_ptr_array_index (entries, i);

    /* A file that was put there by hand may have a name that would split a line. */
    if (fd_library_check_name (entry->name, NULL))
      offer_word (offer, entry->name, description);
  }
}

/* What is wanted is told from how --help spells it, as in "FILE" or "top|bottom". */
static gboolean
means_file (const char *placeholder)
{
  return g_regex_match_simple ("FILE|FOLDER|DIR|TRACE|SIDES|PROGRAM", placeholder, 0, 0);
}

static void
offer_flag_values (Offer *offer, const GOptionEntry *flag)
{
  g_auto (GStrv) alternatives = g_strsplit (flag->arg_description, "|", -1);

  for (GStrv alternative = alternatives; *alternative; alternative++)
    if (!g_ascii_isupper (**alternative))
      offer_word (offer, *alternative, NULL);
  if (g_str_equal (flag->long_name, "view"))
    for (FdView view = 0; view < FD_N_VIEWS; view++)
      offer_word (offer, fd_view_id (view), NULL);
  if (g_str_equal (flag->arg_description, "TRACE") || g_str_equal (flag->long_name, "dst"))
    offer_saved_names (offer, FD_STORED_TRACE);
  offer->offers_files = means_file (flag->arg_description);
}

static void
offer_operands (Offer *offer, const FdCommand *command)
{
  gboolean takes_name = g_regex_match_simple ("^\\[?(NAME|OLD)", command->parameters, 0, 0);

  if (takes_name || g_regex_match_simple ("TRACE|SIDES", command->parameters, 0, 0))
    offer_saved_names (offer, FD_STORED_TRACE);
  if (takes_name)
    offer_saved_names (offer, FD_STORED_COMPARISON);
  offer->offers_files = means_file (command->parameters);
}

static void
offer_flags (Offer *offer, const FdCommand *command, const GOptionEntry *flags)
{
  for (; flags->long_name; flags++) {
    g_autofree char *word = g_strconcat ("--", flags->long_name, NULL);

    offer_word (offer, word, _ (flags->description));
  }
  offer_word (offer, "--help", _ ("Show this help"));
  if (strstr (command->parameters, "SIDES"))
    offer_word (offer, "--vs", _ ("End the runs of Before and start those of After"));
  if (command->name == NULL)
    offer_word (offer, "--version", NULL);
}

/* The flag that `word` spells, if it is one that takes a value. */
static const GOptionEntry *
find_valued_flag (const GOptionEntry *flags, const char *word)
{
  for (; word[0] == '-' && word[1] != '\0' && flags->long_name; flags++) {
    gboolean is_long = word[1] == '-' && g_str_equal (word + 2, flags->long_name);
    gboolean is_short = word[1] == flags->short_name && word[2] == '\0';

    if ((is_long || is_short) && flags->arg_description)
      return flags;
  }
  return NULL;
}

/* The command's GOptionEntry rows. */
static GArray *
list_flags (const FdCommand *command)
{
  GArray *list = g_array_new (TRUE, FALSE, sizeof (GOptionEntry));

  for (const GOptionEntry *flag = command->flags; flag && flag->long_name; flag++)
    g_array_append_vals (list, flag, 1);
  for (const FdFlagGroup *const *group = command->shared_flags; *group; group++)
    for (const GOptionEntry *flag = (*group)->flags; flag->long_name; flag++)
      g_array_append_vals (list, flag, 1);
  return list;
}

static void
offer_arguments (Offer *offer, const FdCommand *command, const char *previous)
{
  g_autoptr (GArray) list = list_flags (command);
  const GOptionEntry *flags = &g_array_index (list, GOptionEntry, 0);
  g_autofree char *lead_flag = g_strndup (offer->lead, strcspn (offer->lead, "="));
  const GOptionEntry *flag = find_valued_flag (flags, *lead_flag ? lead_flag : previous);

  if (flag)
    offer_flag_values (offer, flag);
  else if (offer->typed[0] == '-')
    offer_flags (offer, command, flags);
  else
    offer_operands (offer, command);
}

static char *
dup_lead (const char *typed)
{
  const char *equals = g_str_has_prefix (typed, "--") ? strchr (typed, '=') : NULL;

  return g_strndup (typed, equals ? (gsize) (equals + 1 - typed) : 0);
}

void
fd_print_completions (const FdCommand *const *commands, gsize n_commands, const FdCommand *command,
                      const char *const *words)
{
  guint n_words = g_strv_length ((GStrv) words);
  const char *typed = n_words > 0 ? words[n_words - 1] : "";
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autofree char *lead = dup_lead (typed);
  Offer offer = { lines, typed, lead, TRUE };

  for (gsize i = 0; n_words <= 1 && i < n_commands; i++)
    offer_word (&offer, commands[i]->name, _ (commands[i]->summary));

  /* What follows "--" is files, or the command line of another program. */
  if (!g_strv_contains (words, "--") || g_str_equal (typed, "--")) {
    offer.offers_files = FALSE;
    offer_arguments (&offer, command, n_words > 1 ? words[n_words - 2] : "");
  }
  g_print ("%s\n%s", offer.offers_files ? "files" : "words", lines->str);
}
