/* Takes the parts out of a name that differ between builds or runs. */

#include "analysis/matching/fd-stable-name.h"

#include "model/fd-frame-line.h"

#include <string.h>

/* Longer names are left alone, which bounds the time that patterns can take. */
#define LONGEST_NAME 8192

#define V8_TIER "^(JS|LazyCompile|Function|InterpretedFunction|Script|Eval):[~^*+]?+'?+"

typedef struct {
  FdNamePart part;
  enum {
    ALL,
    LABELS
  } scope;
  const char *hint; /* Every match holds this, which is far quicker to look for. See has_hint(). */
  const char *pattern;
  const char *replacement;
} Rule;

static const Rule rules[] = {
  /* Lambdas, method handles and other hidden classes, which each tool joins to their address in its own way.
   */
  { FD_NAME_GENERATED, ALL, "$",
    "(\\$\\$Lambda|LambdaForm\\$[A-Z]+)\\$?\\d*([/.+_](0x[0-9a-f]+|\\d+))*(?!\\w)", "\\1" },
  { FD_NAME_GENERATED, ALL, "0x", "(?<=[\\w$])[/.+]0x[0-9a-f]{10,16}([/.]\\d+)?(?=[.:;])", "" },
  /* Reflection and proxies. */
  { FD_NAME_GENERATED, ALL, "Accessor", "(Generated\\w*(Method|Constructor)Accessor)\\d+", "\\1" },
  { FD_NAME_GENERATED, ALL, "$Proxy", "(jdk[./]proxy|\\$Proxy)\\d+", "\\1" },
  /* CGLIB, Guice, Javassist, and Byte Buddy under its users' names. */
  { FD_NAME_GENERATED, ALL, "$$", "(\\$\\$\\w*(CGLIB|ByGuice)(\\$\\$FastClass)?)\\$\\$[0-9a-f]+(_\\d+)?\\b",
    "\\1" },
  { FD_NAME_GENERATED, ALL, "_$$_", "(_\\$\\$_(jvst|javassist))[0-9a-f_]+\\b", "\\1" },
  { FD_NAME_GENERATED, ALL, "$",
    "(\\$(ByteBuddy|Hibernate[A-Z]\\w+|MockitoMock|auxiliary|accessor|original))\\$[A-Za-z0-9]{7,10}\\b",
    "\\1" },

  /* The tiers of Java methods in folded stacks. */
  { FD_NAME_NOISE, ALL, "_[", "_\\[[ji01]\\]$", "" },
  /* GCC's and LLVM's copies of a function, and symbol versions. */
  { FD_NAME_NOISE, ALL, " [clone ", " \\[clone [^]]*\\]", "" },
  { FD_NAME_NOISE, ALL, " (.", " \\((\\.[a-z_]+(\\.\\d+)*)+\\)$", "" },
  { FD_NAME_NOISE, ALL, ".",
    "(\\.(isra|constprop|part|llvm|lto_priv|__uniq|specialized)(\\.\\d+)+|\\.(cold|localalias)(\\.\\d+)*)+(?=$|_\\[k\\]$)",
    "" },
  { FD_NAME_NOISE, ALL, "@", "@@?[A-Z][A-Z_]*_[0-9][0-9.]*$", "" },
  /* Rust's hashes, in both manglings. */
  { FD_NAME_NOISE, ALL, "::h", "::h[0-9a-f]{16}$", "" },
  { FD_NAME_NOISE, ALL, "]::", "(?<=\\w)\\[[0-9a-f]{12,16}\\](?=::)", "" },
  /* R8's hashes, and the build variant on Kotlin's internal names. */
  { FD_NAME_NOISE, ALL, "$r8$lambda$", "(\\$r8\\$lambda)\\$[\\w-]+", "\\1" },
  { FD_NAME_NOISE, ALL, "$", "\\$\\w+_([a-z]\\w*)?([dD]ebug|[rR]elease|[bB]enchmark)\\b", "" },
  /* V8's tiers. */
  { FD_NAME_NOISE, ALL, ":", V8_TIER "(?= \\S+:\\d+(:\\d+)?$)", "(anonymous)" },
  { FD_NAME_NOISE, ALL, ":", V8_TIER "(?=[^\\s:])", "" },
  /* The versions of libraries, and the content hashes of script bundles. */
  { FD_NAME_NOISE, ALL, ".so", "(-\\d+(\\.\\d+)*)?\\.so(\\.\\d+)*\\b", ".so" },
  { FD_NAME_NOISE, ALL, "js", "[.-](?=[a-f]*\\d)[0-9a-f]{8,32}(?=(\\.\\w+)?\\.[cm]?js\\b)", "" },
  /* The ids in py-spy's and async-profiler's frames for processes and threads. */
  { FD_NAME_NOISE, ALL, "process ", "^process \\d+(?=:\")", "process" },
  { FD_NAME_NOISE, ALL, "thread (", "^thread \\((0x[0-9A-Fa-f]+|\\d+)\\)", "thread" },
  { FD_NAME_NOISE, ALL, " tid=", " tid=\\d+(?=\\]$)", "" },

  { FD_NAME_PLACE, ALL, "/", "(?<=^| \\(| - )[^()]*/(?=[^/]+\\.(py|rb|php)\\b)", "" },
  /* The inline namespaces of fmt, Abseil, ICU and many others. */
  { FD_NAME_PLACE, ALL, "::v", "::v\\d+(_\\d+)*(?=::)", "" },
  { FD_NAME_PLACE, ALL, "::lts_", "::lts_\\d+(?=::)", "" },
  { FD_NAME_PLACE, ALL, "icu_", "\\bicu_\\d+(?=::)", "icu" },

  /* C++ and Rust. */
  { FD_NAME_ORDINALS, ALL, "#", "(?<=\\)|closure|unnamed type)#\\d+(?=\\})", "" },
  { FD_NAME_ORDINALS, ALL, "$_", "\\$_\\d+", "$_" },
  { FD_NAME_ORDINALS, ALL, "'lambda", "'lambda\\d+'", "'lambda'" },
  /* Java and Kotlin: lambdas, their classes, and anonymous classes. */
  { FD_NAME_ORDINALS, ALL, "$", "(\\$lambda|\\$\\$ExternalSyntheticLambda)[$-]?\\d+", "\\1" },
  { FD_NAME_ORDINALS, ALL, "$", "(?<=\\w)\\$\\d+\\b", "" },
  /* Go. */
  { FD_NAME_ORDINALS, ALL, ".", "(\\.(func|gowrap|deferwrap))\\d+(\\.\\d+)*$", "\\1" },
  /* A script function's line and column, and the folder of its file. */
  { FD_NAME_ORDINALS, ALL, ":", " (?:\\S*/)?([^\\s/]+?)(:\\d+){1,2}$", " \\1" },
  { FD_NAME_ORDINALS, ALL, ":", " \\((?:\\S*/)?([^\\s/]+?)(:\\d+){1,2}\\)$", " (\\1)" },
  { FD_NAME_ORDINALS, ALL, "^(anonymous ", "(:\\d+){1,2}\\)$", ")" },

  { FD_NAME_COUNTERS, ALL, " ", " #?\\d+$", "" },
  /* Processes and threads, as Austin and FlameGraph's scripts write them. */
  { FD_NAME_COUNTERS, ALL, "^P", "^P\\d+$", "P" },
  { FD_NAME_COUNTERS, ALL, "^T", "^T(\\d+:)?\\d[0-9a-f]*$", "T" },
  { FD_NAME_COUNTERS, ALL, "/", "-(\\d+|\\?)/\\d+$", "" },
  { FD_NAME_COUNTERS, LABELS, "", "(?<=[ #=:(\\[])\\d+(\\.\\d+)?", "#" },
};

static const GRegex *
get_regex (gsize index)
{
  static GRegex *regexes[G_N_ELEMENTS (rules)];

  if (g_once_init_enter (&regexes[index]))
    g_once_init_leave (&regexes[index], g_regex_new (rules[index].pattern, 0, 0, NULL));
  return regexes[index];
}

static char *
without_line (const char *name)
{
  FdFrameLine line;

  if (!fd_frame_line_find (fd_span (name), &line))
    return NULL;
  return g_strdup_printf ("%.*s%s", (int) (line.spelling.data - name), name, fd_span_end (line.spelling));
}

/* Walks back from `end` to the first of `stops` that is outside all brackets, and gives the place after it.
 */
static const char *
walk_back (const char *name, const char *end, const char *stops)
{
  for (int depth = 0; end > name && (depth > 0 || !strchr (stops, end[-1])); end--)
    depth += (end[-1] == ')' || end[-1] == '>') - (depth > 0 && (end[-1] == '(' || end[-1] == '<'));
  return end;
}

/* The return type of a template goes with them. */
static char *
without_parameters (const char *name)
{
  static const char *const endings[] = {
    "", " const", " &", " &&", " const &", " const &&", " volatile", NULL
  };
  const char *close = strrchr (name, ')');

  if (close == NULL || !g_strv_contains (endings, close + 1))
    return NULL;

  const char *parameters = walk_back (name, close, "(");
  if (parameters <= name + 1)
    return NULL;

  const char *open = parameters - 1;
  if (open[-1] == ' ' || fd_span_has_suffix (fd_span_between (name, open), "operator"))
    return NULL;

  const char *start = open[-1] == '>' && !strstr (name, "operator") ? walk_back (name, open, " ") : name;
  return fd_span_to_string (fd_span_between (start, open));
}

static char *
without_scope (const char *name)
{
  g_autofree char *bare = without_parameters (name);
  const char *text = bare ? bare : name;
  const char *own = walk_back (text, text + strlen (text), ":");

  return *own && strstr (text, "::") && own > text ? g_strdup (own) : NULL;
}

/* "^" ties a hint to the start. The colons of "::" do not count as ":", or all C++ would have it. */
static gboolean
has_hint (const char *text, const char *hint)
{
  if (*hint == '^')
    return g_str_has_prefix (text, hint + 1);

  const char *found = strstr (text, hint);
  while (found && g_str_equal (hint, ":") && found[1] == ':')
    found = strchr (found + 2, ':');
  return found != NULL;
}

static char *
apply_rules (const char *name, FdFunctionKind kind, FdNamePart part)
{
  g_autofree char *result = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++) {
    const Rule *rule = &rules[i];
    const char *text = result ? result : name;

    if (rule->part != part || (rule->scope == LABELS && kind != FD_FUNCTION_LABEL) ||
        !has_hint (text, rule->hint) || strlen (text) > LONGEST_NAME ||
        !g_regex_match (get_regex (i), text, 0, NULL))
      continue;

    char *replaced = g_regex_replace (get_regex (i), text, -1, 0, rule->replacement, 0, NULL);
    g_free (result);
    result = replaced;
  }
  return result && *result && !g_str_equal (result, name) ? g_steal_pointer (&result) : NULL;
}

char *
fd_name_without (const char *name, FdFunctionKind kind, FdNamePart part)
{
  if (part == FD_NAME_LINE)
    return without_line (name);
  if (part == FD_NAME_PARAMETERS)
    return kind == FD_FUNCTION_LABEL ? NULL : without_parameters (name);
  if (part == FD_NAME_SCOPE)
    return kind == FD_FUNCTION_NATIVE ? without_scope (name) : NULL;
  return apply_rules (name, kind, part);
}

guint64
fd_hash_own_name (const char *name)
{
  g_autofree char *bare = without_parameters (name);
  const char *text = bare ? bare : name;
  const char *end = text + (bare || strstr (text, "::") ? strlen (text) : strcspn (text, " "));
  FdSpan own = fd_span_between (walk_back (text, end, ":./"), end);

  return own.length > 0 && (g_ascii_isalpha (*own.data) || *own.data == '_') &&
                 !fd_span_is (own, "operator()")
             ? fd_span_hash (own, 0)
             : 0;
}
