#pragma once

#include "formats/readers/gecko/fd-samply-symbols.h"

/* The tables that one thread's indexes refer to, each its own or else the shared one. */
typedef struct {
  FdBuilder *builder;
  const FdSamplySymbols *symbols;
  const FdGeckoTable *tables[FD_GECKO_N_TABLES];
  const GArray *strings, *libs, *lib_ranges; /* Each may be NULL. */
} FdGeckoScope;

/* The location of a row of the frame table, or FD_NONE if it refers to something that is not there. */
FdId fd_gecko_add_frame (const FdGeckoScope *scope, FdId frame);
