/* A GtkListView of positions, whose rows are filled from the choices that are in sight. */

#include "ui/filter/checklist.h"

#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/cell-view.h"
#include "ui/widgets/list-models.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/short-text.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

#define INDENT 14
#define AMOUNT_WIDTH 80
#define MAX_NAME_BYTES 300
#define ROW_KEY "thr-row"

struct _ThrChecklist
{
  GtkBox parent_instance;

  GtkEditable *search;
  GtkMenuButton *sort_button;
  GtkBox *header;
  GtkStack *stack;
  GtkListView *list;
  GtkWidget *show_button, *hide_button, *only_button;
  int tick_widths[THR_N_TICK_COLUMNS];

  const ThrChecklistStyle *style;
  ThrChoiceOrder order;
  ThrChoices *choices; /* may be NULL */
  guint8 *bits;
  double largest; /* of the amounts */
  ThrPositions *positions;
  GHashTable *rows; /* each Row that is bound */
  gboolean is_filling;
};

typedef struct
{
  ThrChecklist *list;
  GtkListItem *item;
  GtkWidget *arrow, *name, *amount;
  GtkCheckButton *ticks[THR_N_TICK_COLUMNS];
} Row;

static guint edited_signal, activated_signal;

G_DEFINE_FINAL_TYPE (ThrChecklist, thr_checklist, GTK_TYPE_BOX)

static guint
get_index (ThrChecklist *self, guint position)
{
  return g_array_index (self->choices->rows, guint, position);
}

static guint
get_row_index (const Row *row)
{
  return get_index (row->list, gtk_list_item_get_position (row->item));
}

static gboolean
has_all (const ThrChoice *choice, guint8 bits)
{
  return (choice->all_bits & bits) == bits;
}

/* Filling the rows */

static gboolean
shows_cpu_time (ThrChecklist *self)
{
  return self->style->has_cpu_time && self->order != THR_BY_EVENTS;
}

static double
get_amount (ThrChecklist *self, const ThrChoice *choice)
{
  return shows_cpu_time (self) ? (double) choice->cpu_time : (double) choice->n_entries;
}

static char *
format_amount (ThrChecklist *self, const ThrChoice *choice)
{
  if (get_amount (self, choice) == 0)
    return g_strdup ("");
  return shows_cpu_time (self) ? thr_time_format_duration (self->choices->trace->time_unit, choice->cpu_time)
                               : g_strdup_printf ("%'llu", (unsigned long long) choice->n_entries);
}

/* The row has the focus before its check boxes do, so its name tells their states too. */
static void
fill_tick (const Row *row, guint column, const ThrChoice *choice, const char *name, GString *row_name)
{
  guint8 bits = row->list->style->columns[column].bits;
  gboolean is_partial = !has_all (choice, bits) && (choice->any_bits & bits) != 0;
  const char *title = _ (row->list->style->columns[column].title);
  g_autofree char *own_name = g_strdup_printf ("%s: %s", title, name);

  gtk_check_button_set_active (row->ticks[column], has_all (choice, bits));
  gtk_check_button_set_inconsistent (row->ticks[column], is_partial);
  thr_widget_set_accessible_name (GTK_WIDGET (row->ticks[column]), own_name);
  /* Translators: the state of a check box, for a screen reader. */
  g_string_append_printf (row_name, ", %s %s", title,
                          is_partial               ? _ ("partly ticked")
                          : has_all (choice, bits) ? _ ("ticked")
                                                   : _ ("not ticked"));
}

static void
fill_row (const Row *row)
{
  ThrChecklist *self = row->list;
  const ThrChoice *choice = thr_choices_get (self->choices, get_row_index (row));
  g_autofree char *whole_name = g_strjoin (" ", choice->label, choice->detail, NULL);
  g_autofree char *name = thr_short_text_new (whole_name, MAX_NAME_BYTES);
  g_autofree char *amount = format_amount (self, choice);
  g_autoptr (GString) row_name = g_string_new (name);

  gtk_widget_set_margin_start (row->arrow, (int) choice->depth * INDENT);
  if (choice->n_children > 0)
    {
      gtk_image_set_from_icon_name (GTK_IMAGE (row->arrow),
                                    choice->is_open ? "pan-down-symbolic" : "pan-end-symbolic");
      /* Translators: said of a branch of a tree, for a screen reader. */
      g_string_append_printf (row_name, ", %s", choice->is_open ? _ ("expanded") : _ ("collapsed"));
    }
  else
    gtk_image_clear (GTK_IMAGE (row->arrow));

  thr_cell_view_set (THR_CELL_VIEW (row->name), name, choice->tint, 0);
  thr_cell_view_set (THR_CELL_VIEW (row->amount), amount, NULL,
                     get_amount (self, choice) / MAX (self->largest, 1));
  if (amount[0] != '\0')
    g_string_append_printf (row_name, ", %s", amount);

  self->is_filling = TRUE;
  for (guint column = 0; column < THR_N_TICK_COLUMNS; column++)
    fill_tick (row, column, choice, name, row_name);
  self->is_filling = FALSE;
  thr_list_row_set_name (row->name, row_name->str);
}

static void
fill_rows (ThrChecklist *self)
{
  GHashTableIter iterator;
  gpointer row;

  g_hash_table_iter_init (&iterator, self->rows);
  while (g_hash_table_iter_next (&iterator, &row, NULL))
    fill_row (row);
}

static void
update_buttons (ThrChecklist *self)
{
  gboolean has_rows = self->positions->length > 0;
  gboolean is_searched = self->choices != NULL && self->choices->is_searched;

  /* Translators: the rows that a search has found. */
  gtk_button_set_label (GTK_BUTTON (self->show_button), is_searched ? _ ("Show Found") : _ ("Show All"));
  gtk_button_set_label (GTK_BUTTON (self->hide_button), is_searched ? _ ("Hide Found") : _ ("Hide All"));
  gtk_widget_set_sensitive (self->show_button, has_rows);
  gtk_widget_set_sensitive (self->hide_button, has_rows);
  gtk_widget_set_sensitive (self->only_button,
                            has_rows && (is_searched || !gtk_bitset_is_empty (self->positions->selected)));
}

/* Call it before the rows change, as GTK binds the selected ones again. */
static void
unselect (ThrChecklist *self)
{
  gtk_selection_model_unselect_all (GTK_SELECTION_MODEL (self->positions));
}

static void
show_rows (ThrChecklist *self)
{
  thr_positions_reset (self->positions, self->choices != NULL ? self->choices->rows->len : 0);
  fill_rows (self);
  update_buttons (self);
  gtk_stack_set_visible_child_name (self->stack, self->choices == NULL         ? "busy"
                                                 : self->positions->length > 0 ? "rows"
                                                                               : "none");
}

static void
select_position (ThrChecklist *self, guint position)
{
  thr_positions_reach (self->positions, position);
  gtk_selection_model_select_item (GTK_SELECTION_MODEL (self->positions), position, TRUE);
  gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", position);
}

/* Searching, sorting and opening */

static void
scroll_to_top (ThrChecklist *self)
{
  if (self->positions->length > 0)
    gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->list)), 0);
  unselect (self);
}

static void
apply_search (ThrChecklist *self)
{
  if (self->choices == NULL)
    return;
  scroll_to_top (self);
  thr_choices_search (self->choices, gtk_editable_get_text (self->search));
  thr_choices_update_bits (self->choices, self->bits);
  show_rows (self);
}

static void
find_largest (ThrChecklist *self)
{
  self->largest = 0;
  for (guint i = 0; i < self->choices->choices->len; i++)
    self->largest = MAX (self->largest, get_amount (self, thr_choices_get (self->choices, i)));
}

static void
set_order (ThrChecklist *self, ThrChoiceOrder order)
{
  self->order = order;
  gtk_menu_button_set_label (self->sort_button, shows_cpu_time (self) ? _ ("CPU Time") : _ ("Events"));
  if (self->choices == NULL)
    return;
  scroll_to_top (self);
  thr_choices_sort (self->choices, order);
  find_largest (self);
  show_rows (self);
}

static void
on_sort (GSimpleAction *action, GVariant *order, gpointer self)
{
  g_simple_action_set_state (action, order);
  set_order (self, MIN (g_variant_get_uint32 (order), THR_BY_EVENTS));
}

static void
set_open (const Row *row, gboolean is_open)
{
  ThrChecklist *self = row->list;
  guint position = gtk_list_item_get_position (row->item), index = get_row_index (row);

  if (thr_choices_get (self->choices, index)->n_children == 0)
    return;
  unselect (self);
  thr_choices_set_open (self->choices, index, is_open);
  show_rows (self);
  select_position (self, position);
}

static void
on_arrow_pressed (GtkGesture *click, int n_presses, double x, double y, const Row *row)
{
  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  set_open (row, !thr_choices_get (row->list->choices, get_row_index (row))->is_open);
}

/* Ticking */

/* @indices is NULL for all that the search has found. */
static void
edit (ThrChecklist *self, ThrChecklistVerb verb, guint8 bits, const GArray *indices)
{
  ThrChecklistEdit edit = { verb, bits, .is_everything = indices == NULL && !self->choices->is_searched };
  g_autoptr (GArray) ids = thr_choices_list_ids (self->choices, indices, &edit.are_processes);

  edit.ids = ids;
  g_signal_emit (self, edited_signal, 0, &edit);
}

static GArray *
indices_new (guint index)
{
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof index), index);
}

/* NULL if none is. */
static GArray *
list_selected (ThrChecklist *self)
{
  GArray *indices = NULL;
  GtkBitsetIter iter;
  guint position;

  for (gboolean has_more = gtk_bitset_iter_init_first (&iter, self->positions->selected, &position); has_more;
       has_more = gtk_bitset_iter_next (&iter, &position))
    {
      guint index = get_index (self, position);

      indices = indices != NULL ? g_array_append_val (indices, index) : indices_new (index);
    }
  return indices;
}

/* Other selected rows go with a selected one. */
static void
toggle (const Row *row, guint8 bits)
{
  ThrChecklist *self = row->list;
  guint index = get_row_index (row);
  g_autoptr (GArray) indices =
      gtk_list_item_get_selected (row->item) ? list_selected (self) : indices_new (index);

  edit (self,
        has_all (thr_choices_get (self->choices, index), bits) ? THR_CHECKLIST_UNTICK : THR_CHECKLIST_TICK,
        bits, indices);
}

static void
on_toggled (GtkCheckButton *tick, const Row *row)
{
  if (!row->list->is_filling && g_hash_table_contains (row->list->rows, row))
    toggle (row, row->list->style->columns[tick != row->ticks[0]].bits);
}

static void
on_show_clicked (ThrChecklist *self)
{
  edit (self, THR_CHECKLIST_TICK, self->style->main_bits, NULL);
}

static void
on_hide_clicked (ThrChecklist *self)
{
  edit (self, THR_CHECKLIST_UNTICK, self->style->main_bits, NULL);
}

static void
on_only_clicked (ThrChecklist *self)
{
  g_autoptr (GArray) selected = list_selected (self);

  edit (self, THR_CHECKLIST_TICK_ONLY, self->style->main_bits, selected);
}

static void
on_activated (ThrChecklist *self, guint position)
{
  g_autoptr (GArray) indices = indices_new (get_index (self, position));
  gboolean are_processes;
  g_autoptr (GArray) ids = thr_choices_list_ids (self->choices, indices, &are_processes);

  g_signal_emit (self, activated_signal, 0, g_array_index (ids, guint32, 0));
}

static void
on_search_activated (ThrChecklist *self)
{
  apply_search (self);
  if (self->positions->length > 0)
    on_activated (self, 0);
}

static gboolean
on_search_key_pressed (ThrChecklist *self, guint key)
{
  return key == GDK_KEY_Down && self->positions->length > 0
         && gtk_widget_grab_focus (GTK_WIDGET (self->list));
}

static gboolean
on_list_key_pressed (ThrChecklist *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self->list));
  gboolean is_rtl = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;
  const Row *row;

  if (focus == NULL || !gtk_widget_is_focus (focus)
      || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return GDK_EVENT_PROPAGATE;

  row = g_object_get_data (G_OBJECT (gtk_widget_get_first_child (focus)), ROW_KEY);
  if (key == GDK_KEY_space)
    toggle (row, self->style->main_bits);
  else if (key == GDK_KEY_1 || key == GDK_KEY_2)
    toggle (row, self->style->columns[key - GDK_KEY_1].bits);
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    set_open (row, (key == GDK_KEY_Right) != is_rtl);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

/* The widgets */

static void
on_setup (ThrChecklist *self, GtkListItem *item)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkGesture *click = gtk_gesture_click_new ();
  Row *row = g_new (Row, 1);

  *row = (Row){ self, item,
                g_object_new (GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL),
                thr_cell_view_new (TRUE), thr_cell_view_new (FALSE) };
  g_object_set_data_full (G_OBJECT (box), ROW_KEY, row, g_free);
  g_signal_connect (click, "pressed", G_CALLBACK (on_arrow_pressed), row);
  gtk_widget_add_controller (row->arrow, GTK_EVENT_CONTROLLER (click));

  /* The name gives way to all else. */
  g_object_set (gtk_widget_get_first_child (row->name), "width-chars", 1, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                NULL);
  gtk_widget_set_hexpand (row->name, TRUE);
  g_object_set (row->amount, "width-request", AMOUNT_WIDTH, "valign", GTK_ALIGN_CENTER, "visible",
                self->style->counts_events, NULL);
  gtk_widget_add_css_class (row->amount, "amount");
  gtk_box_append (GTK_BOX (box), row->arrow);
  gtk_box_append (GTK_BOX (box), row->name);
  gtk_box_append (GTK_BOX (box), row->amount);

  for (guint column = 0; column < THR_N_TICK_COLUMNS; column++)
    {
      GtkWidget *tick = g_object_new (GTK_TYPE_CHECK_BUTTON, "width-request", self->tick_widths[column],
                                      "focus-on-click", FALSE, NULL);

      g_object_set (gtk_widget_get_first_child (tick), "hexpand", TRUE, "halign", GTK_ALIGN_CENTER, NULL);
      gtk_widget_set_hexpand (tick, FALSE);
      row->ticks[column] = GTK_CHECK_BUTTON (tick);
      g_signal_connect (tick, "toggled", G_CALLBACK (on_toggled), row);
      gtk_box_append (GTK_BOX (box), tick);
    }
  gtk_list_item_set_child (item, box);
}

static Row *
get_row (GtkListItem *item)
{
  return g_object_get_data (G_OBJECT (gtk_list_item_get_child (item)), ROW_KEY);
}

static void
on_bind (ThrChecklist *self, GtkListItem *item)
{
  g_hash_table_add (self->rows, get_row (item));
  fill_row (get_row (item));
}

static void
on_unbind (ThrChecklist *self, GtkListItem *item)
{
  g_hash_table_remove (self->rows, get_row (item));
}

static gboolean
thr_checklist_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (THR_CHECKLIST (widget)->search));
}

static void
thr_checklist_dispose (GObject *object)
{
  ThrChecklist *self = THR_CHECKLIST (object);

  if (self->list != NULL)
    {
      thr_checklist_set_choices (self, NULL, NULL);
      g_signal_handlers_disconnect_by_data (self->positions, self);
    }
  self->list = NULL;
  G_OBJECT_CLASS (thr_checklist_parent_class)->dispose (object);
}

static void
thr_checklist_finalize (GObject *object)
{
  g_hash_table_unref (THR_CHECKLIST (object)->rows);
  g_object_unref (THR_CHECKLIST (object)->positions);
  G_OBJECT_CLASS (thr_checklist_parent_class)->finalize (object);
}

static void
thr_checklist_class_init (ThrChecklistClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_checklist_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_checklist_finalize;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_checklist_grab_focus;
  edited_signal = thr_signal_new (class, "edited", 1, G_TYPE_POINTER);
  activated_signal = thr_signal_new (class, "activated", 1, G_TYPE_UINT);

  gtk_widget_class_set_css_name (widget_class, "thrchecklist");
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/filter/checklist.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrChecklist, search);
  gtk_widget_class_bind_template_child (widget_class, ThrChecklist, sort_button);
  gtk_widget_class_bind_template_child (widget_class, ThrChecklist, header);
  gtk_widget_class_bind_template_child (widget_class, ThrChecklist, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrChecklist, list);
  gtk_widget_class_bind_template_child (widget_class, ThrChecklist, show_button);
  gtk_widget_class_bind_template_child (widget_class, ThrChecklist, hide_button);
  gtk_widget_class_bind_template_child (widget_class, ThrChecklist, only_button);
  gtk_widget_class_bind_template_callback (widget_class, apply_search);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_key_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_list_key_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_bind);
  gtk_widget_class_bind_template_callback (widget_class, on_unbind);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_show_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_hide_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_only_clicked);
}

static void
thr_checklist_init (ThrChecklist *self)
{
  self->rows = g_hash_table_new (NULL, NULL);
  self->positions = g_object_new (THR_TYPE_POSITIONS, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (self->positions));
  thr_list_view_tab_by_row (self->list);
  g_signal_connect_swapped (self->positions, "selection-changed", G_CALLBACK (update_buttons), self);
}

static void
add_sort_menu (ThrChecklist *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) sort =
      g_simple_action_new_stateful ("sort", G_VARIANT_TYPE_UINT32, g_variant_new_uint32 (self->order));
  g_autoptr (GMenu) menu = g_menu_new ();

  g_signal_connect_object (sort, "change-state", G_CALLBACK (on_sort), self, 0);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (sort));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "checklist", G_ACTION_GROUP (actions));

  thr_menu_append_target (menu, _ ("Sort by _Name"), "checklist.sort", "u",
                          self->style->has_cpu_time ? THR_BY_NAME : THR_BY_POSITION);
  if (self->style->has_cpu_time)
    thr_menu_append_target (menu, _ ("Sort by _CPU Time"), "checklist.sort", "u", THR_BY_CPU_TIME);
  thr_menu_append_target (menu, _ ("Sort by _Events"), "checklist.sort", "u", THR_BY_EVENTS);
  gtk_menu_button_set_menu_model (self->sort_button, G_MENU_MODEL (menu));
}

ThrChecklist *
thr_checklist_new (const ThrChecklistStyle *style)
{
  ThrChecklist *self = g_object_new (THR_TYPE_CHECKLIST, NULL);

  self->style = style;
  set_order (self, style->order);
  add_sort_menu (self);
  gtk_widget_set_visible (GTK_WIDGET (self->sort_button), style->counts_events);
  g_object_set (self->search, "placeholder-text", _ (style->search_hint), NULL);
  thr_widget_set_accessible_name (GTK_WIDGET (self->search), _ (style->search_hint));
  thr_widget_set_accessible_name (GTK_WIDGET (self->list), _ (style->title));

  for (guint column = 0; column < THR_N_TICK_COLUMNS; column++)
    {
      GtkWidget *heading = gtk_label_new (_ (style->columns[column].title));

      gtk_widget_add_css_class (heading, "tick-heading");
      gtk_box_append (self->header, heading);
      gtk_widget_measure (heading, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &self->tick_widths[column], NULL,
                          NULL);
      gtk_widget_set_size_request (heading, self->tick_widths[column], -1);
    }
  show_rows (self);
  return self;
}

void
thr_checklist_set_choices (ThrChecklist *self, ThrChoices *choices, guint8 *bits)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->list)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->search));
  thr_positions_reset (self->positions, 0);
  g_clear_pointer (&self->choices, thr_choices_free);
  g_free (self->bits);

  self->choices = choices;
  self->bits = bits;
  if (choices == NULL)
    {
      show_rows (self);
      return;
    }
  choices->order = self->order;
  find_largest (self);
  apply_search (self);
}

gboolean
thr_checklist_has_choices (ThrChecklist *self)
{
  return self->choices != NULL;
}

void
thr_checklist_set_bits (ThrChecklist *self, guint8 *bits)
{
  g_free (self->bits);
  self->bits = bits;
  thr_choices_update_bits (self->choices, bits);
  fill_rows (self);
}

void
thr_checklist_reveal (ThrChecklist *self, const ThrRule *rule)
{
  guint index;

  /* An entry that is emptied says so at once. */
  gtk_editable_set_text (self->search, "");
  unselect (self);
  index = thr_choices_open_to_rule (self->choices, rule);
  show_rows (self);
  for (guint position = 0; position < self->positions->length; position++)
    if (get_index (self, position) == index)
      select_position (self, position);
}
