/* A group of rows for each group of the table of keys. */

#include "app/window/shortcuts-dialog.h"

#include "app/window/shortcuts.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkWidget *group, *widget;
  char *words; /* that a search finds it by */
} Row;

struct _ThrShortcutsDialog
{
  AdwWindow parent_instance;

  GtkEditable *search;
  AdwPreferencesPage *page;
  GtkWidget *nothing_found;

  GArray *rows;
};

G_DEFINE_FINAL_TYPE (ThrShortcutsDialog, thr_shortcuts_dialog, ADW_TYPE_WINDOW)

static void
on_search_changed (ThrShortcutsDialog *self)
{
  const char *text = gtk_editable_get_text (self->search);
  const GtkWidget *last_found_group = NULL;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = &g_array_index (self->rows, Row, i);
      gboolean is_found = g_str_match_string (text, row->words, TRUE);

      if (is_found)
        last_found_group = row->group;
      gtk_widget_set_visible (row->widget, is_found);
      gtk_widget_set_visible (row->group, row->group == last_found_group);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->page), last_found_group != NULL);
  gtk_widget_set_visible (self->nothing_found, last_found_group == NULL);
}

/* Adds their names to @names too. */
static GtkWidget *
create_keys (const char *keys, GString *names)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", 6, "valign", GTK_ALIGN_CENTER, NULL);
  g_auto (GStrv) accelerators = g_strsplit (keys, " ", 0);

  for (guint i = 0; accelerators[i] != NULL; i++)
    {
      g_autofree char *name = NULL;
      GdkModifierType modifiers;
      guint key;

      gtk_accelerator_parse (accelerators[i], &key, &modifiers);
      name = gtk_accelerator_get_label (key, modifiers);
      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
      gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", name, "css-classes",
                                                   (const char *[]){ "key", NULL }, NULL));
    }
  return box;
}

static void
add_row (ThrShortcutsDialog *self, AdwPreferencesGroup *group, const ThrShortcut *shortcut)
{
  g_autoptr (GString) names = g_string_new (NULL);
  Row row = { GTK_WIDGET (group),
              g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", _ (shortcut->title), NULL) };

  adw_action_row_add_suffix (ADW_ACTION_ROW (row.widget), create_keys (shortcut->keys, names));
  gtk_accessible_update_property (GTK_ACCESSIBLE (row.widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  names->str, -1);
  adw_preferences_group_add (group, row.widget);

  row.words = g_strjoin (" ", adw_preferences_group_get_title (group), _ (shortcut->title), names->str, NULL);
  g_array_append_val (self->rows, row);
}

/* Returns the start of the next. */
static const ThrShortcut *
add_group (ThrShortcutsDialog *self, const ThrShortcut *shortcut)
{
  g_autofree char *title = g_markup_escape_text (_ (shortcut->title), -1);
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);

  adw_preferences_page_add (self->page, group);
  for (shortcut++; shortcut->keys != NULL; shortcut++)
    add_row (self, group, shortcut);
  return shortcut;
}

static void
clear_row (gpointer row)
{
  g_free (((Row *) row)->words);
}

static void
thr_shortcuts_dialog_finalize (GObject *object)
{
  g_array_unref (THR_SHORTCUTS_DIALOG (object)->rows);

  G_OBJECT_CLASS (thr_shortcuts_dialog_parent_class)->finalize (object);
}

static void
thr_shortcuts_dialog_class_init (ThrShortcutsDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_shortcuts_dialog_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/shortcuts-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrShortcutsDialog, search);
  gtk_widget_class_bind_template_child (widget_class, ThrShortcutsDialog, page);
  gtk_widget_class_bind_template_child (widget_class, ThrShortcutsDialog, nothing_found);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_shortcuts_dialog_init (ThrShortcutsDialog *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_array_set_clear_func (self->rows, clear_row);
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_window_prevent_leaks (GTK_WINDOW (self));

  for (const ThrShortcut *shortcut = thr_shortcuts; shortcut->title != NULL;)
    shortcut = add_group (self, shortcut);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

GtkWindow *
thr_shortcuts_dialog_new (GtkWindow *parent)
{
  return g_object_new (THR_TYPE_SHORTCUTS_DIALOG, "transient-for", parent, NULL);
}
