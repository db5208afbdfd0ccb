/* Keeps each set as data of its widget, and gathers them from the widget tree. */

#include "ui/inputs.h"

#include "ui/widgets/toast.h"

#define INPUTS_KEY "thr-inputs"

ThrInputSet *
thr_widget_get_inputs (GtkWidget *widget)
{
  if (g_object_get_data (G_OBJECT (widget), INPUTS_KEY) == NULL)
    g_object_set_data_full (G_OBJECT (widget), INPUTS_KEY, thr_input_set_new (),
                            (GDestroyNotify) thr_input_set_free);
  return g_object_get_data (G_OBJECT (widget), INPUTS_KEY);
}

void
thr_widget_forget_inputs (GtkWidget *widget)
{
  g_object_set_data (G_OBJECT (widget), INPUTS_KEY, NULL);
}

static void
gather (GtkWidget *holder, GtkWidget *asker, ThrInputSet *inputs)
{
  const ThrInputSet *held = g_object_get_data (G_OBJECT (holder), INPUTS_KEY);

  if (held != NULL)
    thr_input_set_add_all (inputs, held, holder == asker || gtk_widget_is_ancestor (asker, holder));
  for (GtkWidget *child = gtk_widget_get_first_child (holder); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    gather (child, asker, inputs);
}

ThrInputSet *
thr_widget_list_inputs (GtkWidget *widget)
{
  ThrInputSet *inputs = thr_input_set_new ();
  GtkWidget *top = widget;

  while (gtk_widget_get_parent (top) != NULL)
    top = gtk_widget_get_parent (top);
  gather (top, widget, inputs);
  return inputs;
}

gboolean
thr_widget_check_inputs (GtkWidget *widget)
{
  g_autoptr (ThrInputSet) inputs = thr_widget_list_inputs (widget);
  g_autoptr (GError) error = NULL;

  if (!thr_input_set_check (inputs, &error))
    thr_widget_show_toast (widget, "%s", error->message);
  return error == NULL;
}

gboolean
thr_widget_copy_text (GtkWidget *widget, const char *text)
{
  if (!thr_widget_check_inputs (widget))
    return FALSE;

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  return TRUE;
}
