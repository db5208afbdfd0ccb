/* What a track belongs to. */

#include "core/track/owner.h"

#include "core/base/order.h"

#include <glib/gi18n.h>

ThrOwner
thr_owner_for_group (ThrOwnerKind kind, const ThrSource *source)
{
  return (ThrOwner){ .kind = kind, .source = source, .task = THR_TASK_NONE };
}

ThrOwner
thr_owner_for_cpu (const ThrTrace *trace, const ThrSource *source, guint32 number)
{
  ThrOwner owner = thr_owner_for_group (THR_OWNER_CPU, source);

  owner.number = number;
  owner.cpu = number != THR_NO_CPU_NUMBER ? thr_trace_find_cpu (trace, source, number) : NULL;
  return owner;
}

ThrOwner
thr_owner_for_thread (const ThrTrace *trace, ThrTaskId task)
{
  const ThrTask *thread = &trace->tasks[task];

  return (ThrOwner){
    .kind = THR_OWNER_THREAD,
    .source = thread->source,
    .number = thread->pid,
    .process = thread->process,
    .task = task,
  };
}

ThrOwner
thr_owner_for_process (const ThrTrace *trace, const ThrSource *source, gint32 pid, ThrTime time)
{
  ThrOwner owner = thr_owner_for_group (THR_OWNER_PROCESS, source->machine);
  ThrTaskId task = thr_trace_find_task (trace, source, pid, time);

  /* Drivers give the id of whichever thread they run in. */
  owner.process = task != THR_TASK_NONE ? trace->tasks[task].process : NULL;
  owner.number = owner.process != NULL ? owner.process->pid : pid;
  return owner;
}

ThrOwner
thr_owner_find (const ThrTrace *trace,
                ThrOwnerKind kind,
                const ThrSource *source,
                gint32 number,
                ThrTime time)
{
  if (kind == THR_OWNER_CPU)
    return thr_owner_for_cpu (trace, source, number);
  return kind == THR_OWNER_PROCESS ? thr_owner_for_process (trace, source, number, time)
                                   : thr_owner_for_group (kind, source);
}

/* Tasks are ordered by birth, so this tells the lives of one pid apart. */
static ThrTaskId
get_life (const ThrOwner *self)
{
  return self->kind == THR_OWNER_PROCESS && self->process != NULL ? self->process->main_thread : self->task;
}

int
thr_owner_compare (const ThrOwner *a, const ThrOwner *b)
{
  if (a->kind != b->kind)
    return THR_COMPARE (a->kind, b->kind);
  if (a->source != b->source)
    return THR_COMPARE (a->source->index, b->source->index);
  if (a->number != b->number)
    return THR_COMPARE (a->number, b->number);
  return THR_COMPARE (get_life (a), get_life (b));
}

#define SAY(text) (translates ? _ (text) : (text))

static char *
format (const ThrOwner *self, const ThrTrace *trace, gboolean translates)
{
  static const char *const group_labels[] = {
    [THR_OWNER_DEVICES] = N_ ("Devices"),
    /* Translators: the hardware clocks of devices. */
    [THR_OWNER_CLOCKS] = N_ ("Clocks"),
    [THR_OWNER_THERMAL] = N_ ("Thermal"),
    [THR_OWNER_SYSTEM] = N_ ("System"),
    [THR_OWNER_PLOTS] = N_ ("Plots"),
  };
  long long number = self->number;

  switch (self->kind)
    {
    case THR_OWNER_CPU:
      return g_strdup_printf (SAY (N_ ("CPU %lld")), number);
    case THR_OWNER_THREAD:
      if (number == THR_PID_UNKNOWN)
        return g_strdup (SAY (N_ ("Unknown thread")));
      return g_strdup_printf ("%s %lld", trace->tasks[self->task].name, number);
    case THR_OWNER_PROCESS:
      if (self->process == NULL || self->process->name == NULL)
        return g_strdup_printf (SAY (N_ ("Process %lld")), number);
      return g_strdup_printf ("%s %lld", self->process->name, number);
    default:
      return g_strdup (SAY (group_labels[self->kind]));
    }
}

char *
thr_owner_format (const ThrOwner *self, const ThrTrace *trace)
{
  return format (self, trace, TRUE);
}

char *
thr_owner_format_untranslated (const ThrOwner *self, const ThrTrace *trace)
{
  return format (self, trace, FALSE);
}
