#include "formats/symbols/fd-symbols.h"

#include "formats/readers/common/fd-perf-event.h"
#include "formats/symbols/fd-addresses.h"
#include "formats/symbols/fd-demangle.h"
#include "formats/symbols/fd-r8-mapping.h"

#include <glib/gi18n.h>
#include <math.h>

/* From this share of the default metric, missing names get in the way of reading a graph. */
#define MUCH 0.25

static void
rename_function (FdProfile *profile, FdFunction *function, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  function->mangled = function->name;
  function->name = g_string_chunk_insert (profile->strings, valid);
}

static void
demangle (FdProfile *profile)
{
  for (FdId i = 0; i < profile->n_functions; i++) {
    FdFunction *function = &profile->functions[i];
    g_autofree char *name = fd_demangle (function->name);

    if (name)
      rename_function (profile, function, name);
  }
}

/* It starts from the recorded name, so that the right mapping can follow a wrong one. */
static gboolean
restore_java_names (FdProfile *profile, GHashTable *mapping)
{
  gboolean found_any = FALSE;

  for (FdId i = 0; i < profile->n_functions; i++) {
    FdFunction *function = &profile->functions[i];
    const char *recorded = *function->mangled ? function->mangled : function->name;
    g_autofree char *name = fd_r8_mapping_restore (mapping, recorded);

    if (name) {
      function->name = recorded;
      rename_function (profile, function, name);
    }
    found_any |= name != NULL;
  }
  return found_any;
}

typedef enum {
  FEW_NAMES_MISSING,
  PROGRAM_NAMES_MISSING,
  KERNEL_NAMES_MISSING,
} Gap;

static gboolean
is_unnamed (const FdFunction *function)
{
  return function->kind == FD_FUNCTION_UNNAMED || fd_address_in_name (function->name) != 0;
}

static gboolean
has_all_names (const FdProfile *profile)
{
  for (FdId i = 0; i < profile->n_functions; i++)
    if (is_unnamed (&profile->functions[i]))
      return FALSE;
  return TRUE;
}

static Gap
find_gap (const FdProfile *profile)
{
  const double *weights = profile->metrics[profile->default_metric].weights;
  g_autofree Gap *gaps = g_new0 (Gap, profile->n_functions);
  double sums[KERNEL_NAMES_MISSING + 1] = { 0 };

  for (FdId i = 0; i < profile->n_functions; i++)
    if (is_unnamed (&profile->functions[i]))
      gaps[i] = fd_perf_library_kind (fd_span (profile->functions[i].library)) == FD_FUNCTION_KERNEL
                    ? KERNEL_NAMES_MISSING
                    : PROGRAM_NAMES_MISSING;
  for (guint i = 0; i < profile->samples.n; i++) {
    FdId stack = profile->samples.stack[i];

    sums[stack != FD_ROOT ? gaps[fd_profile_function_of_stack (profile, stack)] : FEW_NAMES_MISSING] +=
        fabs (weights[i]);
  }

  double unnamed = sums[PROGRAM_NAMES_MISSING] + sums[KERNEL_NAMES_MISSING];
  if (unnamed == 0 || unnamed < MUCH * (unnamed + sums[FEW_NAMES_MISSING]))
    return FEW_NAMES_MISSING;
  return sums[KERNEL_NAMES_MISSING] > sums[PROGRAM_NAMES_MISSING] ? KERNEL_NAMES_MISSING
                                                                  : PROGRAM_NAMES_MISSING;
}

/* Takes `text`. A copy of a profile has the warnings of the original, which may no longer hold. */
static void
set_warning (FdProfile *profile, char *text, gboolean holds)
{
  guint index = 0;

  if (g_ptr_array_find_with_equal_func (profile->warnings, text, g_str_equal, &index))
    g_ptr_array_remove_index (profile->warnings, index);
  if (holds)
    g_ptr_array_add (profile->warnings, text);
  else
    g_free (text);
}

static void
warn_of_missing_names (FdProfile *profile)
{
  const char *of_program =
      _ ("Much of this trace has no function names. Load the unstripped program or its nm "
         "listing as symbols (--symbols FILE), or record a build that has symbols.");
  const char *of_kernel = _ ("Much of this trace is in the kernel, whose function names were hidden from the "
                             "profiler. Record as root to see them.");
  Gap gap = has_all_names (profile) ? FEW_NAMES_MISSING : find_gap (profile);

  set_warning (profile, g_strdup (of_program), gap == PROGRAM_NAMES_MISSING);
  set_warning (profile, g_strdup (of_kernel), gap == KERNEL_NAMES_MISSING);
}

/* No offset in a program's file is that large, and the kernel's addresses are larger still. */
static gboolean
lacks_offsets (const FdProfile *profile)
{
  for (const FdLocation *location = profile->locations; location < profile->locations + profile->n_locations;
       location++)
    if (location->address > G_MAXUINT32 && location->address <= G_MAXINT64 && location->mapping != FD_NONE &&
        profile->mappings[location->mapping].end == 0 && *profile->mappings[location->mapping].path == '/')
      return g_str_equal (profile->format, "perf-script");
  return FALSE;
}

static void
warn_of_unused_file (FdProfile *profile, const FdSymbolFile *file, FdSymbolsUse use)
{
  char *unfit = g_strdup_printf (
      lacks_offsets (profile)
          ? _ ("“%s” names nothing, since this text does not say where the program was in memory. Open perf.data "
               "itself, or print it with “perf script -F +dsoff”.")
          : _ ("“%s” names nothing in this trace. Is it from the build that was recorded?"),
      file->name);
  char *needless = g_strdup_printf (
      _ ("“%s” was not used: symbols are for bare addresses, and this code has names already."), file->name);

  set_warning (profile, unfit, use == FD_SYMBOLS_UNFIT);
  set_warning (profile, needless, use == FD_SYMBOLS_NEEDLESS);
}

/* The calls of a call graph lead to functions, and naming a location has given it another. */
static void
redirect_calls (FdProfile *named, const FdProfile *bare)
{
  g_auto (FdIdMap) successors = { 0 };

  for (FdId i = 0; named->n_costs > 0 && i < bare->n_locations; i++)
    fd_id_map_insert (&successors, bare->locations[i].function, named->locations[i].function);
  for (guint i = 0; i < named->n_costs; i++) {
    FdId callee = fd_id_map_lookup (&successors, named->costs[i].callee);

    if (callee != FD_NONE)
      named->costs[i].callee = callee;
  }
}

FdProfile *
fd_symbols_complete (FdProfile *profile, const FdSymbolFile *file, GError **error)
{
  FdSymbolsUse use = FD_SYMBOLS_UNFIT;
  g_autoptr (FdBuilder) named = fd_addresses_name (profile, file, &use);

  if (named) {
    g_autoptr (FdProfile) bare = profile;

    profile = fd_builder_finish (named, error);
    if (profile == NULL)
      return NULL;
    redirect_calls (profile, bare);
  }

  demangle (profile);
  if (file && file->r8_mapping)
    use = restore_java_names (profile, file->r8_mapping) ? FD_SYMBOLS_USED : FD_SYMBOLS_UNFIT;
  if (file)
    warn_of_unused_file (profile, file, use);
  warn_of_missing_names (profile);
  return profile;
}

FdProfile *
fd_symbols_complete_copy (const FdProfile *profile, const FdSymbolFile *file, GError **error)
{
  g_autoptr (FdBuilder) builder = fd_builder_new_from_profile (profile);
  FdProfile *copy = fd_builder_finish (builder, error);

  return copy ? fd_symbols_complete (copy, file, error) : NULL;
}

FdTrace *
fd_trace_apply_symbols (const FdTrace *trace, const char *path, GError **error)
{
  g_autoptr (FdSymbolFile) file = fd_symbol_file_open (path, NULL, error);
  g_autoptr (FdTrace) named = file ? fd_trace_new_like (trace) : NULL;

  for (guint i = 0; named && i < trace->runs->len; i++) {
    g_autoptr (FdProfile) run = fd_symbols_complete_copy (fd_trace_get_run (trace, i), file, error);

    if (run == NULL)
      return NULL;
    fd_trace_add_run (named, run);
  }
  return g_steal_pointer (&named);
}
