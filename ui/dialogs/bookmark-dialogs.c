/* A row for each bookmark. */

#include "ui/dialogs/bookmark-dialogs.h"

#include "ui/signals.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

/* An entry for the name, and a text view for the note. */

struct _ThrBookmarkDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *heading;
  GtkEditable *name;
  GtkTextBuffer *note;

  ThrBookmarks *bookmarks;
  ThrTime time;
  char *old_name, *old_note; /* NULL for a new bookmark */
  gboolean is_edited;
};

G_DEFINE_FINAL_TYPE (ThrBookmarkDialog, thr_bookmark_dialog, ADW_TYPE_WINDOW)

static void
apply (ThrBookmarkDialog *self)
{
  g_autofree char *note = NULL;

  g_object_get (self->note, "text", &note, NULL);
  thr_bookmarks_set (self->bookmarks, self->time, gtk_editable_get_text (self->name), note);
  self->is_edited = TRUE;
}

static void
on_save (ThrBookmarkDialog *self)
{
  apply (self);
  gtk_window_destroy (GTK_WINDOW (self));
}

static gboolean
thr_bookmark_dialog_close_request (GtkWindow *window)
{
  ThrBookmarkDialog *self = THR_BOOKMARK_DIALOG (window);

  if (self->is_edited && self->old_name != NULL)
    thr_bookmarks_set (self->bookmarks, self->time, self->old_name, self->old_note);
  else if (self->is_edited)
    thr_bookmarks_remove (self->bookmarks, self->time);

  return GTK_WINDOW_CLASS (thr_bookmark_dialog_parent_class)->close_request (window);
}

static void
thr_bookmark_dialog_finalize (GObject *object)
{
  ThrBookmarkDialog *self = THR_BOOKMARK_DIALOG (object);

  g_object_unref (self->bookmarks);
  g_free (self->old_name);
  g_free (self->old_note);

  G_OBJECT_CLASS (thr_bookmark_dialog_parent_class)->finalize (object);
}

static void
thr_bookmark_dialog_class_init (ThrBookmarkDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_bookmark_dialog_finalize;
  GTK_WINDOW_CLASS (class)->close_request = thr_bookmark_dialog_close_request;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/dialogs/bookmark-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrBookmarkDialog, heading);
  gtk_widget_class_bind_template_child (widget_class, ThrBookmarkDialog, name);
  gtk_widget_class_bind_template_child (widget_class, ThrBookmarkDialog, note);
  gtk_widget_class_bind_template_callback (widget_class, on_save);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_bookmark_dialog_init (ThrBookmarkDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWindow *
thr_bookmark_dialog_new (ThrBookmarks *bookmarks, ThrTime time, const char *suggested_name)
{
  ThrBookmarkDialog *self = g_object_new (THR_TYPE_BOOKMARK_DIALOG, NULL);
  const ThrBookmark *bookmark = thr_bookmarks_find (bookmarks, time);
  const char *title = bookmark != NULL ? _ ("Edit Bookmark") : _ ("New Bookmark");
  g_autofree char *seconds = thr_time_format (thr_bookmarks_get_time_unit (bookmarks), time);

  self->bookmarks = g_object_ref (bookmarks);
  self->time = time;
  if (bookmark != NULL)
    {
      self->old_name = g_strdup (bookmark->name);
      self->old_note = g_strdup (bookmark->note);
    }

  gtk_window_set_title (GTK_WINDOW (self), title);
  g_object_set (self->heading, "title", title, "subtitle", seconds, NULL);
  gtk_editable_set_text (self->name, bookmark != NULL ? bookmark->name : suggested_name);
  gtk_text_buffer_set_text (self->note, bookmark != NULL ? bookmark->note : "", -1);
  thr_follow (self, self->name, "changed", apply);
  thr_follow (self, self->note, "changed", apply);
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
  return GTK_WINDOW (self);
}

#define MAX_NOTE_BYTES 300

struct _ThrBookmarkList
{
  AdwWindow parent_instance;

  GtkStack *stack;
  GtkListBox *rows;
};

G_DEFINE_FINAL_TYPE (ThrBookmarkList, thr_bookmark_list, ADW_TYPE_WINDOW)

static void
set_action (gpointer widget, const char *action, ThrTime time)
{
  gtk_actionable_set_action_target (widget, "x", time);
  gtk_actionable_set_action_name (widget, action);
}

static void
add_button (AdwActionRow *row, const char *icon, const char *label, const char *action, ThrTime time)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", label, "has-frame",
                                    FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)), -1);
  set_action (button, action, time);
  adw_action_row_add_suffix (row, button);
}

static GtkWidget *
create_row (const ThrBookmark *bookmark, ThrTimeUnit unit)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, NULL);
  g_autoptr (GString) subtitle = g_string_new (NULL);

  thr_time_append (subtitle, unit, bookmark->time);
  if (*bookmark->note != '\0')
    g_string_append_printf (subtitle, "\n%s", bookmark->note);
  thr_string_shorten (subtitle, MAX_NOTE_BYTES);

  g_object_set (row, "title", bookmark->name, "subtitle", subtitle->str, NULL);
  set_action (row, "win.go-to-time", bookmark->time);
  add_button (row, "document-edit-symbolic", _ ("Edit"), "win.edit-bookmark", bookmark->time);
  add_button (row, "user-trash-symbolic", _ ("Remove"), "win.remove-bookmark", bookmark->time);
  return GTK_WIDGET (row);
}

static void
update_rows (ThrBookmarkList *self, ThrBookmarks *bookmarks)
{
  GtkWidget *focused = gtk_widget_get_focus_child (GTK_WIDGET (self->rows));
  int position = focused != NULL ? gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (focused)) : 0;
  int length = (int) thr_bookmarks_get_length (bookmarks);
  GtkListBoxRow *row;

  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  while ((row = gtk_list_box_get_row_at_index (self->rows, 0)) != NULL)
    gtk_list_box_remove (self->rows, GTK_WIDGET (row));
  for (int i = 0; i < length; i++)
    gtk_list_box_append (
        self->rows, create_row (thr_bookmarks_get (bookmarks, i), thr_bookmarks_get_time_unit (bookmarks)));

  gtk_stack_set_visible_child_name (self->stack, length > 0 ? "rows" : "empty");
  if (length > 0)
    gtk_widget_grab_focus (
        GTK_WIDGET (gtk_list_box_get_row_at_index (self->rows, MIN (position, length - 1))));
}

static void
thr_bookmark_list_class_init (ThrBookmarkListClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/dialogs/bookmark-list.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrBookmarkList, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrBookmarkList, rows);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_bookmark_list_init (ThrBookmarkList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* Rows that name an action cannot take the focus until the window has its actions. */
static void
on_realized (ThrBookmarkList *self, ThrBookmarks *bookmarks)
{
  thr_follow (self, bookmarks, "changed", update_rows);
  update_rows (self, bookmarks);
}

GtkWindow *
thr_bookmark_list_new (ThrBookmarks *bookmarks)
{
  GtkWindow *self = g_object_new (THR_TYPE_BOOKMARK_LIST, NULL);

  g_signal_connect_object (self, "realize", G_CALLBACK (on_realized), bookmarks, 0);
  return self;
}
