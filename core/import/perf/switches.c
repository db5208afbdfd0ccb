#include "core/import/perf/switches.h"

static gboolean
involves (const ThrPerfSwitch *self, gint32 pid)
{
  return pid > 0 && (self->previous == pid || self->next == pid);
}

/* The last switch on the same CPU, or where that is not known, of one of the same threads. */
static ThrPerfSwitch *
find_last_switch (ThrPerfSwitches *self, const ThrPerfSwitch *current)
{
  for (guint64 age = 1; age <= MIN (self->count, THR_PERF_N_RECENT_SWITCHES); age++)
    {
      ThrPerfSwitch *last = &self->recent[(self->count - age) % THR_PERF_N_RECENT_SWITCHES];

      if (last->cpu != THR_PERF_NO_CPU && current->cpu != THR_PERF_NO_CPU
              ? last->cpu == current->cpu
              : involves (last, current->previous) || involves (last, current->next))
        return last;
    }
  return NULL;
}

/* 1 if the two are the same task, -1 if they differ, and 0 if either is unknown. */
static int
count_agreement (gint32 a, gint32 b)
{
  if (a == THR_PID_UNKNOWN || b == THR_PID_UNKNOWN)
    return 0;
  return a == b ? 1 : -1;
}

/* Returns FALSE if @current only repeats a switch that has been added. */
static gboolean
note_switch (ThrPerfSwitches *self, ThrPerfSwitch current)
{
  ThrPerfSwitch *last = current.kind != THR_PERF_SAMPLE ? find_last_switch (self, &current) : NULL;

  if (last != NULL && last->kind < current.kind
      && count_agreement (last->previous, current.previous) + count_agreement (last->next, current.next) > 0)
    {
      last->kind = current.kind;
      return FALSE;
    }

  self->recent[self->count++ % THR_PERF_N_RECENT_SWITCHES] = current;
  return TRUE;
}

static gint32
get_pid (const ThrRecord *record, ThrKey key, gint32 fallback)
{
  gint64 pid = thr_record_get_int (record, record->type->keys[key], fallback);

  return (gint32) CLAMP (pid, THR_PID_UNKNOWN, G_MAXINT32);
}

gboolean
thr_perf_switches_add (ThrPerfSwitches *self,
                       ThrPerfRecordKind kind,
                       guint32 cpu,
                       const ThrRecord *record,
                       gint32 *pid)
{
  *pid = get_pid (record, THR_KEY_OWN_PID, *pid);
  return note_switch (
      self, (ThrPerfSwitch){ kind, cpu, *pid, get_pid (record, THR_KEY_SUBJECT_PID, THR_PID_UNKNOWN) });
}
