/* Finds the application's settings, installed or not. */

#include "ui/fd-settings.h"

/* Beside the program in a build folder, and under its prefix where that is not one of the session's. */
static GSettingsSchema *
find_schema (void)
{
  static const char *const places[] = { "ui", "../share/glib-2.0/schemas" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program ? program : "");

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++) {
    g_autofree char *place = g_build_filename (folder, places[i], NULL);
    g_autoptr (GSettingsSchemaSource) source =
        g_settings_schema_source_new_from_directory (place, NULL, FALSE, NULL);
    GSettingsSchema *schema = source ? g_settings_schema_source_lookup (source, FD_APP_ID, FALSE) : NULL;

    if (schema)
      return schema;
  }
  return NULL;
}

GSettings *
fd_settings (void)
{
  static GSettings *settings;

  if (settings == NULL) {
    g_autoptr (GSettingsSchema) schema = find_schema ();

    settings = schema ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (FD_APP_ID);
  }
  return settings;
}
