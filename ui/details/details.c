/* The panel that follows the selection. */

#include "ui/details/details.h"

#include "core/access/column.h"
#include "core/analysis/latency/waits.h"
#include "core/base/demangle.h"
#include "ui/details/bar-details.h"
#include "ui/inputs.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/short-text.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

/* Gathers the fields, stack and task of an entry as text. */

#define MAX_OTHER_NAMES 8 /* the latest */

/* How far after an event, in entries of all CPUs, the kernel's record of its stack may be. */
#define STACK_REACH 4096

typedef struct
{
  ThrTrace *trace;
  ThrEntryId entry;
  ThrEntryCursor *cursor;
  GArray *facts;
  ThrFactSection section;
  guint n_frames;
} Collector;

static void
fact_clear (gpointer data)
{
  ThrFact *fact = data;

  g_free (fact->name);
  g_free (fact->value);
  g_free (fact->field);
}

static ThrFact *
add_text (Collector *self, ThrText name, ThrText value)
{
  ThrFact fact = { self->section, thr_text_to_printable (name), thr_text_to_printable (value) };

  g_array_append_val (self->facts, fact);
  return &g_array_index (self->facts, ThrFact, self->facts->len - 1);
}

G_GNUC_PRINTF (3, 4)
static void
add (Collector *self, const char *name, const char *format, ...)
{
  g_autofree char *value = NULL;
  va_list arguments;

  va_start (arguments, format);
  value = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  add_text (self, thr_text_from_string (name), thr_text_from_string (value));
}

/* Leaves out a column that is empty. */
static void
add_column (Collector *self, const char *name, ThrColumnKind kind)
{
  g_autoptr (ThrColumn) column = thr_column_new (self->trace, kind);
  g_autoptr (GString) text = g_string_new (NULL);

  if (thr_column_append_text (column, self->cursor, text) && text->len > 0)
    add_text (self, thr_text_from_string (name), thr_text_from_buffer (text));
}

/* Unlike a cell of the list, this has room for an address as well as its symbol. */
static void
append_field_value (const ThrFieldIter *field, const ThrSource *source, GString *text)
{
  if (thr_field_iter_is_address (field))
    {
      const char *symbol = thr_source_find_symbol (source, field->value.as_unsigned);
      g_autofree char *plain = symbol != NULL ? thr_demangle (thr_text_from_string (symbol)) : NULL;

      g_string_printf (text, "0x%" G_GINT64_MODIFIER "x", field->value.as_unsigned);
      if (symbol != NULL)
        g_string_append_printf (text, " (%s)", plain != NULL ? plain : symbol);
    }
  else if (field->value.kind == THR_VALUE_NONE)
    g_string_append (text, _ ("Not recorded"));
  else
    thr_value_append (&field->value, text);
}

static void
add_all_fields (Collector *self, ThrFieldIter fields, const ThrSource *source)
{
  while (thr_field_iter_next (&fields))
    {
      g_autoptr (GString) text = g_string_new (NULL);
      ThrFact *fact;

      append_field_value (&fields, source, text);
      fact = add_text (self, fields.name, thr_text_from_buffer (text));
      fact->field = g_strndup (fields.name.data, fields.name.length);
      fact->kind = fields.value.kind;
    }
}

static void
add_gap (Collector *self)
{
  const ThrTrace *trace = self->trace;
  guint64 n_lost = 0;

  for (guint i = 0; i < self->trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (self->trace->gaps, ThrGap, i);

      if (gap->stream == thr_trace_get_entry_stream (trace, self->entry)
          && gap->end == thr_trace_get_entry_time (trace, self->entry))
        n_lost += gap->n_lost;
    }

  if (n_lost == 0)
    /* Translators: "Lost" labels a number of events that the kernel dropped. */
    add (self, _ ("Lost"), "%s", _ ("Some events just before this one"));
  else
    add (self, _ ("Lost"),
         ngettext ("%'llu event just before this one", "%'llu events just before this one", n_lost),
         (unsigned long long) n_lost);
}

static void
add_event (Collector *self, const ThrRecord *record)
{
  static const char *const contexts[] = {
    [THR_CONTEXT_TASK] = N_ ("Task"),
    [THR_CONTEXT_SOFTIRQ] = N_ ("Soft interrupt"),
    [THR_CONTEXT_IRQ] = N_ ("Hard interrupt"),
  };
  const ThrTrace *trace = self->trace;
  const char *context = contexts[thr_record_get_context (record)];

  add_column (self, _ ("Time"), THR_COLUMN_TIME);
  add_column (self, _ ("CPU"), THR_COLUMN_CPU);
  if (trace->sources->len > 1)
    add (self, _ ("File"), "%s", thr_input_get_path (record->type->source->input));
  add_column (self, _ ("Buffer"), THR_COLUMN_BUFFER);
  add_column (self, _ ("Flags"), THR_COLUMN_FLAGS);
  if (context != NULL)
    add (self, _ ("Context"), "%s", _ (context));
  if (thr_trace_get_entry_detail (trace, self->entry) & THR_DETAIL_AFTER_GAP)
    add_gap (self);
}

static void
add_fields (Collector *self, const ThrRecord *record)
{
  add_all_fields (self, thr_field_iter_over_declared (self->cursor), record->type->source);
}

static void
add_info (Collector *self, const ThrRecord *record)
{
  if (record->data == NULL)
    add (self, _ ("Info"), "%s", _ ("The file has changed, and no longer holds this event"));
  else
    add_column (self, _ ("Info"), THR_COLUMN_INFO);
}

static void
add_marker (Collector *self, const ThrRecord *record)
{
  add_all_fields (self, thr_field_iter_over_keys (self->cursor), record->type->source);
}

static void
add_frame (ThrText function, gboolean in_kernel, gpointer data)
{
  Collector *self = data;
  g_autofree char *number = g_strdup_printf ("%u", self->n_frames++);

  g_autofree char *plain = thr_demangle (function);

  add_text (self, thr_text_from_string (number), plain != NULL ? thr_text_from_string (plain) : function);
}

static gboolean
is_stack_event (const ThrEventType *type)
{
  return g_str_equal (type->name, "kernel_stack") || g_str_equal (type->name, "user_stack");
}

/* ftrace logs an event's stacks as events of their own, next in the same stream. */
static void
add_stack (Collector *self, const ThrRecord *record)
{
  const ThrTrace *trace = self->trace;
  ThrEntryId end = MIN ((guint64) self->entry + STACK_REACH, trace->entries.length);
  const ThrEventType *previous = record->type;

  thr_record_foreach_frame (record, add_frame, self);
  if (self->n_frames > 0)
    return;

  for (ThrEntryId next = self->entry + 1; next < end; next++)
    if (thr_trace_get_entry_stream (trace, next) == thr_trace_get_entry_stream (trace, self->entry))
      {
        const ThrEventType *type = thr_trace_get_entry_type (self->trace, next);

        if (!is_stack_event (type) || type == previous
            || thr_trace_get_entry_task_id (trace, next) != thr_trace_get_entry_task_id (trace, self->entry)
            || (thr_trace_get_entry_detail (trace, next) & THR_DETAIL_AFTER_GAP))
          break;
        thr_entry_cursor_move (self->cursor, next);
        thr_record_foreach_frame (thr_entry_cursor_read (self->cursor), add_frame, self);
        previous = type;
      }
}

static void
add_named_pid (Collector *self, const char *label, const char *name, gint32 pid)
{
  if (name == NULL)
    add (self, label, "%d", pid);
  else if (pid <= 0)
    add (self, label, "%s", name);
  else
    add (self, label, "%s %d", name, pid);
}

/* Tables and lanes go by a thread's last name, and the list by the one that it had then. */
static void
add_other_names (Collector *self, const ThrTask *task, const char *shown)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *text = NULL;

  for (guint i = task->n_names; i-- > 0 && names->len < MAX_OTHER_NAMES;)
    if (!g_str_equal (task->names[i].name, shown)
        && !g_ptr_array_find_with_equal_func (names, task->names[i].name, g_str_equal, NULL))
      g_ptr_array_insert (names, 0, (gpointer) task->names[i].name);
  if (names->len == 0)
    return;

  g_ptr_array_add (names, NULL);
  text = g_strjoinv (", ", (char **) names->pdata);
  /* Translators: the names that a thread had earlier or later. */
  add (self, _ ("Also named"), "%s", text);
}

static void
add_task (Collector *self, const ThrRecord *record)
{
  const ThrTask *task = thr_trace_get_entry_task (self->trace, self->entry);
  const ThrProcess *process = task->process;
  ThrTime time = thr_trace_get_entry_time (self->trace, self->entry);

  add_named_pid (self, _ ("Thread"), thr_task_get_name_at (task, time), task->pid);
  add_other_names (self, task, thr_task_get_name_at (task, time));
  if (thr_task_is_real_time (task))
    /* Translators: the most urgent priority that the thread ever had. */
    add (self, _ ("Best priority"), _ ("%d (real-time)"), task->best_priority);
  if (process == NULL)
    return;

  add_named_pid (self, _ ("Process"), process->name, process->pid);
  if (process->label != NULL)
    /* Translators: of a process: its Android package, the title of its tab, or the like. */
    add (self, _ ("Label"), "%s", process->label);
  if (process->parent_pid > 0)
    {
      ThrTaskId parent = thr_trace_find_task (self->trace, process->source, process->parent_pid, time);

      /* Translators: the parent process. */
      add_named_pid (self, _ ("Parent"),
                     parent != THR_TASK_NONE ? thr_task_get_name_at (&self->trace->tasks[parent], time)
                                             : NULL,
                     process->parent_pid);
    }
  if (process->command_line != NULL)
    add (self, _ ("Command"), "%s", process->command_line);
}

GArray *
thr_entry_facts_collect (ThrTrace *trace, ThrEntryId entry)
{
  static const struct
  {
    ThrFactSection section;
    void (*add) (Collector *self, const ThrRecord *record);
  } steps[] = {
    { THR_FACTS_EVENT, add_event },   { THR_FACTS_EVENT, add_info },  { THR_FACTS_FIELDS, add_fields },
    { THR_FACTS_MARKER, add_marker }, { THR_FACTS_STACK, add_stack }, { THR_FACTS_TASK, add_task },
  };
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make (trace, entry);
  Collector self = { trace, entry, &cursor, g_array_new (FALSE, FALSE, sizeof (ThrFact)) };

  g_array_set_clear_func (self.facts, fact_clear);
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      self.section = steps[i].section;
      thr_entry_cursor_move (&cursor, entry);
      steps[i].add (&self, thr_entry_cursor_read (&cursor));
    }
  return self.facts;
}

/* Lays out facts under the titles of their sections. */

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

static ThrFactTable *
fact_table_new (void)
{
  return g_object_new (THR_TYPE_FACT_TABLE, NULL);
}

static void
fact_table_show_entry (ThrFactTable *self, ThrTrace *trace, ThrEntryId entry)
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
  self->type = thr_trace_get_entry_type_id (trace, entry);

  facts = &g_array_index (self->facts, ThrFact, 0);
  for (guint first = 0, end = 1; end <= self->facts->len; end++)
    if (end == self->facts->len || facts[end].section != facts[first].section)
      {
        add_section (self, &facts[first], end - first);
        first = end;
      }
  gtk_box_append (GTK_BOX (self->box), GTK_WIDGET (self->grid));
}

enum
{
  MARGIN = 14,
  MIN_WIDTH = 240,
  MAX_TITLE_BYTES = 200,
};

struct _ThrDetails
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *view_state;

  GtkWidget *scroller;
  GtkWidget *content; /* the added sections, then `entry_box` */
  GtkWidget *entry_box;
  GtkWidget *title, *subtitle;
  ThrFactTable *table;

  ThrEntryId shown_entry;
  guint update_callback;
};

G_DEFINE_FINAL_TYPE (ThrDetails, thr_details, GTK_TYPE_WIDGET)

static char *
describe_selection (ThrDetails *self, ThrEntryId first, ThrEntryId last)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  const ThrTrace *trace = visibility->trace;
  guint n_rows = thr_bitmap_rank (visibility->listed, last + 1) - thr_bitmap_rank (visibility->listed, first);
  g_autofree char *duration =
      thr_time_format_duration (visibility->trace->time_unit, thr_trace_get_entry_time (trace, last)
                                                                  - thr_trace_get_entry_time (trace, first));

  if (first == last)
    return g_strdup_printf (_ ("Event %u"), first);

  /* Translators: %s is a duration, as in "Event 1200, of 35 selected over 1.250 ms". */
  return g_strdup_printf (
      ngettext ("Event %u, of %'u selected over %s", "Event %u, of %'u selected over %s", n_rows),
      self->shown_entry, n_rows, duration);
}

static void
show_entry (ThrDetails *self, ThrEntryId entry)
{
  ThrTrace *trace = thr_document_get_trace (self->document);
  g_autofree char *name = thr_event_type_format_name (thr_trace_get_entry_type (trace, entry));
  g_autofree char *title = thr_short_text_new (name, MAX_TITLE_BYTES);

  gtk_label_set_text (GTK_LABEL (self->title), title);
  fact_table_show_entry (self->table, trace, entry);
  self->shown_entry = entry;
}

static gboolean
update (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  ThrDetails *self = THR_DETAILS (widget);
  ThrEntryId entry = thr_view_state_get_selected (self->view_state);
  ThrEntryId first, last;

  if (thr_view_state_get_selection (self->view_state, &first, &last))
    {
      g_autofree char *subtitle = NULL;

      if (entry != self->shown_entry)
        show_entry (self, entry);
      subtitle = describe_selection (self, first, last);
      gtk_label_set_text (GTK_LABEL (self->subtitle), subtitle);
    }

  if (entry == THR_ENTRY_NONE)
    thr_widget_give_up_focus (self->entry_box);
  gtk_widget_set_visible (self->entry_box, entry != THR_ENTRY_NONE);

  self->update_callback = 0;
  return G_SOURCE_REMOVE;
}

/* Once a frame at most, as a held key or a drag changes the selection faster than that. */
static void
queue_update (ThrDetails *self)
{
  if (self->update_callback == 0)
    self->update_callback = gtk_widget_add_tick_callback (GTK_WIDGET (self), update, NULL, NULL);
}

static void
forget_entry (ThrDetails *self)
{
  self->shown_entry = THR_ENTRY_NONE;
}

static void
thr_details_dispose (GObject *object)
{
  ThrDetails *self = THR_DETAILS (object);

  g_clear_pointer (&self->scroller, gtk_widget_unparent);
  g_clear_object (&self->view_state);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (thr_details_parent_class)->dispose (object);
}

static void
thr_details_class_init (ThrDetailsClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_details_dispose;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static GtkWidget *
append_label (GtkWidget *box, const char *style)
{
  GtkWidget *label = thr_wrapping_label_new (style);

  gtk_box_append (GTK_BOX (box), label);
  return label;
}

static void
thr_details_init (ThrDetails *self)
{
  self->shown_entry = THR_ENTRY_NONE;
  self->content =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", MARGIN, "margin-start",
                    MARGIN, "margin-end", MARGIN, "margin-top", MARGIN, "margin-bottom", MARGIN, NULL);

  self->entry_box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
  self->title = append_label (self->entry_box, "heading");
  self->subtitle = append_label (self->entry_box, "dim-label");
  gtk_widget_set_margin_bottom (self->subtitle, 10);
  self->table = fact_table_new ();
  gtk_box_append (GTK_BOX (self->entry_box), GTK_WIDGET (self->table));
  gtk_box_append (GTK_BOX (self->content), self->entry_box);

  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                 "width-request", MIN_WIDTH, "child", self->content, NULL);
  gtk_viewport_set_scroll_to_focus (GTK_VIEWPORT (gtk_widget_get_parent (self->content)), TRUE);
  gtk_widget_set_parent (self->scroller, GTK_WIDGET (self));
  gtk_widget_set_hexpand (GTK_WIDGET (self), FALSE);
  thr_widget_set_accessible_name (GTK_WIDGET (self), _ ("Details"));
  thr_widget_set_accessible_name (self->scroller, _ ("Details"));
}

GtkWidget *
thr_details_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrDetails *self = g_object_new (THR_TYPE_DETAILS, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  thr_follow (self, view_state, "selection-changed", queue_update);
  thr_follow (self, document, "visibility-changed", queue_update);
  thr_follow (self, document, "trace-changing", forget_entry);
  thr_details_add_section (self, thr_bar_details_new (document, view_state));
  queue_update (self);
  return GTK_WIDGET (self);
}

void
thr_details_add_section (ThrDetails *self, GtkWidget *section)
{
  gtk_box_prepend (GTK_BOX (self->content), section);
}
