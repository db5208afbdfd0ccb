/* A row for each bookmark. */

#include "ui/dialogs/bookmark-dialogs.h"

#include "ui/signals.h"
#include "ui/widgets/list-models.h"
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
  GtkListView *rows;
  ThrBookmarks *bookmarks;
  ThrPositions *positions;
  GPtrArray *items; /* the GtkListItem that are bound */
  guint update_source;
};

G_DEFINE_FINAL_TYPE (ThrBookmarkList, thr_bookmark_list, ADW_TYPE_WINDOW)

/* The bookmarks may have changed since the rows did. */
static void
act_on (ThrBookmarkList *self, guint position, const char *action)
{
  if (self->update_source == 0 && position < thr_bookmarks_get_length (self->bookmarks))
    gtk_widget_activate_action (GTK_WIDGET (self), action, "x",
                                thr_bookmarks_get (self->bookmarks, position)->time);
}

static void
on_row_activated (ThrBookmarkList *self, guint position)
{
  act_on (self, position, "win.go-to-time");
}

/* A button that named its action would watch it, and GTK takes longer for each watcher the more there are. */
static void
on_button_clicked (GtkWidget *button, GtkListItem *item)
{
  act_on (THR_BOOKMARK_LIST (gtk_widget_get_root (button)), gtk_list_item_get_position (item),
          gtk_widget_get_name (button));
}

static void
add_button (GtkListItem *item, const char *icon, const char *label, const char *action)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "name", action, "icon-name", icon, "tooltip-text", label,
                                    "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  g_signal_connect (button, "clicked", G_CALLBACK (on_button_clicked), item);
  gtk_box_append (GTK_BOX (gtk_list_item_get_child (item)), button);
}

static void
set_up_row (ThrBookmarkList *self, GtkListItem *item)
{
  GtkWidget *row = g_object_new (GTK_TYPE_BOX, "margin-start", 12, "margin-end", 6, "margin-top", 6,
                                 "margin-bottom", 6, NULL);

  gtk_list_item_set_child (item, row);
  gtk_list_item_set_selectable (item, FALSE);
  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                               PANGO_ELLIPSIZE_END, NULL));
  add_button (item, "document-edit-symbolic", _ ("Edit"), "win.edit-bookmark");
  add_button (item, "user-trash-symbolic", _ ("Remove"), "win.remove-bookmark");
}

/* The name, and below it in smaller letters the time and the note. */
static void
fill_row (ThrBookmarkList *self, GtkListItem *item)
{
  GtkWidget *label = gtk_widget_get_first_child (gtk_list_item_get_child (item));
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  PangoAttribute *details[] = { pango_attr_scale_new (PANGO_SCALE_SMALL),
                                pango_attr_foreground_alpha_new (G_MAXUINT16 / 4 * 3) };
  guint position = gtk_list_item_get_position (item);
  const ThrBookmark *bookmark = position < thr_bookmarks_get_length (self->bookmarks)
                                    ? thr_bookmarks_get (self->bookmarks, position)
                                    : &(ThrBookmark){ 0, "", "" };

  thr_time_append (text, thr_bookmarks_get_time_unit (self->bookmarks), bookmark->time);
  if (*bookmark->note != '\0')
    g_string_append_printf (text, "\n%s", bookmark->note);
  thr_string_shorten (text, MAX_NOTE_BYTES);
  g_string_prepend (g_string_prepend_c (text, '\n'), bookmark->name);

  for (gsize i = 0; i < G_N_ELEMENTS (details); i++)
    {
      details[i]->start_index = strlen (bookmark->name);
      pango_attr_list_insert (attributes, details[i]);
    }
  g_object_set (label, "label", text->str, "attributes", attributes, NULL);
  /* The list's own widget for the row is what a screen reader announces. */
  if (gtk_widget_get_parent (gtk_list_item_get_child (item)) != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_parent (gtk_list_item_get_child (item))),
                                    GTK_ACCESSIBLE_PROPERTY_LABEL, text->str, -1);
  for (GtkWidget *button = label; (button = gtk_widget_get_next_sibling (button)) != NULL;)
    gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    bookmark->name, -1);
}

static void
bind_row (ThrBookmarkList *self, GtkListItem *item)
{
  g_ptr_array_add (self->items, item);
  fill_row (self, item);
}

static void
unbind_row (ThrBookmarkList *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->items, item);
}

static gboolean
update_rows (gpointer data)
{
  ThrBookmarkList *self = data;
  guint length = thr_bookmarks_get_length (self->bookmarks);

  self->update_source = 0;
  thr_positions_reset (self->positions, length);
  for (guint i = 0; i < self->items->len; i++)
    fill_row (self, self->items->pdata[i]);
  gtk_stack_set_visible_child_name (self->stack, length > 0 ? "rows" : "empty");
  return G_SOURCE_REMOVE;
}

/* A workspace brings its bookmarks one by one. */
static void
on_bookmarks_changed (ThrBookmarkList *self)
{
  if (self->update_source == 0)
    self->update_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, update_rows, self, NULL);
}

static void
thr_bookmark_list_dispose (GObject *object)
{
  ThrBookmarkList *self = THR_BOOKMARK_LIST (object);

  g_clear_handle_id (&self->update_source, g_source_remove);
  thr_positions_reset (self->positions, 0);
  G_OBJECT_CLASS (thr_bookmark_list_parent_class)->dispose (object);
}

static void
thr_bookmark_list_finalize (GObject *object)
{
  ThrBookmarkList *self = THR_BOOKMARK_LIST (object);

  g_ptr_array_unref (self->items);
  g_object_unref (self->positions);
  g_object_unref (self->bookmarks);
  G_OBJECT_CLASS (thr_bookmark_list_parent_class)->finalize (object);
}

static void
thr_bookmark_list_class_init (ThrBookmarkListClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_bookmark_list_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_bookmark_list_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/dialogs/bookmark-list.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrBookmarkList, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrBookmarkList, rows);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_bookmark_list_init (ThrBookmarkList *self)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  self->positions = g_object_new (THR_TYPE_POSITIONS, NULL);
  self->items = g_ptr_array_new ();
  thr_follow (self, factory, "setup", set_up_row);
  thr_follow (self, factory, "bind", bind_row);
  thr_follow (self, factory, "unbind", unbind_row);
  g_object_set (self->rows, "factory", factory, "model", self->positions, NULL);
}

GtkWindow *
thr_bookmark_list_new (ThrBookmarks *bookmarks)
{
  ThrBookmarkList *self = g_object_new (THR_TYPE_BOOKMARK_LIST, NULL);

  self->bookmarks = g_object_ref (bookmarks);
  thr_follow (self, bookmarks, "changed", on_bookmarks_changed);
  update_rows (self);
  if (thr_bookmarks_get_length (bookmarks) > 0)
    gtk_widget_grab_focus (GTK_WIDGET (self->rows));
  return GTK_WINDOW (self);
}
