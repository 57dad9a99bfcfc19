/* What was edited in one function between the two sides. No language is parsed: a function is the block that
 * begins with its name and holds the lines where it was seen to run. */

#include "code/fd-function-diff.h"

#include "analysis/fd-side-names.h"
#include "analysis/lines/fd-line-shift.h"
#include "code/fd-code-file.h"
#include "code/fd-traced-code.h"
#include "model/fd-short-name.h"

#define CONTEXT 2

/* From the line with a function's name to the one that opens its body. */
#define LONGEST_HEADER 12

/* A name can be on every line, and each is tried as the start of a block. */
#define MOST_MENTIONS 200

/* The inspector is narrow. */
#define TAB "  "

/* Lines from `start` up to `end`, counted from 0. */
typedef struct {
  guint start, end;
} Block;

static gsize
indentation_of (const char *line)
{
  return strspn (line, " \t");
}

static gboolean
is_name_character (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$';
}

static gboolean
mentions (const char *line, const char *name)
{
  const char *word = line + indentation_of (line);

  if (*word == '\0' || *word == '/' || ((*word == '*' || *word == '#') && word[1] == ' '))
    return FALSE; /* A comment. */
  for (const char *at = line; (at = strstr (at, name)); at++)
    if ((at == line || !is_name_character (at[-1])) && !is_name_character (at[strlen (name)]))
      return TRUE;
  return FALSE;
}

/* Leaving out spaces and a comment. */
static char
last_character (const char *line)
{
  static const char *const comments[] = { "//", "/*", " # " };
  const char *end = line + strlen (line);

  for (gsize i = 0; i < G_N_ELEMENTS (comments); i++)
    end = strstr (line, comments[i]) ? MIN (end, strstr (line, comments[i])) : end;
  while (end > line && g_ascii_isspace (end[-1]))
    end--;
  return end > line ? end[-1] : ' ';
}

/* What ends the header that begins there: '{' or ':' before a body, ';' or '}' if that is all; or else 0. */
static char
find_header_end (const GPtrArray *text, guint start)
{
  for (guint i = start; i < MIN (start + LONGEST_HEADER, text->len); i++)
    if (strchr ("{:;}", last_character (text->pdata[i])))
      return last_character (text->pdata[i]);
  return 0;
}

/* A body in braces ends with the one that is no further in than the name, and any other with its indentation.
 */
static Block
find_block_from (const GPtrArray *text, guint start)
{
  gboolean has_braces = find_header_end (text, start) == '{';
  gsize indentation = indentation_of (text->pdata[start]);
  Block block = { start, start + 1 };

  for (guint i = start + 1; i < text->len; i++) {
    const char *line = text->pdata[i];
    const char *word = line + indentation_of (line);

    if (*word && indentation_of (line) <= indentation) {
      if (*word == '}' || (!has_braces && g_str_has_prefix (word, "end") && !is_name_character (word[3])))
        return (Block){ start, i + 1 };
      if (!has_braces && !strchr ("{)#", *word))
        break;
    }
    block.end = *word ? i + 1 : block.end;
  }
  return block;
}

static guint
count_costs (Block block, const GArray *costs, FdSide side)
{
  guint count = 0;

  for (guint i = 0; i < costs->len; i++) {
    const FdLineCost *line = fd_line_costs_get (costs, i);

    count += line->total[side] != 0 && line->number > block.start && line->number <= block.end;
  }
  return count;
}

/* A header begins with no keyword of control. Without semicolons, a call can seem to run on into the next
 * statement's brace or colon; but it has no body, which is further in or begins with a brace. */
static gboolean
looks_defined (const GPtrArray *text, guint start)
{
  const char *line = text->pdata[start];
  const char *next = start + 1 < text->len ? text->pdata[start + 1] : "";
  char end = find_header_end (text, start);
  gboolean has_body = last_character (line) == end || indentation_of (next) > indentation_of (line) ||
                      next[indentation_of (next)] == '{';

  return (end == '{' || end == ':') && has_body &&
         !g_regex_match_simple ("^[\\s}]*(if|elif|else|for|while|switch|with|case|return)\\b", line,
                                G_REGEX_RAW, 0);
}

static guint
count_known_lines (const GPtrArray *text, Block block, GHashTable *known)
{
  guint count = 0;

  for (guint i = block.start; i < block.end; i++)
    count += g_hash_table_contains (known, text->pdata[i]) ? 1 : 0;
  return count;
}

static gboolean
has_run (const GArray *costs, FdSide side)
{
  return count_costs ((Block){ 0, G_MAXUINT }, costs, side) > 0;
}

/* Empty if the text does not seem to have the function. On a side where it never ran, it is the definition
 * that has most of the other side's lines, which are `known`. */
static Block
find_function (const GPtrArray *text, const char *name, const GArray *costs, FdSide side, GHashTable *known)
{
  gboolean goes_by_costs = has_run (costs, side);
  Block best = { 0, 0 };
  guint best_score = 0;

  for (guint i = 0, n_mentions = 0; i < text->len && n_mentions < MOST_MENTIONS; i++) {
    if (!mentions (text->pdata[i], name))
      continue;

    Block block = find_block_from (text, i);
    guint score = goes_by_costs ? count_costs (block, costs, side) : 0;
    if (!goes_by_costs && looks_defined (text, i))
      score = 1 + count_known_lines (text, block, known);
    n_mentions++;
    if (score > best_score) {
      best = block;
      best_score = score;
    }
  }
  return best;
}

static GPtrArray *
cut (const GPtrArray *text, Block block)
{
  GPtrArray *lines = g_ptr_array_new ();

  for (guint i = block.start; i < block.end; i++)
    g_ptr_array_add (lines, text->pdata[i]);
  return lines;
}

static void
add_line (GPtrArray *lines, char mark, const char *text)
{
  GString *line = g_string_new (text);

  g_string_replace (line, "\t", TAB, 0);
  g_ptr_array_add (lines, g_string_free (g_string_prepend_c (g_string_prepend_c (line, ' '), mark), FALSE));
}

/* Every line of both, with its mark. NULL if they are too long to compare. */
static GPtrArray *
merge (const GPtrArray *before, const GPtrArray *after)
{
  g_autofree guint *places = fd_map_lines (before, after);
  GPtrArray *lines = places ? g_ptr_array_new_with_free_func (g_free) : NULL;
  guint next = 0;

  for (guint i = 0; lines && i < before->len; i++) {
    gboolean is_kept = places[i] >= next && places[i] < after->len &&
                       g_str_equal (before->pdata[i], after->pdata[places[i]]);

    while (is_kept && next < places[i])
      add_line (lines, '+', after->pdata[next++]);
    add_line (lines, is_kept ? ' ' : '-', before->pdata[i]);
    next += is_kept ? 1 : 0;
  }
  while (lines && next < after->len)
    add_line (lines, '+', after->pdata[next++]);
  return lines;
}

static gboolean
is_near_edit (const GPtrArray *lines, guint index)
{
  for (guint i = index - MIN (index, CONTEXT); i < MIN (index + CONTEXT + 1, lines->len); i++)
    if (*(char *) lines->pdata[i] != ' ')
      return TRUE;
  return FALSE;
}

static GPtrArray *
keep_edits (const GPtrArray *lines)
{
  GPtrArray *kept = g_ptr_array_new_with_free_func (g_free);
  gsize shared = G_MAXSIZE;

  for (guint i = 0; i < lines->len; i++) {
    const char *text = (char *) lines->pdata[i] + 2;

    if (is_near_edit (lines, i) && text[indentation_of (text)])
      shared = MIN (shared, indentation_of (text));
  }
  for (guint i = 0; i < lines->len; i++) {
    const char *line = lines->pdata[i];

    if (!is_near_edit (lines, i))
      continue;
    if (kept->len > 0 && !is_near_edit (lines, i - 1))
      g_ptr_array_add (kept, g_strdup (FD_DIFF_GAP));
    add_line (kept, *line, line + 2 + MIN (shared, strlen (line + 2)));
  }
  return kept;
}

FdFunctionDiff *
fd_function_diff_new_for_texts (GPtrArray *const texts[FD_N_SIDES], const char *name, const GArray *costs)
{
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);
  FdSide first = has_run (costs, FD_BEFORE) ? FD_BEFORE : FD_AFTER;
  Block blocks[FD_N_SIDES];

  /* That it ran where no block holds it means that we have misread the file, and not that it is new or gone.
   */
  for (guint n = 0; n < FD_N_SIDES; n++) {
    FdSide side = (first + n) % FD_N_SIDES;

    blocks[side] = find_function (texts[side], name, costs, side, known);
    if (blocks[side].end == 0 && has_run (costs, side))
      return NULL;
    for (guint i = blocks[side].start; i < blocks[side].end; i++)
      g_hash_table_add (known, texts[side]->pdata[i]);
  }

  g_autoptr (GPtrArray) before = cut (texts[FD_BEFORE], blocks[FD_BEFORE]);
  g_autoptr (GPtrArray) after = cut (texts[FD_AFTER], blocks[FD_AFTER]);
  g_autoptr (GPtrArray) lines = before->len + after->len > 0 ? merge (before, after) : NULL;
  if (lines == NULL)
    return NULL;

  FdFunctionDiff diff = { NULL, blocks[after->len > 0 ? FD_AFTER : FD_BEFORE].start + 1, keep_edits (lines) };
  return g_memdup2 (&diff, sizeof diff);
}

static gboolean
has_function (const FdProfile *run, const char *name, const char *file)
{
  for (guint i = 0; g_ascii_isalpha (*name) && i < run->n_functions; i++)
    if (g_str_equal (run->functions[i].name, name) && g_str_equal (run->functions[i].file, file))
      return TRUE;
  return FALSE;
}

/* Two files of one name may be "html/parser.py" and "email/parser.py", or lie at the top of two checkouts. */
static gboolean
is_in_same_file (const FdFunction *function, const FdProfile *other_run, const char *other_file)
{
  g_autofree char *folder = g_path_get_dirname (function->file);
  g_autofree char *other_folder = g_path_get_dirname (other_file);

  return g_str_equal (fd_path_tail (folder), fd_path_tail (other_folder)) ||
         has_function (other_run, function->name, other_file);
}

/* A side on which the function never ran may know its file by other functions. */
static const char *
find_file (const FdAnalysis *analysis, const FdFileCosts *file, FdSide side)
{
  const FdProfile *run = fd_trace_get_run (analysis->traces[side], 0);
  const FdProfile *other_run = fd_trace_get_run (analysis->traces[fd_other_side (side)], 0);
  const char *other_file = file->paths[fd_other_side (side)];

  for (guint i = 0; file->paths[side] == NULL && other_file && i < run->n_functions; i++)
    if (g_str_equal (fd_path_tail (run->functions[i].file), file->name) &&
        is_in_same_file (&run->functions[i], other_run, other_file))
      return run->functions[i].file;
  return file->paths[side];
}

static GPtrArray *
read_side (const FdTrace *trace, const char *name, const char *const *folders)
{
  g_autofree char *path = name ? fd_code_file_find (name, folders, trace) : NULL;
  FdCodeState state = FD_CODE_CURRENT;
  g_autoptr (GPtrArray) text = name ? fd_trace_read_code (trace, name, path, &state, NULL) : NULL;

  return state != FD_CODE_COPIED ? g_steal_pointer (&text) : NULL;
}

static FdFunctionDiff *
compare_in_file (const FdAnalysis *analysis, const FdFileCosts *file, const char *name,
                 const char *const *folders)
{
  const char *after_name = find_file (analysis, file, FD_AFTER);
  g_autoptr (GPtrArray) before =
      read_side (analysis->traces[FD_BEFORE], find_file (analysis, file, FD_BEFORE), folders);
  g_autoptr (GPtrArray) after = before ? read_side (analysis->traces[FD_AFTER], after_name, folders) : NULL;
  FdFunctionDiff *self =
      after ? fd_function_diff_new_for_texts ((GPtrArray *[]){ before, after }, name, file->lines) : NULL;

  if (self)
    self->file = g_strdup (after_name);
  return self;
}

/* Inlined code gives a function lines in several files, of which one defines it. */
FdFunctionDiff *
fd_function_diff_new (const FdAnalysis *analysis, FdId function, const char *const *folders)
{
  g_autoptr (GPtrArray) files =
      fd_analysis_has_lines (analysis) ? fd_list_line_costs (analysis, function) : NULL;
  g_autoptr (GString) name = g_string_new (NULL);
  FdFunctionDiff *self = NULL;

  fd_short_name (fd_function_index_get_name (analysis->tree->shape->index, function), FD_NAME_OWN, name);
  g_string_truncate (name, strcspn (name->str, ". (")); /* As in "parse.constprop.0". */
  for (guint i = 0; files && name->len > 0 && self == NULL && i < files->len; i++)
    self = compare_in_file (analysis, files->pdata[i], name->str, folders);
  return self;
}

void
fd_function_diff_free (FdFunctionDiff *self)
{
  g_free (self->file);
  g_ptr_array_unref (self->lines);
  g_free (self);
}
