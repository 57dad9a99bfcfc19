#pragma once

#include "model/fd-builder.h"

/* The three kinds of line that `perf script` prints. Spans point into the line. */

/* COMM [PID/]TID [[CPU]] [SECONDS:] [PERIOD] [EVENT:] [REST] */
typedef struct {
  FdSpan comm;
  gint64 pid; /* 0 if it is not printed. */
  gint64 tid;
  gint64 time; /* Or FD_NO_TIME. */
  gboolean has_period;
  guint64 period;
  FdSpan event; /* Without its last colon. */
  FdSpan rest;
} FdPerfHeader;

/* ADDRESS SYMBOL[+0xOFFSET] [(LIBRARY[+0xOFFSET])] */
typedef struct {
  guint64 address; /* In memory, or for the call chains of an older perf, in the library's file. */
  guint64 offset;  /* In the file, if `has_offset`; otherwise the same as the address. */
  gboolean has_offset;
  FdSpan name;
  FdSpan library;
  gboolean inlined;
} FdPerfFrame;

/* Two spaces, then FILE:LINE or LIBRARY[ADDRESS], then perhaps " (inlined)". */
typedef struct {
  FdSpan file;
  guint32 line; /* 0 if it is not known. */
  gboolean inlined;
} FdPerfSourceLine;

/* A header must have a time or an event, because without either it looks like many other things. */
gboolean fd_perf_parse_header (FdSpan line, FdPerfHeader *header);

/* A header that is only COMM and ids. */
gboolean fd_perf_parse_bare_header (FdSpan line, FdPerfHeader *header);
gboolean fd_perf_parse_frame (FdSpan line, FdPerfFrame *frame);
gboolean fd_perf_parse_source_line (FdSpan line, FdPerfSourceLine *source);
