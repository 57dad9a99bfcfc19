#pragma once

#include "model/fd-builder.h"

/* Collects a method trace's records. They go to the builder only at the end, because an exit without an
 * entry reveals a frame that was there from the start, and because the clock may be named last. */
typedef struct FdArtCalls FdArtCalls;

/* The low bits of a word that also holds a method or a time. An entry has none of them set. */
#define FD_ART_ACTION_BITS 2
#define FD_ART_ACTION_MASK G_GUINT64_CONSTANT (3)

/* For an exit that does not say which method it leaves. */
#define FD_ART_ANY_METHOD G_MAXUINT64

typedef struct {
  guint32 thread;
  gboolean is_entry;
  guint64 method;
  gint64 time;
  gint64 cpu_time; /* Only in a trace with two clocks. */
} FdArtRecord;

FdArtCalls *fd_art_calls_new (FdBuilder *builder);
void fd_art_calls_free (FdArtCalls *self);
void fd_art_calls_add (FdArtCalls *self, const FdArtRecord *record);
void fd_art_calls_name_thread (FdArtCalls *self, guint32 thread, FdSpan name);

/* `description` is the class, method, signature, source file and perhaps line, with tabs between them. */
void fd_art_calls_name_method (FdArtCalls *self, guint64 method, FdSpan description);

/* A method's id in hexadecimal, a tab, and its description. */
void fd_art_calls_read_method_line (FdArtCalls *self, FdSpan line);

/* Whole lines of the text that runs from "*version" to "*end". */
void fd_art_calls_read_summary (FdArtCalls *self, FdSpan lines);

/* Whether a record of this thread may come next: the summary has promised more, or the thread is known. */
gboolean fd_art_calls_expects (FdArtCalls *self, guint32 thread);

/* Whether there were fewer records than the summary promised. */
gboolean fd_art_calls_lacks_records (FdArtCalls *self);

void fd_art_calls_finish (FdArtCalls *self, gboolean has_two_clocks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdArtCalls, fd_art_calls_free)
