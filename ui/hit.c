/* Gathers the facts about what is at a point of a lane. */

#include "ui/hit.h"

#include "core/access/column.h"

#include <glib/gi18n.h>

#define MAX_INFO_BYTES 400

static void
clear_fact (gpointer data)
{
  g_free (((ThrHitFact *) data)->value);
}

ThrHit *
thr_hit_new (ThrLane *lane, ThrTimeUnit time_unit)
{
  ThrHit *self = g_rc_box_new0 (ThrHit);

  self->lane = lane;
  self->time_unit = time_unit;
  self->facts = g_array_new (FALSE, FALSE, sizeof (ThrHitFact));
  g_array_set_clear_func (self->facts, clear_fact);
  self->entry = self->nearby_entry = self->wake_entry = THR_ENTRY_NONE;
  self->task = self->waker = THR_TASK_NONE;
  return self;
}

static void
clear_hit (gpointer data)
{
  ThrHit *self = data;

  g_array_unref (self->facts);
  g_clear_pointer (&self->flows, g_array_unref);
  g_free (self->title);
  g_free (self->subtitle);
}

ThrHit *
thr_hit_ref (ThrHit *self)
{
  return g_rc_box_acquire (self);
}

void
thr_hit_unref (ThrHit *self)
{
  g_rc_box_release_full (self, clear_hit);
}

ThrHitFact *
thr_hit_add_fact (ThrHit *self, const char *label, char *value)
{
  ThrHitFact fact = { label, value, THR_TIME_NONE, THR_ENTRY_NONE };

  g_array_append_val (self->facts, fact);
  return &g_array_index (self->facts, ThrHitFact, self->facts->len - 1);
}

void
thr_hit_add_time (ThrHit *self, const char *label, ThrTime time)
{
  thr_hit_add_fact (self, label, thr_time_format (self->time_unit, time))->time = time;
}

void
thr_hit_add_event (ThrHit *self, const char *label, const ThrTrace *trace, ThrEntryId entry)
{
  if (entry != THR_ENTRY_NONE)
    thr_hit_add_fact (self, label, thr_event_type_format_name (thr_trace_get_entry_type (trace, entry)))
        ->entry = entry;
}

void
thr_hit_set_bar (ThrHit *self, ThrTime start, ThrTime end, gboolean is_open, double top, double height)
{
  g_autofree char *duration = thr_time_format_duration (self->time_unit, end - start);

  self->start = start;
  self->end = end;
  self->top = top;
  self->height = height;

  /* Translators: %s is the duration of something whose end was not recorded. */
  thr_hit_add_fact (self, _ ("Duration"),
                    is_open ? g_strdup_printf (_ ("at least %s"), duration) : g_steal_pointer (&duration));
  thr_hit_add_time (self, _ ("Start"), start);
  if (is_open)
    thr_hit_add_fact (self, _ ("End"), g_strdup (_ ("not in the trace")));
  else
    thr_hit_add_time (self, _ ("End"), end);
}

void
thr_hit_begin_summary (ThrHit *self, const char *name, ThrTime duration)
{
  g_autofree char *amount = thr_time_format_duration (self->time_unit, duration);

  self->is_summary = TRUE;
  self->title = g_strdup (name);
  /* Translators: %s is the time that one pixel of the graph stands for. */
  self->subtitle = g_strdup_printf (_ ("In this pixel’s %s"), amount);
}

void
thr_hit_set_entry (ThrHit *self, ThrTrace *trace, ThrEntryId entry)
{
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make (trace, entry);
  g_autoptr (ThrColumn) column = thr_column_new (trace, THR_COLUMN_INFO);
  ThrText info = thr_column_get_value (column, &cursor).as_string;
  ThrTime time = thr_trace_get_entry_time (trace, entry);

  self->entry = entry;
  self->task = thr_trace_get_entry_task_id (trace, entry);
  self->title = thr_event_type_format_name (thr_trace_get_entry_type (trace, entry));
  self->subtitle = thr_hit_name_task (&trace->tasks[self->task], time);
  thr_hit_add_time (self, _ ("Time"), time);

  if (info.length > 0)
    thr_hit_add_fact (self, _ ("Info"), thr_text_to_printable (thr_text_cut (info, MAX_INFO_BYTES)));
}

const GArray *
thr_hit_list_flows (const ThrHit *self, const ThrTracks *tracks)
{
  if (self->flows == NULL && self->slice.track != NULL && tracks != NULL)
    ((ThrHit *) self)->flows = thr_tracks_list_flows (tracks, self->slice);
  return self->flows;
}

char *
thr_hit_name_task (const ThrTask *task, ThrTime time)
{
  const char *name = thr_task_get_name_at (task, time);

  return task->pid > 0 ? g_strdup_printf ("%s %d", name, task->pid) : g_strdup (name);
}

gboolean
thr_hit_get_subject (const ThrHit *self, const ThrTracks *tracks, ThrSubject *subject)
{
  if (tracks == NULL || !thr_hit_has_bar (self) || self->start >= self->end)
    return FALSE;

  if (self->slice.track != NULL && thr_track_is_explainable (self->slice.track))
    *subject = thr_subject_for_slice (tracks, self->slice);
  else if (self->slice.track == NULL && self->task != THR_TASK_NONE
           && tracks->trace->tasks[self->task].pid > 0)
    *subject = thr_subject_for_bar (tracks, self->task, self->start, self->end);
  else
    return FALSE;
  return TRUE;
}
