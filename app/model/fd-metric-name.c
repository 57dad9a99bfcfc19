/* Tells which names of metrics mean the same. */

#include "model/fd-metric-name.h"

/* perf keeps adding modifiers, so any letters count as such unless they look like the name of a tracepoint.
 */
static gboolean
is_modifiers (FdSpan text)
{
  static const char LOWER_CASE[] = { 'u', 'k', 'h', 'p', 'e', 'b' };

  for (gsize i = 0; i < text.length; i++)
    if (!g_ascii_isupper (text.data[i]) && !memchr (LOWER_CASE, text.data[i], sizeof LOWER_CASE))
      return FALSE;
  return TRUE;
}

static FdSpan
without_modifiers (FdSpan text, char separator, FdLevels *levels)
{
  const char *last = memrchr (text.data, separator, text.length);
  FdSpan modifiers = last ? fd_span_between (last + 1, fd_span_end (text)) : FD_NO_SPAN;

  if (last == NULL || last == text.data || !is_modifiers (modifiers))
    return text;

  *levels |= fd_span_contains (modifiers, "u") ? FD_LEVEL_USER : 0;
  *levels |= fd_span_contains (modifiers, "k") ? FD_LEVEL_KERNEL : 0;
  *levels |= fd_span_contains (modifiers, "h") ? FD_LEVEL_HYPERVISOR : 0;
  return fd_span_between (text.data, last);
}

static gboolean
is_kind_of_core (FdSpan unit)
{
  return fd_span_has_prefix (unit, "cpu_") || fd_span_has_prefix (unit, "armv") ||
         fd_span_has_prefix (unit, "apple_");
}

static gboolean
is_any_core (FdSpan unit)
{
  return fd_span_is (unit, "cpu") || fd_span_is (unit, "default_core") || fd_span_is (unit, "software");
}

/* "EVENT", "EVENT/SETTINGS" or "UNIT/EVENT,SETTINGS". An event that is given by number, or that belongs to
 * some other unit of the processor, is known by all of its text. */
static void
find_event (FdMetricName *self, FdSpan text)
{
  FdSpan terms = text;
  FdSpan head = fd_span_take_until (&terms, '/');
  FdSpan rest = terms;
  FdSpan first = fd_span_take_until (&rest, ',');
  gboolean is_number = fd_span_contains (terms, "event=") || fd_span_contains (terms, "config=");

  self->event = text;
  if (is_number || terms.length == 0)
    return;
  if (fd_span_contains (first, "=")) {
    self->event = head;
  } else if (is_any_core (head) || is_kind_of_core (head)) {
    self->event = without_modifiers (first, ':', &self->levels);
    self->core = is_kind_of_core (head) ? head : FD_NO_SPAN;
  }
}

FdMetricName
fd_metric_name_parse (FdSpan name)
{
  FdMetricName self = { .core = FD_NO_SPAN };

  if (fd_span_has_suffix (name, FD_GROWN_SUFFIX))
    name.length -= strlen (FD_GROWN_SUFFIX);
  name = without_modifiers (name, ':', &self.levels);
  find_event (&self, without_modifiers (name, '/', &self.levels));
  self.levels = self.levels ? self.levels : FD_LEVEL_ALL;
  return self;
}

static FdSpan
usual_name (FdSpan event)
{
  static const char *const aliases[][2] = {
    { "cpu-cycles", "cycles" },
    { "cpu_cycles", "cycles" },
    { "inst_retired", "instructions" },
    { "branch-instructions", "branches" },
    { "idle-cycles-frontend", "stalled-cycles-frontend" },
    { "idle-cycles-backend", "stalled-cycles-backend" },
    { "faults", "page-faults" },
    { "cs", "context-switches" },
    { "migrations", "cpu-migrations" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (aliases); i++)
    if (fd_span_is (event, aliases[i][0]))
      return fd_span (aliases[i][1]);
  return event;
}

gboolean
fd_metric_name_has_event_of (const FdMetricName *self, const FdMetricName *other)
{
  return fd_span_equal (usual_name (self->event), usual_name (other->event));
}

gboolean
fd_metric_name_has_counter_of (const FdMetricName *self, const FdMetricName *other)
{
  return fd_metric_name_has_event_of (self, other) && fd_span_equal (self->core, other->core);
}

gboolean
fd_metric_names_agree (const char *first, const char *second)
{
  FdMetricName a = fd_metric_name_parse (fd_span (first));
  FdMetricName b = fd_metric_name_parse (fd_span (second));

  return fd_metric_name_has_counter_of (&a, &b) && a.levels == b.levels;
}

gboolean
fd_metric_name_is_of_part (const char *name)
{
  FdMetricName parsed = fd_metric_name_parse (fd_span (name));

  return parsed.core.length > 0 || parsed.levels != FD_LEVEL_ALL || g_str_has_suffix (name, FD_SHRUNK_SUFFIX);
}
