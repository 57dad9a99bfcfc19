#pragma once

#include "formats/input/fd-input.h"

/* How much of its input a probe sees, unless the input is shorter. */
#define FD_PROBE_SIZE ((gsize) 128 << 10)

/* Which of the files that one process wrote this is. */
typedef struct {
  guint64 pid; /* 0 in a file that is a run by itself. */
  guint64 dump, thread;
} FdPart;

/* One trace format. To add one, write readers/fd-NAME.c and give it a row in fd-reader.c. */
typedef struct {
  const char *id;
  const char *name; /* For people; marked with N_(). */

  /* Goes up whenever the reader gives other results, so that saved traces are read again. */
  guint version;

  gboolean (*probe) (FdSpan head);

  /* An error gives the place and the cause, in lower case; the loader puts the file's name before it. */
  gboolean (*read) (FdInput *input, FdBuilder *builder, GError **error);

  /* The rest may be left out. */

  /* Its addresses are where functions begin, as in a trace of calls, and not where they had got to. */
  gboolean has_entry_addresses;

  /* Where a mapping has no place in memory, its addresses count from the start of the file and not of the
   * image. The two differ for what lld and mold link. */
  gboolean has_file_offsets;

  /* It has looked for names in the trace's binaries, so that need not be done again. */
  gboolean reads_binaries;

  /* A trace is a folder, and the reader is given the file of this name in it. */
  const char *index_name;

  /* The members of a zip are read into one builder, as one run. */
  gboolean joins_in_zip;

  /* So are a folder's files that have the same process. */
  FdPart (*identify_part) (FdSpan head);

  /* Whether a file that passed the probe could as well be someone's notes. */
  gboolean (*may_be_notes) (FdSpan head);
} FdReader;

/* Both return NULL if there is no such reader. */
const FdReader *fd_reader_for_content (FdSpan head);
const FdReader *fd_reader_for_id (const char *id);

/* Whether a file of that name may stand for its folder. */
gboolean fd_reader_is_index_name (const char *name);

/* For a reader that has stopped: warns if the input goes on. Unless the format showed that the trace
 * `is_whole`, the rest may be the end of the run. */
void fd_reader_warn_of_rest (FdInput *input, FdBuilder *builder, gboolean is_whole);
