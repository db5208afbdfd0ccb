/* Reaches for the widgets of GTK's own that a screen reader meets. */

#include "ui/widgets/accessible-names.h"

void
thr_widget_set_accessible_name (GtkWidget *widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

/* Not by its parent, as GTK 4.12 and later fill a row before they put it in its list. */
static gboolean
is_list_row (GtkWidget *widget)
{
  GtkAccessibleRole role = gtk_accessible_get_accessible_role (GTK_ACCESSIBLE (widget));

  return role == GTK_ACCESSIBLE_ROLE_LIST_ITEM || role == GTK_ACCESSIBLE_ROLE_ROW;
}

void
thr_list_row_set_name (GtkWidget *widget, const char *name)
{
  while (widget != NULL && !is_list_row (widget))
    widget = gtk_widget_get_parent (widget);
  if (widget != NULL)
    thr_widget_set_accessible_name (widget, name);
}

static void
tell_choice (GtkDropDown *drop_down)
{
  gpointer choice = gtk_drop_down_get_selected_item (drop_down);

  if (GTK_IS_STRING_OBJECT (choice))
    gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_first_child (GTK_WIDGET (drop_down))),
                                    GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    gtk_string_object_get_string (choice), -1);
}

/* GTK would sooner take the name from another widget. */
static void
force_name (GtkWidget *widget, const char *name)
{
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  thr_widget_set_accessible_name (widget, name);
}

void
thr_drop_down_set_name (GtkDropDown *drop_down, const char *name)
{
  force_name (GTK_WIDGET (drop_down), name);
  force_name (gtk_widget_get_first_child (GTK_WIDGET (drop_down)), name);
  g_signal_connect (drop_down, "notify::selected-item", G_CALLBACK (tell_choice), NULL);
  tell_choice (drop_down);
}

static const char *
describe_button (GtkWidget *button)
{
  GtkWidget *child = gtk_button_get_child (GTK_BUTTON (button));

  return GTK_IS_LABEL (child) ? gtk_label_get_text (GTK_LABEL (child)) : gtk_widget_get_tooltip_text (button);
}

void
thr_name_buttons (GtkWidget *widget)
{
  const char *name = GTK_IS_BUTTON (widget) ? describe_button (widget) : NULL;

  if (name != NULL)
    force_name (widget, name);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    thr_name_buttons (child);
}

static gboolean
is_menu_item (GtkWidget *widget)
{
  GtkAccessibleRole role = gtk_accessible_get_accessible_role (GTK_ACCESSIBLE (widget));

  return role == GTK_ACCESSIBLE_ROLE_MENU_ITEM || role == GTK_ACCESSIBLE_ROLE_MENU_ITEM_CHECKBOX
         || role == GTK_ACCESSIBLE_ROLE_MENU_ITEM_RADIO;
}

static gboolean
name_menu_item (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  GtkWidget *widget = g_value_get_object (values);
  GtkWidget *label = is_menu_item (widget) ? gtk_widget_get_first_child (widget) : NULL;

  while (label != NULL && !GTK_IS_LABEL (label))
    label = gtk_widget_get_next_sibling (label);
  if (label != NULL)
    force_name (widget, gtk_label_get_text (GTK_LABEL (label)));
  return TRUE;
}

void
thr_name_menu_items (void)
{
  /* Its signals are there only once the class is. */
  g_autoptr (GTypeClass) class = g_type_class_ref (GTK_TYPE_WIDGET);

  g_signal_add_emission_hook (g_signal_lookup ("map", G_TYPE_FROM_CLASS (class)), 0, name_menu_item, NULL,
                              NULL);
}
