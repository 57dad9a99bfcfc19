#pragma once

#include <json-glib/json-glib.h>

/* Members of the object that the builder is in. A whole number is written without a point, and one that
 * is not finite as null. */
void fd_json_add_string (JsonBuilder *json, const char *name, const char *value);
void fd_json_add_number (JsonBuilder *json, const char *name, double value);
void fd_json_add_strings (JsonBuilder *json, const char *name, const GPtrArray *values);
void fd_json_begin_array (JsonBuilder *json, const char *name);

void fd_json_print (JsonBuilder *json);
