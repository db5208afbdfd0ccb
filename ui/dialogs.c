/* Keeps each open dialog as data of its owner. `destroy` waits for the last reference to a
 * widget, but one that closes is unrealized at once, so that is the signal to go by. */

#include "ui/dialogs.h"

#include "ui/widgets.h"

#define HOLDS_KEY "thr-holds"

static char *
make_key (const char *name)
{
  return g_strconcat ("thr-dialog-", name, NULL);
}

GtkWindow *
thr_widget_find_dialog (GtkWidget *owner, const char *name)
{
  g_autofree char *key = make_key (name);

  return g_object_get_data (G_OBJECT (owner), key);
}

static void
forget_dialog (GtkWidget *owner, GtkWidget *dialog)
{
  g_autofree char *key = make_key (gtk_widget_get_name (dialog));

  if (g_object_get_data (G_OBJECT (owner), key) == dialog)
    g_object_set_data (G_OBJECT (owner), key, NULL);
}

static guint
count_holds (GtkWindow *dialog)
{
  return GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (dialog), HOLDS_KEY));
}

void
thr_dialog_hold (GtkWindow *dialog)
{
  g_object_set_data (G_OBJECT (dialog), HOLDS_KEY, GUINT_TO_POINTER (count_holds (dialog) + 1));
}

void
thr_dialog_release (GtkWindow *dialog)
{
  g_object_set_data (G_OBJECT (dialog), HOLDS_KEY, GUINT_TO_POINTER (count_holds (dialog) - 1));
}

static void
destroy_unless_held (GtkWindow *dialog)
{
  if (count_holds (dialog) == 0)
    gtk_window_destroy (dialog);
}

void
thr_widget_present_dialog (GtkWidget *owner, const char *name, GtkWindow *dialog)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (owner));
  GtkWindow *old = thr_widget_find_dialog (owner, name);
  g_autofree char *key = make_key (name);

  if (old != NULL)
    destroy_unless_held (old);

  g_object_set_data (G_OBJECT (owner), key, dialog);
  g_signal_connect_object (dialog, "unrealize", G_CALLBACK (forget_dialog), owner, G_CONNECT_SWAPPED);
  g_signal_connect_object (owner, "unrealize", G_CALLBACK (destroy_unless_held), dialog, G_CONNECT_SWAPPED);
  g_signal_connect_object (window, "unrealize", G_CALLBACK (gtk_window_destroy), dialog, G_CONNECT_SWAPPED);

  thr_window_prevent_leaks (dialog);
  gtk_widget_set_name (GTK_WIDGET (dialog), name);
  gtk_window_set_transient_for (dialog, window);
  gtk_window_present (dialog);
}
