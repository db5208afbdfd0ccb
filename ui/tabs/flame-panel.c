/* Decides what the Flame Graph tab should show, and shows it once a worker has built it. */

#include "ui/tabs/flame-panel.h"

#include "core/base/output-file.h"
#include "core/export/flame.h"
#include "ui/graph/time-axis.h"
#include "ui/inputs.h"
#include "ui/tabs/flame-view.h"
#include "ui/widget-task.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/table-view.h"
#include "ui/widgets/toast.h"
#include "ui/widgets/widgets.h"
#include "ui/writes.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* The sortable table of functions beside a flame graph.
 *
 * Signals:
 *   function-activated (ThrFrameId frame) */

#define THR_TYPE_FUNCTION_TABLE (thr_function_table_get_type ())
G_DECLARE_FINAL_TYPE (ThrFunctionTable, thr_function_table, THR, FUNCTION_TABLE, GtkBox)

#define NAME_WIDTH 130
#define NUMBER_WIDTH 80

enum
{
  COLUMN_NAME,
  COLUMN_SELF,
  COLUMN_TOTAL,
  COLUMN_SHARE,
  COLUMN_CHANGE, /* only of a differential tree */
  N_COLUMNS
};

#define COLUMNS(kind)                                                                                        \
  {                                                                                                          \
    { N_ ("Function"), THR_CELL_TEXT }, { N_ ("Self"), kind }, { N_ ("Total"), kind },                       \
        { N_ ("Share"), THR_CELL_PERCENT },                                                                  \
    {                                                                                                        \
      N_ ("Change"), THR_CELL_PERCENT                                                                        \
    }                                                                                                        \
  }

static const ThrTableViewColumn duration_columns[] = COLUMNS (THR_CELL_DURATION);
static const ThrTableViewColumn count_columns[] = COLUMNS (THR_CELL_COUNT);
static const ThrTableViewColumn real_columns[] = COLUMNS (THR_CELL_REAL);

typedef struct
{
  ThrFlameResult *result;
  GPtrArray *functions; /* of the result */
  char **names;         /* by row; made printable when first shown */
} Rows;

struct _ThrFunctionTable
{
  GtkBox parent_instance;

  ThrTableView *table;
  const ThrTableViewColumn *columns;
  guint n_columns;
  Rows *rows; /* the table's */
};

G_DEFINE_FINAL_TYPE (ThrFunctionTable, thr_function_table, GTK_TYPE_BOX)

static Rows *
rows_new (ThrFlameResult *result)
{
  Rows *self = g_new (Rows, 1);

  self->result = thr_flame_result_ref (result);
  self->functions = g_ptr_array_new ();
  for (guint i = 0; i < result->functions->len; i++)
    {
      ThrFlameFunction *function = &g_array_index (result->functions, ThrFlameFunction, i);

      if (result->matches == NULL || result->matches->is_match[function->frame])
        g_ptr_array_add (self->functions, function);
    }
  self->names = g_new0 (char *, self->functions->len);
  return self;
}

static void
rows_free (gpointer data)
{
  Rows *self = data;

  for (guint row = 0; row < self->functions->len; row++)
    g_free (self->names[row]);
  g_free (self->names);
  g_ptr_array_unref (self->functions);
  thr_flame_result_unref (self->result);
  g_free (self);
}

static gboolean
is_plain_integer (ThrWeight weight)
{
  return weight.rest % THR_WEIGHT_ONE == 0 && weight.millions < G_MAXINT64 / THR_WEIGHT_MILLION;
}

static void
set_weight (ThrCell *cell, ThrWeight weight)
{
  cell->real = thr_weight_to_double (weight);
  if (is_plain_integer (weight))
    cell->number = (gint64) (weight.millions * THR_WEIGHT_MILLION + weight.rest / THR_WEIGHT_ONE);
}

static void
get_cell (gpointer data, guint row, guint column, ThrCell *cell)
{
  Rows *rows = data;
  const ThrFlameFunction *function = g_ptr_array_index (rows->functions, row);
  const ThrCallTree *tree = rows->result->tree;

  switch (column)
    {
    case COLUMN_NAME:
      if (rows->names[row] == NULL)
        rows->names[row] =
            thr_text_to_printable (g_array_index (tree->frames, ThrCallFrame, function->frame).name);
      cell->text = rows->names[row];
      break;
    case COLUMN_SELF:
      set_weight (cell, function->self);
      break;
    case COLUMN_TOTAL:
      set_weight (cell, function->total);
      break;
    case COLUMN_SHARE:
      cell->real = 100 * thr_weight_get_share (function->total, thr_call_tree_get_total (tree));
      break;
    default:
      cell->is_empty = thr_weight_is_zero (function->baseline_total);
      cell->real = 100 * (thr_weight_get_share (function->total, function->baseline_total) - 1);
      break;
    }
}

static const ThrTableViewColumn *
choose_columns (const ThrFlameResult *result)
{
  for (guint i = 0; i < result->functions->len; i++)
    {
      const ThrFlameFunction *function = &g_array_index (result->functions, ThrFlameFunction, i);

      if (!is_plain_integer (function->self) || !is_plain_integer (function->total))
        return real_columns;
    }
  return result->request.source->is_time ? duration_columns : count_columns;
}

static ThrFrameId
get_frame (ThrFunctionTable *self, guint row)
{
  return ((const ThrFlameFunction *) g_ptr_array_index (self->rows->functions, row))->frame;
}

static void
on_row_activated (ThrFunctionTable *self, guint row)
{
  g_signal_emit_by_name (self, "function-activated", get_frame (self, row));
}

static void
replace_table (ThrFunctionTable *self, const ThrTableViewColumn *columns, guint n_columns)
{
  if (self->table != NULL)
    gtk_box_remove (GTK_BOX (self), GTK_WIDGET (self->table));

  self->columns = columns;
  self->n_columns = n_columns;
  self->table = thr_table_view_new (_ ("Functions"), columns, n_columns);
  gtk_widget_set_size_request (GTK_WIDGET (self), NAME_WIDTH + NUMBER_WIDTH * (int) (n_columns - 1), -1);
  thr_table_view_sort_by (self->table, COLUMN_SELF);
  g_signal_connect_object (self->table, "row-activated", G_CALLBACK (on_row_activated), self,
                           G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->table));
}

/* Lists the functions of @result, or those that its search matches. */
static void
function_table_set_result (ThrFunctionTable *self, ThrFlameResult *result)
{
  const ThrTableViewColumn *columns = choose_columns (result);
  guint n_columns = result->tree->baseline != NULL ? N_COLUMNS : COLUMN_CHANGE;

  if (columns != self->columns || n_columns != self->n_columns)
    replace_table (self, columns, n_columns);

  self->rows = rows_new (result);
  thr_table_view_set_rows (self->table, self->rows->functions->len, get_cell, self->rows, rows_free);
}

/* Selects its row, or none if it has none. */
static void
function_table_select (ThrFunctionTable *self, ThrFrameId frame)
{
  guint row = 0;

  if (self->rows == NULL)
    return;

  while (row < self->rows->functions->len && get_frame (self, row) != frame)
    row++;
  thr_table_view_select_row (self->table, row < self->rows->functions->len ? row : THR_ROW_NONE);
}

static void
thr_function_table_class_init (ThrFunctionTableClass *class)
{
  g_signal_new ("function-activated", THR_TYPE_FUNCTION_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
thr_function_table_init (ThrFunctionTable *self)
{
}

/* What the files of ThrFlamePanel share. */

struct _ThrFlamePanel
{
  GtkBox parent_instance;

  GtkWidget *toolbar, *status_bar, *spinner, *search, *scrollbar;
  GtkDropDown *source_chooser;
  GtkToggleButton *reverse, *icicle, *show_functions;
  GtkLabel *summary, *matched;
  GtkStack *pages;
  AdwStatusPage *notice;
  GtkPaned *split;
  ThrFlameView *view;
  ThrFunctionTable *functions;
  GMenuModel *frame_menu;

  ThrDocument *document;
  ThrViewState *view_state;
  GSimpleActionGroup *actions; /* those that need a result */
  GPtrArray *sources;          /* ThrFlameOrigin */
  ThrFlameResult *result;      /* NULL until the first is ready */
  GCancellable *building;      /* NULL unless a result is on its way */
  guint n_jobs;                /* the actions' */
  GArray *entries;             /* ThrEntryId, of the frame that was last shown in the list; or NULL */
};

/* The commands of the Flame Graph tab: going to a frame's entries, copying and exporting. */

/* The view as it was when a command was given, for a worker. */
typedef struct
{
  ThrFlameResult *result;
  ThrFlameScene scene;
  ThrNodeId node;
  ThrFrameId frame;
  char *path;
  ThrInputSet *inputs; /* with a path */
  gboolean as_svg;
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  thr_flame_result_unref (job->result);
  g_clear_pointer (&job->inputs, thr_input_set_free);
  g_free (job->path);
  g_free (job);
}

static void
start_job (ThrFlamePanel *self,
           const char *path,
           gboolean as_svg,
           GTaskThreadFunc work,
           GAsyncReadyCallback done)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GTask) task = thr_widget_task_new (self, cancellable, done);
  Job job = {
    .result = thr_flame_result_ref (self->result),
    .scene = *thr_flame_view_get_scene (self->view),
    .node = thr_flame_view_get_selected_node (self->view),
    .frame = thr_flame_view_get_selected_frame (self->view),
    .path = g_strdup (path),
    .inputs = path != NULL ? thr_widget_list_inputs (GTK_WIDGET (self)) : NULL,
    .as_svg = as_svg,
  };

  self->n_jobs++;
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  if (path != NULL)
    thr_widget_add_write (GTK_WIDGET (self), task, path);
  g_task_run_in_thread (task, work);
}

/* Returns FALSE if the panel has left its window meanwhile. */
static gboolean
end_job (ThrFlamePanel *self)
{
  self->n_jobs--;
  return gtk_widget_get_root (GTK_WIDGET (self)) != NULL;
}

/* Entries */

static void
select_entry (ThrFlamePanel *self, guint position)
{
  thr_view_state_select (self->view_state, g_array_index (self->entries, ThrEntryId, position));
  g_signal_emit_by_name (self, "entry-selected", position + 1, self->entries->len);
}

/* How many of the frame's entries are before @entry. */
static guint
count_entries_before (ThrFlamePanel *self, guint64 entry)
{
  guint low = 0, high = self->entries->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->entries, ThrEntryId, middle) < entry)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
next_entry (ThrFlamePanel *self, GVariant *parameter)
{
  guint64 selected = thr_view_state_get_selected (self->view_state);

  select_entry (self, count_entries_before (self, selected + 1) % self->entries->len);
}

static void
previous_entry (ThrFlamePanel *self, GVariant *parameter)
{
  guint n_before = count_entries_before (self, thr_view_state_get_selected (self->view_state));

  select_entry (self, (n_before > 0 ? n_before : self->entries->len) - 1);
}

static void
find_entries (GTask *task, gpointer owner, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  const ThrFlameProfile *profile = job->result->profile;

  g_task_return_pointer (task,
                         job->node != THR_NODE_NONE
                             ? thr_flame_profile_find_entries (profile, job->scene.tree, job->node)
                             : thr_flame_profile_find_entries_with_frame (profile, job->frame),
                         (GDestroyNotify) g_array_unref);
}

static void flame_panel_update_actions (ThrFlamePanel *self);

static void
on_entries_found (GObject *owner, GAsyncResult *task, gpointer data)
{
  ThrFlamePanel *self = THR_FLAME_PANEL (owner);
  g_autoptr (GArray) entries = g_task_propagate_pointer (G_TASK (task), NULL);

  if (!end_job (self) || entries->len == 0)
    return;

  g_clear_pointer (&self->entries, g_array_unref);
  self->entries = g_steal_pointer (&entries);
  flame_panel_update_actions (self);
  select_entry (self, 0);
}

static void
show_entries (ThrFlamePanel *self, GVariant *parameter)
{
  start_job (self, NULL, FALSE, find_entries, on_entries_found);
}

/* Export */

static gboolean
save (const Job *job, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrOutputFile) file = thr_output_file_open (job->path, job->inputs, error);
  GOutputStream *stream;

  if (file == NULL)
    return FALSE;

  stream = thr_output_file_get_stream (file);
  if (job->as_svg ? thr_flame_svg_write (&job->scene, job->result->request.source->label, THR_FLAME_SVG_WIDTH,
                                         stream, cancellable, error)
                  : thr_folded_write (job->scene.tree, stream, cancellable, error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}

static void
write_file (GTask *task, gpointer owner, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;

  if (save (job, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_saved (GObject *owner, GAsyncResult *task, gpointer data)
{
  const Job *job = g_task_get_task_data (G_TASK (task));
  g_autofree char *name = g_filename_display_basename (job->path);
  g_autoptr (GError) error = NULL;

  if (!end_job (THR_FLAME_PANEL (owner)))
    return;

  if (g_task_propagate_boolean (G_TASK (task), &error))
    /* Translators: %s is a file's name. */
    thr_widget_show_toast (GTK_WIDGET (owner), _ ("Exported to “%s”"), name);
  else
    thr_widget_show_toast (GTK_WIDGET (owner), "%s", error->message);
}

static void
save_svg_to (GtkWidget *panel, const char *path)
{
  start_job (THR_FLAME_PANEL (panel), path, TRUE, write_file, on_saved);
}

static void
save_folded_to (GtkWidget *panel, const char *path)
{
  start_job (THR_FLAME_PANEL (panel), path, FALSE, write_file, on_saved);
}

static void
save_svg (ThrFlamePanel *self, GVariant *path)
{
  save_svg_to (GTK_WIDGET (self), g_variant_get_string (path, NULL));
}

static void
save_folded (ThrFlamePanel *self, GVariant *path)
{
  save_folded_to (GTK_WIDGET (self), g_variant_get_string (path, NULL));
}

static void
export_svg (ThrFlamePanel *self, GVariant *parameter)
{
  thr_choose_save_path (GTK_WIDGET (self), _ ("Export Flame Graph"), "flame.svg", save_svg_to);
}

static void
export_folded (ThrFlamePanel *self, GVariant *parameter)
{
  thr_choose_save_path (GTK_WIDGET (self), _ ("Export Folded Stacks"), "stacks.folded", save_folded_to);
}

/* The rest */

static void
reset_zoom (ThrFlamePanel *self, GVariant *parameter)
{
  thr_flame_view_zoom (self->view, THR_NODE_ROOT);
}

static void
copy_name (ThrFlamePanel *self, GVariant *parameter)
{
  ThrFrameId frame = thr_flame_view_get_selected_frame (self->view);
  g_autofree char *name =
      thr_text_to_printable (g_array_index (self->result->tree->frames, ThrCallFrame, frame).name);

  thr_widget_copy_text (GTK_WIDGET (self), name);
}

static gboolean
has_result (ThrFlamePanel *self)
{
  return self->result != NULL;
}

static gboolean
has_stacks_of_entries (ThrFlamePanel *self)
{
  return self->result != NULL && self->result->profile->stacks->len > 0;
}

static gboolean
has_entries (ThrFlamePanel *self)
{
  return self->entries != NULL;
}

static gboolean
is_zoomed (ThrFlamePanel *self)
{
  return thr_flame_view_get_scene (self->view)->focus != THR_NODE_ROOT;
}

static const struct
{
  const char *name;
  void (*activate) (ThrFlamePanel *self, GVariant *parameter);
  gboolean (*is_enabled) (ThrFlamePanel *self);
  const char *parameter_type;
} commands[] = {
  { "flame-reset-zoom", reset_zoom, is_zoomed },
  { "flame-copy-name", copy_name, has_result },
  { "flame-show-entries", show_entries, has_stacks_of_entries },
  { "flame-next-entry", next_entry, has_entries },
  { "flame-previous-entry", previous_entry, has_entries },
  { "flame-export-svg", export_svg, has_result },
  { "flame-export-folded", export_folded, has_result },
  { "flame-save-svg", save_svg, has_result, "s" },
  { "flame-save-folded", save_folded, has_result, "s" },
};

/* In flame-actions.c. */
static void
flame_panel_update_actions (ThrFlamePanel *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self->actions), commands[i].name);

      if (action != NULL)
        g_simple_action_set_enabled (G_SIMPLE_ACTION (action), commands[i].is_enabled (self));
    }
}

static void
add_property_action (GActionMap *map, const char *name, gpointer object, const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, property);

  g_action_map_add_action (map, G_ACTION (action));
}

void
thr_flame_panel_add_actions (ThrFlamePanel *self, GActionMap *map)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      GSimpleAction *action = thr_action_map_add (map, commands[i].name, commands[i].parameter_type,
                                                  G_CALLBACK (commands[i].activate), self);

      g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));
    }

  add_property_action (map, "flame-reverse", self->reverse, "active");
  add_property_action (map, "flame-icicle", self->icicle, "active");
  add_property_action (map, "flame-functions", self->show_functions, "active");
  add_property_action (map, "flame-source", self->source_chooser, "selected");
  flame_panel_update_actions (self);
}

/* Of the tab's width, at first. */
#define GRAPH_SHARE 0.62

G_DEFINE_FINAL_TYPE (ThrFlamePanel, thr_flame_panel, GTK_TYPE_BOX)

/* Returns whether it is the one between the markers. */
static gboolean
get_range (ThrFlamePanel *self, ThrTime *from, ThrTime *to)
{
  thr_view_state_get_range (self->view_state, from, to);
  return thr_time_markers_get_interval (self->view_state, from, to);
}

static const char *
describe_range (ThrFlamePanel *self)
{
  ThrTime from, to, whole_from, whole_to;

  if (self->result->request.source->kind == THR_FLAME_FOLDED)
    return _ ("Whole file");
  if (get_range (self, &from, &to))
    return _ ("Between markers A and B");

  thr_view_state_get_whole_range (self->view_state, &whole_from, &whole_to);
  return from == whole_from && to == whole_to ? _ ("Whole trace") : _ ("Visible range");
}

static void
update_summary (ThrFlamePanel *self)
{
  const ThrFlameScene *scene = thr_flame_view_get_scene (self->view);
  ThrNodeId selected = thr_flame_view_get_selected_node (self->view);
  ThrNodeId node = selected != THR_NODE_NONE ? selected : scene->focus;
  g_autofree char *total = thr_flame_format_weight (scene, scene->tree->weights[node].total);
  g_autoptr (GString) text = g_string_new (describe_range (self));

  g_string_append (text, " · ");
  thr_flame_append_name (scene, node, text);
  g_string_append_printf (text, ": %s", total);
  if (scene->tree->baseline != NULL)
    g_string_append_printf (text, " · %s", _ ("Red has grown, hatched blue has shrunk"));
  gtk_label_set_text (self->summary, text->str);
}

static void
update_matched (ThrFlamePanel *self)
{
  const ThrFlameResult *result = self->result;
  g_autofree char *weight = NULL;
  g_autofree char *text = NULL;

  if (result->matches != NULL && result->matches->n_frames > 0)
    {
      weight = thr_flame_format_weight (thr_flame_view_get_scene (self->view), result->matches->weight);
      /* Translators: %s is the weight of the stacks that a search finds, such as "12 ms (3.20%)". */
      text = g_strdup_printf (_ ("Matched: %s"), weight);
    }
  else if (result->matches != NULL)
    text = g_strdup (_ ("No frame matches"));
  else
    text = g_strdup (result->search_fault != NULL ? result->search_fault->message : "");
  gtk_label_set_text (self->matched, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->matched), result->search_fault != NULL ? text : NULL);
}

static void
show_notice (ThrFlamePanel *self, const char *title, const char *explanation)
{
  g_autofree char *markup = g_markup_escape_text (explanation, -1);

  g_object_set (self->notice, "title", title, "description", markup, NULL);
  gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->notice));
}

static void
show_result (ThrFlamePanel *self)
{
  if (!thr_weight_is_zero (thr_call_tree_get_total (self->result->tree)))
    gtk_stack_set_visible_child (self->pages, GTK_WIDGET (self->split));
  else if (self->result->request.source->kind == THR_FLAME_FOLDED)
    show_notice (self, _ ("No Stacks"), _ ("Every count in this file is zero."));
  else
    show_notice (self, _ ("No Stacks Here"), _ ("Widen the range, or remove some task or CPU rules."));

  update_summary (self);
  update_matched (self);
  flame_panel_update_actions (self);
}

static void
stop_building (ThrFlamePanel *self)
{
  g_cancellable_cancel (self->building);
  g_clear_object (&self->building);
  gtk_spinner_stop (GTK_SPINNER (self->spinner));
}

static void
place_split (ThrFlamePanel *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));

  if (width > 0)
    gtk_paned_set_position (self->split, (int) (GRAPH_SHARE * width));
}

static void
on_built (GObject *owner, GAsyncResult *task, gpointer data)
{
  ThrFlamePanel *self = THR_FLAME_PANEL (owner);
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrFlameResult) result = thr_flame_result_new_finish (task, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  stop_building (self);
  if (result == NULL)
    {
      show_notice (self, _ ("The Flame Graph Cannot Be Built"), error->message);
      return;
    }

  if (self->result == NULL)
    place_split (self);
  g_clear_pointer (&self->result, thr_flame_result_unref);
  self->result = thr_flame_result_ref (result);
  function_table_set_result (self->functions, result);
  thr_flame_view_set_result (self->view, result);
  show_result (self);
}

static void
show_lack_of_sources (ThrFlamePanel *self)
{
  if (thr_document_get_tracks (self->document) == NULL)
    show_notice (self, _ ("Looking for Stacks…"), "");
  else
    show_notice (
        self, _ ("No Stacks in This Trace"),
        _ ("Record with “trace-cmd record -T” or “-p function_graph”, or open what “perf script” prints."));
}

static void
update (ThrFlamePanel *self)
{
  guint position = gtk_drop_down_get_selected (self->source_chooser);
  ThrFlameRequest request = {
    .sources = self->sources,
    .tracks = thr_document_get_tracks (self->document),
    .visibility = thr_document_get_visibility (self->document),
    .is_reversed = gtk_toggle_button_get_active (self->reverse),
    .search = gtk_editable_get_text (GTK_EDITABLE (self->search)),
  };

  stop_building (self);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  thr_document_build_tracks (self->document);
  if (position >= self->sources->len)
    {
      show_lack_of_sources (self);
      return;
    }

  request.source = g_ptr_array_index (self->sources, position);
  get_range (self, &request.from, &request.to);
  if (self->result != NULL && thr_flame_result_answers (self->result, &request))
    {
      show_result (self);
      return;
    }

  self->building = g_cancellable_new ();
  gtk_spinner_start (GTK_SPINNER (self->spinner));
  thr_flame_result_new_async (&request, self->result, G_OBJECT (self), self->building, on_built);
}

/* Those that need tracks come last, so the choice keeps its position when they arrive. */
static void
list_sources (ThrFlamePanel *self)
{
  GListModel *labels = gtk_drop_down_get_model (self->source_chooser);

  g_clear_pointer (&self->sources, g_ptr_array_unref);
  self->sources = thr_flame_list_origins (thr_document_get_trace (self->document),
                                          thr_document_get_tracks (self->document));

  for (guint i = g_list_model_get_n_items (labels); i < self->sources->len; i++)
    gtk_string_list_append (GTK_STRING_LIST (labels),
                            ((ThrFlameOrigin *) g_ptr_array_index (self->sources, i))->label);

  gtk_widget_set_visible (self->toolbar, self->sources->len > 0);
  gtk_widget_set_visible (self->status_bar, self->sources->len > 0);
  update (self);
}

static void
on_selection_changed (ThrFlamePanel *self)
{
  function_table_select (self->functions, thr_flame_view_get_selected_frame (self->view));
  update_summary (self);
  flame_panel_update_actions (self);
}

static void
on_icicle_toggled (ThrFlamePanel *self)
{
  thr_flame_view_set_icicle (self->view, gtk_toggle_button_get_active (self->icicle));
}

/* It keeps its room, so that the graph does not change width as it grows. */
static void
update_scrollbar (ThrFlamePanel *self)
{
  GtkAdjustment *adjustment = thr_flame_view_get_adjustment (self->view);

  gtk_widget_set_opacity (self->scrollbar,
                          gtk_adjustment_get_upper (adjustment) > gtk_adjustment_get_page_size (adjustment));
}

static void
on_menu_wanted (ThrFlamePanel *self, double x, double y)
{
  thr_menu_popup_at (self->frame_menu, GTK_WIDGET (self->view), x, y);
}

static void
on_stop_search (ThrFlamePanel *self)
{
  gtk_editable_set_text (GTK_EDITABLE (self->search), "");
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static gboolean
start_search (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  return gtk_widget_grab_focus (THR_FLAME_PANEL (widget)->search);
}

static void
follow (ThrFlamePanel *self, gpointer object, const char *signal, void (*handler) (ThrFlamePanel *))
{
  g_signal_connect_object (object, signal, G_CALLBACK (handler), self, G_CONNECT_SWAPPED);
}

GtkWidget *
thr_flame_panel_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrFlamePanel *self = g_object_new (THR_TYPE_FLAME_PANEL, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  list_sources (self);

  follow (self, document, "tracks-ready", list_sources);
  follow (self, document, "visibility-changed", update);
  follow (self, view_state, "range-changed", update);
  follow (self, view_state, "markers-changed", update);
  follow (self, self->source_chooser, "notify::selected", update);
  follow (self, self->reverse, "toggled", update);
  follow (self, self->search, "changed", update);
  follow (self, self->search, "stop-search", on_stop_search);
  follow (self, thr_flame_view_get_adjustment (self->view), "changed", update_scrollbar);
  follow (self, self->icicle, "toggled", on_icicle_toggled);
  follow (self, self->view, "selection-changed", on_selection_changed);
  g_signal_connect_object (self->view, "menu-wanted", G_CALLBACK (on_menu_wanted), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->functions, "function-activated", G_CALLBACK (thr_flame_view_select_function),
                           self->view, G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (stop_building), NULL);
  return GTK_WIDGET (self);
}

gboolean
thr_flame_panel_is_busy (ThrFlamePanel *self)
{
  return self->building != NULL || self->n_jobs > 0;
}

static gboolean
thr_flame_panel_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (THR_FLAME_PANEL (widget)->view));
}

static void
thr_flame_panel_finalize (GObject *object)
{
  ThrFlamePanel *self = THR_FLAME_PANEL (object);

  g_clear_pointer (&self->entries, g_array_unref);
  g_clear_pointer (&self->result, thr_flame_result_unref);
  g_clear_pointer (&self->sources, g_ptr_array_unref);
  g_object_unref (self->actions);
  g_clear_object (&self->view_state);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (thr_flame_panel_parent_class)->finalize (object);
}

static void
thr_flame_panel_class_init (ThrFlamePanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_flame_panel_finalize;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_flame_panel_grab_focus;
  g_signal_new ("entry-selected", THR_TYPE_FLAME_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                2, G_TYPE_UINT, G_TYPE_UINT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, start_search, NULL);

  g_type_ensure (THR_TYPE_FLAME_VIEW);
  g_type_ensure (THR_TYPE_FUNCTION_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/flame-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, toolbar);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, status_bar);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, spinner);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, search);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, source_chooser);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, reverse);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, icicle);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, show_functions);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, summary);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, matched);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, pages);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, notice);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, split);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, view);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, functions);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, frame_menu);
}

static void
thr_flame_panel_init (ThrFlamePanel *self)
{
  self->actions = g_simple_action_group_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_menu_prevent_leaks (self->frame_menu);
  thr_drop_down_set_name (self->source_chooser, _ ("Source of stacks"));
  gtk_scrollbar_set_adjustment (GTK_SCROLLBAR (self->scrollbar), thr_flame_view_get_adjustment (self->view));
}
