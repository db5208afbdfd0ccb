/* Offers widths, ways to show time, and fields as columns. */

#include "ui/list/header-menu.h"

#include "core/base/hash.h"
#include "core/model/record-reader.h"
#include "core/query/named-field.h"
#include "ui/menu-items.h"

#include <glib/gi18n.h>

enum
{
  MAX_TYPES = 16,
  MAX_FIELDS = 32,
  RESIZE_CHARS = 4,
};

static void
append_section (GMenu *menu, const char *title, GMenu *section)
{
  g_menu_append_section (menu, title, G_MENU_MODEL (section));
  g_object_unref (section);
}

static GMenu *
new_column_section (const ThrColumn *column, guint index)
{
  GMenu *section = g_menu_new ();

  thr_menu_append_target (section, _ ("_Wider"), "win.resize-column", "(ui)", index, RESIZE_CHARS);
  thr_menu_append_target (section, _ ("_Narrower"), "win.resize-column", "(ui)", index, -RESIZE_CHARS);
  thr_menu_append_target (section, _ ("_Fit to Rows"), "win.fit-column", "u", index);
  if (column->field != NULL && g_utf8_validate (column->field, -1, NULL))
    thr_menu_append_target (section, _ ("_Remove Column"), "win.remove-column", "s", column->field);
  return section;
}

static GMenu *
new_time_section (void)
{
  static const char *const labels[THR_N_TIME_MODES] = {
    N_ ("As Re_corded"),
    N_ ("From the _Start"),
    N_ ("From Marker _A"),
    N_ ("From the _Previous Row"),
  };
  GMenu *section = g_menu_new ();

  for (ThrTimeMode mode = 0; mode < THR_N_TIME_MODES; mode++)
    thr_menu_append_target (section, _ (labels[mode]), "win.time-mode", "s", thr_time_mode_get_name (mode));
  return section;
}

static void
append_type (GMenu *menu, const ThrTrace *trace, const ThrRecord *record)
{
  g_autoptr (GPtrArray) names = thr_named_fields_list (trace, record);
  g_autofree char *title = thr_menu_label_new (thr_trace_get_entry_type (trace, record->entry)->name);
  g_autoptr (GMenu) fields = g_menu_new ();

  for (guint i = 0; i < MIN (names->len, MAX_FIELDS); i++)
    if (g_utf8_validate (names->pdata[i], -1, NULL))
      {
        g_autofree char *label = thr_menu_label_new (names->pdata[i]);

        thr_menu_append_target (fields, label, "win.add-column", "s", names->pdata[i]);
      }

  if (g_menu_model_get_n_items (G_MENU_MODEL (fields)) > 0)
    g_menu_append_submenu (menu, title, G_MENU_MODEL (fields));
}

/* GTK tells submenus apart by their labels, so each name comes once. */
static GMenu *
new_fields_section (ThrEventGrid *grid)
{
  ThrTrace *trace = thr_event_grid_get_trace (grid);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL);
  GMenu *section = g_menu_new ();

  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (grid));
       row != NULL && g_hash_table_size (seen) < MAX_TYPES; row = gtk_widget_get_next_sibling (row))
    {
      ThrEntryId entry = thr_event_row_get_entry (THR_EVENT_ROW (row));

      if (g_hash_table_add (seen, thr_menu_label_new (thr_trace_get_entry_type (trace, entry)->name)))
        append_type (section, trace, thr_record_reader_read (reader, entry));
    }
  return section;
}

GMenu *
thr_header_menu_new (ThrEventGrid *grid, ThrColumnLayout *layout, int index)
{
  g_autoptr (GMenu) fields = new_fields_section (grid);
  GMenu *menu = g_menu_new ();

  if (g_menu_model_get_n_items (G_MENU_MODEL (fields)) > 0)
    g_menu_append_submenu (menu, _ ("A_dd Column"), G_MENU_MODEL (fields));
  if (index >= 0)
    append_section (menu, NULL, new_column_section (thr_column_layout_get_column (layout, index), index));
  /* Translators: a heading over the ways to show the times of events. */
  append_section (menu, _ ("Times"), new_time_section ());
  return menu;
}
