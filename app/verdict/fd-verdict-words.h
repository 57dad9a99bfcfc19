/* A verdict as plain text for people. Numbers follow the calling thread's locale. */

#pragma once

#include "verdict/fd-verdict.h"

char *fd_verdict_dup_headline (const FdVerdict *self); /* The run takes 12% longer: lex is slower */
char *
fd_verdict_dup_detail (const FdVerdict *self); /* Total +12% · nothing else moved by more than 3% of it */

/* Why it cannot tell, as a clause; and sentences on what would help. Both are NULL if there is no doubt. */
char *fd_verdict_describe_doubt (const FdVerdict *self);
const char *fd_verdict_get_advice (const FdVerdict *self);

/* Sentences on what the findings leave over, and what was set aside. */
GPtrArray *fd_verdict_list_remarks (const FdVerdict *self);

/* Of a value for each run that is used, one side's, as in "480 ms, 512 ms". */
char *fd_verdict_format_runs (const FdVerdict *self, const double *values, FdSide side);
