/* Keeps each open dialog as data of its owner. `destroy` waits for the last reference to a
 * widget, but one that closes is unrealized at once, so that is the signal to go by. */

#include "ui/widgets/dialogs.h"

#include "ui/signals.h"
#include "ui/widgets/widgets.h"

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

  g_object_set_data (G_OBJECT (owner), key, NULL);
}

void
thr_widget_present_dialog (GtkWidget *owner, const char *name, GtkWindow *dialog)
{
  GtkWindow *old = thr_widget_find_dialog (owner, name);
  g_autofree char *key = make_key (name);

  if (old != NULL)
    gtk_window_destroy (old);

  g_object_set_data (G_OBJECT (owner), key, dialog);
  thr_follow (owner, dialog, "unrealize", forget_dialog);
  thr_follow (dialog, owner, "unrealize", gtk_window_destroy);

  thr_window_prevent_leaks (dialog);
  gtk_widget_set_name (GTK_WIDGET (dialog), name);
  gtk_window_set_transient_for (dialog, GTK_WINDOW (gtk_widget_get_root (owner)));
  gtk_window_present (dialog);
}
