#include "analysis/matching/fd-stable-name.h"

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
  const char *hint; /* Every match holds this, which is far quicker to look for. */
  const char *pattern;
  const char *replacement;
} Rule;

static const Rule rules[] = {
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
  /* The address of a Java lambda's class, R8's hashes, and the build variant on Kotlin's internal names. */
  { FD_NAME_NOISE, ALL, "$$Lambda", "(\\$\\$Lambda(\\$\\d+)?)([/.+](0x[0-9a-f]+|\\d+))+", "\\1" },
  { FD_NAME_NOISE, ALL, "$r8$lambda$", "(\\$r8\\$lambda)\\$[\\w-]+", "\\1" },
  { FD_NAME_NOISE, ALL, "$", "\\$\\w+_([a-z]\\w*)?([dD]ebug|[rR]elease|[bB]enchmark)\\b", "" },
  /* V8's tiers. */
  { FD_NAME_NOISE, ALL, ":", V8_TIER "(?= \\S+:\\d+(:\\d+)?$)", "(anonymous)" },
  { FD_NAME_NOISE, ALL, ":", V8_TIER "(?=[^\\s:])", "" },
  /* The versions of libraries, and the content hashes of script bundles. */
  { FD_NAME_NOISE, ALL, ".so", "(-\\d+(\\.\\d+)*)?\\.so(\\.\\d+)*\\b", ".so" },
  { FD_NAME_NOISE, ALL, "js", "[.-](?=[a-f]*\\d)[0-9a-f]{8,32}(?=(\\.\\w+)?\\.[cm]?js\\b)", "" },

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

  { FD_NAME_COUNTERS, ALL, " ", " #?\\d+$", "" },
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

char *
fd_name_without (const char *name, FdFunctionKind kind, FdNamePart part)
{
  g_autofree char *result = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++) {
    const Rule *rule = &rules[i];
    const char *text = result ? result : name;

    if (rule->part != part || (rule->scope == LABELS && kind != FD_FUNCTION_LABEL) ||
        !strstr (text, rule->hint) || strlen (text) > LONGEST_NAME ||
        !g_regex_match (get_regex (i), text, 0, NULL))
      continue;

    char *replaced = g_regex_replace (get_regex (i), text, -1, 0, rule->replacement, 0, NULL);
    g_free (result);
    result = replaced;
  }
  return result && *result && !g_str_equal (result, name) ? g_steal_pointer (&result) : NULL;
}
