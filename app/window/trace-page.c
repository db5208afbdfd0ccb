/* Puts the views of one trace together, and turns them into a workspace and back. */

#include "app/window/trace-page.h"

#include "app/window/settings.h"
#include "core/session/saved-rules.h"
#include "core/session/trace-files.h"
#include "ui/details/details.h"
#include "ui/details/explanation-pane.h"
#include "ui/details/summary-pane.h"
#include "ui/filter/filter-bar.h"
#include "ui/filter/filters.h"
#include "ui/graph/graph.h"
#include "ui/inputs.h"
#include "ui/signals.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/toast.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

struct _ThrTracePage
{
  GtkBox parent_instance;

  ThrBanner *changed_banner, *warning_banner, *notice_banner;
  AdwBin *filter_slot, *side_pane;
  GtkPaned *dock, *rows, *columns;
  ThrTabPane *tabs;
  GtkWidget *toolbar, *graph, *details;

  ThrDocument *document;
  ThrViewState *view_state;
  ThrHistory *history;
  ThrExplainer *explainer;
  ThrWorkspace *origin; /* just the files, the load range, and where Save writes */
  GSimpleActionGroup *actions;
  GPtrArray *monitors; /* NULL once a rewrite has been reported, or if there can be none */
  gboolean has_told_of_change;

  /* While it has only the start of its trace: what it showed before the user did anything. */
  ThrWorkspace *untouched;
  ThrFilter *untouched_filter;
  gboolean has_chosen_lanes;
};

enum
{
  OPENED,
  OPEN_WANTED,
  FAILED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (ThrTracePage, thr_trace_page, GTK_TYPE_BOX)

/* Maximising */

static GtkWidget *
get_graph_pane (ThrTracePage *self)
{
  return gtk_paned_get_start_child (self->rows);
}

static void
set_state (ThrTracePage *self, const char *action, gboolean state)
{
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), action)),
      g_variant_new_boolean (state));
}

static void
show_panes (ThrTracePage *self, gboolean graph, gboolean tabs)
{
  if (!thr_trace_page_has_timeline (self))
    return;
  gtk_widget_set_visible (get_graph_pane (self), TRUE);
  gtk_widget_set_visible (GTK_WIDGET (self->columns), TRUE);
  if (!graph || !tabs)
    gtk_widget_grab_focus (graph ? self->graph : GTK_WIDGET (self));

  gtk_widget_set_visible (get_graph_pane (self), graph);
  gtk_widget_set_visible (GTK_WIDGET (self->columns), tabs);
  set_state (self, "maximize-graph", !tabs);
  set_state (self, "maximize-tab", !graph);
}

static void
maximize_graph (GSimpleAction *action, GVariant *state, gpointer self)
{
  show_panes (self, TRUE, !g_variant_get_boolean (state));
}

static void
maximize_tab (GSimpleAction *action, GVariant *state, gpointer self)
{
  show_panes (self, !g_variant_get_boolean (state), TRUE);
}

static void
bring_back_graph (ThrTracePage *self)
{
  if (!gtk_widget_get_visible (get_graph_pane (self)))
    show_panes (self, TRUE, TRUE);
}

static void
bring_back_tabs (ThrTracePage *self)
{
  if (!gtk_widget_get_visible (GTK_WIDGET (self->columns)))
    show_panes (self, TRUE, TRUE);
}

static void
show_tab (GSimpleAction *action, GVariant *name, gpointer self)
{
  if (!thr_tab_pane_show (THR_TRACE_PAGE (self)->tabs, g_variant_get_string (name, NULL)))
    return;
  bring_back_tabs (self);
  gtk_widget_grab_focus (self);
}

static void
focus_graph (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bring_back_graph (self);
  gtk_widget_grab_focus (THR_TRACE_PAGE (self)->graph);
}

static void
show_details (ThrTracePage *self)
{
  bring_back_tabs (self);
  if (!g_settings_get_boolean (thr_get_settings (), "show-details"))
    g_settings_set_boolean (thr_get_settings (), "show-details", TRUE);
}

static void
remember_name_width (ThrViewState *view_state)
{
  g_settings_set_int (thr_get_settings (), "name-width", thr_view_state_get_name_width (view_state));
}

static void
show_timeline (ThrTracePage *self)
{
  static const GActionEntry actions[] = {
    { "show-tab", show_tab, "s" },
    { "focus-graph", focus_graph },
    { "maximize-graph", .state = "false", .change_state = maximize_graph },
    { "maximize-tab", .state = "false", .change_state = maximize_tab },
  };
  g_autoptr (GAction) toggle = g_settings_create_action (thr_get_settings (), "show-details");

  g_settings_bind (thr_get_settings (), "show-details", self->side_pane, "visible", G_SETTINGS_BIND_GET);
  thr_follow (self, self->view_state, "details-wanted", show_details);
  thr_follow (self, self->view_state, "place-wanted", bring_back_graph);
  thr_follow (self, self->view_state, "task-wanted", bring_back_graph);
  thr_view_state_set_name_width (self->view_state, g_settings_get_int (thr_get_settings (), "name-width"));
  g_signal_connect (self->view_state, "name-width-changed", G_CALLBACK (remember_name_width), NULL);

  g_action_map_add_action (G_ACTION_MAP (self->actions), toggle);
  thr_trace_page_add_actions (self, actions, G_N_ELEMENTS (actions));
  thr_graph_add_actions (THR_GRAPH (self->graph), G_ACTION_MAP (self->actions));
  thr_details_add_section (THR_DETAILS (self->details),
                           thr_summary_pane_new (self->document, self->view_state));
  thr_details_add_section (
      THR_DETAILS (self->details),
      thr_explanation_pane_new (self->explainer, self->view_state, G_ACTION_MAP (self->actions)));
}

static void
hide_timeline (ThrTracePage *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->side_pane), FALSE);
  gtk_widget_set_visible (self->toolbar, FALSE);
  gtk_widget_set_visible (get_graph_pane (self), FALSE);
}

/* Folded stacks have no times, so only the flame graph can show them. */
static gboolean
has_timeline (const ThrTrace *trace)
{
  for (guint i = 0; i < trace->sources->len; i++)
    if (((const ThrSource *) g_ptr_array_index (trace->sources, i))->stacks == NULL)
      return TRUE;
  return FALSE;
}

/* The lanes that arrive with the tracks are not the user's choice. */
static void
on_lanes_settled (ThrTracePage *self)
{
  if (self->untouched == NULL)
    return;

  g_array_set_size (self->untouched->lanes, 0);
  g_array_set_size (self->untouched->plots, 0);
  g_ptr_array_set_size (self->untouched->pairs, 0);
  thr_graph_save (THR_GRAPH (self->graph), self->untouched);
}

ThrTracePage *
thr_trace_page_new (ThrVisibility *visibility)
{
  ThrTracePage *self = g_object_new (THR_TYPE_TRACE_PAGE, NULL);

  self->document = thr_document_new (visibility);
  self->view_state = thr_view_state_new (self->document);
  self->history = thr_history_new (self->document, self->view_state);
  self->graph = thr_graph_new (self->document, self->view_state);
  self->details = thr_details_new (self->document, self->view_state);
  self->explainer = thr_explainer_new (self->document, self->view_state);

  adw_bin_set_child (self->filter_slot, thr_filter_bar_new (self->document));
  gtk_paned_set_start_child (self->rows,
                             thr_empty_notice_wrap (self->graph, self->document, THR_VISIBLE_TICK));
  gtk_paned_set_start_child (self->dock, thr_filters_new (self->document, self->view_state,
                                                          thr_graph_get_catalog (THR_GRAPH (self->graph))));
  adw_bin_set_child (self->side_pane, self->details);
  thr_tab_pane_fill (self->tabs, has_timeline (visibility->trace) ? NULL : &thr_flame_tab, self->document,
                     self->view_state, G_ACTION_MAP (self->actions));
  if (has_timeline (visibility->trace))
    show_timeline (self);
  else
    hide_timeline (self);

  thr_follow (self, self->view_state, "lanes-settled", on_lanes_settled);
  thr_follow (self->warning_banner, self->document, "apply-failed", thr_banner_show);
  thr_follow (self->warning_banner, self->document, "tracks-failed", thr_banner_show);
  thr_follow (self->warning_banner, self->explainer, "failed", thr_banner_show);
  return self;
}

gboolean
thr_trace_page_has_timeline (ThrTracePage *self)
{
  return has_timeline (thr_trace_page_get_trace (self));
}

gboolean
thr_trace_page_can_show (ThrTracePage *self, const ThrTrace *trace)
{
  return has_timeline (trace) == thr_trace_page_has_timeline (self);
}

/* The page as a workspace, and back */

static void
add_files (ThrWorkspace *workspace, const GArray *files, ThrTime load_from, ThrTime load_to)
{
  for (guint i = 0; i < files->len; i++)
    {
      const ThrSavedFile *file = &g_array_index (files, ThrSavedFile, i);
      ThrSavedFile saved = { thr_workspace_keep (workspace, file->path), file->time_offset,
                             thr_workspace_keep (workspace, file->fingerprint) };

      g_array_append_val (workspace->files, saved);
    }
  workspace->load_from = load_from;
  workspace->load_to = load_to;
}

ThrWorkspace *
thr_trace_page_capture (ThrTracePage *self)
{
  ThrWorkspace *workspace = thr_workspace_new ();

  thr_workspace_set_origin (workspace, self->origin->path, self->origin->checksum);
  add_files (workspace, self->origin->files, self->origin->load_from, self->origin->load_to);
  workspace->symbol_places = self->origin->symbol_places;
  thr_workspace_add_filter (workspace, thr_document_get_filter (self->document),
                            thr_trace_page_get_trace (self));
  thr_view_state_save (self->view_state, workspace);
  thr_graph_save (THR_GRAPH (self->graph), workspace);
  thr_tab_pane_save (self->tabs, workspace);
  thr_explainer_save (self->explainer, workspace);
  return workspace;
}

static void
restore_views (ThrTracePage *self, const ThrWorkspace *work)
{
  thr_view_state_restore (self->view_state, work);
  thr_graph_restore (THR_GRAPH (self->graph), work);
  thr_tab_pane_restore (self->tabs, work);
  thr_explainer_restore (self->explainer, work);
}

static void
restore (ThrTracePage *self, const ThrWorkspace *work)
{
  restore_views (self, work);
  if (work->path != NULL && work->kernelshark == NULL && !work->has_unknown_rules
      && !thr_last_workspace_is_at (work->path))
    thr_trace_page_set_origin (self, work);
}

const char *
thr_trace_page_get_workspace_path (ThrTracePage *self)
{
  return self->origin->path;
}

void
thr_trace_page_set_origin (ThrTracePage *self, const ThrWorkspace *workspace)
{
  thr_recent_add (workspace->path);
  thr_workspace_set_origin (self->origin, workspace->path, workspace->checksum);
}

/* Opening */

static void
show_messages (ThrTracePage *self, ThrBanner *banner, const GPtrArray *messages)
{
  g_autoptr (GPtrArray) shortened = thr_trace_shorten_messages (thr_trace_page_get_trace (self), messages);

  thr_banner_show_all (banner, shortened);
}

static void
forget_untouched (ThrTracePage *self)
{
  g_clear_pointer (&self->untouched, thr_workspace_free);
  g_clear_pointer (&self->untouched_filter, thr_filter_unref);
}

static void
watch_files (ThrTracePage *self)
{
  g_clear_pointer (&self->monitors, g_ptr_array_unref);
  self->has_told_of_change = FALSE;
  thr_banner_dismiss (self->changed_banner);
  if (!thr_trace_page_can_reload (self))
    return;

  self->monitors = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < self->origin->files->len; i++)
    {
      g_autoptr (GFile) file =
          g_file_new_for_path (g_array_index (self->origin->files, ThrSavedFile, i).path);
      GFileMonitor *monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);

      if (monitor == NULL)
        continue;
      thr_follow (self, monitor, "changed", thr_trace_page_check_files);
      g_ptr_array_add (self->monitors, monitor);
    }
  thr_trace_page_check_files (self);
}

void
thr_trace_page_show (ThrTracePage *self, ThrSession *session, ThrVisibility *visibility)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new ();
  const ThrWorkspace *work = thr_session_get_work (session);

  thr_workspace_free (self->origin);
  self->origin = thr_workspace_new ();
  add_files (self->origin, session->files, session->load_from, session->load_to);
  self->origin->symbol_places = session->symbol_places;
  thr_widget_forget_inputs (GTK_WIDGET (self));
  thr_input_set_add_all (thr_widget_get_inputs (GTK_WIDGET (self)), session->inputs, TRUE);
  if (visibility != thr_trace_page_get_visibility (self))
    thr_document_set_trace (self->document, visibility);

  g_ptr_array_extend (warnings, session->trace->warnings, NULL, NULL);
  g_ptr_array_extend (warnings, session->warnings, NULL, NULL);
  /* Much that seems to be missing from a part is in the rest. */
  g_ptr_array_set_size (warnings, thr_trace_is_partial (session->trace) ? 0 : (int) warnings->len);
  thr_trace_page_show_warnings (self, warnings);
  show_messages (self, self->notice_banner, session->trace->notices);
  watch_files (self);

  if (work != NULL)
    restore (self, work);
  if (session->lanes != NULL)
    thr_lane_catalog_restore (thr_graph_get_catalog (THR_GRAPH (self->graph)), NULL, session->lanes);
  g_signal_emit (self, signals[OPENED], 0, session);

  forget_untouched (self);
  if (!thr_trace_is_partial (session->trace))
    return;
  self->untouched = thr_trace_page_capture (self);
  self->untouched_filter = thr_filter_ref (thr_document_get_filter (self->document));
}

/* A part, and then more */

/* The rules of @work, which are the names of those of @filter. One that was in @old_start as well has its
 * match in the page's present filter, which is better: it may have come from a pattern that now fits more. */
static void
take_over_rules (ThrTracePage *self,
                 const ThrWorkspace *work,
                 const ThrFilter *filter,
                 const ThrFilter *old_start)
{
  const ThrFilter *start = thr_document_get_filter (self->document);
  g_autoptr (GPtrArray) rules = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_rule_unref);
  g_autoptr (GPtrArray) unwanted_warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (ThrFilter) taken = NULL;

  thr_workspace_resolve_rules (work, thr_trace_page_get_trace (self), rules, unwanted_warnings);
  for (guint i = 0; i < filter->n_rules && start->n_rules == old_start->n_rules; i++)
    for (guint j = 0; j < start->n_rules; j++)
      if (filter->rules[i] == old_start->rules[j] && start->rules[j]->kind == filter->rules[i]->kind
          && start->rules[j]->action == filter->rules[i]->action)
        {
          thr_rule_unref (rules->pdata[i]);
          rules->pdata[i] = thr_rule_ref (start->rules[j]);
        }
  taken = thr_filter_new ((ThrRule *const *) rules->pdata, rules->len);
  thr_document_set_filter (self->document, taken);
}

void
thr_trace_page_show_more (ThrTracePage *self, ThrSession *session, ThrVisibility *visibility)
{
  g_autoptr (ThrWorkspace) before = g_steal_pointer (&self->untouched);
  g_autoptr (ThrFilter) old_start = g_steal_pointer (&self->untouched_filter);
  g_autoptr (ThrWorkspace) work = thr_trace_page_capture (self);
  g_autoptr (ThrFilter) filter = thr_filter_ref (thr_document_get_filter (self->document));
  g_autoptr (ThrWorkspace) fresh = NULL;
  ThrBookmarks *bookmarks = thr_view_state_get_bookmarks (self->view_state);

  thr_trace_page_show (self, session, visibility);
  fresh = thr_trace_page_capture (self);
  if (filter != old_start)
    take_over_rules (self, work, filter, old_start);

  for (guint i = 0; i < before->bookmarks->len; i++)
    if (thr_workspace_find_bookmark (work, g_array_index (before->bookmarks, ThrBookmark, i).time) == NULL)
      thr_bookmarks_remove (bookmarks, g_array_index (before->bookmarks, ThrBookmark, i).time);

  thr_workspace_take_untouched_places (work, before, fresh);
  self->has_chosen_lanes |= thr_workspace_compare (work, before, THR_PART_LANES) != 0;
  work->has_lanes &= self->has_chosen_lanes;
  thr_view_state_clear_time_markers (self->view_state);
  thr_view_state_fit (self->view_state);
  restore_views (self, work);
}

char *
thr_trace_page_describe_part (ThrTracePage *self)
{
  const ThrTrace *trace = thr_trace_page_get_trace (self);
  g_autofree char *duration = thr_time_format_duration (trace->time_unit, trace->end - trace->start);

  /* Translators: %s is a duration. */
  return g_strdup_printf (
      _ ("This is only the first %s of the trace, and all counts, tables and findings are of that."),
      duration);
}

void
thr_trace_page_give_up_on_rest (ThrTracePage *self)
{
  g_autofree char *part = thr_trace_page_describe_part (self);

  thr_banner_show (self->changed_banner, part);
}

gboolean
thr_trace_page_can_reload (ThrTracePage *self)
{
  for (guint i = 0; i < self->origin->files->len; i++)
    {
      const char *path = g_array_index (self->origin->files, ThrSavedFile, i).path;

      if (g_str_equal (path, "-") || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return FALSE;
    }
  return TRUE;
}

void
thr_trace_page_reopen (ThrTracePage *self, ThrSession *session)
{
  if (session->resumption == NULL)
    session->resumption = thr_resumption_new ();
  session->resumption->is_reload = TRUE;
  g_signal_emit (self, signals[OPEN_WANTED], 0, session);
}

void
thr_trace_page_show_outcome (ThrTracePage *self, const char *success, const GError *error)
{
  if (error == NULL)
    thr_widget_show_toast (GTK_WIDGET (self), "%s", success);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_signal_emit (self, signals[FAILED], 0, error->message);
}

char *
thr_trace_page_suggest_name (ThrTracePage *self, const char *suffix)
{
  return thr_path_suggest_name (g_array_index (self->origin->files, ThrSavedFile, 0).path, suffix);
}

gboolean
thr_trace_page_get_chosen_range (ThrTracePage *self, ThrTime *from, ThrTime *to)
{
  gboolean has_markers = thr_view_state_get_marked_interval (self->view_state, from, to);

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
  gtk_widget_insert_before (GTK_WIDGET (banner), GTK_WIDGET (self), GTK_WIDGET (self->dock));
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

  /* Translators: before a count of events, CPUs and so on. */
  text = g_string_new (thr_trace_is_partial (trace) ? _ ("Only the start: ") : NULL);
  g_string_append_printf (text, ngettext ("%'u event", "%'u events", trace->entries.length),
                          trace->entries.length);
  if (thr_trace_count_cpus (trace) > 0)
    g_string_append_printf (g_string_append (text, " · "),
                            ngettext ("%u CPU", "%u CPUs", thr_trace_count_cpus (trace)),
                            thr_trace_count_cpus (trace));
  g_string_append_printf (text, " · %s", duration);
  if (source->kernel_release != NULL)
    {
      g_string_append (text, " · Linux ");
      thr_string_append_printable (text, thr_text_from_string (source->kernel_release));
    }
  return g_string_free (text, FALSE);
}

/* GTK may keep a closed dialog's table of actions, and some of those actions hold the whole trace. */
static void
take_back_actions (GtkWidget *dialog)
{
  gtk_widget_insert_action_group (dialog, "win", NULL);
}

void
thr_trace_page_present_dialog (ThrTracePage *self, const char *name, GtkWindow *dialog)
{
  gtk_widget_insert_action_group (GTK_WIDGET (dialog), "win", G_ACTION_GROUP (self->actions));
  g_signal_connect (dialog, "unrealize", G_CALLBACK (take_back_actions), NULL);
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

const GArray *
thr_trace_page_get_files (ThrTracePage *self)
{
  return self->origin->files;
}

GtkWidget *
thr_trace_page_get_filter_bar (ThrTracePage *self)
{
  return adw_bin_get_child (self->filter_slot);
}

GtkWidget *
thr_trace_page_get_filters (ThrTracePage *self)
{
  return gtk_paned_get_start_child (self->dock);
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

  if (!gtk_widget_get_visible (GTK_WIDGET (self->columns)))
    return gtk_widget_grab_focus (self->graph);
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
  forget_untouched (self);
  g_object_unref (self->actions);
  thr_workspace_free (self->origin);
  g_object_unref (self->explainer);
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

  signals[OPENED] = thr_signal_new (class, "opened", 1, G_TYPE_POINTER);
  signals[OPEN_WANTED] = thr_signal_new (class, "open-wanted", 1, G_TYPE_POINTER);
  signals[FAILED] = thr_signal_new (class, "failed", 1, G_TYPE_STRING);

  g_type_ensure (THR_TYPE_BANNER);
  g_type_ensure (THR_TYPE_TAB_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/trace-page.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, changed_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, warning_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, notice_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, filter_slot);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, side_pane);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, dock);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, toolbar);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, rows);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, columns);
  gtk_widget_class_bind_template_child (widget_class, ThrTracePage, tabs);
}

static void
thr_trace_page_init (ThrTracePage *self)
{
  self->origin = thr_workspace_new ();
  self->actions = g_simple_action_group_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self, "unrealize", G_CALLBACK (thr_widget_end_gestures), NULL);
  thr_paned_remember_split (self->dock, "filters-share");
  thr_paned_remember_split (self->rows, "graph-share");
  thr_paned_remember_split (self->columns, "tabs-share");
}
