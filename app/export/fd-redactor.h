/* Takes out of a trace what tells of the machine that it was made on, so that it can be sent. */

#pragma once

#include "analysis/tree/fd-function-index.h"
#include "store/fd-document.h"

/* For one export, on one thread. It owns the texts that it returns. */
typedef struct FdRedactor FdRedactor;

FdRedactor *fd_redactor_new (void);
void fd_redactor_free (FdRedactor *self);

/* These three return the very text that they were given if it hides nothing, or if `self` is NULL. */

/* A path or URL becomes relative to its repository, or else only a file's name. The system's own paths stay,
 * since they are the same everywhere and mark the system's code. */
const char *fd_redact_path (FdRedactor *self, const char *path);

/* The same for each path within a function's name or a sentence. */
const char *fd_redact_text (FdRedactor *self, const char *text);

/* The name of a thread or a process, which may be a whole command line. */
const char *fd_redact_thread (FdRedactor *self, const char *name);

FdProfile *fd_redact_run (FdRedactor *self, FdProfile *run, GError **error);

/* Copies that find the same functions of `index` under their new names. Patterns see names as matching left
 * them, so that is the index of a tree. The search may be, or become, NULL.
 */
FdQuery *fd_redact_query (FdRedactor *self, const FdQuery *original, const FdFunctionIndex *index);
char *fd_redact_search (FdRedactor *self, const char *search, const FdFunctionIndex *index);

/* The same comparison, or the same one trace, without command, folder, absolute paths, originals or source.
 * Its query and its view find the same frames under their new names. */
FdDocument *fd_redact_document (FdRedactor *self, const FdDocument *document, GError **error);

/* What goes into a .flametrace or .flamediff that is made for sending. Originals hold all that redacting
 * would hide, so with them only the command and the folder are left out. */
FdDocument *fd_document_new_for_sending (const FdDocument *document, gboolean with_originals, GError **error);

/* Tells whoever asks for originals what they hold. */
const char *fd_describe_originals (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdRedactor, fd_redactor_free)
