#pragma once

#include <json-glib/json-glib.h>

/* The builder starts within the outermost object. Throughout, `key` is NULL for an element of an array. */
JsonBuilder *fd_json_writer_new (void);
char *fd_json_writer_finish (JsonBuilder *json);

/* A NULL text is null for the first, and left out by the second. */
void fd_json_add_text (JsonBuilder *json, const char *key, const char *text);
void fd_json_add_known_text (JsonBuilder *json, const char *key, const char *text);
void fd_json_add_texts (JsonBuilder *json, const char *key, const char *const *texts, guint n_texts);
void fd_json_add_flag (JsonBuilder *json, const char *key, gboolean flag);
void fd_json_add_integer (JsonBuilder *json, const char *key, gint64 integer);

/* A whole number is written without a point, and one that is not finite as null. */
void fd_json_add_number (JsonBuilder *json, const char *key, double number);

/* From microseconds since 1970. */
void fd_json_add_date (JsonBuilder *json, const char *key, gint64 date);

/* json_builder_end_object() and json_builder_end_array() close these. */
void fd_json_begin_object (JsonBuilder *json, const char *key);
void fd_json_begin_array (JsonBuilder *json, const char *key);
