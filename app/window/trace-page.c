/* Puts the views of one trace together. */

#include "app/window/trace-page.h"

#include "app/window/application.h"
#include "app/window/export-actions.h"
#include "app/window/filter-actions.h"
#include "app/window/keeper.h"
#include "app/window/navigation-actions.h"
#include "app/window/tabs.h"
#include "app/window/timeline-files.h"
#include "app/window/workspace-actions.h"
#include "ui/details/details.h"
#include "ui/filter/filter-bar.h"
#include "ui/graph/graph.h"
#include "ui/graph/time-axis.h"
#include "ui/inputs.h"
#include "ui/list/event-list.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

/* Dividers that keep their proportion as the window is resized, and between runs. */

typedef struct
{
  GtkPaned *paned;
  const char *key;
  double share;
  int size; /* that the position was last worked out for */
} Split;

static int
get_size (const Split *self)
{
  return gtk_widget_get_size (GTK_WIDGET (self->paned),
                              gtk_orientable_get_orientation (GTK_ORIENTABLE (self->paned)));
}

/* The limits change with every new size, just before the children are placed. */
static void
on_limit_changed (Split *self)
{
  int size = get_size (self);

  if (size == 0 || size == self->size)
    return;

  self->size = size;
  gtk_paned_set_position (self->paned, (int) round (self->share * size));
}

static void
on_moved (Split *self)
{
  int position = gtk_paned_get_position (self->paned);
  int min, max;

  /* At a limit, it may have been pushed there by a small window. */
  g_object_get (self->paned, "min-position", &min, "max-position", &max, NULL);
  if (self->size == 0 || get_size (self) != self->size || position <= min || position >= max
      || position == (int) round (self->share * self->size))
    return;

  self->share = (double) position / self->size;
  g_settings_set_double (thr_get_settings (), self->key, CLAMP (self->share, 0, 1));
}

/* @key is a static string that names a setting: the share of the first child. */
static void
paned_remember_split (GtkPaned *paned, const char *key)
{
  Split *self = g_new (Split, 1);

  *self = (Split){ .paned = paned, .key = key, .share = g_settings_get_double (thr_get_settings (), key) };
  g_object_set_data_full (G_OBJECT (paned), "split", self, g_free);
  g_signal_connect_swapped (paned, "notify::max-position", G_CALLBACK (on_limit_changed), self);
  g_signal_connect_swapped (paned, "notify::position", G_CALLBACK (on_moved), self);
}

struct _ThrTracePage
{
  GtkBox parent_instance;

  ThrBanner *changed_banner, *warning_banner, *notice_banner;
  AdwBin *filter_slot, *side_pane;
  GtkPaned *rows, *columns;
  ThrTabPane *tabs;
  GtkWidget *graph, *event_list, *details;

  ThrDocument *document;
  ThrViewState *view_state;
  ThrHistory *history;
  ThrOpenRequest *inputs;
  GSimpleActionGroup *actions;
  GPtrArray *monitors; /* NULL once a rewrite has been reported, or if there can be none */
  gboolean has_told_of_change;
};

G_DEFINE_FINAL_TYPE (ThrTracePage, thr_trace_page, GTK_TYPE_BOX)

static GtkWidget *
add_empty_notice (ThrTracePage *self, GtkWidget *view, ThrVisibleBits bits)
{
  GtkWidget *overlay = gtk_overlay_new ();

  gtk_overlay_set_child (GTK_OVERLAY (overlay), view);
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), thr_empty_notice_new (self->document, bits));
  return overlay;
}

static void
show_tab (GSimpleAction *action, GVariant *name, gpointer self)
{
  if (thr_tab_pane_show (THR_TRACE_PAGE (self)->tabs, g_variant_get_string (name, NULL)))
    gtk_widget_grab_focus (self);
}

static void
focus_graph (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_grab_focus (THR_TRACE_PAGE (self)->graph);
}

static void
add_views (ThrTracePage *self)
{
  self->graph = thr_graph_new (self->document, self->view_state);
  self->event_list = thr_event_list_new (self->document, self->view_state);
  self->details = thr_details_new (self->document, self->view_state);

  adw_bin_set_child (self->filter_slot, thr_filter_bar_new (self->document));
  gtk_paned_set_start_child (self->rows, add_empty_notice (self, self->graph, THR_VISIBLE_TICK));
  adw_bin_set_child (self->side_pane, self->details);
  thr_tab_pane_add (self->tabs, add_empty_notice (self, self->event_list, THR_VISIBLE_TEXT), THR_EVENTS_TAB,
                    _ ("Events"));
}

static void
add_timeline_features (ThrTracePage *self)
{
  static const GActionEntry actions[] = { { "show-tab", show_tab, "s" }, { "focus-graph", focus_graph } };
  /* Tabs come in this order. */
  static void (*const features[]) (ThrTracePage *) = {
    thr_latency_tab_add,   thr_statistics_tab_add, thr_flame_tab_add,        thr_compare_tab_add,
    thr_pairs_actions_add, thr_filter_actions_add, thr_crop_actions_add,     thr_search_actions_add,
    thr_go_actions_add,    thr_step_actions_add,   thr_bookmark_actions_add, thr_export_actions_add,
  };
  GActionMap *map = G_ACTION_MAP (self->actions);
  g_autoptr (GAction) show_details = g_settings_create_action (thr_get_settings (), "show-details");

  g_settings_bind (thr_get_settings (), "show-details", self->side_pane, "visible", G_SETTINGS_BIND_GET);
  g_action_map_add_action (map, show_details);
  thr_trace_page_add_actions (self, actions, G_N_ELEMENTS (actions));
  thr_graph_add_actions (THR_GRAPH (self->graph), map);
  thr_event_list_add_actions (THR_EVENT_LIST (self->event_list), map);
  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    features[i](self);
}

/* The other views are there for a workspace to read, but have nothing to show. */
static void
add_flame_graph_alone (ThrTracePage *self)
{
  thr_flame_tab_add (self);
  thr_tab_pane_show_alone (self->tabs, THR_FLAME_TAB);
  gtk_widget_set_visible (GTK_WIDGET (self->side_pane), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->filter_slot), FALSE);
  gtk_widget_set_visible (gtk_paned_get_start_child (self->rows), FALSE);
}

static void
show_messages (ThrTracePage *self, ThrBanner *banner, const GPtrArray *messages)
{
  g_autoptr (GPtrArray) shortened = thr_trace_shorten_messages (thr_trace_page_get_trace (self), messages);

  thr_banner_show_all (banner, shortened);
}

ThrTracePage *
thr_trace_page_new (ThrVisibility *visibility, const ThrOpenRequest *request, const GPtrArray *warnings)
{
  ThrTracePage *self = g_object_new (THR_TYPE_TRACE_PAGE, NULL);

  self->document = thr_document_new (visibility);
  self->view_state = thr_view_state_new (self->document);
  self->history = thr_history_new (self->document, self->view_state);
  self->inputs = thr_open_request_copy_inputs (request);
  thr_trace_add_inputs (visibility->trace, thr_widget_get_inputs (GTK_WIDGET (self)));
  add_views (self);
  if (thr_trace_page_has_timeline (self))
    add_timeline_features (self);
  else
    add_flame_graph_alone (self);
  thr_timeline_files_add_actions (self);
  thr_workspace_actions_add (self);
  thr_keeper_add (self);

  thr_trace_page_show_warnings (self, warnings);
  show_messages (self, self->notice_banner, visibility->trace->notices);
  g_signal_connect_object (self->document, "apply-failed", G_CALLBACK (thr_banner_show), self->warning_banner,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->document, "tracks-failed", G_CALLBACK (thr_banner_show),
                           self->warning_banner, G_CONNECT_SWAPPED);

  if (thr_reload_is_possible (self))
    self->monitors = thr_reload_watch_files (self);
  thr_trace_page_check_files (self);
  return self;
}

gboolean
thr_trace_page_has_timeline (ThrTracePage *self)
{
  return !thr_flame_tab_stands_alone (thr_trace_page_get_trace (self));
}

gboolean
thr_trace_page_get_chosen_range (ThrTracePage *self, ThrTime *from, ThrTime *to)
{
  gboolean has_markers = thr_time_markers_get_interval (self->view_state, from, to);

  /* Markers are often set on events, and both of those belong. */
  if (has_markers)
    *to += 1;
  else
    thr_view_state_get_range (self->view_state, from, to);
  return has_markers;
}

void
thr_trace_page_add_banner (ThrTracePage *self, ThrBanner *banner)
{
  gtk_widget_insert_before (GTK_WIDGET (banner), GTK_WIDGET (self), GTK_WIDGET (self->filter_slot));
}

void
thr_trace_page_show_warnings (ThrTracePage *self, const GPtrArray *warnings)
{
  show_messages (self, self->warning_banner, warnings);
}

/* A file that was only moved, replaced or added to is still read as it was, but may be rewritten yet. */
void
thr_trace_page_check_files (ThrTracePage *self)
{
  const ThrTrace *trace = thr_trace_page_get_trace (self);
  g_autoptr (ThrInputSet) inputs = NULL;

  if (self->monitors == NULL || !thr_trace_has_changed_files (trace))
    return;

  inputs = thr_trace_list_inputs (trace);
  if (!thr_input_set_check (inputs, NULL))
    {
      g_clear_pointer (&self->monitors, g_ptr_array_unref);
      thr_banner_show (self->changed_banner,
                       _ ("The file has changed on disk. Event text is missing until it is reloaded."));
    }
  else if (!self->has_told_of_change)
    thr_banner_show (self->changed_banner, _ ("The file has changed on disk. You see it as it was opened."));
  self->has_told_of_change = TRUE;
}

char *
thr_trace_page_summarize (ThrTracePage *self)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const ThrSource *source = g_ptr_array_index (trace->sources, 0);
  g_autofree char *duration = thr_time_format_duration (trace->time_unit, trace->end - trace->start);
  GString *text;

  if (!thr_trace_page_has_timeline (self))
    return g_strdup (_ ("Folded stacks"));

  text = g_string_new (NULL);
  g_string_append_printf (text, ngettext ("%'u event", "%'u events", trace->entries.length),
                          trace->entries.length);
  g_string_append (text, " · ");
  g_string_append_printf (text, ngettext ("%u CPU", "%u CPUs", trace->n_cpus), trace->n_cpus);
  g_string_append_printf (text, " · %s", duration);
  if (source->kernel_release != NULL)
    {
      g_string_append (text, " · Linux ");
      thr_string_append_printable (text, thr_text_from_string (source->kernel_release));
    }
  return g_string_free (text, FALSE);
}

void
thr_trace_page_present_dialog (ThrTracePage *self, const char *name, GtkWindow *dialog)
{
  gtk_widget_insert_action_group (GTK_WIDGET (dialog), "win", G_ACTION_GROUP (self->actions));
  thr_widget_present_dialog (GTK_WIDGET (self), name, dialog);
}

GtkWindow *
thr_trace_page_find_dialog (ThrTracePage *self, const char *name)
{
  return thr_widget_find_dialog (GTK_WIDGET (self), name);
}

ThrDocument *
thr_trace_page_get_document (ThrTracePage *self)
{
  return self->document;
}

ThrTrace *
thr_trace_page_get_trace (ThrTracePage *self)
{
  return thr_document_get_trace (self->document);
}

ThrVisibility *
thr_trace_page_get_visibility (ThrTracePage *self)
{
  return thr_document_get_visibility (self->document);
}

ThrViewState *
thr_trace_page_get_view_state (ThrTracePage *self)
{
  return self->view_state;
}

ThrHistory *
thr_trace_page_get_history (ThrTracePage *self)
{
  return self->history;
}

const ThrOpenRequest *
thr_trace_page_get_inputs (ThrTracePage *self)
{
  return self->inputs;
}

GtkWidget *
thr_trace_page_get_filter_bar (ThrTracePage *self)
{
  return adw_bin_get_child (self->filter_slot);
}

GtkWidget *
thr_trace_page_get_graph (ThrTracePage *self)
{
  return self->graph;
}

ThrTabPane *
thr_trace_page_get_tabs (ThrTracePage *self)
{
  return self->tabs;
}

GtkWidget *
thr_trace_page_get_event_list (ThrTracePage *self)
{
  return self->event_list;
}

GtkWidget *
thr_trace_page_get_details (ThrTracePage *self)
{
  return self->details;
}

GActionMap *
thr_trace_page_get_actions (ThrTracePage *self)
{
  return G_ACTION_MAP (self->actions);
}

void
thr_trace_page_add_actions (ThrTracePage *self, const GActionEntry *entries, gsize n_entries)
{
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, (int) n_entries, self);
}

void
thr_trace_page_enable_action (ThrTracePage *self, const char *name, gboolean enabled)
{
  thr_action_map_set_enabled (G_ACTION_MAP (self->actions), name, enabled);
}

static gboolean
thr_trace_page_grab_focus (GtkWidget *widget)
{
  ThrTracePage *self = THR_TRACE_PAGE (widget);
  GtkWidget *tab = thr_tab_pane_find (self->tabs, thr_tab_pane_get_shown (self->tabs));

  if (gtk_widget_is_ancestor (self->event_list, tab))
    return gtk_widget_grab_focus (self->event_list);
  return gtk_widget_get_focus_child (tab) != NULL || gtk_widget_grab_focus (tab)
         || gtk_widget_child_focus (tab, GTK_DIR_TAB_FORWARD);
}

/* A menu or a closed dialog may still hold an action, whose handler would find no page. */
static void
thr_trace_page_dispose (GObject *object)
{
  GActionMap *map = thr_trace_page_get_actions (THR_TRACE_PAGE (object));
  g_auto (GStrv) names = g_action_group_list_actions (G_ACTION_GROUP (map));

  for (guint i = 0; names[i] != NULL; i++)
    g_signal_handlers_disconnect_by_data (g_action_map_lookup_action (map, names[i]), object);

  G_OBJECT_CLASS (thr_trace_page_parent_class)->dispose (object);
}

static void
thr_trace_page_finalize (GObject *object)
{
  ThrTracePage *self = THR_TRACE_PAGE (object);

  g_clear_pointer (&self->monitors, g_ptr_array_unref);
  g_object_unref (self->actions);
  thr_open_request_unref (self->inputs);
  g_object_unref (self->history);
  g_object_unref (self->view_state);
  g_object_unref (self->document);

  G_OBJECT_CLASS (thr_trace_page_parent_class)->finalize (object);
}

static void
thr_trace_page_class_init (ThrTracePageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_trace_page_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_trace_page_finalize;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_trace_page_grab_focus;

  g_type_ensure (THR_TYPE_BANNER);
  g_type_ensure (THR_TYPE_TAB_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/trace-page.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, changed_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, warning_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, notice_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, filter_slot);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, side_pane);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, rows);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, columns);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, tabs);
}

static void
thr_trace_page_init (ThrTracePage *self)
{
  self->actions = g_simple_action_group_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self, "unrealize", G_CALLBACK (thr_widget_end_gestures), NULL);
  paned_remember_split (self->rows, "graph-share");
  paned_remember_split (self->columns, "tabs-share");
}
