/* Puts the header, the rows and the scrollbars together, and holds the list's commands. */

#include "ui/list/event-list.h"

#include "core/base/job.h"
#include "ui/filter/filter-bar.h"
#include "ui/inputs.h"
#include "ui/list/event-grid.h"
#include "ui/list/list-header.h"
#include "ui/list/search-bar.h"
#include "ui/signals.h"
#include "ui/tabs/tab.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/toast.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

/* Commands that change the columns */

static void
add_column (ThrListOptions *options, GVariant *field)
{
  thr_list_options_add_field (options, g_variant_get_string (field, NULL));
}

static void
remove_column (ThrListOptions *options, GVariant *field)
{
  thr_list_options_remove_field (options, g_variant_get_string (field, NULL));
}

static void
choose_time_mode (ThrListOptions *options, GVariant *name)
{
  ThrTimeMode mode;

  if (thr_time_mode_parse (g_variant_get_string (name, NULL), &mode))
    thr_list_options_set_time_mode (options, mode);
}

static GVariant *
describe_time_mode (ThrListOptions *options)
{
  return g_variant_new_string (thr_time_mode_get_name (thr_list_options_get_time_mode (options)));
}

static void
show_time_mode (ThrListOptions *options, GSimpleAction *action)
{
  g_simple_action_set_state (action, describe_time_mode (options));
}

/* Adds time-mode(s), add-column(s field) and remove-column(s field). */
static void
column_actions_add (ThrListOptions *options, GActionMap *map)
{
  g_autoptr (GSimpleAction) time_mode =
      g_simple_action_new_stateful ("time-mode", G_VARIANT_TYPE_STRING, describe_time_mode (options));

  g_signal_connect_object (options, "changed", G_CALLBACK (show_time_mode), time_mode, 0);
  thr_follow (options, time_mode, "change-state", choose_time_mode);
  g_action_map_add_action (map, G_ACTION (time_mode));
  thr_action_map_add (map, "add-column", "s", G_CALLBACK (add_column), options);
  thr_action_map_add (map, "remove-column", "s", G_CALLBACK (remove_column), options);
}

/* Copying rows */

typedef struct
{
  ThrVisibility *visibility;
  GPtrArray *columns;
  ThrEntryId first, last;
  GString *text; /* a line for each row, with tabs between its cells */
  guint32 n_copied;
} Copy;

static void
copy_free (gpointer data)
{
  g_autofree Copy *copy = data;

  thr_visibility_unref (copy->visibility);
  g_ptr_array_unref (copy->columns);
  g_string_free (copy->text, TRUE);
}

static gboolean
append_row (ThrEntryCursor *cursor, gpointer data, GError **error)
{
  Copy *copy = data;

  for (guint i = 0; i < copy->columns->len; i++)
    {
      thr_column_append_text (copy->columns->pdata[i], cursor, copy->text);
      g_string_append_c (copy->text, i + 1 < copy->columns->len ? '\t' : '\n');
    }
  return ++copy->n_copied < THR_COPY_MAX_ROWS && copy->text->len < THR_COPY_MAX_BYTES;
}

static gboolean
format_rows (gpointer data, ThrJob *job, GError **error)
{
  Copy *copy = data;
  ThrScan scan = { copy->visibility->trace, .entries = copy->visibility->listed,
                   .first = copy->first,    .end = copy->last + 1,
                   .has_range = TRUE,       .in_order = TRUE,
                   .visit = append_row };

  /* Stopping at a limit is no failure. */
  return thr_scan_run (&scan, copy, thr_job_get_cancellable (job), error) || *error == NULL;
}

static void
on_rows_formatted (gpointer list, gpointer data, const GError *error)
{
  const Copy *copy = data;
  const ThrBitmap *listed = copy->visibility->listed;
  guint32 n_asked = thr_bitmap_rank (listed, copy->last + 1) - thr_bitmap_rank (listed, copy->first);

  if (copy->n_copied > 0 && thr_widget_copy_text (list, copy->text->str) && copy->n_copied < n_asked)
    thr_widget_show_toast (list,
                           ngettext ("Copied only the first %'u of %'u row; Export takes any number",
                                     "Copied only the first %'u of %'u rows; Export takes any number",
                                     n_asked),
                           copy->n_copied, n_asked);
}

/* The widget */

struct _ThrEventList
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *view_state;
  ThrColumnLayout *layout;
  GtkWidget *table;
  GtkWidget *search_bar; /* in the bar of tabs; NULL outside one */
  GtkWidget *header_and_rows;
  ThrEventGrid *grid;
  GtkWidget *sideways_scrollbar;
  guint scrollbar_source;
  ThrJob *copying;
};

G_DEFINE_FINAL_TYPE (ThrEventList, thr_event_list, GTK_TYPE_WIDGET)

static void
cancel_copying (ThrEventList *self)
{
  thr_job_cancel (&self->copying);
}

static void
copy_rows (ThrEventList *self, GVariant *parameter)
{
  static const ThrJobClass class = { format_rows, on_rows_formatted, copy_free };
  Copy copy = { 0 };

  if (!thr_view_state_get_selection (self->view_state, &copy.first, &copy.last))
    return;

  copy.visibility = thr_visibility_ref (thr_document_get_visibility (self->document));
  copy.columns = thr_column_layout_list_values (self->layout, NULL);
  copy.text = g_string_new (NULL);
  thr_job_start (&self->copying, self, &class, g_memdup2 (&copy, sizeof copy));
}

static void
select_all_rows (ThrEventList *self, GVariant *parameter)
{
  const ThrBitmap *listed = thr_document_get_visibility (self->document)->listed;
  GtkAdjustment *vertical = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->grid));
  double top = gtk_adjustment_get_value (vertical);

  if (listed->n_set == 0)
    return;

  thr_view_state_select (self->view_state, thr_bitmap_select (listed, listed->n_set - 1));
  thr_view_state_extend_selection (self->view_state, thr_bitmap_select (listed, 0));
  gtk_adjustment_set_value (vertical, top);
}

static void
next_row (ThrEventList *self, GVariant *parameter)
{
  thr_event_grid_move_cursor (self->grid, 1);
}

static void
previous_row (ThrEventList *self, GVariant *parameter)
{
  thr_event_grid_move_cursor (self->grid, -1);
}

static void
mark_row (ThrEventList *self, GVariant *parameter)
{
  ThrEntryId entry = thr_view_state_get_selected (self->view_state);
  gint32 marker = g_variant_get_int32 (parameter);

  if (entry != THR_ENTRY_NONE && marker >= 0 && marker < THR_N_TIME_MARKERS)
    thr_view_state_set_time_marker (
        self->view_state, marker, thr_trace_get_entry_time (thr_document_get_trace (self->document), entry));
}

static void
resize_column (ThrEventList *self, GVariant *parameter)
{
  guint32 index;
  gint32 n_chars;

  g_variant_get (parameter, "(ui)", &index, &n_chars);
  if (index < thr_column_layout_get_n_columns (self->layout))
    thr_column_layout_widen (self->layout, index, n_chars);
}

static void
fit_column (ThrEventList *self, GVariant *parameter)
{
  if (g_variant_get_uint32 (parameter) < thr_column_layout_get_n_columns (self->layout))
    thr_event_grid_fit_column (self->grid, g_variant_get_uint32 (parameter));
}

static const struct
{
  const char *name;
  const char *parameter_type;
  void (*activate) (ThrEventList *self, GVariant *parameter);
} commands[] = {
  { "copy-rows", NULL, copy_rows },  { "select-all-rows", NULL, select_all_rows },
  { "next-row", NULL, next_row },    { "previous-row", NULL, previous_row },
  { "mark-row", "i", mark_row },     { "resize-column", "(ui)", resize_column },
  { "fit-column", "u", fit_column },
};

static gboolean
thr_event_list_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (THR_EVENT_LIST (widget)->grid));
}

static void
thr_event_list_dispose (GObject *object)
{
  ThrEventList *self = THR_EVENT_LIST (object);

  g_clear_handle_id (&self->scrollbar_source, g_source_remove);
  g_clear_pointer (&self->table, gtk_widget_unparent);
  g_clear_object (&self->layout);
  g_clear_object (&self->view_state);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (thr_event_list_parent_class)->dispose (object);
}

static void
thr_event_list_class_init (ThrEventListClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_event_list_dispose;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_event_list_grab_focus;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "win.copy-rows", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_a, GDK_CONTROL_MASK, "win.select-all-rows",
                                       NULL);
}

static void
thr_event_list_init (ThrEventList *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
}

static gboolean
update_sideways_scrollbar (gpointer data)
{
  ThrEventList *self = data;
  GtkAdjustment *adjustment = gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->grid));

  gtk_widget_set_visible (self->sideways_scrollbar,
                          gtk_adjustment_get_upper (adjustment) > gtk_adjustment_get_page_size (adjustment));
  self->scrollbar_source = 0;
  return G_SOURCE_REMOVE;
}

/* This comes during layout, when no widget may be shown or hidden. */
static void
on_widths_changed (ThrEventList *self)
{
  if (self->scrollbar_source == 0)
    self->scrollbar_source = g_idle_add (update_sideways_scrollbar, self);
}

static void
update_row_count (ThrEventList *self)
{
  guint32 n_rows = thr_document_get_visibility (self->document)->listed->n_set;

  gtk_accessible_update_relation (GTK_ACCESSIBLE (self->header_and_rows), GTK_ACCESSIBLE_RELATION_ROW_COUNT,
                                  (int) MIN (n_rows, G_MAXINT), -1);
}

/* Unless the selection is in the graph, the rows start where the graph does. */
static void
follow_graph (ThrEventList *self)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  ThrEntryId selected = thr_view_state_get_selected (self->view_state);
  ThrEntryId first, end;
  ThrTime from, to;

  thr_view_state_get_range (self->view_state, &from, &to);
  first = thr_entries_find_time (&visibility->trace->entries, from);
  end = thr_entries_find_time (&visibility->trace->entries, to);
  if (selected < first || selected >= end)
    gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->grid)),
                              thr_bitmap_rank (visibility->listed, first));
}

/* To a screen reader this is the table. The context menus hang from it too. */
static void
create_header_and_rows (ThrEventList *self)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "accessible-role",
                              GTK_ACCESSIBLE_ROLE_GRID, NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (box), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Events"),
                                  GTK_ACCESSIBLE_PROPERTY_MULTI_SELECTABLE, TRUE, -1);
  gtk_box_append (box, thr_list_header_new (self->grid, self->layout));
  gtk_box_append (box, GTK_WIDGET (self->grid));

  self->header_and_rows = GTK_WIDGET (box);
  thr_follow (self, self->document, "visibility-changed", update_row_count);
  update_row_count (self);
}

/* A GtkScrolledWindow would take the vertical adjustment for pixels, and a touchpad
 * would then scroll twenty times too fast. */
static GtkWidget *
create_table (ThrEventList *self)
{
  GtkScrollable *scrollable = GTK_SCROLLABLE (self->grid);
  GtkAdjustment *horizontal = gtk_scrollable_get_hadjustment (scrollable);
  GtkWidget *sideways = gtk_scrollbar_new (GTK_ORIENTATION_HORIZONTAL, horizontal);
  GtkGrid *table = GTK_GRID (gtk_grid_new ());

  gtk_widget_set_hexpand (GTK_WIDGET (self->grid), TRUE);
  gtk_widget_set_vexpand (GTK_WIDGET (self->grid), TRUE);

  self->sideways_scrollbar = sideways;
  gtk_widget_set_visible (sideways, FALSE);
  gtk_widget_set_direction (sideways, GTK_TEXT_DIR_LTR);
  thr_follow (self, horizontal, "changed", on_widths_changed);

  gtk_widget_set_direction (GTK_WIDGET (table), GTK_TEXT_DIR_LTR);

  /* The rows come first, because placing them moves the scrollbars. */
  create_header_and_rows (self);
  gtk_grid_attach (table, self->header_and_rows, 0, 0, 1, 1);
  gtk_grid_attach (table,
                   gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, gtk_scrollable_get_vadjustment (scrollable)),
                   1, 0, 1, 1);
  gtk_grid_attach (table, sideways, 0, 1, 1, 1);
  return GTK_WIDGET (table);
}

GtkWidget *
thr_event_list_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrEventList *self = g_object_new (THR_TYPE_EVENT_LIST, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  self->layout = thr_column_layout_new (thr_document_get_trace (document), view_state);
  self->grid = thr_event_grid_new (document, view_state, self->layout);
  thr_follow (self, document, "trace-changing", cancel_copying);
  thr_follow (self, view_state, "range-changed", follow_graph);

  self->table = thr_empty_notice_wrap (create_table (self), document, THR_VISIBLE_TEXT);
  gtk_widget_set_parent (self->table, GTK_WIDGET (self));
  return GTK_WIDGET (self);
}

void
thr_event_list_add_actions (ThrEventList *self, GActionMap *map)
{
  column_actions_add (thr_view_state_get_list_options (self->view_state), map);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    thr_action_map_add (map, commands[i].name, commands[i].parameter_type, G_CALLBACK (commands[i].activate),
                        self);
}

/* The tab */

static GtkWidget *
create (ThrDocument *document, ThrViewState *view_state, ThrScope *scope)
{
  return thr_event_list_new (document, view_state);
}

static GtkWidget *
create_search_bar (GtkWidget *tab)
{
  ThrEventList *self = THR_EVENT_LIST (tab);

  self->search_bar = thr_search_bar_new (self->document, self->view_state, self->layout);
  thr_follow (self, self->search_bar, "done", gtk_widget_grab_focus);
  return self->search_bar;
}

static void
start_typing (GtkWidget *search_bar)
{
  thr_tab_show (search_bar, &thr_events_tab);
  gtk_widget_grab_focus (search_bar);
}

static void
add_tab_actions (GtkWidget *tab, GActionMap *map)
{
  ThrEventList *self = THR_EVENT_LIST (tab);

  thr_event_list_add_actions (self, map);
  thr_search_bar_add_actions (THR_SEARCH_BAR (self->search_bar), map);
  thr_action_map_add (map, "search", NULL, G_CALLBACK (start_typing), self->search_bar);
}

static void
save (GtkWidget *tab, ThrWorkspace *workspace)
{
  ThrEventList *self = THR_EVENT_LIST (tab);

  workspace->top_row = thr_saved_entry_from_id (thr_document_get_trace (self->document),
                                                thr_event_grid_find_entry (self->grid, 0));
}

/* For an entry that is not listed, it scrolls to the next that is. */
static void
restore (GtkWidget *tab, const ThrWorkspace *workspace)
{
  ThrEventList *self = THR_EVENT_LIST (tab);
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  ThrEntryId top = thr_saved_entry_find (workspace->top_row, visibility->trace);

  if (top != THR_ENTRY_NONE)
    gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->grid)),
                              thr_bitmap_rank (visibility->listed, top));
}

const ThrTabClass thr_events_tab = { "events",
                                     N_ ("Events"),
                                     create,
                                     add_tab_actions,
                                     .create_tools = create_search_bar,
                                     .save = save,
                                     .restore = restore,
                                     .ignores_range = TRUE,
                                     .ignores_rules = TRUE };
