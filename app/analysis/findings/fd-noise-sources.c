#include "analysis/findings/fd-noise-sources.h"

static gboolean
begins_with_one_of (const char *name, const char *const *prefixes)
{
  while (*prefixes && (**prefixes != *name || !g_str_has_prefix (name, *prefixes)))
    prefixes++;
  return *prefixes != NULL;
}

/* These are Linux's names, on x86 and on Arm. An unwinder can miss the first frames, so later ones count too.
 */
gboolean
fd_is_interrupt (const FdFunction *function)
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
fd_is_page_fault (const FdFunction *function)
{
  static const char *const names[] = { "asm_exc_page_fault", "exc_page_fault",  "do_page_fault",
                                       "do_mem_abort",       "handle_mm_fault", NULL };

  return begins_with_one_of (function->name, names);
}

gboolean
fd_is_jit_code (const FdFunction *function)
{
  static const char *const names[] = { "JS:", "LazyCompile:", NULL };

  return function->kind == FD_FUNCTION_MANAGED || begins_with_one_of (function->name, names) ||
         (function->kind == FD_FUNCTION_SCRIPT && !g_str_has_suffix (function->file, ".py"));
}
