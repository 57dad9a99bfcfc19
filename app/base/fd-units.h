#pragma once

#include <glib.h>

#define FD_NS_PER_US 1000
#define FD_NS_PER_MS 1000000
#define FD_NS_PER_S 1000000000

typedef enum {
  FD_UNIT_NS,
  FD_UNIT_BYTES,
  FD_UNIT_COUNT,
} FdUnit;

/* "ns", "bytes" or "count". */
const char *fd_unit_id (FdUnit unit);

/* Text for people, to three digits. Numbers follow the thread's locale. */
char *fd_format_value (double value, FdUnit unit);    /* 48.7 ms, 212 M */
char *fd_format_change (double change, FdUnit unit);  /* +19.5 ms */
char *fd_format_share (double fraction);              /* 5.8% */
char *fd_format_growth (double before, double after); /* +67%, ×12; `before` is not 0 */

/* Reads a time such as "1.5s" or "200ms". */
gboolean fd_parse_time (const char *text, gint64 *nanoseconds, GError **error);

/* Numbers follow the locale on screen and never in files: while the result lives, this thread formats
 * them as the C locale does. */
typedef struct FdPlainNumbers FdPlainNumbers;

FdPlainNumbers *fd_plain_numbers_begin (void);
void fd_plain_numbers_end (FdPlainNumbers *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdPlainNumbers, fd_plain_numbers_end)
