/* The flags that set a request's query and view. */

#include "cli/fd-query-flags.h"

#include "base/fd-error.h"
#include "library/fd-transform-sets.h"
#include "open/fd-request.h"

#include <glib/gi18n.h>

static gboolean
set_query (const char *option, const char *value, gpointer request, GError **error)
{
  return fd_request_set_query (request, option + strlen ("--"), value, error);
}

static gboolean
add_transforms (const char *option, const char *name, gpointer request, GError **error)
{
  g_auto (GStrv) set = fd_transform_set_load (name, error);

  for (guint i = 0; set && set[i]; i += 2)
    fd_request_set_query (request, set[i], set[i + 1], NULL);
  return set != NULL;
}

static gboolean
set_view (const char *option, const char *value, gpointer request, GError **error)
{
  return fd_request_set_view (request, option + strlen ("--"), value, error);
}

static gboolean
set_files (const char *option, const char *value, gpointer request, GError **error)
{
  if (!g_str_equal (value, "runs") && !g_str_equal (value, "parts"))
    return fd_fail (error, FD_ERROR_USAGE, _ ("--files takes runs or parts, and not “%s”"), value);
  ((FdRequest *) request)->files_are = g_str_equal (value, "runs") ? FD_FILES_RUNS : FD_FILES_PARTS;
  return TRUE;
}

/* Values are taken as bytes, like file names: converting them would refuse "é" in the C locale. */
#define FLAG(name, callback, value, help)                                                                    \
  {                                                                                                          \
    name, 0, (const char *) (value) ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK,  \
        callback, help, value                                                                                \
  }

static const GOptionEntry input_flags[] = {
  FLAG ("files", set_files, "runs|parts",
        N_ ("Average several files as runs, or add up each folder’s as one run")),
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry query_flags[] = {
  FLAG ("metric", set_query, "NAME", N_ ("Use this metric instead of the default")),
  FLAG ("from", set_query, "TIME", N_ ("Start this long after the first sample, as in 1.5s")),
  FLAG ("to", set_query, "TIME", N_ ("Stop this long after the first sample")),
  FLAG ("thread", set_query, "REGEX", N_ ("Use only the threads whose name or id matches")),
  FLAG ("group", set_query, "thread|process", N_ ("Keep threads or processes apart")),
  FLAG ("focus", set_query, "REGEX", N_ ("Make matching functions the root")),
  FLAG ("hide", set_query, "REGEX", N_ ("Give the cost of matching functions to their callers")),
  FLAG ("hide-library", set_query, "REGEX", N_ ("The same for all functions of matching libraries")),
  FLAG ("hide-system", set_query, NULL, N_ ("The same for the kernel, the platform and runtimes")),
  FLAG ("drop", set_query, "REGEX", N_ ("Leave out the stacks with a matching function")),
  FLAG ("collapse-recursion", set_query, NULL, N_ ("Show a recursive function once in each stack")),
  FLAG ("by-library", set_query, NULL, N_ ("Show libraries in place of their functions")),
  FLAG ("by-file", set_query, NULL, N_ ("Show source files in place of their functions")),
  FLAG ("transforms", add_transforms, "NAME", N_ ("Apply a set of transforms that you have named")),
  FLAG ("rename", set_query, "REGEX=TEXT", N_ ("Put TEXT in place of what matches in each function’s name")),
  FLAG ("unmatch", set_query, "NAME", N_ ("Do not match this function with any other")),
  FLAG ("exact-names", set_query, NULL, N_ ("Do not match functions whose names differ between builds")),
  FLAG ("skip-run", set_query, "NUMBER", N_ ("Leave out this run, counted from 1")),
  FLAG ("symbols", set_query, "FILE", N_ ("Take names from an ELF file, an nm listing or an R8 mapping")),
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry comparison_flags[] = {
  FLAG ("scale", set_query, "auto|none|total|NUMBER", N_ ("What After is divided by")),
  FLAG ("min-change", set_query, "PERCENT", N_ ("Name only the changes of at least this much of the run")),
  FLAG ("before-from", set_query, "TIME", N_ ("As --from, for Before only")),
  FLAG ("before-to", set_query, "TIME", N_ ("As --to, for Before only")),
  FLAG ("before-thread", set_query, "REGEX", N_ ("As --thread, for Before only")),
  FLAG ("before-skip-run", set_query, "NUMBER", N_ ("As --skip-run, for Before only")),
  FLAG ("before-symbols", set_query, "FILE", N_ ("As --symbols, for Before only")),
  FLAG ("after-from", set_query, "TIME", N_ ("As --from, for After only")),
  FLAG ("after-to", set_query, "TIME", N_ ("As --to, for After only")),
  FLAG ("after-thread", set_query, "REGEX", N_ ("As --thread, for After only")),
  FLAG ("after-skip-run", set_query, "NUMBER", N_ ("As --skip-run, for After only")),
  FLAG ("after-symbols", set_query, "FILE", N_ ("As --symbols, for After only")),
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry view_flags[] = {
  FLAG ("view", set_view, "ID", N_ ("diff, diff-before, diff-after, before, after or side-by-side")),
  FLAG ("color-by", set_view, "total|self", N_ ("Which change decides a frame’s color")),
  FLAG ("root", set_view, "top|bottom", N_ ("Where the outermost frames are drawn")),
  FLAG ("order", set_view, "weight|name", N_ ("Which of a frame’s callees come first")),
  FLAG ("show", set_query, "all|grown|shrunk|new|gone", N_ ("Draw only the stacks that changed in this way")),
  FLAG ("search", set_view, "REGEX", N_ ("Highlight matching functions")),
  FLAG ("bottom-up", set_query, NULL, N_ ("Start from the innermost functions, with their callers below")),
  FLAG ("chart", set_query, NULL, N_ ("Draw stacks in time order, with a track for each thread")),
  FLAG ("no-fade", set_query, NULL, N_ ("Keep the full color of changes that may be noise")),
  FLAG ("run", set_query, "NUMBER",
        N_ ("The run to export, or to show in the chart and the timeline, from 1")),
  FLAG ("before-run", set_query, "NUMBER", N_ ("As --run, for Before only")),
  FLAG ("after-run", set_query, "NUMBER", N_ ("As --run, for After only")),
  G_OPTION_ENTRY_NULL,
};

const FdFlagGroup fd_input_flags = { N_ ("Input options:"), input_flags };
const FdFlagGroup fd_query_flags = { N_ ("Query options:"), query_flags };
const FdFlagGroup fd_comparison_flags = { N_ ("Comparison options:"), comparison_flags };
const FdFlagGroup fd_view_flags = { N_ ("View options:"), view_flags };

GArray *
fd_list_hidden_query_flags (void)
{
  GArray *hidden = g_array_new (TRUE, FALSE, sizeof (GOptionEntry));
  const GOptionEntry *const groups[] = { comparison_flags, view_flags };

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++) {
    for (const GOptionEntry *flag = groups[i]; flag->long_name; flag++) {
      GOptionEntry copy = *flag;

      copy.flags |= G_OPTION_FLAG_HIDDEN;
      if (flag->arg_data == set_query)
        g_array_append_val (hidden, copy);
    }
  }
  return hidden;
}
