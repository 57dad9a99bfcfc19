#pragma once

#include "history/fd-history-record.h"
#include "library/fd-library-entry.h"

#include <adwaita.h>

/* The choices of the Record dialog. Enter in a field activates the window's default widget. */
#define FD_TYPE_RECORD_FORM (fd_record_form_get_type ())
G_DECLARE_FINAL_TYPE (FdRecordForm, fd_record_form, FD, RECORD_FORM, AdwBin)

/* If no command has been typed, offers the one that the trace remembers. Nothing is run. */
void fd_record_form_suggest (FdRecordForm *self, const FdTrace *trace);

/* From now on it asks for a bisection, between these commits and with the command that `point` remembers. */
void fd_record_form_suggest_bisect (FdRecordForm *self, const FdLibraryEntry *point, const char *older,
                                    const char *newer);

/* Also fills in `commits`. NULL if the choices cannot be carried out, and then the form says why. */
FdRecordPlan *fd_record_form_make_plan (FdRecordForm *self, FdCommitPlan *commits);

/* The path of the saved trace that is chosen to compare with, or NULL. */
const char *fd_record_form_get_baseline (FdRecordForm *self);

/* Chooses a saved trace to compare with, if nothing is chosen. Returns whether it did. */
gboolean fd_record_form_offer_baseline (FdRecordForm *self, const char *path);
