#pragma once

#include <glib.h>

/* Each is shorter than the one before, and all keep the function's own name. */
typedef enum {
  FD_NAME_WHOLE,     /* void geo::Mesh<T>::area(int) const */
  FD_NAME_QUALIFIED, /* geo::Mesh::area */
  FD_NAME_MEMBER,    /* Mesh::area */
  FD_NAME_OWN,       /* area */
  FD_N_NAME_FORMS,
} FdNameForm;

/* Replaces the contents of `result`. */
void fd_short_name (const char *name, FdNameForm form, GString *result);

/* The longest form that fits, as printable text. Only the shortest is ever cut. */
char *fd_fit_name (const char *name, guint max_characters);
