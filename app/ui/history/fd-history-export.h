#pragma once

#include "history/fd-history.h"

/* Asks for a name, and writes the history as the command does, in the format that the name's extension has.
 */
void fd_history_export (gpointer panel, FdHistory *history, const char *extension);
