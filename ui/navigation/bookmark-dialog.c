/* An entry for the name, and a text view for the note. */

#include "ui/navigation/bookmark-dialog.h"

#include <glib/gi18n.h>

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
  g_signal_connect_object (self->name, "changed", G_CALLBACK (apply), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->note, "changed", G_CALLBACK (apply), self, G_CONNECT_SWAPPED);
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
  return GTK_WINDOW (self);
}
