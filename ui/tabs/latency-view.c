/* Keeps the Latency tab in step with what the user has chosen. */

#include "ui/tabs/latency-view.h"

#include "core/analysis/latency/ranking.h"
#include "core/base/job.h"
#include "ui/signals.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/entry-menu.h"
#include "ui/widgets/histogram.h"
#include "ui/widgets/table-view.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrWaitScope scope;
  gboolean from_timer;

  /* These narrow the cases, but not the table of tasks. */
  ThrTaskId task;      /* or THR_TASK_NONE */
  ThrTime worst_below; /* as in ThrRankingQuery */
} Choice;

typedef struct
{
  ThrRanking *tasks; /* of all that the choice lists */
  ThrRanking *cases; /* narrowed; the same if there is nothing to narrow to */
} Rankings;

#define N_CASES 100

typedef struct
{
  ThrTracks *tracks;
  Choice choice;
  GBytes *tasks;
  Rankings result;
} Work;

static void
rankings_clear (Rankings *self)
{
  g_clear_pointer (&self->tasks, thr_ranking_unref);
  g_clear_pointer (&self->cases, thr_ranking_unref);
}

static void
work_free (gpointer data)
{
  Work *work = data;

  rankings_clear (&work->result);
  g_bytes_unref (work->tasks);
  thr_tracks_unref (work->tracks);
  g_free (work);
}

static ThrRanking *
rank (const Work *work, ThrTaskId only_task, ThrTime worst_below, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *tasks = NULL;

  if (only_task != THR_TASK_NONE)
    {
      tasks = g_new0 (guint8, work->tracks->trace->n_tasks);
      tasks[only_task] = TRUE;
    }
  return thr_ranking_new (work->tracks->states,
                          &(ThrRankingQuery){ work->choice.scope,
                                              tasks != NULL ? tasks : g_bytes_get_data (work->tasks, NULL),
                                              N_CASES, worst_below, work->tracks, work->choice.from_timer },
                          cancellable, error);
}

/* `tasks` may be there already, from an earlier choice that was narrowed differently. */
static gboolean
find_rankings (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;
  Rankings *result = &work->result;
  GCancellable *cancellable = thr_job_get_cancellable (job);
  gboolean is_narrowed = work->choice.task != THR_TASK_NONE || work->choice.worst_below != 0;

  if (result->tasks == NULL)
    result->tasks = rank (work, THR_TASK_NONE, 0, cancellable, error);
  if (result->tasks != NULL)
    result->cases = is_narrowed ? rank (work, work->choice.task, work->choice.worst_below, cancellable, error)
                                : thr_ranking_ref (result->tasks);
  return result->cases != NULL;
}

struct _ThrLatencyView
{
  GtkBox parent_instance;

  GtkCheckButton *preempted, *real_time, *from_timer;
  GtkWidget *chip;
  GtkLabel *chip_label, *summary, *notice;
  GtkStack *pages;
  GtkBox *columns, *cases_box;
  ThrTableView *task_table, *worst_table;
  ThrHistogramView *histogram;
  GSimpleAction *next_worst, *show_all;

  ThrDocument *document;
  ThrScope *scope;
  ThrViewState *view_state;

  Choice choice;
  GBytes *tasks;      /* that the scope lists, as in ThrRankingQuery */
  const char *advice; /* what the scope lacks, or NULL */
  gboolean tasks_are_stale, cases_are_stale;
  ThrJob *ranking;
  Rankings shown;
  guint next_case; /* in the worst that are shown */
};

G_DEFINE_FINAL_TYPE (ThrLatencyView, thr_latency_view, GTK_TYPE_BOX)

static void
show_notice (ThrLatencyView *self, const char *text)
{
  gtk_label_set_text (self->notice, text);
  gtk_label_set_text (self->summary, "");
  gtk_stack_set_visible_child_name (self->pages, "notice");
}

static void
set_next_case (ThrLatencyView *self, guint next)
{
  self->next_case = next;
  g_simple_action_set_enabled (self->next_worst,
                               self->shown.cases != NULL && next < self->shown.cases->worst->len);
}

/* Marks the case that is being explained, if it is in the list. */
static void
on_explanation_changed (ThrLatencyView *self)
{
  const ThrAccount *account = thr_view_state_get_account (self->view_state);
  const GArray *worst = self->shown.cases != NULL ? self->shown.cases->worst : NULL;
  guint row = THR_ROW_NONE;

  for (guint i = 0; account != NULL && worst != NULL && i < worst->len; i++)
    {
      ThrSubject subject =
          thr_subject_for_wait (self->shown.cases->states, &g_array_index (worst, ThrWait, i));

      if (thr_subject_equal (&subject, &account->explanation->subject))
        row = i;
    }

  thr_table_view_select_row (self->worst_table, row);
  if (row != THR_ROW_NONE)
    set_next_case (self, row + 1);
}

static void
update_summary (ThrLatencyView *self)
{
  const ThrRanking *cases = self->shown.cases;
  unsigned long long count = cases->histogram.total, n_lost = cases->left_out.n_lost;
  g_autofree char *left_out =
      thr_left_out_describe (&cases->left_out, thr_document_get_trace (self->document)->time_unit);
  g_autoptr (GString) text = g_string_new (NULL);

  if (cases->scope.kind == THR_WAIT_WAKE_UP)
    g_string_printf (text, ngettext ("%'llu wake-up", "%'llu wake-ups", count), count);
  else
    g_string_printf (text, ngettext ("%'llu preemption", "%'llu preemptions", count), count);
  if (n_lost > 0)
    {
      g_string_append (text, " · ");
      /* Translators: waits that are not counted, because events are lost or missing during them. */
      g_string_append_printf (text, ngettext ("%'llu left out", "%'llu left out", n_lost), n_lost);
    }

  /* Opening a case moves the markers, but not this range. */
  if (cases->scope.from != G_MININT64 || cases->scope.to != G_MAXINT64)
    {
      const ThrTrace *trace = thr_document_get_trace (self->document);
      g_autofree char *from = thr_time_format (trace->time_unit, MAX (cases->scope.from, trace->start));
      g_autofree char *to = thr_time_format (trace->time_unit, MIN (cases->scope.to, trace->end));

      g_string_append_printf (text, " · %s – %s", from, to);
    }

  gtk_label_set_text (self->summary, text->str);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary), *left_out != '\0' ? left_out : NULL);
}

static void
update_chip (ThrLatencyView *self)
{
  const Choice *choice = &self->choice;
  const ThrTask *task =
      choice->task != THR_TASK_NONE ? &thr_document_get_trace (self->document)->tasks[choice->task] : NULL;
  g_autofree char *limit = thr_bucket_format_start (thr_bucket_find (choice->worst_below),
                                                    thr_document_get_trace (self->document)->time_unit);
  g_autoptr (GString) text = g_string_new (NULL);

  if (task != NULL)
    g_string_printf (text, "%s %d%s", task->name, task->pid, choice->worst_below != 0 ? " · " : "");
  if (choice->worst_below != 0)
    /* Translators: %s is a duration. */
    g_string_append_printf (text, _ ("Cases below %s"), limit);

  gtk_label_set_text (self->chip_label, text->str);
  gtk_widget_set_visible (self->chip, text->len > 0);
  g_simple_action_set_enabled (self->show_all, text->len > 0);
}

static void
select_chosen_task (ThrLatencyView *self)
{
  const GArray *tasks = self->shown.tasks->tasks;
  guint row = THR_ROW_NONE;

  for (guint i = 0; i < tasks->len; i++)
    if (g_array_index (tasks, ThrTaskWaits, i).task == self->choice.task)
      row = i;
  thr_table_view_select_row (self->task_table, row);
}

/* Takes @table. */
static void
show_table (ThrTableView *view, ThrTable *table)
{
  thr_table_view_set_table (view, table);
  thr_table_unref (table);
}

static void
show_rankings (ThrLatencyView *self, const Rankings *rankings)
{
  ThrTime limit = self->choice.worst_below;

  if (rankings->tasks != self->shown.tasks)
    show_table (self->task_table, thr_ranking_tabulate_tasks (rankings->tasks));
  rankings_clear (&self->shown);
  self->shown = *rankings;
  self->tasks_are_stale = self->cases_are_stale = FALSE;

  show_table (self->worst_table, thr_ranking_tabulate_worst (rankings->cases));
  thr_histogram_view_set (self->histogram, &rankings->cases->histogram,
                          thr_document_get_trace (self->document)->time_unit);
  thr_histogram_view_set_last_filled (self->histogram,
                                      limit != 0 ? thr_bucket_find (limit - 1) : THR_BUCKET_NONE);
  select_chosen_task (self);
  set_next_case (self, 0);
  on_explanation_changed (self);

  if (rankings->tasks->tasks->len > 0)
    gtk_stack_set_visible_child_name (self->pages, "results");
  else
    show_notice (self, self->choice.scope.only_real_time ? _ ("No real-time task has such a wait")
                                                         : _ ("No task has such a wait"));
  update_summary (self);
}

static void
on_ranked (gpointer self, gpointer data, const GError *error)
{
  Work *work = data;

  if (error != NULL)
    {
      show_notice (self, error->message);
      return;
    }

  show_rankings (self, &work->result);
  work->result = (Rankings){ NULL };
}

static void
refresh (ThrLatencyView *self)
{
  static const ThrJobClass class = { find_rankings, on_ranked, work_free };
  ThrTracks *tracks = thr_document_get_tracks (self->document);
  g_autoptr (GError) error = NULL;

  thr_job_cancel (&self->ranking);
  if (!self->cases_are_stale || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  update_chip (self);
  if (!thr_waits_check_recorded (thr_document_get_trace (self->document), self->choice.scope.kind, &error))
    show_notice (self, error->message);
  else if (self->advice != NULL)
    show_notice (self, self->advice);
  else if (thr_document_get_tracks_error (self->document) != NULL)
    show_notice (self, thr_document_get_tracks_error (self->document)->message);
  else if (tracks == NULL)
    thr_document_build_tracks (self->document);
  else
    {
      Work work = { thr_tracks_ref (tracks),
                    self->choice,
                    g_bytes_ref (self->tasks),
                    { self->tasks_are_stale ? NULL : thr_ranking_ref (self->shown.tasks) } };

      thr_job_start (&self->ranking, self, &class, g_memdup2 (&work, sizeof work));
    }
}

static void
narrow (ThrLatencyView *self, ThrTaskId task, ThrTime worst_below)
{
  if (task == self->choice.task && worst_below == self->choice.worst_below)
    return;

  self->choice.task = task;
  self->choice.worst_below = worst_below;
  self->cases_are_stale = TRUE;
  refresh (self);
}

static void
on_switch_toggled (ThrLatencyView *self, GtkCheckButton *button)
{
  if (button == self->real_time)
    self->choice.task = THR_TASK_NONE;

  self->choice.scope.kind =
      gtk_check_button_get_active (self->preempted) ? THR_WAIT_PREEMPTION : THR_WAIT_WAKE_UP;
  self->choice.scope.only_real_time = gtk_check_button_get_active (self->real_time);
  self->choice.from_timer = gtk_check_button_get_active (self->from_timer);
  self->choice.worst_below = 0;
  self->tasks_are_stale = self->cases_are_stale = TRUE;
  refresh (self);
}

/* A rule that changes neither the tasks nor the times leaves the user's place in the cases. */
static void
on_scope_changed (ThrLatencyView *self)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  g_autoptr (GBytes) old_tasks = self->tasks;
  ThrWaitScope *scope = &self->choice.scope, old = *scope;
  const char *old_advice = self->advice;

  self->advice = thr_scope_get_listed_range (self->scope, &scope->from, &scope->to);
  gtk_widget_set_visible (GTK_WIDGET (self->from_timer), thr_waits_check_timers (trace, NULL));
  self->tasks =
      g_bytes_new_take (thr_filter_choose_tasks (thr_scope_get_filter (self->scope), trace), trace->n_tasks);
  if (old_tasks == NULL || !g_bytes_equal (old_tasks, self->tasks) || old.from != scope->from
      || old.to != scope->to || old_advice != self->advice)
    on_switch_toggled (self, NULL);
}

static void
on_task_activated (ThrLatencyView *self, guint row)
{
  narrow (self, g_array_index (self->shown.tasks->tasks, ThrTaskWaits, row).task, 0);
}

static GMenu *
create_task_menu (guint row, gpointer data)
{
  ThrLatencyView *self = data;

  return thr_entry_menu_new (thr_document_get_visibility (self->document),
                             g_array_index (self->shown.tasks->tasks, ThrTaskWaits, row).task, -1, -1);
}

static void
on_bucket_activated (ThrLatencyView *self, guint bucket)
{
  ThrTime limit = thr_bucket_get_start (bucket + 1);

  narrow (self, self->choice.task, limit != self->choice.worst_below ? limit : 0);
}

static void
on_show_all (ThrLatencyView *self)
{
  narrow (self, THR_TASK_NONE, 0);
}

static void
open_case (ThrLatencyView *self, guint row)
{
  const ThrRanking *cases = self->shown.cases;
  ThrSubject subject = thr_subject_for_wait (cases->states, &g_array_index (cases->worst, ThrWait, row));

  set_next_case (self, row + 1);
  thr_view_state_explain (self->view_state, &subject);
}

static void
on_next_worst (ThrLatencyView *self)
{
  open_case (self, self->next_case);
}

static void
thr_latency_view_dispose (GObject *object)
{
  ThrLatencyView *self = THR_LATENCY_VIEW (object);

  rankings_clear (&self->shown);
  g_clear_pointer (&self->tasks, g_bytes_unref);
  g_clear_object (&self->next_worst);
  g_clear_object (&self->show_all);
  g_clear_object (&self->view_state);
  g_clear_object (&self->scope);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (thr_latency_view_parent_class)->dispose (object);
}

static void
thr_latency_view_class_init (ThrLatencyViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_latency_view_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/tabs/latency-view.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, preempted);
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, from_timer);
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, real_time);
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, chip);
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, chip_label);
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, summary);
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, notice);
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, pages);
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, columns);
  gtk_widget_class_bind_template_child (widget_class, ThrLatencyView, cases_box);
  gtk_widget_class_bind_template_callback (widget_class, on_switch_toggled);
}

static GSimpleAction *
new_action (ThrLatencyView *self, const char *name, void (*handler) (ThrLatencyView *))
{
  GSimpleAction *action = thr_action_new (name, NULL, G_CALLBACK (handler), self);

  g_simple_action_set_enabled (action, FALSE);
  return action;
}

static void
thr_latency_view_init (ThrLatencyView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->choice = (Choice){ THR_WAIT_SCOPE_WHOLE (THR_WAIT_WAKE_UP), .task = THR_TASK_NONE };
  self->tasks_are_stale = self->cases_are_stale = TRUE;

  self->task_table = thr_table_view_new ();
  thr_table_view_set_row_menu_func (self->task_table, create_task_menu, self);
  self->worst_table = thr_table_view_new ();
  self->histogram = thr_histogram_view_new (_ ("Histogram of the waits"));
  gtk_box_prepend (self->columns, GTK_WIDGET (self->task_table));
  gtk_box_prepend (self->cases_box, GTK_WIDGET (self->histogram));
  gtk_box_append (self->cases_box, GTK_WIDGET (self->worst_table));
  g_signal_connect_swapped (self->task_table, "row-activated", G_CALLBACK (on_task_activated), self);
  g_signal_connect_swapped (self->worst_table, "row-activated", G_CALLBACK (open_case), self);
  g_signal_connect_swapped (self->histogram, "bucket-activated", G_CALLBACK (on_bucket_activated), self);

  self->next_worst = new_action (self, "next-worst", on_next_worst);
  self->show_all = new_action (self, "latency-all", on_show_all);
}

static void
forget_trace (ThrLatencyView *self)
{
  thr_job_cancel (&self->ranking);
  thr_table_view_set_table (self->task_table, NULL);
  thr_table_view_set_table (self->worst_table, NULL);
  rankings_clear (&self->shown);
  set_next_case (self, 0);
  show_notice (self, "");
  g_clear_pointer (&self->tasks, g_bytes_unref);
  self->choice.task = THR_TASK_NONE;
  self->choice.worst_below = 0;
  self->tasks_are_stale = self->cases_are_stale = TRUE;
}

static GtkWidget *
create (ThrDocument *document, ThrViewState *view_state, ThrScope *scope)
{
  ThrLatencyView *self = g_object_new (THR_TYPE_LATENCY_VIEW, NULL);

  self->document = g_object_ref (document);
  self->scope = g_object_ref (scope);
  self->view_state = g_object_ref (view_state);
  g_signal_connect_after (self, "map", G_CALLBACK (refresh), NULL);
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", on_scope_changed);
  thr_follow (self, document, "tracks-ready", refresh);
  thr_follow (self, document, "tracks-failed", refresh);
  thr_follow (self, scope, "changed", on_scope_changed);
  on_scope_changed (self);
  thr_follow (self, view_state, "account-changed", on_explanation_changed);
  return GTK_WIDGET (self);
}

static void
add_actions (GtkWidget *tab, GActionMap *map)
{
  ThrLatencyView *self = THR_LATENCY_VIEW (tab);

  g_action_map_add_action (map, G_ACTION (self->next_worst));
  g_action_map_add_action (map, G_ACTION (self->show_all));
  thr_action_map_add_property (map, "latency-preempted", self->preempted, "active");
  thr_action_map_add_property (map, "latency-from-timer", self->from_timer, "active");
  thr_action_map_add_property (map, "latency-real-time", self->real_time, "active");
}

const ThrTabClass thr_latency_tab = { "latency", N_ ("Latency"), create, add_actions };
