#pragma once

#include <glib.h>

/* Questions for someone at a terminal. The end of input cancels the command, with an error. */

gboolean fd_can_prompt (void);

/* An empty answer means `usual`; if that is NULL the question is asked again. */
char *fd_prompt_text (const char *question, const char *usual, GError **error);

/* An id from 1 to `count`. `usual` is 0 for none; a result of 0 is a failure. */
guint fd_prompt_id (const char *question, guint count, guint usual, GError **error);

/* An empty answer means no. */
gboolean fd_prompt_confirm (const char *question, gboolean *is_agreed, GError **error);
