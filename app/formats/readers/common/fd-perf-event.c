/* What the names of perf's events and libraries say. */

#include "formats/readers/common/fd-perf-event.h"

#include "model/fd-metric-name.h"

static gboolean
is_event (FdSpan spelling, const char *event)
{
  FdMetricName name = fd_metric_name_parse (spelling);

  return fd_metric_name_has_event_of (&name, &(FdMetricName){ .event = fd_span (event) });
}

static gboolean
is_clock (FdSpan spelling)
{
  return is_event (spelling, "cpu-clock") || is_event (spelling, "task-clock");
}

FdUnit
fd_perf_event_unit (FdSpan spelling)
{
  return is_clock (spelling) || is_event (spelling, "offcpu-time") ? FD_UNIT_NS : FD_UNIT_COUNT;
}

gboolean
fd_perf_event_is_cpu_time (FdSpan spelling)
{
  return is_clock (spelling) || is_event (spelling, "cycles");
}

FdId
fd_perf_add_metric (FdBuilder *builder, FdSpan spelling, FdUnit unit)
{
  const FdProfile *profile = fd_builder_peek (builder);
  FdId metric = fd_builder_metric (builder, spelling, unit, FD_MEASURE_SAMPLED);

  if (fd_perf_event_is_cpu_time (spelling) &&
      !fd_perf_event_is_cpu_time (fd_span (profile->metrics[profile->default_metric].name)))
    fd_builder_set_default_metric (builder, metric);
  return metric;
}

static gboolean
holds_managed_code (FdSpan library)
{
  static const char *const endings[] = { ".map", ".dex", ".vdex", ".odex", ".oat", ".jar", ".apk" };
  static const char *const parts[] = { "[JIT",      "jit_app_cache",  "jit_zygote_cache",
                                       "jit-cache", "TemporaryFile-", "dalvik-" };

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (fd_span_has_suffix (library, endings[i]))
      return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (fd_span_contains (library, parts[i]))
      return TRUE;
  return FALSE;
}

FdFunctionKind
fd_perf_library_kind (FdSpan library)
{
  static const char *const user_space[] = {
    "vdso", "vsyscall", "unknown", "anon", "heap", "stack", "vectors"
  };

  if (holds_managed_code (library))
    return FD_FUNCTION_MANAGED;
  if (fd_span_has_suffix (library, ".ko") || fd_span_contains (library, ".ko.") ||
      fd_span_contains (library, "vmlinux"))
    return FD_FUNCTION_KERNEL;
  if (!fd_span_has_prefix (library, "["))
    return FD_FUNCTION_NATIVE;
  for (gsize i = 0; i < G_N_ELEMENTS (user_space); i++)
    if (fd_span_has_prefix (fd_span_skip (library, 1), user_space[i]))
      return FD_FUNCTION_NATIVE;
  return FD_FUNCTION_KERNEL;
}

FdId
fd_perf_unnamed_function (FdBuilder *builder, FdSpan library)
{
  g_autofree char *path = fd_span_to_string (library);
  g_autofree char *label =
      g_strdup_printf (path[0] == '[' ? "%s" : "[%s]", *path ? fd_path_tail (path) : "unknown");
  FdFunctionInfo info = { .name = fd_span (label), .library = library, .kind = FD_FUNCTION_UNNAMED };

  return fd_builder_function (builder, &info);
}

gboolean
fd_perf_is_inline_chain (FdSpan name)
{
  return fd_span_contains (name, "->") && !fd_span_contains (name, "operator->");
}

FdId
fd_perf_inline_chain_location (FdBuilder *builder, FdFunctionInfo info)
{
  FdId location = fd_builder_reserve_location (builder);
  FdSpan rest = info.name;

  for (gboolean is_outermost = TRUE; rest.length > 0; is_outermost = FALSE) {
    const char *arrow = memmem (rest.data, rest.length, "->", 2);

    info.name = arrow ? fd_span_between (rest.data, arrow) : rest;
    rest = fd_span_skip (rest, info.name.length + 2);
    if (is_outermost)
      fd_builder_name_location (builder, location, fd_builder_function (builder, &info), 0);
    else
      fd_builder_add_inlined (builder, location, fd_builder_function (builder, &info), 0);
  }
  return location;
}

FdFunctionInfo
fd_perf_android_function (FdSpan name, FdSpan mangled, FdSpan library)
{
  FdFunctionKind kind = fd_perf_library_kind (library);

  /* Native code is run straight from APK files too, but only a method's name has a class before it. */
  if (kind == FD_FUNCTION_MANAGED && fd_span_contains (name, ".") && !fd_span_has_prefix (name, "_Z"))
    return (FdFunctionInfo){ .name = name, .kind = kind };
  return (FdFunctionInfo){ name, mangled, library, FD_NO_SPAN,
                           kind == FD_FUNCTION_MANAGED ? FD_FUNCTION_NATIVE : kind };
}
