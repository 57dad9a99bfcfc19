/* Tells the files that hold a process's memory or environment, which are never kept or sent. */

#include "store/fd-process-memory.h"

#include "formats/folders/fd-folder.h"
#include "formats/input/fd-bytes.h"
#include "model/fd-limits.h"

#include <linux/perf_event.h>

/* The header of a perf.data file, from perf or from Simpleperf. One from a pipe ends after its own size, and
 * has a record for each event. */
#define HEADER_SIZE_AT 8
#define ATTR_SIZE_AT 16
#define ATTRS_AT 24
#define ATTRS_SIZE_AT 32
#define PIPE_HEADER_SIZE 16
#define RECORD_OF_ATTR 64

#define SAMPLES_MEMORY (PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR)

/* Room for the ids that come before the events, one for each processor and thread. */
#define WINDOW ((gsize) 1 << 20)
#define LONGEST_MARK 16

static gboolean
event_samples_memory (FdSpan attr)
{
  return attr.length < PERF_ATTR_SIZE_VER0 ||
         (fd_bytes_number (attr, offsetof (struct perf_event_attr, sample_type), 8) & SAMPLES_MEMORY) != 0;
}

static gboolean
pipe_samples_memory (FdSpan records)
{
  gboolean has_events = FALSE;

  for (gsize size; (size = fd_bytes_number (records, offsetof (struct perf_event_header, size), 2)) > 0;
       records = fd_span_skip (records, size)) {
    if (fd_bytes_number (records, 0, 4) != RECORD_OF_ATTR)
      continue;
    if (event_samples_memory (fd_span_skip (records, sizeof (struct perf_event_header))))
      return TRUE;
    has_events = TRUE;
  }
  return !has_events;
}

static gboolean
perf_samples_memory (FdSpan head)
{
  guint64 size = fd_bytes_number (head, ATTR_SIZE_AT, 8);
  guint64 all = fd_bytes_number (head, ATTRS_SIZE_AT, 8);
  FdSpan attrs = fd_bytes_part (head, fd_bytes_number (head, ATTRS_AT, 8), all);

  if (fd_bytes_number (head, HEADER_SIZE_AT, 8) == PIPE_HEADER_SIZE)
    return pipe_samples_memory (fd_span_skip (head, PIPE_HEADER_SIZE));
  if (size == 0 || attrs.length < all)
    return TRUE;
  for (; attrs.length > 0; attrs = fd_span_skip (attrs, size))
    if (event_samples_memory (attrs))
      return TRUE;
  return FALSE;
}

/* Any format can carry an environment among its metadata, and hardly one lacks PATH. The last is Sysprof's
 * list of the variables that were set for a program. */
static gboolean
holds_environment (FdInput *input)
{
  static const char *const MARKS[] = { "PATH=/", "\"PATH\":", "\nspawn-env=" };

  for (FdSpan text; (text = fd_input_peek (input, WINDOW)).length > 0;
       fd_input_consume (input, text.length < WINDOW ? text.length : WINDOW - LONGEST_MARK))
    for (guint i = 0; i < G_N_ELEMENTS (MARKS); i++)
      if (fd_span_contains (text, MARKS[i]))
        return TRUE;
  return !fd_input_check (input, NULL);
}

static gboolean check (FdInput *input, guint depth);

static gboolean
check_zip (FdContent *content)
{
  g_autoptr (FdFolder) zip = fd_folder_new_for_zip (content, NULL, NULL);

  for (guint i = 0; zip && i < fd_zip_get_n_members (zip->zip); i++) {
    g_autoptr (FdInput) member = fd_zip_read (zip->zip, fd_zip_get_member (zip->zip, i), NULL);

    if (check (member, content->depth + 1))
      return TRUE;
  }
  return zip == NULL;
}

static gboolean
check (FdInput *input, guint depth)
{
  g_autoptr (FdContent) content = depth <= FD_MAX_WRAPPERS ? fd_content_unwrap (input, depth, NULL) : NULL;
  FdSpan head = content ? fd_input_peek (content->plain, WINDOW) : FD_NO_SPAN;

  /* A JFR file lists the environment in its own encoding. */
  if (content == NULL || fd_span_has_prefix (head, "2ELIFREP") || fd_span_has_prefix (head, "FLR"))
    return TRUE;
  if (fd_zip_probe (head))
    return check_zip (content);
  return (fd_span_has_prefix (head, "PERFILE2") && perf_samples_memory (head)) ||
         holds_environment (content->plain);
}

gboolean
fd_may_hold_process_memory (FdInput *input)
{
  return check (input, 0);
}
