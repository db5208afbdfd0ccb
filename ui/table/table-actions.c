/* Copies and exports a table, and offers that in its context menu. */

#include "ui/table/table-private.h"

#include "core/base/memory.h"
#include "core/base/output-file.h"
#include "core/export/csv.h"
#include "ui/file-chooser.h"
#include "ui/inputs.h"
#include "ui/menu-items.h"
#include "ui/menus.h"
#include "ui/toast.h"

#include <glib/gi18n.h>

static guint
count_rows (ThrTable *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->sorted));
}

static void
append_headings (ThrTable *self, gboolean as_csv, GString *text)
{
  for (guint column = 0; column < self->n_columns; column++)
    {
      const char *title = self->columns[column].title;
      const char *unit = thr_cell_kind_get_csv_unit (self->columns[column].kind, self->time_unit);
      g_autofree char *with_unit = unit != NULL ? g_strdup_printf ("%s (%s)", title, unit) : g_strdup (title);

      if (column > 0)
        g_string_append_c (text, as_csv ? ',' : '\t');
      if (as_csv)
        thr_csv_append_text (text, thr_text_from_string (with_unit));
      else
        g_string_append (text, _ (title));
    }
  g_string_append_c (text, '\n');
}

static void
append_row (ThrTable *self, guint row, gboolean as_csv, GString *text)
{
  for (guint column = 0; column < self->n_columns; column++)
    {
      ThrCell cell = thr_table_get_cell (self, row, column);

      if (column > 0)
        g_string_append_c (text, as_csv ? ',' : '\t');
      (as_csv ? thr_cell_append_csv : thr_cell_append) (&cell, self->columns[column].kind, text);
    }
  g_string_append_c (text, '\n');
}

char *
thr_table_format_text (ThrTable *self, gboolean only_selected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  ThrMemoryMeter meter = { 0 };

  append_headings (self, FALSE, text);
  for (guint position = 0; position < count_rows (self); position++)
    {
      gsize length = text->len;

      if (!only_selected || gtk_selection_model_is_selected (self->selection, position))
        append_row (self, thr_table_get_row_at (self, position), FALSE, text);
      if (!thr_memory_meter_add (&meter, 2 * (text->len - length), NULL))
        return NULL;
    }
  return g_string_free (g_steal_pointer (&text), FALSE);
}

static gboolean
write_csv (ThrTable *self, GOutputStream *stream, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  append_headings (self, TRUE, text);
  for (guint position = 0; position < count_rows (self); position++)
    {
      append_row (self, thr_table_get_row_at (self, position), TRUE, text);
      if (text->len >= THR_OUTPUT_BLOCK_SIZE && !thr_string_write_out (text, stream, NULL, error))
        return FALSE;
    }
  return thr_string_write_out (text, stream, NULL, error);
}

gboolean
thr_table_export_csv (ThrTable *self, const char *path, GError **error)
{
  g_autoptr (ThrInputSet) inputs = thr_widget_list_inputs (GTK_WIDGET (self));
  g_autoptr (ThrOutputFile) file = thr_output_file_open (path, inputs, error);

  if (file == NULL)
    return FALSE;
  if (write_csv (self, thr_output_file_get_stream (file), error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ThrTable *self = THR_TABLE (widget);
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);
  gboolean only_selected = g_str_equal (action, "table.copy") && !gtk_bitset_is_empty (selected);
  g_autofree char *text = thr_table_format_text (self, only_selected);

  if (text != NULL)
    thr_widget_copy_text (widget, text);
  else
    thr_widget_show_toast (widget, _ ("There is not enough memory to copy this table. Export it instead"));
}

static void
export_to (GtkWidget *widget, const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = g_filename_display_basename (path);

  if (thr_table_export_csv (THR_TABLE (widget), path, &error))
    thr_widget_show_toast (widget, _ ("Exported to %s"), name);
  else
    thr_widget_show_toast (widget, "%s", error->message);
}

static void
on_export (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *name = g_strconcat (THR_TABLE (widget)->label, ".csv", NULL);

  thr_choose_save_path (widget, _ ("Export Table"), g_strdelimit (name, "/", '-'), export_to);
}

static void
on_sort (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (g_variant_get_uint32 (parameter) < THR_TABLE (widget)->n_columns)
    thr_table_sort_by (THR_TABLE (widget), g_variant_get_uint32 (parameter));
}

/* NULL unless one row is selected, and has commands. */
static GMenu *
create_row_menu (ThrTable *self)
{
  g_autoptr (GtkBitset) selected = gtk_selection_model_get_selection (self->selection);

  if (self->make_row_menu == NULL || gtk_bitset_get_size (selected) != 1)
    return NULL;
  return self->make_row_menu (thr_table_get_row_at (self, gtk_bitset_get_minimum (selected)),
                              self->row_menu_data);
}

void
thr_table_show_menu (ThrTable *self, double x, double y)
{
  g_autoptr (GMenu) row_menu = create_row_menu (self);
  g_autoptr (GMenu) whole = g_menu_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) columns = g_menu_new ();

  /* Headings cannot be reached with the keyboard. */
  for (guint column = 0; column < self->n_columns; column++)
    thr_menu_append_target (columns, _ (self->columns[column].title), "table.sort", "u", column);

  g_menu_append (menu, _ ("_Copy"), "table.copy");
  g_menu_append (menu, _ ("Copy _Table"), "table.copy-all");
  g_menu_append (menu, _ ("_Export as CSV…"), "table.export");
  g_menu_append_submenu (menu, _ ("_Sort By"), G_MENU_MODEL (columns));

  if (row_menu != NULL)
    g_menu_append_section (whole, NULL, G_MENU_MODEL (row_menu));
  g_menu_append_section (whole, NULL, G_MENU_MODEL (menu));
  thr_menu_popup_at (G_MENU_MODEL (whole), GTK_WIDGET (self), x, y);
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  thr_table_show_menu (THR_TABLE (widget), gtk_widget_get_width (widget) / 3.0,
                       gtk_widget_get_height (widget) / 3.0);
  return TRUE;
}

void
thr_table_install_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "table.copy", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "table.copy-all", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "table.export", NULL, on_export);
  gtk_widget_class_install_action (widget_class, "table.sort", "u", on_sort);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, on_menu_key, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, on_menu_key, NULL);
}
