#pragma once

#include "base/fd-json-writer.h"
#include "history/fd-history.h"

/* "ledger changed once in 48 recordings" */
char *fd_history_dup_headline (const FdHistory *self);

/* A point's short commit, or else the day on which it was recorded. */
char *fd_history_label_point (const FdHistory *self, guint point);

/* The short commit with its day, as far as they are known. */
char *fd_history_label_point_with_day (const FdHistory *self, guint point);

/* How many commits may have made the change; 0 if that is not known. */
guint fd_history_count_commits (const FdHistory *self, const FdHistoryChange *change);

/* Where a change is: "4e1a9c2 Check overdrafts too", or "Slowly, from 1 Dec to 9 Dec". */
char *fd_history_describe_place (const FdHistory *self, const FdHistoryChange *change);

char *fd_history_report_text (const FdHistory *self);
char *fd_history_report_markdown (const FdHistory *self);

/* Adds the members of the report to the object that the builder is in. */
void fd_json_add_history (JsonBuilder *json, const FdHistory *self);
