#pragma once

#include "base/fd-json-writer.h"
#include "export/fd-text-table.h"
#include "model/fd-trace.h"
#include <glib.h>

/* Lines for people. No control character in them reaches the terminal. */

#define FD_ERASE_LINE "\r\033[K"

/* A result, on standard output. */
void fd_terminal_say (const char *format, ...) G_GNUC_PRINTF (1, 2);
void fd_terminal_print_table (const FdTextTable *table);
void fd_terminal_print_json (JsonBuilder *json);

/* "flamediff: MESSAGE", on standard error. */
void fd_terminal_tell (const char *message);
void fd_terminal_tell_warnings (const FdTrace *trace);

/* For output that goes to a program: from now on, numbers ignore the locale. Call it before
 * the analysis, which makes the sentences of the verdict. */
void fd_terminal_use_plain_numbers (void);

/* Questions for someone at a terminal. The end of input cancels the command, with an error. */

gboolean fd_can_prompt (void);

/* An empty answer means `usual`; if that is NULL the question is asked again. */
char *fd_prompt_text (const char *question, const char *usual, GError **error);

/* An id from 1 to `count`. `usual` is 0 for none; a result of 0 is a failure. */
guint fd_prompt_id (const char *question, guint count, guint usual, GError **error);

/* An empty answer means no. */
gboolean fd_prompt_confirm (const char *question, gboolean *is_agreed, GError **error);
