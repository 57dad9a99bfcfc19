/* Copies and joins what is known of where traces came from. */

#include "model/fd-provenance.h"

FdProvenance
fd_provenance_copy (const FdProvenance *self)
{
  return (FdProvenance){
    .notes = g_strdup (self->notes),
    .date = self->date,
    .recorded = self->recorded,
    .commit = g_strdup (self->commit),
    .has_changes = self->has_changes,
    .subject = g_strdup (self->subject),
    .commit_date = self->commit_date,
    .commit_depth = self->commit_depth,
    .benchmark = g_strdup (self->benchmark),
    .test = g_strdup (self->test),
    .profiler = g_strdup (self->profiler),
    .unwinding = g_strdup (self->unwinding),
    .recording = g_strdup (self->recording),
    .rate = self->rate,
    .together = self->together,
    .origin = g_strdup (self->origin),
    .command = g_strdupv (self->command),
    .folder = g_strdup (self->folder),
  };
}

void
fd_provenance_clear (FdProvenance *self)
{
  g_free (self->notes);
  fd_provenance_forget_commit (self);
  g_free (self->benchmark);
  g_free (self->test);
  g_free (self->profiler);
  g_free (self->unwinding);
  g_free (self->recording);
  fd_provenance_forget_machine (self);
  *self = (FdProvenance){ 0 };
}

void
fd_provenance_forget_commit (FdProvenance *self)
{
  g_clear_pointer (&self->commit, g_free);
  g_clear_pointer (&self->subject, g_free);
  self->has_changes = FALSE;
  self->commit_date = self->commit_depth = 0;
}

void
fd_provenance_forget_machine (FdProvenance *self)
{
  g_clear_pointer (&self->origin, g_free);
  g_clear_pointer (&self->command, g_strfreev);
  g_clear_pointer (&self->folder, g_free);
}

static char *
format_recording (guint64 id)
{
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x", id);
}

char *
fd_provenance_new_recording (void)
{
  return format_recording ((guint64) g_random_int () << 32 | g_random_int ());
}

/* Runs without an id count too, since they make a side differ from the one that it took turns with. */
static guint64
parse_recording (const char *recording)
{
  return MAX (g_ascii_strtoull (recording ? recording : "", NULL, 16), 1);
}

/* Ids are added up, so that sides which join the same recordings, in any order, still share an id. */
void
fd_provenance_join (FdProvenance *self, const FdProvenance *more)
{
  if (g_strcmp0 (self->recording, more->recording) != 0) {
    guint64 sum = parse_recording (self->recording) + parse_recording (more->recording);

    g_free (self->recording);
    self->recording = format_recording (sum);
  }
  self->together = self->together && more->together;
  if (more->recorded > 0 && (self->recorded == 0 || more->recorded < self->recorded))
    self->recorded = more->recorded;
  if (g_strcmp0 (self->commit, more->commit) != 0)
    fd_provenance_forget_commit (self);
  self->has_changes = self->commit && (self->has_changes || more->has_changes);
}
