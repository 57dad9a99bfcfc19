/* What a function's name, library and file tell of it. */

#include "model/fd-function-traits.h"

static gboolean
begins_with_one_of (const char *name, const char *const *prefixes)
{
  while (*prefixes && (**prefixes != *name || !g_str_has_prefix (name, *prefixes)))
    prefixes++;
  return *prefixes != NULL;
}

const char *
fd_function_get_owner (const FdFunction *function)
{
  return *function->library ? function->library : function->file;
}

FdFunctionKind
fd_file_kind (FdSpan file, FdFunctionKind otherwise)
{
  static const char *const starts[] = { "http:", "https:", "file:", "node:", "php:", "<frozen ", "<string>" };
  static const char *const ends[] = { ".py",  ".js", ".mjs", ".cjs",   ".jsx", ".ts",
                                      ".tsx", ".rb", ".php", ".phtml", ".lua", ".pl" };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (fd_span_has_prefix (file, starts[i]))
      return FD_FUNCTION_SCRIPT;
  for (gsize i = 0; i < G_N_ELEMENTS (ends); i++)
    if (fd_span_has_suffix (file, ends[i]))
      return FD_FUNCTION_SCRIPT;
  return otherwise;
}

static gboolean
is_in_system_folder (const char *path)
{
  static const char *const folders[] = {
    "/usr/lib/", "/usr/lib32/", "/usr/lib64/", "/lib/", "/lib32/",       "/lib64/",    "/system/", "/apex/",
    "/vendor/",  "[vdso",       "[kernel",     "node:", "/usr/include/", "<built-in>", "<frozen ", NULL
  };

  return begins_with_one_of (path, folders);
}

/* A toolchain can lie anywhere, and Clang reaches its headers through "/usr/bin/../lib". */
gboolean
fd_file_is_system (const char *path)
{
  return is_in_system_folder (path) || strstr (path, "/include/c++/") || strstr (path, "/usr/include/") ||
         g_str_has_prefix (path, "/rustc/");
}

gboolean
fd_function_is_system (const FdFunction *function)
{
  /* Some formats give a library without its folder. */
  static const char *const libraries[] = { "libc.so",      "libm.so",   "libpthread.so",
                                           "libstdc++.so", "libc++.so", "libgcc_s.so",
                                           "ld-linux",     "libart.so", NULL };
  static const char *const names[] = { "std::",   "core::",       "alloc::",  "__libc_",  "runtime.",
                                       "java.",   "java/",        "javax.",   "jdk.",     "sun.",
                                       "kotlin.", "com.android.", "android.", "dalvik.",  "libcore.",
                                       "jdk/",    "sun/",         "javax/",   "com/sun/", "kotlin/",
                                       "art::",   "v8::",         NULL };

  return function->kind == FD_FUNCTION_KERNEL || is_in_system_folder (function->library) ||
         begins_with_one_of (fd_path_tail (function->library), libraries) ||
         is_in_system_folder (function->file) || strstr (function->file, "/lib/python3") ||
         begins_with_one_of (function->name, names);
}

gboolean
fd_function_is_entry (const FdFunction *function)
{
  static const char *const names[] = {
    "main",     "main.main", "_start",      "start",     "start_thread",        "clone", "clone3", "__clone",
    "__clone3", "<module>",  "(anonymous)", "(program)", "(garbage collector)", "all",   "root",   NULL
  };

  return g_strv_contains (names, function->name);
}

/* Folded stacks have no kinds, so there the spelling tells. Scripts and slices use brackets in real names. */
gboolean
fd_function_is_nameless (const FdFunction *function)
{
  const char *name = function->name;

  return function->kind == FD_FUNCTION_UNNAMED || g_str_has_prefix (name, "[unknown]") ||
         (g_str_has_prefix (name, "0x") && name[strspn (name, "x0123456789abcdefABCDEF")] == '\0') ||
         (function->kind == FD_FUNCTION_NATIVE && *name == '[' && g_str_has_suffix (name, "]"));
}

/* These are Linux's names, on x86 and on Arm. An unwinder can miss the first frames, so later ones count too.
 */
gboolean
fd_function_is_interrupt (const FdFunction *function)
{
  static const char *const names[] = {
    "asm_sysvec_",
    "sysvec_",
    "asm_common_interrupt",
    "common_interrupt",
    "apic_timer_interrupt",
    "reschedule_interrupt",
    "ret_from_intr",
    "irqentry_exit",
    "irq_exit_rcu",
    "__irq_exit_rcu",
    "el0_irq",
    "el1_irq",
    "el0t_64_irq",
    "el1h_64_irq",
    NULL,
  };

  return begins_with_one_of (function->name, names);
}

gboolean
fd_function_is_page_fault (const FdFunction *function)
{
  static const char *const names[] = { "asm_exc_page_fault", "exc_page_fault",  "do_page_fault",
                                       "do_mem_abort",       "handle_mm_fault", NULL };

  return begins_with_one_of (function->name, names);
}

gboolean
fd_function_is_jit_code (const FdFunction *function)
{
  static const char *const names[] = { "JS:", "LazyCompile:", NULL };

  return function->kind == FD_FUNCTION_MANAGED || begins_with_one_of (function->name, names) ||
         (function->kind == FD_FUNCTION_SCRIPT && !g_str_has_suffix (function->file, ".py"));
}
