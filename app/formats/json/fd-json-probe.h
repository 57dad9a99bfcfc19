#pragma once

#include "base/fd-span.h"

/* Whether the head of a file is JSON with a value at one of these paths, in whatever order its keys are.
 *
 * A clue is how a path begins: ".key" is a member, "[]" an element and "#" a number. The list ends in NULL.
 * A format needs a clue for every member that can be long enough to fill the head. */
gboolean fd_json_probe (FdSpan head, const char *const *clues);

/* Whether the head is filled by the start of an object or an array, which may have any clue further on. */
gboolean fd_json_probe_goes_on (FdSpan head);

/* For a head that no reader wants: if it begins as JSON, fails and says what is wrong with it. */
gboolean fd_json_check_unknown (FdSpan head, GError **error);
