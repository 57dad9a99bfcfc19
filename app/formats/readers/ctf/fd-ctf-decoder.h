#pragma once

#include "formats/input/fd-converter.h"

/* Call it first in main(). If this process was started as the decoder, it decodes and never returns. */
void fd_ctf_decoder_run_if_asked (int argc, char **argv);

/* The decoder prints records in time order, each followed by its text. If it fails, the last line on its
 * standard error is the cause. */
FdConverter *fd_ctf_decoder_start (FdInput *metadata, const char *folder, GError **error);

typedef enum {
  FD_CTF_ENTER,
  FD_CTF_LEAVE,       /* The address is 0 if the trace does not say which function. */
  FD_CTF_THREAD_NAME, /* Comes before a call whose thread or name differs from that of the call before. */
  FD_CTF_IMAGE,       /* A binary lies at `address`, with `size`. The text is its path. */
  FD_CTF_BUILD_ID,    /* Of the binary at `address`. The text is hexadecimal. */
  FD_CTF_LOSS,
} FdCtfKind;

typedef struct {
  FdCtfKind kind;
  guint32 text_length;
  guint32 pid, tid; /* 0 if they were not recorded. */
  gint64 time;
  guint64 address;
  guint64 size;
} FdCtfRecord;
