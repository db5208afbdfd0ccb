/* One input file of a trace. Its importer embeds this at the start of a struct
 * of its own, and answers questions about the file's events through the class. */

#pragma once

#include "core/base/input.h"
#include "core/base/text.h"
#include "core/base/timestamp.h"
#include "core/model/dat.h"
#include "core/model/event-type.h"
#include "core/model/task-state.h"
#include "core/model/value.h"

/* How a recording was narrowed, so that it lacks switches and wake-ups that did happen.
 *
 * Recordings and crops store it as one line, such as "# narrowed: tasks cpus". In a trace.dat
 * that line is an option of CPU statistics, which is free text to trace-cmd. */

typedef enum
{
  THR_NARROWED_BY_TASK = 1 << 0,   /* only the events of some tasks were kept */
  THR_NARROWED_BY_CPU = 1 << 1,    /* only those of some CPUs */
  THR_NARROWED_BY_FILTER = 1 << 2, /* a filter chose among the switches or the wake-ups */
} ThrNarrowing;

/* The line, with its newline. */
char *thr_narrowing_format_line (ThrNarrowing narrowing);

/* 0 if @line is not such a line. A word from a later release counts as a filter. */
ThrNarrowing thr_narrowing_parse_line (ThrText line);

typedef enum
{
  THR_CONTEXT_UNKNOWN,
  THR_CONTEXT_TASK,
  THR_CONTEXT_SOFTIRQ,
  THR_CONTEXT_IRQ, /* also an NMI */
} ThrContext;

/* Where the user keeps what names the addresses of a recording. Either is NULL, or an interned absolute path.
 */
typedef struct
{
  const char *folder, *kallsyms;
} ThrSymbolPlaces;

typedef struct _ThrAppStore ThrAppStore;
typedef struct _ThrCallTree ThrCallTree;

/* What a sample says of itself, beside its stack. */
typedef struct
{
  guint64 period;    /* how many of its event it stands for; 0 if it does not say */
  ThrText task_name; /* as it was recorded; lasts as long as the record, and may be empty */
} ThrSampleFacts;

typedef void (*ThrFrameFunc) (ThrText function, gboolean in_kernel, gpointer data);

/* Any of these may be called from several threads at once, both while the file
 * is loading and afterwards, and a record's bytes may be anything at all. */
typedef struct
{
  /* Finds the payload of an entry again, and sets @record's `data` and `size`.
   * *@cursor starts as NULL and belongs to one thread: it is the place for caches,
   * and what `data` points to must last until the next read with it. @stream is
   * the position of the entry's stream among those that this source added. */
  gboolean (
      *read) (const ThrSource *self, gpointer *cursor, guint stream, guint64 locator, ThrRecord *record);

  /* Appends the event's text, with no name before it and no newline after it. */
  void (*append_info) (const ThrRecord *record, GString *string);

  /* Frees what the importer added; ThrSource's own members are freed for it. */
  void (*finalize) (ThrSource *self);

  /* The rest are optional. */

  void (*free_cursor) (gpointer cursor);

  /* Reads a field stored as THR_STORAGE_SOURCE. */
  ThrValue (*get_value) (const ThrRecord *record, const ThrField *field);

  /* Appends the kernel's flags column, such as "d.h2.". */
  void (*append_flags) (const ThrRecord *record, GString *string);
  ThrContext (*get_context) (const ThrRecord *record);

  /* For a sched_switch whose prev_state does not mean what it seems to. */
  ThrLeaveState (*get_leave_state) (const ThrRecord *record);

  /* Whether a `print` event was written to trace_marker. Without this, all were. */
  gboolean (*is_marker) (const ThrRecord *record);

  /* The function that holds @address, or NULL. It lasts as long as the source. */
  const char *(*find_symbol) (const ThrSource *self, guint64 address);

  /* Visits the frames of a stack event or a sample, leaf first. */
  void (*foreach_frame) (const ThrRecord *record, ThrFrameFunc func, gpointer data);

  /* For a source whose records are events of the kernel's ring buffer. @origin starts as zeros. */
  void (*get_dat_origin) (const ThrSource *self, ThrDatOrigin *origin);

  /* For a type that `is_sample`. */
  ThrSampleFacts (*describe_sample) (const ThrRecord *record);
} ThrSourceClass;

/* What one file has of the scheduler's events. */
typedef struct
{
  gboolean has_switches, has_wakes, has_wakings;
  ThrTime end;                          /* up to which the events of every CPU were recorded */
  guint target_cpus[THR_MAX_CPUS / 32]; /* a bit for each CPU that a wake-up or a migration names */
} ThrSchedulerEvents;

struct _ThrSource
{
  const ThrSourceClass *class;

  /* Set by the builder. */
  guint index; /* in the trace's `sources` */
  ThrInput *input;
  ThrTime time_offset; /* the user's, already added to every time in the trace */
  ThrTime end;         /* of its last entry or polled sample; whatever is still open ends here */
  ThrSchedulerEvents scheduler;
  const ThrSource *machine; /* whose tasks its events are of: itself, or the kernel that it was merged with */

  /* Set by the importer. */
  const char *format;   /* as `info` reports it; a static string */
  char *kernel_release; /* these three are NULL if the file does not say */
  char *architecture;   /* as `uname -m` prints it */
  char *clock;
  gboolean counts_ticks;  /* its times are ticks of no known length, and not nanoseconds */
  gboolean lacks_cpus;    /* it does not say where its events happened, so all are on CPU 0 */
  ThrTime end_spread;     /* its recorder may have stopped reading some CPUs this long before others */
  ThrNarrowing narrowing; /* as far as the file says */
  char state_letters[33]; /* see task-state.h; starts as that of current kernels */
  ThrCallTree *stacks;    /* finished; only of a file that has stacks but no events */
  ThrAppStore *app;       /* NULL unless it has events that programs recorded of themselves */
  gboolean lacks_kernel;  /* and no others */
  const ThrSourceClass *app_class; /* answers for those; its `finalize` frees `app` */
};

/* Allocates @size zeroed bytes that begin with a ThrSource. */
gpointer thr_source_new (const ThrSourceClass *class, gsize size, const char *format);
void thr_source_free (ThrSource *self);

static inline ThrTimeUnit
thr_source_get_time_unit (const ThrSource *self)
{
  return self->counts_ticks ? THR_UNIT_TICKS : THR_UNIT_NANOSECONDS;
}

/* NULL if the source has no name for @address. */
const char *thr_source_find_symbol (const ThrSource *self, guint64 address);

/* From the kernel's common_flags. */
static inline ThrContext
thr_context_from_flags (guint flags)
{
  enum
  {
    HARDIRQ = 0x08,
    SOFTIRQ = 0x10,
    NMI = 0x40
  };

  if (flags & (HARDIRQ | NMI))
    return THR_CONTEXT_IRQ;
  return flags & SOFTIRQ ? THR_CONTEXT_SOFTIRQ : THR_CONTEXT_TASK;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSource, thr_source_free)
