/* The recording's file, which all threads and processes of a run share without a lock. */

#pragma once

#include "formats/readers/fd-calls-format.h"

#include <stdbool.h>

/* Maps the file that the environment names. False if it names none, or one that cannot be used. */
bool fd_store_open (void);

/* Hands out `count` zeroed records in a row, or NULL if there is no room. They never move. */
FdCallsRecord *fd_store_claim (uint32_t count);

FdCallsRecord *fd_store_get (uint32_t number);
uint32_t fd_store_number_of (const FdCallsRecord *record);
void fd_store_mark_incomplete (void);
