/* Stores switches and wake-ups, and lays them out as the kernel would. */

#include "core/import/perfetto/scheduling.h"

#include "core/base/string-pool.h"

#define RECENT_BITS 10

struct _ThrPerfettoMentions
{
  GArray *by_id;
  ThrStringPool *ids;
  guint32 recent[1 << RECENT_BITS]; /* ids by a quick hash, to spare nearly all look-ups in `ids` */
};

static const ThrField switch_fields[] = {
  THR_PERFETTO_FIELD ("prev_comm", THR_FIELD_STRING, ThrPerfettoSwitch, previous.name),
  THR_PERFETTO_FIELD ("prev_pid", THR_FIELD_INTEGER, ThrPerfettoSwitch, previous.pid),
  THR_PERFETTO_FIELD ("prev_prio", THR_FIELD_INTEGER, ThrPerfettoSwitch, previous.priority),
  THR_PERFETTO_FIELD ("prev_state", THR_FIELD_INTEGER, ThrPerfettoSwitch, next.leave_state),
  THR_PERFETTO_FIELD ("next_comm", THR_FIELD_STRING, ThrPerfettoSwitch, next.name),
  THR_PERFETTO_FIELD ("next_pid", THR_FIELD_INTEGER, ThrPerfettoSwitch, next.pid),
  THR_PERFETTO_FIELD ("next_prio", THR_FIELD_INTEGER, ThrPerfettoSwitch, next.priority),
  { NULL },
};

static const ThrField wakeup_fields[] = {
  THR_PERFETTO_FIELD ("comm", THR_FIELD_STRING, ThrPerfettoWakeup, task.name),
  THR_PERFETTO_FIELD ("pid", THR_FIELD_INTEGER, ThrPerfettoWakeup, task.pid),
  THR_PERFETTO_FIELD ("prio", THR_FIELD_INTEGER, ThrPerfettoWakeup, task.priority),
  THR_PERFETTO_FIELD ("success", THR_FIELD_INTEGER, ThrPerfettoWakeup, success),
  THR_PERFETTO_FIELD ("target_cpu", THR_FIELD_INTEGER, ThrPerfettoWakeup, details.target_cpu),
  { NULL },
};

ThrPerfettoLayout
thr_perfetto_scheduling_add_fields (ThrEventType *type)
{
  gboolean is_switch = type->role == THR_ROLE_SWITCH;

  if (!is_switch && type->role != THR_ROLE_WAKING && type->role != THR_ROLE_WAKEUP
      && type->role != THR_ROLE_WAKEUP_NEW)
    return THR_PERFETTO_LAYOUT_MESSAGE;

  for (const ThrField *field = is_switch ? switch_fields : wakeup_fields; field->name != NULL; field++)
    thr_event_type_add_field (type, field);
  return is_switch ? THR_PERFETTO_LAYOUT_SWITCH : THR_PERFETTO_LAYOUT_WAKEUP;
}

ThrPerfettoMentions *
thr_perfetto_mentions_new (void)
{
  ThrPerfettoMentions *self = g_new0 (ThrPerfettoMentions, 1);

  self->by_id = g_array_new (FALSE, FALSE, sizeof (ThrPerfettoMention));
  self->ids = thr_string_pool_new ();
  return self;
}

void
thr_perfetto_mentions_free (ThrPerfettoMentions *self)
{
  g_array_unref (self->by_id);
  thr_string_pool_unref (self->ids);
  g_free (self);
}

gsize
thr_perfetto_mentions_get_size (const ThrPerfettoMentions *self)
{
  /* Each is in the array and in the pool, and either may be half empty. */
  return 4 * sizeof (ThrPerfettoMention) * self->by_id->len;
}

const ThrPerfettoMention *
thr_perfetto_mentions_get (const ThrPerfettoMentions *self, guint32 id)
{
  return &g_array_index (self->by_id, ThrPerfettoMention, id);
}

static gboolean
has_name (const ThrPerfettoMention *mention, ThrText name)
{
  return (name.length == THR_PERFETTO_NAME_SIZE || mention->name[name.length] == '\0')
         && memcmp (mention->name, name.data, name.length) == 0;
}

static guint32
intern (ThrPerfettoMentions *self, ThrPerfettoMention mention, ThrText name)
{
  guint32 id;

  memcpy (mention.name, name.data, name.length);
  id = thr_string_pool_intern (self->ids, (ThrText){ (const char *) &mention, sizeof mention });
  if (id == self->by_id->len)
    g_array_append_val (self->by_id, mention);
  return id;
}

guint32
thr_perfetto_mentions_add (ThrPerfettoMentions *self,
                           gint32 pid,
                           gint32 priority,
                           gint64 leave_state,
                           ThrText name)
{
  guint32 *id =
      &self->recent[((guint32) pid + ((guint32) leave_state << 20)) * 0x9e3779b1u >> (32 - RECENT_BITS)];

  name.length = MIN (name.length, THR_PERFETTO_NAME_SIZE);
  if (G_LIKELY (*id < self->by_id->len))
    {
      const ThrPerfettoMention *known = thr_perfetto_mentions_get (self, *id);

      if (known->pid == pid && known->priority == priority && known->leave_state == leave_state
          && has_name (known, name))
        return *id;
    }

  *id = intern (self, (ThrPerfettoMention){ pid, priority, leave_state }, name);
  return *id;
}

static gboolean
store_switch (ThrPerfettoMentions *mentions, ThrText message, guint64 *locator)
{
  enum
  {
    PREVIOUS_NAME = 1,
    PREVIOUS_PID,
    PREVIOUS_PRIORITY,
    STATE,
    NEXT_NAME,
    NEXT_PID,
    NEXT_PRIORITY,
    N_FIELDS
  };
  ThrWireField fields[N_FIELDS];
  guint32 previous = THR_PERFETTO_MENTION_NONE;
  guint32 next;

  if (!thr_wire_unpack (message, fields, N_FIELDS))
    return FALSE;

  if (fields[PREVIOUS_PID].number != 0)
    previous =
        thr_perfetto_mentions_add (mentions, (gint32) fields[PREVIOUS_PID].value,
                                   (gint32) fields[PREVIOUS_PRIORITY].value, 0, fields[PREVIOUS_NAME].bytes);
  next = thr_perfetto_mentions_add (mentions, (gint32) fields[NEXT_PID].value,
                                    (gint32) fields[NEXT_PRIORITY].value, (gint64) fields[STATE].value,
                                    fields[NEXT_NAME].bytes);
  *locator = thr_perfetto_switch_make_locator (previous, next);
  return TRUE;
}

static gboolean
store_wakeup (ThrPerfettoMentions *mentions, ThrText message, guint64 *locator)
{
  enum
  {
    NAME = 1,
    PID,
    PRIORITY,
    SUCCESS,
    TARGET_CPU,
    N_FIELDS
  };
  ThrWireField fields[N_FIELDS];
  guint32 task;

  if (!thr_wire_unpack (message, fields, N_FIELDS))
    return FALSE;

  task = thr_perfetto_mentions_add (mentions, (gint32) fields[PID].value, (gint32) fields[PRIORITY].value, 0,
                                    fields[NAME].bytes);
  *locator = thr_perfetto_wakeup_make_locator (task, (ThrPerfettoWakeupDetails){
                                                         .target_cpu = (gint16) fields[TARGET_CPU].value,
                                                         .success = fields[SUCCESS].value != 0,
                                                         .has_success = fields[SUCCESS].number != 0,
                                                     });
  return TRUE;
}

gboolean
thr_perfetto_scheduling_store (ThrPerfettoMentions *mentions,
                               ThrPerfettoLayout layout,
                               ThrText message,
                               guint64 *locator)
{
  return layout == THR_PERFETTO_LAYOUT_SWITCH ? store_switch (mentions, message, locator)
                                              : store_wakeup (mentions, message, locator);
}

static gsize
read_switch (const ThrPerfettoMentions *mentions, guint64 locator, ThrPerfettoSwitch *event)
{
  guint32 previous = thr_perfetto_switch_get_previous (locator);

  event->next = *thr_perfetto_mentions_get (mentions, thr_perfetto_switch_get_next (locator));
  if (previous == THR_PERFETTO_MENTION_NONE)
    return offsetof (ThrPerfettoSwitch, previous);

  event->previous = *thr_perfetto_mentions_get (mentions, previous);
  return sizeof *event;
}

static gsize
read_wakeup (const ThrPerfettoMentions *mentions, guint64 locator, ThrPerfettoWakeup *event)
{
  guint32 details = GUINT32_TO_LE (locator >> 32);

  event->task = *thr_perfetto_mentions_get (mentions, (guint32) locator);
  memcpy (&event->details, &details, sizeof details);
  event->success = event->details.success;
  return event->details.has_success ? sizeof *event : offsetof (ThrPerfettoWakeup, success);
}

void
thr_perfetto_scheduling_read (const ThrPerfettoMentions *mentions,
                              guint64 locator,
                              ThrPerfettoSchedulingRecord *space,
                              ThrRecord *record)
{
  record->data = (const guint8 *) space;
  record->size = record->type->role == THR_ROLE_SWITCH ? read_switch (mentions, locator, &space->as_switch)
                                                       : read_wakeup (mentions, locator, &space->as_wakeup);
}
