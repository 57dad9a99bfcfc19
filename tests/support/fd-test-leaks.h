/* Tells the leaks of GLib and GTK from ours by when they are made. Telling them by their stacks would take
 * the sanitizer's slow unwinder, since those libraries have no frame pointers, and make tests up to seven
 * times as long. */

#pragma once

#include <glib.h>

/* While this is set, what is allocated may leak, as it may outside a case. Other threads, which may still be
 * finishing what was begun meanwhile, stay excused until the case ends. */
void fd_test_excuse_leaks (gboolean excuses);
