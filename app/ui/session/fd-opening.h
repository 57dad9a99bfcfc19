#pragma once

#include "ui/session/fd-session.h"

/* `after` may be NULL. The second keeps the set-up, as fd_session_open_next() does. */
void fd_open_traces (FdSession *session, const char *before, const char *after);
void fd_open_next_traces (FdSession *session, const char *before, const char *after);

/* Puts these runs in the place of that side, which for an only trace is Before. The set-up stays. */
void fd_replace_side (FdSession *session, FdSide side, const char *const *paths);

/* For files that come with no word on their roles: one is a trace; two are a comparison, in which their names
 * or else their dates tell which is Before; more are one trace, unless loading finds two sides in them. */
void fd_open_files (FdSession *session, const char *const *paths);

/* What would open the session's traces again, with its query and view. NULL if nothing is open, or if some of
 * it is in no file. */
FdRequest *fd_request_new_for_session (FdSession *session);

/* Opens the pair of traces that comes with the program. */
void fd_open_example (FdSession *session);
