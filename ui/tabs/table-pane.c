/* Keeps a view for each layout, so that each remembers how it was sorted. */

#include "ui/tabs/table-pane.h"

#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"

#include <glib/gi18n.h>

struct _ThrTablePane
{
  GtkBox parent_instance;

  GtkDropDown *chooser;
  GtkStringList *titles;

  GtkLabel *caption, *message;
  GtkSpinner *spinner;
  GtkEditable *search;
  GtkWidget *buttons;
  GtkStack *stack;

  GPtrArray *layouts;
  ThrRowMenuFunc make_row_menu;
  gpointer row_menu_data;
  ThrTable *table;
};

static guint chosen_signal, row_activated_signal;

G_DEFINE_FINAL_TYPE (ThrTablePane, thr_table_pane, GTK_TYPE_BOX)

static void
on_chosen (ThrTablePane *self)
{
  g_signal_emit (self, chosen_signal, 0);
}

static void
on_row_activated (ThrTablePane *self, guint row)
{
  g_signal_emit (self, row_activated_signal, 0, row);
}

static void
on_search_changed (ThrTablePane *self)
{
  GtkWidget *table = gtk_stack_get_visible_child (self->stack);

  if (THR_IS_TABLE_VIEW (table))
    thr_table_view_search (THR_TABLE_VIEW (table), gtk_editable_get_text (self->search));
}

static void
on_copy (ThrTablePane *self)
{
  gtk_widget_activate_action (gtk_stack_get_visible_child (self->stack), "table.copy-all", NULL);
}

static void
on_export (ThrTablePane *self)
{
  gtk_widget_activate_action (gtk_stack_get_visible_child (self->stack), "table.export", NULL);
}

static void
choose_by_key (ThrTablePane *self, GVariant *key)
{
  for (guint i = 0; i < self->layouts->len; i++)
    if (g_str_equal (((const ThrTableLayout *) self->layouts->pdata[i])->key,
                     g_variant_get_string (key, NULL)))
      gtk_drop_down_set_selected (self->chooser, i);
}

static GtkWidget *
get_view (ThrTablePane *self, const ThrTableLayout *layout)
{
  GtkWidget *view = gtk_stack_get_child_by_name (self->stack, layout->key);

  if (view == NULL)
    {
      view = GTK_WIDGET (thr_table_view_new ());
      g_signal_connect_swapped (view, "row-activated", G_CALLBACK (on_row_activated), self);
      thr_table_view_set_row_menu_func (THR_TABLE_VIEW (view), self->make_row_menu, self->row_menu_data);
      gtk_stack_add_named (self->stack, view, layout->key);
    }
  return view;
}

static void
show_child (ThrTablePane *self, GtkWidget *child, ThrTable *table, const char *caption)
{
  g_autoptr (ThrTable) old = self->table;

  self->table = table != NULL ? thr_table_ref (table) : NULL;
  gtk_stack_set_visible_child (self->stack, child);
  gtk_widget_set_sensitive (self->buttons, THR_IS_TABLE_VIEW (child));
  gtk_label_set_text (self->caption, caption);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->caption), caption);
  gtk_spinner_stop (self->spinner);
  on_search_changed (self);
}

void
thr_table_pane_show_table (ThrTablePane *self, ThrTable *table, const char *caption)
{
  GtkWidget *view = get_view (self, table->layout);

  thr_table_view_set_table (THR_TABLE_VIEW (view), table);
  gtk_label_set_text (self->message, _ (table->layout->when_empty));
  show_child (self, thr_table_count_rows (table) > 0 ? view : GTK_WIDGET (self->message), table, caption);
}

void
thr_table_pane_clear (ThrTablePane *self)
{
  thr_table_pane_show_message (self, "");
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->stack)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (THR_IS_TABLE_VIEW (child))
      thr_table_view_set_table (THR_TABLE_VIEW (child), NULL);
}

void
thr_table_pane_show_message (ThrTablePane *self, const char *message)
{
  gtk_label_set_text (self->message, message);
  show_child (self, GTK_WIDGET (self->message), NULL, "");
}

void
thr_table_pane_show_busy (ThrTablePane *self)
{
  if (self->table == NULL || self->table->layout != self->layouts->pdata[thr_table_pane_get_chosen (self)])
    thr_table_pane_show_message (self, _ ("Adding up…"));
  gtk_spinner_start (self->spinner);
}

const ThrTable *
thr_table_pane_get_table (ThrTablePane *self)
{
  return self->table;
}

guint
thr_table_pane_get_chosen (ThrTablePane *self)
{
  return gtk_drop_down_get_selected (self->chooser);
}

void
thr_table_pane_add_layout (ThrTablePane *self, const ThrTableLayout *layout)
{
  g_ptr_array_add (self->layouts, (gpointer) layout);
  gtk_string_list_append (self->titles, _ (layout->title));
}

void
thr_table_pane_set_row_menu_func (ThrTablePane *self, ThrRowMenuFunc func, gpointer data)
{
  self->make_row_menu = func;
  self->row_menu_data = data;
}

void
thr_table_pane_add_action (ThrTablePane *self, GActionMap *map, const char *name)
{
  thr_action_map_add (map, name, "s", G_CALLBACK (choose_by_key), self);
}

static void
thr_table_pane_finalize (GObject *object)
{
  ThrTablePane *self = THR_TABLE_PANE (object);

  g_clear_pointer (&self->table, thr_table_unref);
  g_ptr_array_unref (self->layouts);
  G_OBJECT_CLASS (thr_table_pane_parent_class)->finalize (object);
}

static void
thr_table_pane_class_init (ThrTablePaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_table_pane_finalize;
  chosen_signal = thr_signal_new (class, "chosen", 0);
  row_activated_signal = thr_signal_new (class, "row-activated", 1, G_TYPE_UINT);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/table-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrTablePane, chooser);
  gtk_widget_class_bind_template_child (widget_class, ThrTablePane, titles);

  gtk_widget_class_bind_template_child (widget_class, ThrTablePane, caption);
  gtk_widget_class_bind_template_child (widget_class, ThrTablePane, message);
  gtk_widget_class_bind_template_child (widget_class, ThrTablePane, spinner);
  gtk_widget_class_bind_template_child (widget_class, ThrTablePane, buttons);
  gtk_widget_class_bind_template_child (widget_class, ThrTablePane, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrTablePane, search);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);
  gtk_widget_class_bind_template_callback (widget_class, on_export);
}

static void
thr_table_pane_init (ThrTablePane *self)
{
  self->layouts = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_drop_down_set_name (self->chooser, _ ("Table"));
}
