/* Reads what is needed to put a bundle in its place. */

#include "core/import/perfetto/bundle.h"

enum
{
  CPU = 1,
  LOST_EVENTS = 3,
  FTRACE_CLOCK = 5,
  FTRACE_TIME = 6,
  BOOT_TIME = 7,
  PAGE_ERROR = 8,
  LAST_READ_TIME = 9,
  PREVIOUS_END = 10,
};

static void
note_time (ThrPerfettoBundleHeader *self, guint64 time)
{
  self->first_time = self->is_empty ? time : MIN (self->first_time, time);
  self->late_time = MAX (self->late_time, time);
  self->is_empty = FALSE;
}

static guint64
get_event_time (ThrText event)
{
  return thr_wire_find (event, THR_PERFETTO_EVENT_TIMESTAMP).value;
}

static void
note_compact_list (ThrPerfettoBundleHeader *self, ThrText compact, guint32 number)
{
  ThrWireNumbers times = thr_wire_numbers_make (compact, number);
  guint64 time;

  if (thr_wire_numbers_next (&times, &time))
    note_time (self, time);
}

static void
take_field (ThrPerfettoBundleHeader *self, const ThrWireField *field)
{
  switch (field->number)
    {
    case CPU:
      self->cpu = field->value;
      break;
    case LOST_EVENTS:
      self->follows_loss = field->value != 0;
      break;
    case THR_PERFETTO_BUNDLE_COMPACT:
      note_compact_list (self, field->bytes, THR_PERFETTO_COMPACT_SWITCH_TIMES);
      note_compact_list (self, field->bytes, THR_PERFETTO_COMPACT_WAKING_TIMES);
      break;
    case FTRACE_CLOCK:
      self->ftrace_clock = field->value;
      break;
    case FTRACE_TIME:
      self->ftrace_time = field->value;
      break;
    case BOOT_TIME:
      self->boot_time = field->value;
      break;
    case PAGE_ERROR:
      self->n_errors++;
      break;
    case LAST_READ_TIME:
    case PREVIOUS_END:
      self->has_previous_end = TRUE;
      self->previous_end = field->value;
      break;
    case THR_PERFETTO_BUNDLE_DESCRIPTOR:
      self->has_descriptors = TRUE;
      break;
    default:
      break;
    }
}

/* An error has the time of its page's start. The recorder writes it after the events that it
 * did read from that page, so the loss lies between the events on either side of it. With no
 * event after it, its place proves nothing: a tool that rewrites a file puts errors last. */
static ThrPerfettoStretch
find_skipped (ThrText bundle)
{
  enum
  {
    PAGE_TIME = 1
  };
  ThrPerfettoStretch skipped = { G_MAXUINT64, 0 };
  guint64 event_time = 0, page_time = G_MAXUINT64;
  gboolean follows_error = FALSE;
  ThrWire wire = thr_wire_make (bundle);
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    if (field.number == PAGE_ERROR)
      {
        page_time = MIN (page_time, thr_wire_find (field.bytes, PAGE_TIME).value);
        follows_error = TRUE;
      }
    else if (field.number == THR_PERFETTO_BUNDLE_EVENT)
      {
        if (follows_error)
          skipped = (ThrPerfettoStretch){ MIN (skipped.from, MAX (page_time, event_time)),
                                          get_event_time (field.bytes) };
        event_time = get_event_time (field.bytes);
        page_time = G_MAXUINT64;
        follows_error = FALSE;
      }

  return follows_error ? (ThrPerfettoStretch){ MIN (skipped.from, page_time), G_MAXUINT64 } : skipped;
}

gboolean
thr_perfetto_bundle_header_parse (ThrPerfettoBundleHeader *self, ThrText bundle)
{
  ThrWire wire = thr_wire_make (bundle);
  ThrText last_event = THR_TEXT ("");
  guint32 n_events = 0;
  ThrWireField field;

  *self = (ThrPerfettoBundleHeader){ .is_empty = TRUE };
  while (thr_wire_next (&wire, &field))
    if (G_LIKELY (field.number == THR_PERFETTO_BUNDLE_EVENT))
      {
        last_event = field.bytes;
        if (n_events++ == 0)
          note_time (self, get_event_time (last_event));
      }
    else
      take_field (self, &field);

  if (n_events > 0)
    note_time (self, get_event_time (last_event));
  if (self->n_errors > 0)
    self->skipped = find_skipped (bundle);
  self->n_events = n_events;
  return thr_wire_is_at_end (&wire);
}

guint64
thr_perfetto_bundle_collect_states (ThrText bundle)
{
  enum
  {
    SWITCH_STATE = 4
  };
  ThrWireNumbers compact = thr_wire_numbers_make (thr_wire_find (bundle, THR_PERFETTO_BUNDLE_COMPACT).bytes,
                                                  THR_PERFETTO_COMPACT_SWITCH_STATES);
  ThrWire wire = thr_wire_make (bundle);
  guint64 states = 0, state;
  ThrText event;

  while (thr_wire_numbers_next (&compact, &state))
    states |= state;
  while (thr_wire_next_bytes (&wire, THR_PERFETTO_BUNDLE_EVENT, &event))
    states |= thr_wire_find (thr_wire_find (event, THR_PERFETTO_EVENT_SWITCH).bytes, SWITCH_STATE).value;
  return states;
}

void
thr_perfetto_bundle_clear (ThrPerfettoBundle *self)
{
  thr_perfetto_extent_clear (&self->extent);
  g_clear_pointer (&self->symbols, g_hash_table_unref);
  g_clear_pointer (&self->described, g_hash_table_unref);
}
