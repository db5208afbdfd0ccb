/* Looks for data beside the executable before looking in the prefix. */

#include "app/window/data-files.h"

#include <glib/gi18n.h>

/* NULL if there is no such file. */
static char *
find_beside_program (const char *relative_path)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *directory = program != NULL ? g_path_get_dirname (program) : NULL;
  g_autofree char *path = directory != NULL ? g_canonicalize_filename (relative_path, directory) : NULL;

  return path != NULL && g_file_test (path, G_FILE_TEST_EXISTS) ? g_steal_pointer (&path) : NULL;
}

/* @built is a path in the build directory, two levels above the program and its
 * tests; @installed is one in the data directory. */
static char *
find_data (const char *built, const char *installed)
{
  g_autofree char *build_marker = find_beside_program ("../../meson-info");
  g_autofree char *relative = g_strconcat (build_marker != NULL ? "../../" : "../share/",
                                           build_marker != NULL ? built : installed, NULL);
  char *path = find_beside_program (relative);

  return path != NULL ? path : g_canonicalize_filename (installed, PKGDATADIR "/..");
}

char *
thr_find_sample (void)
{
  return find_data ("data/sample.dat", "thresher/sample.dat");
}

char *
thr_find_locale_directory (void)
{
  return find_data ("po", "locale");
}

GSettings *
thr_open_settings (GError **error)
{
  g_autofree char *directory = find_data ("data", "glib-2.0/schemas");
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();
  GSettingsSchemaSource *own = g_settings_schema_source_new_from_directory (directory, system, FALSE, NULL);
  GSettingsSchemaSource *source = own != NULL ? own : system;
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, APPLICATION_ID, TRUE) : NULL;

  g_clear_pointer (&own, g_settings_schema_source_unref);
  if (schema == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                   _ ("The settings schema is missing. Run glib-compile-schemas on %s."), directory);
      return NULL;
    }
  return g_settings_new_full (schema, NULL, NULL);
}
