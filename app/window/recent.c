/* Records recent files, and lists them for the Open menu and the welcome page. */

#include "app/window/recent.h"

#include "app/window/application.h"
#include "ui/widgets/menus.h"

#define MAX_RECENT 10
#define MAX_LISTED 4
#define MAX_UNCUT_CHARACTERS 8

static void
add_uri (const char *uri)
{
  g_auto (GStrv) old = g_settings_get_strv (thr_get_settings (), "recent-files");
  const char *uris[MAX_RECENT + 1] = { uri };

  for (guint i = 0, n_uris = 1; old[i] != NULL && n_uris < MAX_RECENT; i++)
    if (!g_str_equal (old[i], uri))
      uris[n_uris++] = old[i];
  g_settings_set_strv (thr_get_settings (), "recent-files", uris);
}

void
thr_recent_add (const GArray *files)
{
  gboolean enabled;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &enabled, NULL);
  for (guint i = 0; i < files->len && enabled; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (g_array_index (files, ThrSavedFile, i).path);
      g_autofree char *uri = g_file_get_uri (file);

      add_uri (uri);
    }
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
  g_auto (GStrv) uris = g_settings_get_strv (thr_get_settings (), "recent-files");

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
  g_auto (GStrv) uris = g_settings_get_strv (thr_get_settings (), "recent-files");
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (list, 0)) != NULL)
    gtk_list_box_remove (list, GTK_WIDGET (row));
  for (guint i = 0; i < MAX_LISTED && uris[i] != NULL; i++)
    gtk_list_box_append (list, create_row (uris[i]));
  gtk_widget_set_visible (GTK_WIDGET (list), uris[0] != NULL);
}
