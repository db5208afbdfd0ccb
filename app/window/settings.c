/* Opens the settings, and keeps the recent files and the dividers in them. */

#include "app/window/settings.h"

#include "app/installation.h"
#include "core/base/text.h"
#include "ui/widgets/menus.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_RECENT 10
#define MAX_LISTED 4
#define MAX_UNCUT_CHARACTERS 8

static GSettings *settings;

/* The schema beside the program comes before the system's. */
gboolean
thr_settings_open (GError **error)
{
  g_autofree char *directory = thr_installation_find_schemas ();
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
      return FALSE;
    }
  settings = g_settings_new_full (schema, NULL, NULL);
  return TRUE;
}

GSettings *
thr_get_settings (void)
{
  return settings;
}

/* Recent files */

void
thr_recent_add (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);
  g_auto (GStrv) old = g_settings_get_strv (settings, "recent-files");
  const char *uris[MAX_RECENT + 1] = { uri };
  gboolean enabled;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &enabled, NULL);
  if (!enabled)
    return;

  for (guint i = 0, n_uris = 1; old[i] != NULL && n_uris < MAX_RECENT; i++)
    if (!g_str_equal (old[i], uri))
      uris[n_uris++] = old[i];
  g_settings_set_strv (settings, "recent-files", uris);
}

/* Printable, with ~ for the home directory. */
static char *
describe_uri (const char *uri)
{
  g_autofree char *path = g_filename_from_uri (uri, NULL, NULL);
  g_autofree char *home = g_strconcat (g_get_home_dir (), "/", NULL);
  GString *text = g_string_new (NULL);
  ThrText rest = thr_text_from_string (path != NULL ? path : uri);

  if (thr_text_has_prefix (rest, thr_text_from_string (home)))
    {
      g_string_append (text, "~/");
      rest = thr_text_skip (rest, strlen (home));
    }
  thr_string_append_printable (text, rest);
  return g_string_free (text, FALSE);
}

void
thr_recent_fill_menu (GMenu *menu)
{
  g_auto (GStrv) uris = g_settings_get_strv (settings, "recent-files");

  g_menu_remove_all (menu);
  for (guint i = 0; uris[i] != NULL; i++)
    {
      g_autofree char *path = describe_uri (uris[i]);
      g_autofree char *name = g_path_get_basename (path);
      g_autofree char *directory = g_path_get_dirname (path);
      g_autofree char *text = g_strconcat (name, " — ", directory, NULL);
      g_autofree char *label = thr_menu_label_new (text);

      thr_menu_append_target (menu, label, "win.open-uri", "s", uris[i]);
    }
}

/* No limit for short text, whose label would be narrower than an ellipsis, which GTK warns of. */
static int
count_lines (const char *text)
{
  return g_utf8_strlen (text, -1) > MAX_UNCUT_CHARACTERS ? 1 : 0;
}

static GtkWidget *
create_row (const char *uri)
{
  g_autofree char *path = describe_uri (uri);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *directory = g_path_get_dirname (path);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *subtitle = g_markup_escape_text (directory, -1);

  return g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines",
                       count_lines (name), "subtitle-lines", count_lines (directory), "activatable", TRUE,
                       "action-target", g_variant_new_string (uri), "action-name", "win.open-uri", NULL);
}

void
thr_recent_fill_list (GtkListBox *list)
{
  g_auto (GStrv) uris = g_settings_get_strv (settings, "recent-files");
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (list, 0)) != NULL)
    gtk_list_box_remove (list, GTK_WIDGET (row));
  for (guint i = 0; i < MAX_LISTED && uris[i] != NULL; i++)
    gtk_list_box_append (list, create_row (uris[i]));
  gtk_widget_set_visible (GTK_WIDGET (list), uris[0] != NULL);
}

/* Dividers */

typedef struct
{
  GtkPaned *paned;
  const char *key;
  double share;
  int size; /* that the position was last worked out for */
} Split;

static int
get_size (const Split *self)
{
  return gtk_widget_get_size (GTK_WIDGET (self->paned),
                              gtk_orientable_get_orientation (GTK_ORIENTABLE (self->paned)));
}

/* The limits change with every new size, just before the children are placed. */
static void
on_limit_changed (Split *self)
{
  int size = get_size (self), min, max;

  if (size == 0 || size == self->size)
    return;

  self->size = size;
  g_object_get (self->paned, "min-position", &min, "max-position", &max, NULL);
  gtk_paned_set_position (self->paned, CLAMP ((int) round (self->share * size), min, max));
}

static void
on_moved (Split *self)
{
  int position = gtk_paned_get_position (self->paned);
  int min, max;

  /* At a limit, it may have been pushed there by a small window. */
  g_object_get (self->paned, "min-position", &min, "max-position", &max, NULL);
  if (self->size == 0 || get_size (self) != self->size || position <= min || position >= max
      || position == (int) round (self->share * self->size))
    return;

  self->share = (double) position / self->size;
  g_settings_set_double (settings, self->key, CLAMP (self->share, 0, 1));
}

void
thr_paned_remember_split (GtkPaned *paned, const char *key)
{
  Split *self = g_new (Split, 1);

  *self = (Split){ .paned = paned, .key = key, .share = g_settings_get_double (settings, key) };
  g_object_set_data_full (G_OBJECT (paned), "split", self, g_free);
  g_signal_connect_swapped (paned, "notify::max-position", G_CALLBACK (on_limit_changed), self);
  g_signal_connect_swapped (paned, "notify::position", G_CALLBACK (on_moved), self);
}
