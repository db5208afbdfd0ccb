/* Lays out facts under the titles of their sections. */

#include "ui/panels/fact-table.h"
#include "ui/inputs.h"

#include "ui/menus.h"
#include "ui/short-text.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

#define FACT_KEY "thr-fact"

/* A file decides how many fields and frames there are, and how long. Copying gives a whole value. */
enum
{
  MAX_ROWS_IN_SECTION = 128,
  MAX_NAME_BYTES = 200,
  MAX_VALUE_BYTES = 4096,
  MAX_NAME_CHARS = 18,
};

/* A longer value goes under its name, where it has the whole width. */
#define MAX_CHARS_BESIDE_NAME 40

static const char *const section_titles[THR_N_FACT_SECTIONS] = {
  [THR_FACTS_FIELDS] = N_ ("Fields"),
  [THR_FACTS_MARKER] = N_ ("Marker Fields"),
  [THR_FACTS_STACK] = N_ ("Stack"),
  [THR_FACTS_TASK] = N_ ("Task"),
};

struct _ThrFactTable
{
  GtkWidget parent_instance;

  GtkWidget *box; /* outlasts the grid, so that an open menu does too */
  GtkGrid *grid;
  int n_rows;
  GArray *facts;
  ThrEntryId entry;
  ThrTypeId type;
};

G_DEFINE_FINAL_TYPE (ThrFactTable, thr_fact_table, GTK_TYPE_WIDGET)

static void
add_item (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_item_set_attribute (item, "hidden-when", "s", "action-missing");
  g_menu_append_item (menu, item);
}

GMenu *
thr_fact_menu_new (const ThrFact *fact, ThrTypeId type)
{
  gboolean is_number =
      fact->kind == THR_VALUE_SIGNED || fact->kind == THR_VALUE_UNSIGNED || fact->kind == THR_VALUE_REAL;
  GMenu *menu = g_menu_new ();

  add_item (menu, _ ("_Copy Value"), "facts.copy", g_variant_new_string (fact->value));
  if (is_number && g_utf8_validate (fact->field, -1, NULL))
    add_item (menu, _ ("_Plot This Field"), "win.plot-field", g_variant_new ("(us)", type, fact->field));
  if (fact->field != NULL && g_utf8_validate (fact->field, -1, NULL))
    add_item (menu, _ ("Show as Co_lumn"), "win.add-column", g_variant_new_string (fact->field));
  return menu;
}

static void
add_rule_items (GMenu *menu, const ThrFact *fact, ThrEntryId entry)
{
  g_autoptr (GMenu) section = g_menu_new ();

  if (fact->kind == THR_VALUE_NONE || !g_utf8_validate (fact->field, -1, NULL))
    return;

  add_item (section, _ ("_Keep Events With This Value"), "win.filter-by-field",
            g_variant_new ("(usb)", entry, fact->field, TRUE));
  add_item (section, _ ("_Hide Events With This Value"), "win.filter-by-field",
            g_variant_new ("(usb)", entry, fact->field, FALSE));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

static void
copy_value (GtkWidget *widget, const char *action, GVariant *value)
{
  thr_widget_copy_text (widget, g_variant_get_string (value, NULL));
}

static gboolean
show_menu (ThrFactTable *self, GtkWidget *label, double x, double y)
{
  const ThrFact *fact = label != NULL ? g_object_get_data (G_OBJECT (label), FACT_KEY) : NULL;
  g_autoptr (GMenu) menu = NULL;

  if (fact == NULL)
    return FALSE;

  menu = thr_fact_menu_new (fact, self->type);
  add_rule_items (menu, fact, self->entry);
  thr_menu_popup_at (G_MENU_MODEL (menu), GTK_WIDGET (self->grid), x, y);
  return TRUE;
}

static void
on_secondary_pressed (ThrFactTable *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  if (show_menu (self, gtk_widget_pick (GTK_WIDGET (self->grid), x, y, GTK_PICK_DEFAULT), x, y))
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static gboolean
on_menu_key (GtkWidget *grid, GVariant *arguments, gpointer self)
{
  GtkWidget *label = gtk_widget_get_focus_child (grid);
  graphene_rect_t bounds;

  return label != NULL && gtk_widget_compute_bounds (label, grid, &bounds)
         && show_menu (self, label, bounds.origin.x, bounds.origin.y + bounds.size.height);
}

/* Its controllers come before those of the labels, which have a menu of their own. */
static GtkGrid *
create_grid (ThrFactTable *self)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 12, NULL);
  GtkEventController *keys = gtk_shortcut_controller_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Menu|<Shift>F10"),
                                                        gtk_callback_action_new (on_menu_key, self, NULL)));
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (grid, keys);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_secondary_pressed), self);
  gtk_widget_add_controller (grid, GTK_EVENT_CONTROLLER (click));
  return GTK_GRID (grid);
}

static GtkWidget *
create_label (const char *text, const char *style)
{
  g_autofree char *shown = thr_short_text_new (text, MAX_NAME_BYTES);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0f, "yalign", 0.0f, NULL);

  gtk_widget_add_css_class (label, style);
  return label;
}

static void
add_fact (ThrFactTable *self, ThrFact *fact)
{
  GtkWidget *name = create_label (fact->name, "dim-label");
  GtkWidget *value = thr_wrapping_label_new ("numeric");
  g_autofree char *text = thr_short_text_new (fact->value, MAX_VALUE_BYTES);

  /* A short name is never cut; a long one gives way to its value. */
  if (g_utf8_strlen (fact->name, -1) > MAX_NAME_CHARS)
    g_object_set (name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars", MAX_NAME_CHARS, "max-width-chars",
                  MAX_NAME_CHARS, "tooltip-text", gtk_label_get_text (GTK_LABEL (name)), NULL);

  g_object_set (value, "label", text, "selectable", TRUE, "hexpand", TRUE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (value), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  gtk_label_get_text (GTK_LABEL (name)), -1);

  g_object_set_data (G_OBJECT (name), FACT_KEY, fact);
  g_object_set_data (G_OBJECT (value), FACT_KEY, fact);
  gtk_grid_attach (self->grid, name, 0, self->n_rows, 1, 1);
  if (fact->section != THR_FACTS_STACK && g_utf8_strlen (text, -1) > MAX_CHARS_BESIDE_NAME)
    gtk_grid_attach (self->grid, value, 0, ++self->n_rows, 2, 1);
  else
    gtk_grid_attach (self->grid, value, 1, self->n_rows, 1, 1);
  self->n_rows++;
}

static void
add_section (ThrFactTable *self, ThrFact *facts, guint n_facts)
{
  const char *title = section_titles[facts->section];

  if (title != NULL)
    {
      GtkWidget *heading = create_label (_ (title), "heading");

      gtk_widget_set_margin_top (heading, 10);
      gtk_grid_attach (self->grid, heading, 0, self->n_rows++, 2, 1);
    }

  for (guint i = 0; i < MIN (n_facts, MAX_ROWS_IN_SECTION); i++)
    add_fact (self, &facts[i]);

  if (n_facts > MAX_ROWS_IN_SECTION)
    {
      guint n_left = n_facts - MAX_ROWS_IN_SECTION;
      g_autofree char *note = g_strdup_printf (ngettext ("and %'u more", "and %'u more", n_left), n_left);

      gtk_grid_attach (self->grid, create_label (note, "dim-label"), 0, self->n_rows++, 2, 1);
    }
}

static void
thr_fact_table_dispose (GObject *object)
{
  ThrFactTable *self = THR_FACT_TABLE (object);

  g_clear_pointer (&self->box, gtk_widget_unparent);
  g_clear_pointer (&self->facts, g_array_unref);
  G_OBJECT_CLASS (thr_fact_table_parent_class)->dispose (object);
}

static void
thr_fact_table_class_init (ThrFactTableClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_fact_table_dispose;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_install_action (widget_class, "facts.copy", "s", copy_value);
}

static void
thr_fact_table_init (ThrFactTable *self)
{
  self->box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_set_parent (self->box, GTK_WIDGET (self));
}

ThrFactTable *
thr_fact_table_new (void)
{
  return g_object_new (THR_TYPE_FACT_TABLE, NULL);
}

void
thr_fact_table_show_entry (ThrFactTable *self, ThrTrace *trace, ThrEntryId entry)
{
  ThrFact *facts;

  if (self->grid != NULL)
    {
      thr_widget_give_up_focus (GTK_WIDGET (self->grid));
      thr_widget_end_gestures (GTK_WIDGET (self->grid));
      gtk_box_remove (GTK_BOX (self->box), GTK_WIDGET (self->grid));
    }
  g_clear_pointer (&self->facts, g_array_unref);

  self->grid = create_grid (self);
  self->n_rows = 0;
  self->facts = thr_entry_facts_collect (trace, entry);
  self->entry = entry;
  self->type = trace->entries.type[entry];

  facts = &g_array_index (self->facts, ThrFact, 0);
  for (guint first = 0, end = 1; end <= self->facts->len; end++)
    if (end == self->facts->len || facts[end].section != facts[first].section)
      {
        add_section (self, &facts[first], end - first);
        first = end;
      }
  gtk_box_append (GTK_BOX (self->box), GTK_WIDGET (self->grid));
}
