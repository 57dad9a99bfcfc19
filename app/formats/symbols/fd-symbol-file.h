#pragma once

#include "formats/fd-content.h"

/* A file that the user gave for naming a trace's frames. It is immutable, so threads share it. */
typedef struct {
  char *name; /* Without its folder. */

  /* Exactly one of these three is set. */
  const char *elf_path;
  GArray *nm_listing;
  GHashTable *r8_mapping;

  FdInput *input;
  FdContent *content;
  GStringChunk *strings;
} FdSymbolFile;

/* Tells the kind by content. The error names the file. */
FdSymbolFile *fd_symbol_file_open (const char *path, FdProgress *progress, GError **error);
void fd_symbol_file_free (FdSymbolFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FdSymbolFile, fd_symbol_file_free)
