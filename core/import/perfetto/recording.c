/* Reads SystemInfo, FtraceStats and TracingServiceEvent. */

#include "core/import/perfetto/recording.h"

#include "core/import/perfetto/wire.h"

#include <glib/gi18n.h>

#define MAX_LIST_LENGTH 300

enum
{
  STATS_PHASE = 1,
  STATS_CPUS = 2,
  STATS_UNKNOWN_EVENTS = 6,
  STATS_FAILED_EVENTS = 7,
  STATS_PRESERVE_BUFFER = 8,
};

void
thr_perfetto_recording_clear (ThrPerfettoRecording *self)
{
  if (self->absent_events != NULL)
    g_string_free (self->absent_events, TRUE);
}

void
thr_perfetto_recording_read_service_event (ThrPerfettoRecording *self, ThrText event, ThrPerfettoStamp stamp)
{
  enum
  {
    TRACING_STARTED = 2
  };

  if (thr_wire_find (event, TRACING_STARTED).value != 0 && self->start.clock == NULL)
    self->start = stamp;
}

static guint64
count_overwritten (ThrText stats)
{
  enum
  {
    OVERRUN = 3
  };
  ThrWire wire = thr_wire_make (stats);
  guint64 sum = 0;
  ThrText cpu;

  while (thr_wire_next_bytes (&wire, STATS_CPUS, &cpu))
    sum += thr_wire_find (cpu, OVERRUN).value;
  return sum;
}

static void
note_absent_event (ThrPerfettoRecording *self, ThrText name)
{
  if (self->absent_events == NULL)
    self->absent_events = g_string_new (NULL);
  else if (self->absent_events->len < MAX_LIST_LENGTH)
    g_string_append (self->absent_events, ", ");
  else
    return;

  thr_string_append_printable (self->absent_events,
                               (ThrText){ name.data, MIN (name.length, MAX_LIST_LENGTH) });
  if (self->absent_events->len >= MAX_LIST_LENGTH)
    g_string_append (self->absent_events, "…");
}

void
thr_perfetto_recording_read_ftrace_stats (ThrPerfettoRecording *self, ThrText stats)
{
  enum
  {
    PHASE_START = 1,
    PHASE_END = 2
  };
  guint64 phase = thr_wire_find (stats, STATS_PHASE).value;
  ThrWire wire = thr_wire_make (stats);
  ThrWireField field;

  self->keeps_old_events |= thr_wire_find (stats, STATS_PRESERVE_BUFFER).value != 0;
  if (phase == PHASE_END)
    self->overwritten_at_end = count_overwritten (stats);

  /* A recording that is flushed as it goes repeats its statistics. */
  if (phase != PHASE_START || self->has_start_stats)
    return;

  self->has_start_stats = TRUE;
  self->overwritten_at_start = count_overwritten (stats);
  while (thr_wire_next (&wire, &field))
    if (field.number == STATS_UNKNOWN_EVENTS || field.number == STATS_FAILED_EVENTS)
      note_absent_event (self, field.bytes);
}

static void
set_once (char **string, ThrText text)
{
  if (*string == NULL && text.length > 0)
    *string = thr_text_to_printable (text);
}

void
thr_perfetto_read_system_info (ThrSource *source, ThrText info)
{
  enum
  {
    UTSNAME = 1,
    RELEASE = 3,
    MACHINE = 4
  };
  ThrText utsname = thr_wire_find (info, UTSNAME).bytes;

  set_once (&source->kernel_release, thr_wire_find (utsname, RELEASE).bytes);
  set_once (&source->architecture, thr_wire_find (utsname, MACHINE).bytes);
}

ThrTime
thr_perfetto_recording_get_start (const ThrPerfettoRecording *self)
{
  return self->start.clock != NULL && !self->keeps_old_events ? thr_perfetto_stamp_convert (self->start) : 0;
}

void
thr_perfetto_recording_report (const ThrPerfettoRecording *self, ThrBuilder *builder)
{
  unsigned long long n_overwritten = self->overwritten_at_end - self->overwritten_at_start;

  if (self->has_start_stats && self->overwritten_at_end > self->overwritten_at_start)
    thr_builder_warn (builder,
                      ngettext ("The kernel overwrote %llu event before the recorder could read it",
                                "The kernel overwrote %llu events before the recorder could read them",
                                n_overwritten),
                      n_overwritten);

  if (self->absent_events != NULL)
    thr_builder_notice (builder, _ ("The recorder could not enable these events: %s"),
                        self->absent_events->str);
}

const char *
thr_perfetto_get_state_letters (const char *release)
{
  char *rest;
  guint64 major, minor;

  if (release == NULL || !g_ascii_isdigit (release[0]))
    return NULL;

  major = g_ascii_strtoull (release, &rest, 10);
  minor = *rest == '.' ? g_ascii_strtoull (rest + 1, NULL, 10) : 0;
  if (major != 4)
    return major > 4 ? THR_STATE_LETTERS_SINCE_4_14 : THR_STATE_LETTERS_BEFORE_4_8;
  if (minor == 14)
    return NULL; /* some builds kept the old layout */
  if (minor > 14)
    return THR_STATE_LETTERS_SINCE_4_14;
  return minor >= 8 ? THR_STATE_LETTERS_SINCE_4_8 : THR_STATE_LETTERS_BEFORE_4_8;
}

const char *
thr_perfetto_guess_state_letters (guint64 states)
{
  enum
  {
    PREEMPTED_SINCE_4_14 = 0x100,
    PREEMPTED_BEFORE_4_8 = 0x800,
    PREEMPTED_SINCE_4_8 = 0x1000,
  };

  if (states < (guint64) PREEMPTED_SINCE_4_14 << 1)
    return THR_STATE_LETTERS_SINCE_4_14;
  if ((states & PREEMPTED_BEFORE_4_8) && !(states & PREEMPTED_SINCE_4_8))
    return THR_STATE_LETTERS_BEFORE_4_8;
  return THR_STATE_LETTERS_SINCE_4_8;
}
