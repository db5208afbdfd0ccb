/* Decides what the Flame Graph tab should show, and shows it once a worker has built it. */

#include "ui/tabs/flame-panel.h"

#include "core/base/order.h"
#include "core/base/output-file.h"
#include "core/export/flame.h"
#include "ui/inputs.h"
#include "ui/signals.h"
#include "ui/tabs/flame-view.h"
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

/* Of the table of functions. */
#define NAME_WIDTH 130
#define NUMBER_WIDTH 80

struct _ThrFlamePanel
{
  GtkBox parent_instance;

  GtkWidget *toolbar, *status_bar, *spinner, *search, *scrollbar;
  GtkDropDown *source_chooser;
  GtkToggleButton *reverse, *icicle, *heaviest_first, *show_functions;
  GtkLabel *summary, *matched;
  GtkStack *pages;
  AdwStatusPage *notice;
  GtkPaned *split;
  ThrFlameView *view;
  ThrTableView *functions;
  GMenuModel *frame_menu;

  ThrDocument *document;
  ThrScope *scope;
  ThrViewState *view_state;
  GSimpleActionGroup *actions; /* those that need a result */
  GPtrArray *sources;          /* ThrFlameOrigin */
  char *awaited_source;        /* the name of the one that was chosen before the trace was swapped */
  ThrFlameResult *result;      /* NULL until the first is ready */
  ThrJob *building, *finding;
  guint n_exports;
  GArray *entries; /* ThrEntryId, of the frame that was last shown in the list; or NULL */
};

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
  GArray *entries;
} Work;

static void
work_free (gpointer data)
{
  g_autofree Work *work = data;

  thr_flame_result_unref (work->result);
  g_clear_pointer (&work->inputs, thr_input_set_free);
  g_clear_pointer (&work->entries, g_array_unref);
  g_free (work->path);
}

static Work *
work_new (ThrFlamePanel *self)
{
  Work work = { thr_flame_result_ref (self->result), *thr_flame_view_get_scene (self->view),
                thr_flame_view_get_selected_node (self->view),
                thr_flame_view_get_selected_frame (self->view) };

  return g_memdup2 (&work, sizeof work);
}

/* Entries */

static void
select_entry (ThrFlamePanel *self, guint position)
{
  AdwToast *toast = thr_widget_show_toast (GTK_WIDGET (self), _ ("Event %'u of %'u with this frame"),
                                           position + 1, self->entries->len);

  if (toast != NULL && self->entries->len > 1)
    g_object_set (toast, "button-label", _ ("_Next"), "action-name", "win.flame-next-entry", NULL);
  thr_view_state_select (self->view_state, g_array_index (self->entries, ThrEntryId, position));
  thr_tab_show (GTK_WIDGET (self), &thr_events_tab);
}

/* How many of the frame's entries are before @entry. */
static guint
count_entries_before (ThrFlamePanel *self, guint64 entry)
{
  return thr_bisect (self->entries->data, 0, self->entries->len, (gint64) entry, thr_entry_is_before);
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

static gboolean
find_entries (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;
  const ThrFlameProfile *profile = work->result->profile;

  work->entries = work->node != THR_NODE_NONE
                      ? thr_flame_profile_find_entries (profile, work->scene.tree, work->node)
                      : thr_flame_profile_find_entries_with_frame (profile, work->frame);
  return TRUE;
}

static void flame_panel_update_actions (ThrFlamePanel *self);

static void
on_entries_found (gpointer owner, gpointer data, const GError *error)
{
  ThrFlamePanel *self = owner;
  Work *work = data;

  if (work->entries->len == 0)
    return;

  g_clear_pointer (&self->entries, g_array_unref);
  self->entries = g_steal_pointer (&work->entries);
  flame_panel_update_actions (self);
  select_entry (self, 0);
}

static void
show_entries (ThrFlamePanel *self, GVariant *parameter)
{
  static const ThrJobClass class = { find_entries, on_entries_found, work_free };

  thr_job_start (&self->finding, self, &class, work_new (self));
}

/* Export */

static gboolean
write_file (gpointer data, ThrJob *job, GError **error)
{
  const Work *work = data;
  GCancellable *cancellable = thr_job_get_cancellable (job);
  g_autoptr (ThrOutputFile) file = thr_output_file_open (work->path, work->inputs, error);
  GOutputStream *stream;

  if (file == NULL)
    return FALSE;

  stream = thr_output_file_get_stream (file);
  if (work->as_svg ? thr_flame_svg_write (&work->scene, work->result->request.source->label,
                                          THR_FLAME_SVG_WIDTH, stream, cancellable, error)
                   : thr_folded_write (work->scene.tree, stream, cancellable, error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}

static void
on_saved (gpointer self, gpointer data, const GError *error)
{
  g_autofree char *name = g_filename_display_basename (((Work *) data)->path);

  ((ThrFlamePanel *) self)->n_exports--;
  if (error == NULL)
    /* Translators: %s is a file's name. */
    thr_widget_show_toast (self, _ ("Exported to “%s”"), name);
  else
    thr_widget_show_toast (self, "%s", error->message);
}

static void
start_export (ThrFlamePanel *self, const char *path, gboolean as_svg)
{
  static const ThrJobClass class = { write_file, on_saved, work_free };
  Work *work;

  /* The trace may have been swapped while the user chose a path. */
  if (self->result == NULL)
    return;

  work = work_new (self);
  work->path = g_strdup (path);
  work->inputs = thr_widget_list_inputs (GTK_WIDGET (self));
  work->as_svg = as_svg;
  self->n_exports++;
  thr_widget_start_write (NULL, GTK_WIDGET (self), &class, work, path);
}

static void
save_svg_to (GtkWidget *panel, const char *path)
{
  start_export (THR_FLAME_PANEL (panel), path, TRUE);
}

static void
save_folded_to (GtkWidget *panel, const char *path)
{
  start_export (THR_FLAME_PANEL (panel), path, FALSE);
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
      thr_text_to_printable (g_array_index (self->result->tree->frames, ThrCallFrame, frame).label);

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
add_actions (GtkWidget *tab, GActionMap *map)
{
  ThrFlamePanel *self = THR_FLAME_PANEL (tab);

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      GSimpleAction *action = thr_action_map_add (map, commands[i].name, commands[i].parameter_type,
                                                  G_CALLBACK (commands[i].activate), self);

      g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));
    }

  thr_action_map_add_property (map, "flame-reverse", self->reverse, "active");
  thr_action_map_add_property (map, "flame-icicle", self->icicle, "active");
  thr_action_map_add_property (map, "flame-heaviest-first", self->heaviest_first, "active");
  thr_action_map_add_property (map, "flame-functions", self->show_functions, "active");
  thr_action_map_add_property (map, "flame-source", self->source_chooser, "selected");
  flame_panel_update_actions (self);
}

/* Of the tab's width, at first. */
#define GRAPH_SHARE 0.62

G_DEFINE_FINAL_TYPE (ThrFlamePanel, thr_flame_panel, GTK_TYPE_BOX)

static const char *
describe_range (ThrFlamePanel *self)
{
  return self->result->request.source->kind == THR_FLAME_FOLDED
             ? _ ("Whole file")
             : thr_scope_range_get_label (thr_scope_get_choice (self->scope));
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
  thr_job_cancel (&self->building);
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
on_built (gpointer owner, gpointer data, const GError *error)
{
  ThrFlamePanel *self = owner;
  ThrFlameResult *result = data;

  stop_building (self);
  if (error != NULL)
    {
      show_notice (self, _ ("The Flame Graph Cannot Be Built"), error->message);
      return;
    }

  if (self->result == NULL)
    place_split (self);
  g_clear_pointer (&self->result, thr_flame_result_unref);
  self->result = thr_flame_result_ref (result);
  thr_table_view_set_table (self->functions, result->table);
  gtk_widget_set_size_request (GTK_WIDGET (self->functions),
                               NAME_WIDTH + NUMBER_WIDTH * (int) (result->table->layout->n_columns - 1), -1);
  thr_flame_view_set_result (self->view, result);
  show_result (self);
}

static void
show_lack_of_sources (ThrFlamePanel *self)
{
  if (thr_document_get_tracks (self->document) == NULL)
    show_notice (self, _ ("Looking for Stacks…"), "");
  else
    show_notice (self, _ ("No Stacks in This Trace"),
                 _ ("Record with “trace-cmd record -T” or “-p function_graph”, or with “perf record -g”."));
}

static void
update (ThrFlamePanel *self)
{
  static const ThrJobClass class = { thr_flame_result_complete, on_built,
                                     (GDestroyNotify) thr_flame_result_unref };
  guint position = gtk_drop_down_get_selected (self->source_chooser);
  ThrFlameRequest request = {
    .sources = self->sources,
    .tracks = thr_document_get_tracks (self->document),
    .trace = thr_document_get_trace (self->document),
    .filter = thr_scope_get_filter (self->scope),
    .is_reversed = gtk_toggle_button_get_active (self->reverse),
    .search = gtk_editable_get_text (GTK_EDITABLE (self->search)),
  };
  const char *advice;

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
  advice = thr_scope_get_range (self->scope, &request.from, &request.to);
  if (advice != NULL)
    {
      show_notice (self, _ ("No Stacks Here"), advice);
      return;
    }
  if (self->result != NULL && thr_flame_result_answers (self->result, &request))
    {
      show_result (self);
      return;
    }

  gtk_spinner_start (GTK_SPINNER (self->spinner));
  thr_job_start (&self->building, self, &class, thr_flame_result_new (&request, self->result));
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
    {
      const ThrFlameOrigin *source = g_ptr_array_index (self->sources, i);

      gtk_string_list_append (GTK_STRING_LIST (labels), source->label);
      if (g_strcmp0 (source->name, self->awaited_source) == 0)
        gtk_drop_down_set_selected (self->source_chooser, i);
    }

  gtk_widget_set_visible (self->toolbar, self->sources->len > 0);
  gtk_widget_set_visible (self->status_bar, self->sources->len > 0);
  update (self);
}

static void
forget_trace (ThrFlamePanel *self)
{
  GListModel *labels = gtk_drop_down_get_model (self->source_chooser);
  guint position = gtk_drop_down_get_selected (self->source_chooser);

  g_clear_pointer (&self->awaited_source, g_free);
  if (position < self->sources->len)
    self->awaited_source = g_strdup (((const ThrFlameOrigin *) self->sources->pdata[position])->name);

  g_ptr_array_unref (self->sources);
  self->sources = g_ptr_array_new ();
  gtk_string_list_splice (GTK_STRING_LIST (labels), 0, g_list_model_get_n_items (labels), NULL);
  stop_building (self);
  thr_job_cancel (&self->finding);

  show_notice (self, _ ("Looking for Stacks…"), "");
  thr_flame_view_set_result (self->view, NULL);
  thr_table_view_set_table (self->functions, NULL);
  g_clear_pointer (&self->result, thr_flame_result_unref);
  g_clear_pointer (&self->entries, g_array_unref);
  flame_panel_update_actions (self);
}

static ThrFrameId
get_function (ThrFlamePanel *self, guint row)
{
  return ((const ThrFlameFunction *) thr_table_get_stored_row (self->result->table, row))->frame;
}

static void
on_function_activated (ThrFlamePanel *self, guint row)
{
  thr_flame_view_select_function (self->view, get_function (self, row));
}

static void
on_selection_changed (ThrFlamePanel *self)
{
  guint n_rows = thr_table_count_rows (self->result->table), row = 0;

  while (row < n_rows && get_function (self, row) != thr_flame_view_get_selected_frame (self->view))
    row++;
  thr_table_view_select_row (self->functions, row < n_rows ? row : THR_ROW_NONE);
  update_summary (self);
  flame_panel_update_actions (self);
}

static void
arrange (ThrFlamePanel *self)
{
  thr_flame_view_arrange (self->view, gtk_toggle_button_get_active (self->icicle),
                          gtk_toggle_button_get_active (self->heaviest_first));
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

static GtkWidget *
create (ThrDocument *document, ThrViewState *view_state, ThrScope *scope)
{
  ThrFlamePanel *self = g_object_new (THR_TYPE_FLAME_PANEL, NULL);

  self->document = g_object_ref (document);
  self->scope = g_object_ref (scope);
  self->view_state = g_object_ref (view_state);
  list_sources (self);

  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", list_sources);
  thr_follow (self, document, "tracks-ready", list_sources);
  thr_follow (self, scope, "changed", update);
  thr_follow (self, self->source_chooser, "notify::selected", update);
  thr_follow (self, self->reverse, "toggled", update);
  thr_follow (self, self->search, "changed", update);
  thr_follow (self, self->search, "stop-search", on_stop_search);
  thr_follow (self, thr_flame_view_get_adjustment (self->view), "changed", update_scrollbar);
  thr_follow (self, self->icicle, "toggled", arrange);
  thr_follow (self, self->heaviest_first, "toggled", arrange);
  thr_follow (self, self->view, "selection-changed", on_selection_changed);
  thr_follow (self, self->view, "menu-wanted", on_menu_wanted);
  thr_follow (self, self->functions, "row-activated", on_function_activated);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (stop_building), NULL);
  return GTK_WIDGET (self);
}

gboolean
thr_flame_panel_is_busy (ThrFlamePanel *self)
{
  return self->building != NULL || self->finding != NULL || self->n_exports > 0
         || thr_scope_is_settling (self->scope);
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
  g_free (self->awaited_source);
  g_object_unref (self->actions);
  g_clear_object (&self->view_state);
  g_clear_object (&self->scope);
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
  gtk_widget_class_add_binding (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, start_search, NULL);

  g_type_ensure (THR_TYPE_FLAME_VIEW);
  g_type_ensure (THR_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/flame-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, toolbar);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, status_bar);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, spinner);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, search);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, source_chooser);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, reverse);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, icicle);
  gtk_widget_class_bind_template_child (widget_class, ThrFlamePanel, heaviest_first);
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

const ThrTabClass thr_flame_tab = { "flame", N_ ("Flame Graph"), create, add_actions };
