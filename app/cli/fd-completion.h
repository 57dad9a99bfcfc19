#pragma once

#include "cli/fd-command.h"

/* What `flamediff --complete WORD…` prints for the scripts in data/completions. The words are those after the
 * program's name, up to the one being typed, which may be empty.
 *
 * The first line is "files" if the shell should offer file names too, and "words" if not. Each further line
 * is a candidate, with a tab and a description if it has one.
 *
 * `command` is the one that the words call for. */
void fd_print_completions (const FdCommand *const *commands, gsize n_commands, const FdCommand *command,
                           const char *const *words);
