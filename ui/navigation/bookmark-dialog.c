/* An entry for the name, and a text view for the note. */

#include "ui/navigation/bookmark-dialog.h"

#include <glib/gi18n.h>

struct _ThrBookmarkDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *heading;
  GtkEditable *name;
  GtkTextBuffer *note;

  ThrTime time;
};

G_DEFINE_FINAL_TYPE (ThrBookmarkDialog, thr_bookmark_dialog, ADW_TYPE_WINDOW)

static void
on_save (ThrBookmarkDialog *self)
{
  g_autofree char *note = NULL;

  g_object_get (self->note, "text", &note, NULL);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.set-bookmark", "(xss)", self->time,
                              gtk_editable_get_text (self->name), note);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
thr_bookmark_dialog_class_init (ThrBookmarkDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/navigation/bookmark-dialog.ui");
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
  g_autofree char *seconds = thr_time_format_seconds (time);

  self->time = time;
  gtk_window_set_title (GTK_WINDOW (self), title);
  g_object_set (self->heading, "title", title, "subtitle", seconds, NULL);
  gtk_editable_set_text (self->name, bookmark != NULL ? bookmark->name : suggested_name);
  gtk_text_buffer_set_text (self->note, bookmark != NULL ? bookmark->note : "", -1);
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
  return GTK_WINDOW (self);
}
