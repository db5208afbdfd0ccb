/* Gathers everything that can be found into one flat ThrChoices, and shows the best few that a search leaves.
 */

#include "app/window/command-palette.h"

#include "app/window/shortcuts.h"
#include "core/base/job.h"
#include "core/filter/choices.h"
#include "ui/dialogs/go-to-dialog.h"
#include "ui/graph/graph.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/cell-view.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

#define MAX_RESULTS 30
#define MAX_NAME_BYTES 200

/* So few are searched within a frame or two, and need no waiting for. */
#define MAX_TASKS_SEARCHED_AT_ONCE 50000

#define COMMAND_KEY "thr-command"

/* Those that neither the main menu nor the table of keys has, grouped as that table is. */
static const ThrShortcut other_commands[] = {
  { N_ ("General") },
  { N_ ("Open a folder of LTTng"), .action = "win.open-folder" },
  { N_ ("Open the sample"), .action = "win.open-sample" },
  { N_ ("Filters") },
  { N_ ("Show or hide the dialog"), .action = "win.show-filters" },
  { N_ ("Float or dock the dialog"), .action = "win.float-filters" },
  { N_ ("List only the marked or visible range"), .action = "win.list-range" },
  { N_ ("Show only the event types that expressions name"), .action = "win.show-only-tested" },
  { N_ ("Graph") },
  { N_ ("Measure by dragging"), .action = "win.measure" },
  { N_ ("Fit the selected bar, and then the whole trace"), .action = "win.zoom-to-selection" },
  { N_ ("Markers") },
  { N_ ("Set marker A"), .action = "win.set-marker-a" },
  { N_ ("Set marker B"), .action = "win.set-marker-b" },
  { N_ ("Mark the selection"), .action = "win.mark-selection" },
  { N_ ("Clear the markers"), .action = "win.clear-markers" },
  { N_ ("Lanes") },
  { N_ ("Pin the lane"), .action = "win.pin-lane" },
  { N_ ("Remove the lane"), .action = "win.remove-lane" },
  { N_ ("Show all rows of the lane"), .action = "win.toggle-lane-height" },
  { N_ ("Show all lanes of the group"), .action = "win.fill-group" },
  { N_ ("Show the group’s hidden lanes again"), .action = "win.show-hidden-lanes" },
  { N_ ("Widen the column of names"), .action = "win.widen-names" },
  { N_ ("Narrow the column of names"), .action = "win.narrow-names" },
  { N_ ("List") },
  { N_ ("Select all"), .action = "win.select-all-rows" },
  { N_ ("Copy the selected rows"), .action = "win.copy-rows" },
  { N_ ("Range of the Tabs") },
  { N_ ("Whole Trace"), .action = "win.statistics-range::whole" },
  { N_ ("Visible Range"), .action = "win.statistics-range::visible" },
  { N_ ("Between Markers"), .action = "win.statistics-range::markers" },
  { N_ ("Apply rules"), .action = "win.apply-rules" },
  { N_ ("Explanation") },
  { N_ ("Explain the selected bar"), .action = "win.explain" },
  { N_ ("Copy the explanation"), .action = "win.copy-explanation" },
  { N_ ("Save for a Bug Report…"), .action = "win.crop-explained" },
  { N_ ("Slices") },
  { N_ ("Explain the next case"), .action = "win.next-longest" },
  { N_ ("Late starts"), .action = "win.slices-late" },
  { N_ ("Latency") },
  { N_ ("Explain the next case"), .action = "win.next-worst" },
  { N_ ("From the timer"), .action = "win.latency-from-timer" },
  { N_ ("Real-time tasks"), .action = "win.latency-real-time" },
  { N_ ("After preemption"), .action = "win.latency-preempted" },
  { N_ ("Show All Cases"), .action = "win.latency-all" },
  { N_ ("Flame Graph") },
  { N_ ("Reverse"), .action = "win.flame-reverse" },
  { N_ ("Icicle"), .action = "win.flame-icicle" },
  { N_ ("Heaviest First"), .action = "win.flame-heaviest-first" },
  { N_ ("Table of Functions"), .action = "win.flame-functions" },
  { N_ ("Reset the zoom"), .action = "win.flame-reset-zoom" },
  { N_ ("Copy the frame’s name"), .action = "win.flame-copy-name" },
  { N_ ("Show the frame’s events in the list"), .action = "win.flame-show-entries" },
  { N_ ("Export Flame Graph"), .action = "win.flame-export-svg" },
  { N_ ("Export Folded Stacks"), .action = "win.flame-export-folded" },
  { N_ ("Compare") },
  { N_ ("Swap before and after"), .action = "win.compare-swap" },
  { N_ ("Pairs") },
  { N_ ("Go to the longest pair"), .action = "win.longest-pair" },
  { NULL },
};

typedef enum
{
  FOUND_COMMAND,
  FOUND_TASK,
  FOUND_TYPE,
  FOUND_LANE,
} FoundKind;

typedef struct
{
  FoundKind kind;
  guint32 id;       /* of a task or an event type */
  const char *name; /* a command's detailed action, or a lane's key */
  const char *note; /* what it is, or its key */
} Found;

typedef enum
{
  FIT_WHOLE, /* the name or the pid is just what was typed */
  FIT_START,
  FIT_ANYWHERE,
  N_FITS
} Fit;

/* All that can be found, and the last search of it. A worker has it during a search. */
typedef struct
{
  ThrChoices *choices;
  GArray *found;   /* Found, by the index of its choice */
  ThrTrace *trace; /* or NULL */
  gboolean has_tasks;

  char *text;
  guint best[N_FITS][MAX_RESULTS], n_best[N_FITS];
} Index;

struct _ThrCommandPalette
{
  AdwWindow parent_instance;

  GtkEditable *search;
  GtkListBox *list;

  GtkApplicationWindow *window;
  ThrTracePage *page; /* NULL unless it has a timeline */
  Index *index;
  ThrJob *searching;
};

G_DEFINE_FINAL_TYPE (ThrCommandPalette, thr_command_palette, ADW_TYPE_WINDOW)

/* What can be found */

static void
index_clear (gpointer data)
{
  Index *self = data;

  thr_choices_free (self->choices);
  g_array_unref (self->found);
  g_clear_pointer (&self->trace, thr_trace_unref);
  g_free (self->text);
}

static void
index_unref (gpointer self)
{
  g_atomic_rc_box_release_full (self, index_clear);
}

static void
add (Index *self, ThrChoice choice, Found found)
{
  thr_choices_add (self->choices, THR_CHOICE_NONE, choice);
  g_array_append_val (self->found, found);
}

static gboolean
is_enabled (ThrCommandPalette *self, const char *detailed_action)
{
  g_autofree char *name = g_strndup (detailed_action, strcspn (detailed_action, ":("));
  gpointer group = g_str_has_prefix (name, "app.") ? (gpointer) g_application_get_default () : self->window;

  return g_str_has_prefix (name, "window.")
         || g_action_group_get_action_enabled (group, strchr (name, '.') + 1);
}

/* A command that is known already gains the new words to be found by. */
static void
add_command (ThrCommandPalette *self,
             const char *title,
             const char *group,
             const char *action,
             const char *key)
{
  for (guint i = 0; i < self->index->found->len; i++)
    if (g_str_equal (g_array_index (self->index->found, Found, i).name, action))
      {
        thr_choices_get (self->index->choices, i)->keywords = title;
        return;
      }
  if (is_enabled (self, action) && !g_str_equal (action, "win.palette"))
    add (self->index, (ThrChoice){ title, group, .n_entries = G_MAXUINT64 },
         (Found){ FOUND_COMMAND, .name = action, .note = key });
}

static void
add_table (ThrCommandPalette *self, const ThrShortcut *table)
{
  const char *group = NULL;

  for (const ThrShortcut *row = table; row->title != NULL; row++)
    if (row->keys == NULL && row->action == NULL)
      group = _ (row->title);
    else if (row->action != NULL)
      {
        g_autofree char *first = row->keys != NULL ? g_strndup (row->keys, strcspn (row->keys, " ")) : NULL;

        add_command (self, _ (row->title), group, row->action,
                     first != NULL ? thr_choices_keep (self->index->choices, thr_shortcut_name_key (first))
                                   : NULL);
      }
}

static void
add_menu (ThrCommandPalette *self, GMenuModel *menu, const char *group)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SECTION);
      g_autoptr (GMenuModel) submenu = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SUBMENU);
      g_autoptr (GVariant) target =
          g_menu_model_get_item_attribute_value (menu, i, G_MENU_ATTRIBUTE_TARGET, NULL);
      g_autofree char *label = NULL, *action = NULL;
      const char *title = NULL;

      if (g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_LABEL, "s", &label))
        {
          GString *plain = g_string_new (label);

          g_string_replace (plain, "_", "", 0);
          title = thr_choices_keep (self->index->choices, g_string_free (plain, FALSE));
        }

      if (section != NULL || submenu != NULL)
        add_menu (self, section != NULL ? section : submenu, section != NULL ? group : title);
      else if (g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_ACTION, "s", &action))
        add_command (self, title, group,
                     thr_choices_keep (self->index->choices, g_action_print_detailed_name (action, target)),
                     NULL);
    }
}

/* Lanes may be freed while a worker searches. */
static const char *
copy (Index *self, const char *text)
{
  return text != NULL ? thr_choices_keep (self->choices, g_strdup (text)) : NULL;
}

/* Threads and event types are found as such, and not by their lanes. */
static void
add_lanes (Index *self, const GPtrArray *lanes, const char *group)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      const ThrLane *lane = lanes->pdata[i];

      if (thr_lane_is_group (lane))
        add_lanes (self, lane->children, lane->title);
      else if (lane->type < 0 && lane->tint == NULL && g_utf8_validate (lane->key, -1, NULL))
        add (self,
             (ThrChoice){ copy (self, lane->title),
                          copy (self, lane->subtitle != NULL ? lane->subtitle : group), copy (self, group) },
             (Found){ FOUND_LANE, .name = copy (self, lane->key), .note = _ ("Lane") });
    }
}

static void
add_trace (Index *self)
{
  const ThrTrace *trace = self->trace;
  const char *task_note = _ ("Task"), *type_note = _ ("Event");

  for (ThrTaskId id = 0; id < trace->n_tasks; id++)
    {
      const ThrTask *task = &trace->tasks[id];

      if (task->pid > 0)
        add (self,
             (ThrChoice){ task->name, thr_choices_keep (self->choices, g_strdup_printf ("%d", task->pid)),
                          thr_task_get_process_name (task), &task->tint, .n_entries = task->n_entries },
             (Found){ FOUND_TASK, id, .note = task_note });
    }
  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      if (type->n_entries > 0)
        add (self,
             (ThrChoice){ type->name, type->system,
                          thr_choices_keep (self->choices, thr_event_type_format_name (type)),
                          .n_entries = type->n_entries },
             (Found){ FOUND_TYPE, id, .note = type_note });
    }
  self->has_tasks = TRUE;
}

/* The results */

/* Takes @command, a detailed action. */
static void
add_row (ThrCommandPalette *self, const ThrChoice *choice, const char *note, char *command)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12), *name = thr_cell_view_new (TRUE);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  g_autofree char *whole = g_strjoin (" · ", choice->label, choice->detail, NULL);
  g_autofree char *text = thr_short_text_new (whole, MAX_NAME_BYTES);

  thr_cell_view_set (THR_CELL_VIEW (name), text, choice->tint, 0);
  gtk_widget_set_hexpand (name, TRUE);
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", note, "css-classes",
                                               (const char *[]){ "dim-label", NULL }, NULL));
  thr_widget_set_accessible_name (row, text);
  g_object_set_data_full (G_OBJECT (row), COMMAND_KEY, command, g_free);
  gtk_list_box_append (self->list, row);
}

/* Takes the floating @target. */
static char *
format_command (const char *action, GVariant *target)
{
  g_autoptr (GVariant) owned = g_variant_ref_sink (target);

  return g_action_print_detailed_name (action, owned);
}

static void
add_rule_rows (ThrCommandPalette *self, const ThrChoice *choice, const Found *found)
{
  ThrRuleKind kind = found->kind == FOUND_TASK ? THR_RULE_TASK : THR_RULE_EVENT;
  g_autofree char *only = g_strdup_printf (_ ("Show Only %s"), choice->label);
  g_autofree char *hide = g_strdup_printf (_ ("Hide %s"), choice->label);

  add_row (self, &(ThrChoice){ only, choice->detail }, NULL,
           format_command ("win.show-only", g_variant_new ("(uu)", kind, found->id)));
  add_row (self, &(ThrChoice){ hide, choice->detail }, NULL,
           format_command ("win.hide", g_variant_new ("(uu)", kind, found->id)));
}

/* The best task or event type also offers its rules. */
static void
add_result (ThrCommandPalette *self, guint index, gboolean is_best)
{
  const ThrChoice *choice = thr_choices_get (self->index->choices, index);
  const Found *found = &g_array_index (self->index->found, Found, index);

  if (found->kind == FOUND_COMMAND)
    add_row (self, choice, found->note, g_strdup (found->name));
  else if (found->kind == FOUND_LANE)
    add_row (self, choice, found->note, format_command ("win.show-lane", g_variant_new_string (found->name)));
  else
    {
      add_row (self, choice, found->note,
               format_command (found->kind == FOUND_TASK ? "win.add-task-lane" : "win.add-event-lane",
                               g_variant_new_uint32 (found->id)));
      if (is_best)
        add_rule_rows (self, choice, found);
    }
}

static void
add_destination (ThrCommandPalette *self, const char *text)
{
  const ThrTrace *trace = thr_trace_page_get_trace (self->page);
  g_autofree char *time = NULL, *title = NULL;
  ThrDestination place;

  if (!thr_destination_parse (&place, text, trace, thr_trace_page_get_view_state (self->page), NULL))
    return;
  time = thr_time_format (trace->time_unit, place.time);
  title = place.entry != THR_ENTRY_NONE ? g_strdup_printf (_ ("Go to event %u, at %s"), place.entry, time)
                                        : g_strdup_printf (_ ("Go to %s"), time);
  add_row (self, &(ThrChoice){ title }, _ ("Time"),
           place.entry != THR_ENTRY_NONE
               ? format_command ("win.go-to-entry", g_variant_new_uint32 (place.entry))
               : format_command ("win.go-to-time", g_variant_new_int64 (place.time)));
}

static Fit
judge (const ThrChoice *choice, const char *text)
{
  if (g_ascii_strcasecmp (choice->label, text) == 0
      || (choice->tint != NULL && g_str_equal (choice->detail, text)))
    return FIT_WHOLE;
  return g_ascii_strncasecmp (choice->label, text, strlen (text)) == 0 ? FIT_START : FIT_ANYWHERE;
}

static void
return_to_entry (ThrCommandPalette *self)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->list)) == NULL)
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  gtk_editable_set_position (self->search, -1);
}

static gboolean
search (gpointer data, ThrJob *job, GError **error)
{
  Index *self = data;

  if (self->trace != NULL && !self->has_tasks)
    add_trace (self);
  thr_choices_search (self->choices, self->text);

  memset (self->n_best, 0, sizeof self->n_best);
  for (guint i = 0; i < self->choices->rows->len; i++)
    {
      guint index = g_array_index (self->choices->rows, guint, i);
      Fit fit = judge (thr_choices_get (self->choices, index), self->text);

      if (self->n_best[fit] < MAX_RESULTS)
        self->best[fit][self->n_best[fit]++] = index;
    }
  return TRUE;
}

static void update (ThrCommandPalette *self);

static void
show_results (gpointer owner, gpointer data, const GError *error)
{
  ThrCommandPalette *self = owner;
  const Index *index = data;
  GtkListBoxRow *row;
  guint n_results = 0;

  return_to_entry (self);
  while ((row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));

  for (Fit fit = 0; fit < N_FITS; fit++)
    {
      if (fit == FIT_START && self->page != NULL)
        add_destination (self, index->text);
      for (guint i = 0; i < index->n_best[fit] && n_results < MAX_RESULTS; i++)
        add_result (self, index->best[fit][i], n_results++ == 0);
    }
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
  update (self);
}

/* One search at a time. Its end leads here again, for what was typed meanwhile. */
static void
update (ThrCommandPalette *self)
{
  static const ThrJobClass class = { search, show_results, index_unref };
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->search)));
  Index *index = self->index;

  return_to_entry (self);
  if (self->searching != NULL || g_strcmp0 (text, index->text) == 0)
    return;

  g_free (index->text);
  index->text = g_steal_pointer (&text);
  thr_job_start (&self->searching, self, &class, g_atomic_rc_box_acquire (index));
  if (index->trace == NULL || index->trace->n_tasks <= MAX_TASKS_SEARCHED_AT_ONCE)
    thr_job_wait (self->searching);
}

/* After closing, as the command may want the keyboard, or open a dialog of its own. */
static void
run_row (ThrCommandPalette *self, GtkListBoxRow *row)
{
  GtkWidget *window = GTK_WIDGET (self->window);
  g_autoptr (GVariant) target = NULL;
  g_autofree char *action = NULL;

  g_action_parse_detailed_name (g_object_get_data (G_OBJECT (row), COMMAND_KEY), &action, &target, NULL);
  gtk_window_destroy (GTK_WINDOW (self));
  gtk_widget_activate_action_variant (window, action, target);

  /* The keys for lanes work only in the graph. */
  if (g_str_has_suffix (action, "-lane"))
    gtk_widget_activate_action (window, "win.focus-graph", NULL);
}

static void
run_selected (ThrCommandPalette *self)
{
  while (self->searching != NULL)
    thr_job_wait (self->searching);
  if (gtk_list_box_get_selected_row (self->list) != NULL)
    run_row (self, gtk_list_box_get_selected_row (self->list));
}

/* The keyboard moves on into the list, so that a screen reader follows. Typing there comes back. */
static gboolean
on_key_pressed (ThrCommandPalette *self, guint key)
{
  GtkListBoxRow *second = gtk_list_box_get_row_at_index (self->list, 1);

  if (key != GDK_KEY_Down || second == NULL)
    return GDK_EVENT_PROPAGATE;
  gtk_list_box_select_row (self->list, second);
  return gtk_widget_grab_focus (GTK_WIDGET (second));
}

static void
thr_command_palette_finalize (GObject *object)
{
  thr_job_free_later (THR_COMMAND_PALETTE (object)->index, index_unref);
  G_OBJECT_CLASS (thr_command_palette_parent_class)->finalize (object);
}

static void
thr_command_palette_class_init (ThrCommandPaletteClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_command_palette_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/command-palette.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrCommandPalette, search);
  gtk_widget_class_bind_template_child (widget_class, ThrCommandPalette, list);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, run_row);
  gtk_widget_class_bind_template_callback (widget_class, run_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_command_palette_init (ThrCommandPalette *self)
{
  self->index = g_atomic_rc_box_new0 (Index);
  self->index->choices = thr_choices_new (0);
  self->index->choices->order = THR_BY_EVENTS;
  self->index->found = g_array_new (FALSE, FALSE, sizeof (Found));
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_entry_set_key_capture_widget (GTK_SEARCH_ENTRY (self->search), GTK_WIDGET (self->list));
}

GtkWindow *
thr_command_palette_new (GtkApplicationWindow *window, ThrTracePage *page)
{
  ThrCommandPalette *self = g_object_new (THR_TYPE_COMMAND_PALETTE, NULL);

  self->window = window;
  add_table (self, thr_shortcuts);
  add_menu (self,
            G_MENU_MODEL (gtk_application_get_menu_by_id (gtk_window_get_application (GTK_WINDOW (window)),
                                                          "main_menu")),
            NULL);
  add_table (self, other_commands);

  if (page != NULL && thr_trace_page_has_timeline (page))
    {
      self->page = page;
      self->index->trace = thr_trace_ref (thr_trace_page_get_trace (page));
      add_lanes (self->index,
                 thr_lane_model_get_lanes (thr_lane_catalog_get_model (
                     thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (page))))),
                 NULL);

      /* Its results name the tasks of this trace. */
      thr_follow (self, thr_trace_page_get_document (page), "trace-changing", gtk_window_destroy);
      thr_follow (self, page, "unrealize", gtk_window_destroy);
    }
  update (self);
  return GTK_WINDOW (self);
}
