/* Matches a tracker's subscriptions to a trace's types once, and then reads only the
 * payloads that it asked for. */

#include "core/track/dispatch.h"

#include "core/base/memory.h"
#include "core/model/record-reader.h"

#define ENTRIES_PER_BATCH 65536

/* For the meter. Most events cost far less, and one that starts a track about twice as much. */
#define BYTES_PER_EVENT 256

/* Where the events of one type go. */
typedef struct
{
  const ThrSubscription *subscription; /* NULL for nowhere */
  const ThrField *fields[THR_MAX_TRACKED_FIELDS];
} Route;

typedef struct
{
  ThrTracker *tracker;
  Route *routes; /* by ThrTypeId */
  ThrRecordReader *reader;
  guint next_loss;
  ThrMemoryMeter meter;
  GError *error;
} Run;

static const ThrField *
find_first_field (const ThrEventType *type, const char *choices)
{
  g_auto (GStrv) names = g_strsplit (choices, "|", -1);
  const ThrField *field = NULL;

  for (guint i = 0; names[i] != NULL && field == NULL; i++)
    field = thr_event_type_find_field (type, names[i]);
  return field;
}

static Route
find_route (const ThrSubscription *subscriptions, const ThrEventType *type)
{
  for (const ThrSubscription *subscription = subscriptions; subscription->event != NULL; subscription++)
    {
      Route route = { subscription };

      if (!g_pattern_match_simple (subscription->event, type->name)
          || (subscription->required_field != NULL
              && thr_event_type_find_field (type, subscription->required_field) == NULL))
        continue;

      for (guint i = 0; i < THR_MAX_TRACKED_FIELDS && subscription->fields[i] != NULL; i++)
        route.fields[i] = find_first_field (type, subscription->fields[i]);
      return route;
    }
  return (Route){ NULL };
}

/* NULL if the trace has nothing for the tracker. */
static Route *
find_routes (const ThrTrackerClass *class, const ThrTrace *trace)
{
  g_autofree Route *routes = g_new0 (Route, trace->types->len);
  gboolean found = FALSE;

  for (guint id = 0; id < trace->types->len && class->subscriptions != NULL; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      if (type->n_entries > 0)
        routes[id] = find_route (class->subscriptions, type->recorded_as);
      found |= routes[id].subscription != NULL;
    }
  return found ? g_steal_pointer (&routes) : NULL;
}

/* Those that end at or before @entry. */
static void
cross_losses (Run *run, ThrEntryId entry)
{
  const GArray *losses = run->tracker->losses;

  while (run->next_loss < losses->len && g_array_index (losses, ThrLoss, run->next_loss).after <= entry)
    thr_tracker_cross_loss (run->tracker, &g_array_index (losses, ThrLoss, run->next_loss++));
}

static gboolean
deliver (Run *run, const Route *route, ThrEntryId entry)
{
  const ThrTrace *trace = run->tracker->trace;
  ThrEvent event = {
    .entry = entry,
    .time = trace->entries.time[entry],
    .type = thr_trace_get_entry_type (trace, entry),
    .record = route->subscription->fields[0] != NULL ? thr_record_reader_read (run->reader, entry) : NULL,
    .fields = route->fields,
  };

  /* Its text may become a name, which is kept twice. */
  if (!thr_memory_meter_add (
          &run->meter, BYTES_PER_EVENT + (event.record != NULL ? 2 * event.record->size : 0), &run->error))
    return FALSE;

  cross_losses (run, entry);
  route->subscription->handle (run->tracker, &event);

  return TRUE;
}

/* Returns the steps of progress that it has reported. */
static guint
deliver_all (const ThrDispatch *self, Run *run)
{
  const ThrEntries *entries = &self->trace->entries;
  const ThrTypeId *types = entries->type;
  const Route *routes = run->routes;
  ThrEntryId entry = 0;
  guint n_steps = 0;

  while (entry < entries->length && !g_cancellable_is_cancelled (self->cancellable))
    {
      ThrEntryId end = MIN (entries->length, entry + ENTRIES_PER_BATCH);
      guint n_steps_at_end = (guint64) self->progress_share * end / entries->length;

      for (; entry < end; entry++)
        if (routes[types[entry]].subscription != NULL && !deliver (run, &routes[types[entry]], entry))
          return n_steps;

      thr_dispatch_advance (self, n_steps_at_end - n_steps);
      n_steps = n_steps_at_end;
    }

  cross_losses (run, entry);
  return n_steps;
}

gboolean
thr_dispatch_run (const ThrDispatch *self,
                  const ThrTrackerClass *class,
                  GPtrArray *slices,
                  GPtrArray *counters,
                  GError **error)
{
  g_autofree Route *routes = find_routes (class, self->trace);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (self->trace);
  Run run = { thr_tracker_new (class, self->trace, self->losses), routes, reader };
  guint n_steps = 0;

  if (class->start != NULL)
    class->start (run.tracker);
  if (routes != NULL)
    n_steps = deliver_all (self, &run);
  if (class->finish != NULL)
    class->finish (run.tracker);

  thr_tracker_finish (run.tracker, slices, counters);
  thr_dispatch_advance (self, self->progress_share - n_steps);

  if (run.error != NULL)
    g_propagate_error (error, run.error);
  return run.error == NULL;
}

void
thr_dispatch_advance (const ThrDispatch *self, guint n_steps)
{
  if (self->progress != NULL)
    g_atomic_int_add (&self->progress->steps_done, (gint) n_steps);
}
