#include "formats/readers/common/fd-perf-event.h"

static gboolean
is_modifiers (FdSpan text)
{
  for (gsize i = 0; i < text.length; i++)
    if (!strchr ("ukhIGHpPSDWebR", text.data[i]))
      return FALSE;
  return TRUE;
}

static FdSpan
without_modifiers (FdSpan spelling, char separator)
{
  const char *last = memrchr (spelling.data, separator, spelling.length);

  if (last && is_modifiers (fd_span_between (last + 1, fd_span_end (spelling))))
    return fd_span_between (spelling.data, last);
  return spelling;
}

FdSpan
fd_perf_event_name (FdSpan spelling)
{
  FdSpan name = without_modifiers (without_modifiers (spelling, ':'), '/');
  FdSpan terms = name;
  FdSpan event = fd_span_take_until (&terms, '/');

  /* In "cpu/event=0x3c/" and "cpu_core/cycles/", what follows the slash is the event itself. */
  return fd_span_contains (terms, "=") && !fd_span_contains (terms, "event=") ? event : name;
}

static gboolean
is_clock (FdSpan name)
{
  return fd_span_is (name, "cpu-clock") || fd_span_is (name, "task-clock");
}

FdUnit
fd_perf_event_unit (FdSpan name)
{
  return is_clock (name) || fd_span_is (name, "offcpu-time") ? FD_UNIT_NS : FD_UNIT_COUNT;
}

gboolean
fd_perf_event_is_cpu_time (FdSpan name)
{
  return is_clock (name) || fd_span_is (name, "cycles") || fd_span_is (name, "cpu-cycles") ||
         fd_span_has_suffix (name, "/cycles");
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
