/* Takes out of a trace what tells of the machine that it was made on, so that it can be sent. */

#include "export/fd-redactor.h"

#include "analysis/fd-pattern.h"
#include "analysis/fd-side-names.h"
#include "analysis/matching/fd-matching.h"
#include "code/fd-traced-code.h"
#include "model/fd-builder.h"
#include "model/fd-function-traits.h"
#include "store/fd-derived-trace.h"

#include <glib/gi18n.h>

/* A folder's name may hold spaces, brackets and punctuation, but a file's may not, since nothing would tell
 * where it ends. */
#define WORD "[^/\\s:()\\[\\]<>'\",]"
#define FOLDER_WORD "(?:" WORD "++|\\([^/()]*+\\)|\\[[^/\\[\\]]*+\\]|[',](?= ?\\w))++"
#define UNIX_PATH                                                                                            \
  "(?:(?<![\\w./\\\\])|(?<=-[IL]))(?:~|\\.\\.)?/(?:" FOLDER_WORD "(?: " FOLDER_WORD ")*+/++)++" WORD "*+"
#define WINDOWS_PATH                                                                                         \
  "(?:\\b[A-Za-z]:[\\\\/]|(?<![\\w\\\\])\\\\\\\\\\b)(?:[^\\\\/:<>\"]++[\\\\/]++)++" WORD "*+"
#define URL "\\b[a-z][a-z0-9+.-]{1,15}://[^/\\s]*+[^\\s()<>'\"]*+"

/* As py-spy names a child process. */
#define COMMAND_FRAME "^(process \\d+:\"\\S+) .*\"$"

struct FdRedactor {
  GRegex *paths;
  GRegex *command_frame;
  GHashTable *top_lengths; /* For each folder, how much of it leads to its repository; or 0. */
  GStringChunk *strings;
};

FdRedactor *
fd_redactor_new (void)
{
  FdRedactor *self = g_new (FdRedactor, 1);

  *self = (FdRedactor){ g_regex_new (URL "|" WINDOWS_PATH "|" UNIX_PATH, G_REGEX_RAW, 0, NULL),
                        g_regex_new (COMMAND_FRAME, G_REGEX_RAW, 0, NULL),
                        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                        g_string_chunk_new (1 << 12) };
  return self;
}

void
fd_redactor_free (FdRedactor *self)
{
  g_regex_unref (self->paths);
  g_regex_unref (self->command_frame);
  g_hash_table_unref (self->top_lengths);
  g_string_chunk_free (self->strings);
  g_free (self);
}

/* Texts */

/* Takes `redacted`. */
static const char *
keep (FdRedactor *self, const char *text, char *redacted)
{
  g_autofree char *taken = redacted;

  return taken == NULL || g_str_equal (text, taken) ? text
                                                    : g_string_chunk_insert_const (self->strings, taken);
}

static gsize
measure_repository (const char *folder)
{
  gsize length = 0;

  for (const char *slash = folder; (slash = strchr (slash + 1, '/'));) {
    g_autofree char *start = g_strndup (folder, (gsize) (slash + 1 - folder));
    g_autofree char *mark = g_strconcat (start, ".git", NULL);

    if (!g_file_test (start, G_FILE_TEST_IS_DIR))
      break;
    if (g_file_test (mark, G_FILE_TEST_EXISTS))
      length = strlen (start);
  }
  return length;
}

static char *
shorten_absolute (FdRedactor *self, const char *path)
{
  g_autofree char *plain = g_canonicalize_filename (path, "/");
  const char *name = strrchr (plain, '/') + 1;
  g_autofree char *folder = g_strndup (plain, (gsize) (name - plain));
  gpointer length = NULL;

  if (!g_hash_table_lookup_extended (self->top_lengths, folder, NULL, &length)) {
    length = GSIZE_TO_POINTER (measure_repository (folder));
    g_hash_table_insert (self->top_lengths, g_steal_pointer (&folder), length);
  }
  return g_strdup (length ? plain + GPOINTER_TO_SIZE (length) : name);
}

/* A toolchain may lie in someone's home, and still counts as the system. */
static char *
shorten_of_system (const char *path)
{
  const char *headers = strstr (path, "/include/c++/");

  headers = headers ? headers : strstr (path, "/usr/include/");
  return g_strdup (headers ? headers : path);
}

/* The host and the query go. What follows a colon is a line number. */
static char *
shorten_url (FdRedactor *self, const char *url)
{
  const char *host = strstr (url, "://") + strlen ("://");
  const char *start = host + strcspn (host, "/?#");
  g_autofree char *path = g_strndup (start, strcspn (start, "?#"));

  if (g_str_has_prefix (url, "http") || g_str_has_prefix (url, "ws"))
    return g_strdup (strlen (path) > 1 ? path + 1 : "(page)");
  return *path ? shorten_absolute (self, path) : g_strdup (host);
}

static char *
shorten (FdRedactor *self, const char *path)
{
  if (strstr (path, "://"))
    return shorten_url (self, path);
  if (g_str_has_prefix (path, "\\\\") ||
      (g_ascii_isalpha (path[0]) && path[1] == ':' && strspn (path + 2, "\\/"))) {
    g_autofree char *slashed = g_strdelimit (g_strdup (path), "\\", '/');

    return g_path_get_basename (slashed);
  }
  if (g_str_has_prefix (path, "../") || g_str_has_prefix (path, "~/"))
    return g_path_get_basename (path);
  if (*path != '/')
    return NULL;
  return fd_file_is_system (path) ? shorten_of_system (path) : shorten_absolute (self, path);
}

const char *
fd_redact_path (FdRedactor *self, const char *path)
{
  const char *shorter = self ? keep (self, path, shorten (self, path)) : path;

  return shorter == path ? fd_redact_text (self, path) : shorter;
}

/* "GET /api/users" names no file, and would mean little without its start. */
static gboolean
is_route (const char *path)
{
  static const char *const usual_tops[] = { "/home",  "/Users",  "/Volumes",   "/private",
                                            "/build", "/builds", "/workspace", "/work",
                                            "/src",   "/data",   NULL };
  g_autofree char *top = g_strndup (path, 1 + strcspn (path + 1, "/"));

  return *path == '/' && !strchr (strrchr (path, '/'), '.') && !g_strv_contains (usual_tops, top) &&
         !g_file_test (top, G_FILE_TEST_IS_DIR);
}

static gboolean
replace_path_cb (const GMatchInfo *match, GString *result, gpointer self)
{
  g_autofree char *path = g_match_info_fetch (match, 0);
  g_autofree char *shorter = is_route (path) ? NULL : shorten (self, path);

  g_string_append (result, shorter ? shorter : path);
  return FALSE;
}

const char *
fd_redact_text (FdRedactor *self, const char *text)
{
  if (self && g_str_has_prefix (text, "process "))
    text = keep (self, text, g_regex_replace (self->command_frame, text, -1, 0, "\\1\"", 0, NULL));
  if (self == NULL || strpbrk (text, "/\\") == NULL)
    return text;
  return keep (self, text, g_regex_replace_eval (self->paths, text, -1, 0, 0, replace_path_cb, self, NULL));
}

const char *
fd_redact_thread (FdRedactor *self, const char *name)
{
  gboolean is_command =
      *name == '/' || g_str_has_prefix (name, "./") ||
      (strstr (name, " -") && g_regex_match_simple (" --?[[:alpha:]]", name, G_REGEX_RAW, 0));

  if (self == NULL || !is_command)
    return fd_redact_text (self, name);
  return fd_redact_path (self, keep (self, name, g_strndup (name, strcspn (name, " "))));
}

/* Traces */

typedef const char *(*Redact) (FdRedactor *self, const char *text);

static gboolean
redact_field (FdRedactor *self, Redact redact, const char **field)
{
  const char *old = *field;

  *field = redact (self, old);
  return *field != old;
}

/* Changes the tables of `view`, and returns whether that was needed. */
static gboolean
redact_tables (FdRedactor *self, FdProfile *view)
{
  gboolean is_changed = FALSE;

  for (guint i = 0; i < view->n_functions; i++) {
    is_changed |= redact_field (self, fd_redact_text, &view->functions[i].name);
    is_changed |= redact_field (self, fd_redact_text, &view->functions[i].mangled);
    is_changed |= redact_field (self, fd_redact_path, &view->functions[i].library);
    is_changed |= redact_field (self, fd_redact_path, &view->functions[i].file);
  }
  for (guint i = 0; i < view->n_mappings; i++)
    is_changed |= redact_field (self, fd_redact_path, &view->mappings[i].path);
  for (guint i = 0; i < view->n_threads; i++) {
    is_changed |= redact_field (self, fd_redact_thread, &view->threads[i].name);
    is_changed |= redact_field (self, fd_redact_thread, &view->threads[i].process);
  }
  for (guint i = 0; i < view->warnings->len; i++)
    is_changed |= redact_field (self, fd_redact_text, (const char **) &view->warnings->pdata[i]);
  return is_changed;
}

/* The run is built anew, so that no old text lingers in it, and functions that now read alike are one. */
FdProfile *
fd_redact_run (FdRedactor *self, FdProfile *run, GError **error)
{
  g_autofree FdProfile *view = g_memdup2 (run, sizeof *run);
  g_autofree FdFunction *functions = g_memdup2 (run->functions, run->n_functions * sizeof (FdFunction));
  g_autofree FdMapping *mappings = g_memdup2 (run->mappings, run->n_mappings * sizeof (FdMapping));
  g_autofree FdThread *threads = g_memdup2 (run->threads, run->n_threads * sizeof (FdThread));
  g_autoptr (GPtrArray) warnings = g_ptr_array_new ();

  g_ptr_array_extend (warnings, run->warnings, NULL, NULL);
  view->functions = functions;
  view->mappings = mappings;
  view->threads = threads;
  view->warnings = warnings;
  if (!redact_tables (self, view))
    return fd_profile_ref (run);

  g_autoptr (FdBuilder) builder = fd_builder_new_from_profile (view);
  return fd_builder_finish (builder, error);
}

static void
redact_owned (FdRedactor *self, char **text)
{
  g_autofree char *old = *text;

  *text = old ? g_strdup (fd_redact_text (self, old)) : NULL;
}

/* With a NULL `self`, the runs, their originals and their source stay. */
static FdTrace *
redact_side (FdRedactor *self, FdTrace *const *traces, FdSide side, GError **error)
{
  g_autofree char *name = self ? g_strdup (traces[side]->name) : fd_dup_side_name (traces, side);
  g_autoptr (FdTrace) trace = fd_trace_new_renamed (traces[side], fd_redact_text (self, name));

  if (self == NULL && trace->code_files == NULL)
    fd_trace_find_code_files (trace);
  fd_provenance_forget_machine (&trace->provenance);
  if (self == NULL)
    return g_steal_pointer (&trace);

  redact_owned (self, &trace->provenance.notes);
  g_clear_pointer (&trace->originals, g_ptr_array_unref);
  g_clear_pointer (&trace->code_files, g_ptr_array_unref);
  for (guint i = 0; i < trace->runs->len; i++) {
    FdProfile *run = fd_redact_run (self, fd_trace_get_run (trace, i), error);

    if (run == NULL)
      return NULL;
    fd_profile_unref (trace->runs->pdata[i]);
    trace->runs->pdata[i] = run;
  }
  return g_steal_pointer (&trace);
}

/* Queries and views */

/* The distinct names, or libraries, of all functions. */
static GHashTable *
list_subjects (const FdFunctionIndex *index, gboolean of_libraries)
{
  GHashTable *subjects = g_hash_table_new (g_str_hash, g_str_equal);

  for (FdId id = 0; id < fd_function_index_size (index); id++) {
    const FdFunction *function = fd_function_index_get (index, id);

    g_hash_table_add (subjects,
                      (gpointer) (of_libraries ? fd_function_get_owner (function) : function->name));
  }
  return subjects;
}

/* Part of a path, as in "kim/secret", is not recognized as one. */
static gboolean
may_name_a_folder (const char *pattern)
{
  return g_regex_match_simple ("\\w\\\\?/|/\\w", pattern, G_REGEX_RAW, 0);
}

/* A pattern that told functions apart by their folders, or has a slash that nothing it matches will show,
 * becomes a list of those that it matched. NULL if that list is empty. */
static char *
redact_pattern (FdRedactor *self, const char *pattern, GRegexCompileFlags flags, gboolean of_libraries,
                const FdFunctionIndex *index)
{
  const char *text = fd_redact_text (self, pattern);
  g_autoptr (GHashTable) subjects = list_subjects (index, of_libraries);
  g_autoptr (FdPattern) old = fd_pattern_new (pattern, flags, NULL);
  g_autoptr (FdPattern) shorter = fd_pattern_new (text, flags, NULL);
  g_autoptr (GString) list = g_string_new (NULL);
  gboolean is_alike = shorter != NULL, is_harmless = !may_name_a_folder (text);
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, subjects);
  for (gpointer subject; old && g_hash_table_iter_next (&iter, &subject, NULL);) {
    const char *redacted = (of_libraries ? fd_redact_path : fd_redact_text) (self, subject);
    gboolean matches = fd_pattern_matches (old, subject);
    g_autofree char *escaped = matches ? g_regex_escape_string (redacted, -1) : NULL;

    is_alike = is_alike && fd_pattern_matches (shorter, redacted) == matches;
    is_harmless = is_harmless || (matches && strchr (redacted, '/'));
    if (matches)
      g_string_append_printf (list, "|^%s$", escaped);
  }
  if (is_alike && is_harmless)
    return g_strdup (text);
  return list->len > 0 ? g_strdup (list->str + 1) : NULL;
}

static void
redact_transform (FdRedactor *self, FdTransform *transform, const FdFunctionIndex *index)
{
  g_autofree char *old = transform->pattern;
  char *pattern = redact_pattern (self, old, 0, transform->kind == FD_TRANSFORM_HIDE_LIBRARY, index);

  transform->pattern = pattern ? pattern : g_strdup ("(?!)");
}

FdQuery *
fd_redact_query (FdRedactor *self, const FdQuery *original, const FdFunctionIndex *index)
{
  FdQuery *query = fd_query_copy (original);

  for (guint i = 0; self && i < query->transforms->len; i++)
    if (g_array_index (query->transforms, FdTransform, i).pattern)
      redact_transform (self, &g_array_index (query->transforms, FdTransform, i), index);
  for (guint i = 0; i < query->renames->len; i++)
    redact_owned (self, (char **) &query->renames->pdata[i]);
  for (guint i = 0; i < query->unmatched->len; i++)
    redact_owned (self, (char **) &query->unmatched->pdata[i]);
  for (FdSide side = 0; side < FD_N_SIDES; side++)
    redact_owned (self, &query->sides[side].thread);
  return query;
}

char *
fd_redact_search (FdRedactor *self, const char *search, const FdFunctionIndex *index)
{
  const char *text = search ? fd_redact_text (self, search) : NULL;

  return self && text && may_name_a_folder (text)
             ? redact_pattern (self, search, G_REGEX_CASELESS, FALSE, index)
             : g_strdup (text);
}

static FdViewState *
redact_view (FdRedactor *self, const FdViewState *original, const FdFunctionIndex *index)
{
  FdViewState *view = fd_view_state_copy (original);

  g_free (view->search);
  view->search = fd_redact_search (self, original->search, index);
  for (GStrv name = view->zoom; name && *name; name++)
    redact_owned (self, name);
  for (GStrv name = view->selection; name && *name; name++)
    redact_owned (self, name);
  return view;
}

FdDocument *
fd_redact_document (FdRedactor *self, const FdDocument *document, GError **error)
{
  g_autoptr (FdDocument) copy = g_new0 (FdDocument, 1);
  g_autoptr (FdTreeDraft) draft = fd_tree_draft_new_matched (
      document->traces[FD_BEFORE], document->traces[FD_AFTER], document->query, error);

  if (draft == NULL)
    return NULL;

  copy->query = fd_redact_query (self, document->query, draft->index);
  copy->view = redact_view (self, document->view, draft->index);
  for (FdSide side = 0; side < FD_N_SIDES && document->traces[side]; side++) {
    copy->traces[side] = redact_side (self, document->traces, side, error);
    if (copy->traces[side] == NULL)
      return NULL;
  }
  return g_steal_pointer (&copy);
}

FdDocument *
fd_document_new_for_sending (const FdDocument *document, gboolean with_originals, GError **error)
{
  g_autoptr (FdRedactor) redactor = with_originals ? NULL : fd_redactor_new ();

  return fd_redact_document (redactor, document, error);
}

const char *
fd_describe_originals (void)
{
  return _ ("The original files and the source of the hottest functions go into this file. They can show "
            "your commands, folders, host name and code. An original that holds a process’s memory or "
            "environment is left out.");
}
