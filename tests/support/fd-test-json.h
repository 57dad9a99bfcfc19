#pragma once

#include "support/fd-test-reader.h"

/* In the JSON that these take, ' stands for ", which keeps it readable within C strings. */

/* It must be read, and as `format`. */
FdTrace *fd_test_read_json (const char *format, const char *json);
void fd_assert_json_folds_to (const char *format, const char *json, const char *flags, const char *expected);
void fd_assert_json_refused (const char *json, const char *part);
void fd_assert_json_cuts_are_noticed (const char *json);
