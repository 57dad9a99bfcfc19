#pragma once

#include "model/fd-span.h"

typedef enum {
  FD_JSON_FORMAT_NONE,
  FD_JSON_FORMAT_TRACE_EVENT,
  FD_JSON_FORMAT_CPUPROFILE,
  FD_JSON_FORMAT_SPEEDSCOPE,
  FD_JSON_FORMAT_GECKO,
} FdJsonFormat;

/* Tells the JSON formats apart by the head of a file, in whatever order its keys are. */
FdJsonFormat fd_json_format_of (FdSpan head);

/* For a head that no reader wants: if it begins as JSON, fails and says what is wrong with it. */
gboolean fd_json_check_unknown (FdSpan head, GError **error);
