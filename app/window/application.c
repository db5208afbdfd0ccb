/* Application-wide actions and settings. */

#include "app/window/application.h"

#include "app/window/help-dialog.h"
#include "app/window/settings.h"
#include "ui/widgets/accessible-names.h"

#include <glib/gi18n.h>

struct _ThrApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (ThrApplication, thr_application, ADW_TYPE_APPLICATION)

static void
new_window (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (GTK_WINDOW (thr_window_new (self)));
}

static void
show_help (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (thr_help_dialog_new (gtk_application_get_active_window (self),
                                           g_str_equal (g_action_get_name (G_ACTION (action)), "shortcuts")));
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  /* Its successor needs libadwaita 1.5. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  GtkWidget *about = g_object_new (
      ADW_TYPE_ABOUT_WINDOW, "transient-for", gtk_application_get_active_window (self), "application-name",
      _ ("Thresher"), "application-icon", APPLICATION_ID, "version", PACKAGE_VERSION, "developer-name",
      _ ("A viewer for Linux kernel traces"), "license-type", GTK_LICENSE_MIT_X11,
      /* Translators: say who or what translated it. */
      "translator-credits", _ ("translator-credits"), NULL);
  G_GNUC_END_IGNORE_DEPRECATIONS

  thr_name_buttons (about);
  gtk_window_present (GTK_WINDOW (about));
}

void
thr_application_close_windows (ThrApplication *self, void (*close_window) (GtkWindow *window))
{
  GList *open = gtk_application_get_windows (GTK_APPLICATION (self));
  g_autolist (GtkWindow) windows = g_list_copy_deep (open, (GCopyFunc) (GCallback) g_object_ref, NULL);

  for (const GList *link = windows; link != NULL; link = link->next)
    close_window (link->data);
}

/* Closes each window, so that it can save its state or object. */
static void
quit (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  thr_application_close_windows (self, gtk_window_close);
}

static void
apply_colour_scheme (GSettings *settings)
{
  /* The schema gives each choice the value of its AdwColorScheme. */
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      g_settings_get_enum (settings, "color-scheme"));
}

static void
thr_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "new-window", new_window }, { "help", show_help }, { "shortcuts", show_help },
    { "about", show_about },      { "quit", quit },
  };
  ThrApplication *self = THR_APPLICATION (application);
  g_autoptr (GAction) colour_scheme = g_settings_create_action (thr_get_settings (), "color-scheme");
  g_autoptr (GAction) restore = g_settings_create_action (thr_get_settings (), "restore-at-start");

  G_APPLICATION_CLASS (thr_application_parent_class)->startup (application);

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_action_map_add_action (G_ACTION_MAP (self), colour_scheme);
  g_action_map_add_action (G_ACTION_MAP (self), restore);
  g_signal_connect (thr_get_settings (), "changed::color-scheme", G_CALLBACK (apply_colour_scheme), NULL);
  apply_colour_scheme (thr_get_settings ());
  gtk_window_set_default_icon_name (APPLICATION_ID);
  thr_name_menu_items ();

  /* To select a label's text, GTK 4.8 looks at the previous focus, and complains if there is none. */
  g_object_set (gtk_settings_get_default (), "gtk-label-select-on-focus", FALSE, NULL);
}

static void
thr_application_class_init (ThrApplicationClass *class)
{
  G_APPLICATION_CLASS (class)->startup = thr_application_startup;
}

static void
thr_application_init (ThrApplication *self)
{
}

ThrApplication *
thr_application_new (GError **error)
{
  if (!thr_settings_open (error))
    return NULL;
  return g_object_new (THR_TYPE_APPLICATION, "application-id", APPLICATION_ID, "flags",
                       G_APPLICATION_NON_UNIQUE, NULL);
}
