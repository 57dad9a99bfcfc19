#pragma once

#include "base/fd-json-writer.h"
#include "export/fd-text-table.h"
#include "model/fd-trace.h"

/* Lines for people. No control character in them reaches the terminal. */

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
