/* Decides what the Flame Graph tab should show, and shows it once a worker has built it. */

#include "ui/accessible-names.h"
#include "ui/flame/flame-panel-private.h"
#include "ui/graph/markers.h"
#include "ui/menus.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

/* Of the tab's width, at first. */
#define GRAPH_SHARE 0.62

G_DEFINE_FINAL_TYPE (ThrFlamePanel, thr_flame_panel, GTK_TYPE_BOX)

/* Returns whether it is the one between the markers. */
static gboolean
get_range (ThrFlamePanel *self, ThrTime *from, ThrTime *to)
{
  thr_view_state_get_range (self->view_state, from, to);
  return thr_markers_get_interval (self->view_state, from, to);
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
  thr_flame_panel_update_actions (self);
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
  thr_function_table_set_result (self->functions, result);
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
  self->sources = thr_flame_list_sources (thr_document_get_trace (self->document),
                                          thr_document_get_tracks (self->document));

  for (guint i = g_list_model_get_n_items (labels); i < self->sources->len; i++)
    gtk_string_list_append (GTK_STRING_LIST (labels),
                            ((ThrFlameSource *) g_ptr_array_index (self->sources, i))->label);

  gtk_widget_set_visible (self->toolbar, self->sources->len > 0);
  gtk_widget_set_visible (self->status_bar, self->sources->len > 0);
  update (self);
}

static void
on_selection_changed (ThrFlamePanel *self)
{
  thr_function_table_select (self->functions, thr_flame_view_get_selected_frame (self->view));
  update_summary (self);
  thr_flame_panel_update_actions (self);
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
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/flame/flame-panel.ui");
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
