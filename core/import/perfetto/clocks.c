/* Ties each clock to the timeline through the snapshots that hold both, or through
 * a clock that is nearer to it. */

#include "core/import/perfetto/clocks.h"

#include "core/base/hash.h"
#include "core/base/order.h"
#include "core/import/perfetto/wire.h"

#define FIRST_PRIVATE_ID 64
#define LAST_PRIVATE_ID 127
#define MAX_HOPS 4
#define UNTIED G_MAXUINT

/* ftrace's own clocks have no id, so they get keys that no id gives. */
#define FTRACE_KEY(ftrace_clock) ((guint64) (ftrace_clock) << 32)
#define FTRACE_MONO_RAW 4

struct _ThrPerfettoClock
{
  guint64 key; /* the id, with the sequence's above it for a private clock */
  guint64 multiplier;
  gboolean is_incremental;
  guint64 latest; /* the last reading, in nanoseconds */
  guint n_hops;   /* from the timeline */
  GArray *steps;  /* Step by `from`; NULL if times are taken as they are */
};

/* From the reading `from` on, a clock is `via` with an offset. */
typedef struct
{
  guint64 from;
  guint64 to;
  const ThrPerfettoClock *via;
} Step;

typedef struct
{
  ThrPerfettoClock *clock; /* NULL ends a snapshot */
  guint64 nanoseconds;
} Reading;

struct _ThrPerfettoClocks
{
  GHashTable *by_key;
  GArray *readings;        /* of ClockSnapshot packets */
  GArray *bundle_readings; /* less exact, so they only tie what those leave untied */
  guint32 timeline_id;
  ThrPerfettoClock *recent;
};

static void
clock_free (gpointer data)
{
  ThrPerfettoClock *clock = data;

  g_clear_pointer (&clock->steps, g_array_unref);
  g_free (clock);
}

ThrPerfettoClocks *
thr_perfetto_clocks_new (void)
{
  ThrPerfettoClocks *self = g_new0 (ThrPerfettoClocks, 1);

  self->by_key = g_hash_table_new_full (thr_int64_hash, g_int64_equal, NULL, clock_free);
  self->readings = g_array_new (FALSE, TRUE, sizeof (Reading));
  self->bundle_readings = g_array_new (FALSE, TRUE, sizeof (Reading));
  return self;
}

void
thr_perfetto_clocks_free (ThrPerfettoClocks *self)
{
  g_hash_table_unref (self->by_key);
  g_array_unref (self->readings);
  g_array_unref (self->bundle_readings);
  g_free (self);
}

static ThrPerfettoClock *
get_by_key (ThrPerfettoClocks *self, guint64 key)
{
  ThrPerfettoClock *clock = self->recent != NULL && self->recent->key == key
                                ? self->recent
                                : g_hash_table_lookup (self->by_key, &key);

  if (clock == NULL)
    {
      clock = g_new (ThrPerfettoClock, 1);
      *clock = (ThrPerfettoClock){ .key = key, .multiplier = 1, .n_hops = UNTIED };
      g_hash_table_insert (self->by_key, &clock->key, clock);
    }
  return self->recent = clock;
}

static ThrPerfettoClock *
get_by_id (ThrPerfettoClocks *self, guint32 sequence_id, guint32 id)
{
  gboolean is_private = id >= FIRST_PRIVATE_ID && id <= LAST_PRIVATE_ID;

  return get_by_key (self, is_private ? (guint64) sequence_id << 32 | id : id);
}

gboolean
thr_perfetto_clocks_add_snapshot (ThrPerfettoClocks *self, guint32 sequence_id, ThrText snapshot)
{
  enum
  {
    CLOCKS = 1,
    PRIMARY_CLOCK = 2,
  };
  enum
  {
    ID = 1,
    TIMESTAMP,
    IS_INCREMENTAL,
    MULTIPLIER,
    N_FIELDS
  };
  ThrWire wire = thr_wire_make (snapshot);
  ThrWireField fields[N_FIELDS];
  ThrText message;

  if (self->timeline_id == 0)
    self->timeline_id = thr_wire_find (snapshot, PRIMARY_CLOCK).value;

  while (thr_wire_next_bytes (&wire, CLOCKS, &message))
    if (thr_wire_unpack (message, fields, N_FIELDS) && fields[TIMESTAMP].number != 0)
      {
        ThrPerfettoClock *clock = get_by_id (self, sequence_id, fields[ID].value);

        clock->multiplier = MAX (fields[MULTIPLIER].value, 1);
        clock->is_incremental = fields[IS_INCREMENTAL].value != 0;
        clock->latest = fields[TIMESTAMP].value * clock->multiplier;
        g_array_append_vals (self->readings, &(Reading){ clock, clock->latest }, 1);
      }

  g_array_set_size (self->readings, self->readings->len + 1);
  return thr_wire_is_at_end (&wire);
}

ThrPerfettoStamp
thr_perfetto_clocks_stamp (ThrPerfettoClocks *self, guint32 sequence_id, guint32 clock_id, guint64 timestamp)
{
  ThrPerfettoClock *clock = get_by_id (self, sequence_id, clock_id);

  clock->latest = timestamp * clock->multiplier + (clock->is_incremental ? clock->latest : 0);
  return (ThrPerfettoStamp){ clock, clock->latest };
}

ThrPerfettoStamp
thr_perfetto_clocks_read (ThrPerfettoClocks *self, guint32 clock_id, guint64 nanoseconds)
{
  return (ThrPerfettoStamp){ get_by_key (self, clock_id), nanoseconds };
}

guint32
thr_perfetto_clocks_get_default (const ThrPerfettoClocks *self)
{
  return self->timeline_id != 0 ? self->timeline_id : THR_PERFETTO_BOOTTIME;
}

const ThrPerfettoClock *
thr_perfetto_clocks_get_ftrace (ThrPerfettoClocks *self,
                                guint32 ftrace_clock,
                                guint64 ftrace_time,
                                guint64 boot_time)
{
  ThrPerfettoClock *boot = get_by_key (self, THR_PERFETTO_BOOTTIME);
  ThrPerfettoClock *clock;

  if (ftrace_clock == 0)
    return boot;

  clock = get_by_key (self, ftrace_clock == FTRACE_MONO_RAW ? THR_PERFETTO_MONOTONIC_RAW
                                                            : FTRACE_KEY (ftrace_clock));
  if (ftrace_time != 0 && boot_time != 0)
    {
      const Reading snapshot[] = { { clock, ftrace_time }, { boot, boot_time }, { NULL } };

      g_array_append_vals (self->bundle_readings, snapshot, G_N_ELEMENTS (snapshot));
    }
  return clock;
}

/* Ties the clocks of one snapshot that are no nearer than @n_hops to one that is. */
static void
tie_snapshot (const Reading *snapshot, guint n_hops)
{
  const Reading *anchor = snapshot;

  while (anchor->clock != NULL && anchor->clock->n_hops >= n_hops)
    anchor++;
  if (anchor->clock == NULL)
    return;

  for (const Reading *reading = snapshot; reading->clock != NULL; reading++)
    {
      ThrPerfettoClock *clock = reading->clock;
      Step step = { reading->nanoseconds, anchor->nanoseconds, anchor->clock };

      if (clock->n_hops < n_hops)
        continue;
      if (clock->steps == NULL)
        clock->steps = g_array_new (FALSE, FALSE, sizeof (Step));
      g_array_append_val (clock->steps, step);
      clock->n_hops = n_hops;
    }
}

static void
tie_snapshots (const GArray *readings, guint n_hops)
{
  for (guint i = 0; i < readings->len; i++)
    if (i == 0 || g_array_index (readings, Reading, i - 1).clock == NULL)
      tie_snapshot (&g_array_index (readings, Reading, i), n_hops);
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Step *) a)->from, ((const Step *) b)->from);
}

static void
sort_steps (gpointer key, gpointer value, gpointer data)
{
  ThrPerfettoClock *clock = value;

  if (clock->steps != NULL)
    g_array_sort (clock->steps, compare_steps);
}

static const char *const names[] = {
  [1] = "realtime", [2] = "realtime_coarse", [3] = "mono",  [4] = "mono_coarse", [5] = "mono_raw",
  [6] = "boot",     [9] = "x86-tsc",         [10] = "perf",
};

void
thr_perfetto_clocks_resolve (ThrPerfettoClocks *self, const char *preferred)
{
  self->timeline_id = thr_perfetto_clocks_get_default (self);
  for (guint i = 0; i < self->readings->len && preferred != NULL; i++)
    {
      const ThrPerfettoClock *clock = g_array_index (self->readings, Reading, i).clock;

      if (clock != NULL && clock->key < G_N_ELEMENTS (names) && g_strcmp0 (names[clock->key], preferred) == 0)
        self->timeline_id = clock->key;
    }
  get_by_key (self, self->timeline_id)->n_hops = 0;

  for (guint n_hops = 1; n_hops <= MAX_HOPS; n_hops++)
    tie_snapshots (self->readings, n_hops);
  tie_snapshots (self->bundle_readings, MAX_HOPS + 1);
  g_hash_table_foreach (self->by_key, sort_steps, NULL);
}

const char *
thr_perfetto_clocks_get_timeline_name (const ThrPerfettoClocks *self)
{
  return self->timeline_id < G_N_ELEMENTS (names) ? names[self->timeline_id] : NULL;
}

gboolean
thr_perfetto_clock_is_adrift (const ThrPerfettoClock *self)
{
  return self->n_hops == UNTIED && self->key != THR_PERFETTO_BOOTTIME;
}

gboolean
thr_perfetto_clock_needs_conversion (const ThrPerfettoClock *self)
{
  return self->steps != NULL;
}

static gboolean
step_is_at_or_before (gconstpointer steps, guint32 index, gint64 nanoseconds)
{
  return ((const Step *) steps)[index].from <= (guint64) nanoseconds;
}

/* The last step that is not after @nanoseconds, else the first. */
static const Step *
find_step (const GArray *steps, guint64 nanoseconds)
{
  guint next = thr_bisect (steps->data, 1, steps->len, (gint64) nanoseconds, step_is_at_or_before);

  return &g_array_index (steps, Step, next - 1);
}

ThrTime
thr_perfetto_stamp_convert_with_reach (ThrPerfettoStamp stamp, guint64 *reach)
{
  *reach = G_MAXUINT64;
  while (stamp.clock->steps != NULL)
    {
      const GArray *steps = stamp.clock->steps;
      const Step *step = find_step (steps, stamp.nanoseconds);

      if (step < &g_array_index (steps, Step, steps->len - 1))
        *reach = MIN (*reach, step[1].from - stamp.nanoseconds);
      stamp = (ThrPerfettoStamp){ step->via, stamp.nanoseconds - step->from + step->to };
    }
  *reach = MIN (*reach, THR_TIME_MAX - MIN (stamp.nanoseconds, THR_TIME_MAX));
  return CLAMP ((ThrTime) stamp.nanoseconds, 0, THR_TIME_MAX);
}

ThrTime
thr_perfetto_stamp_convert (ThrPerfettoStamp stamp)
{
  return thr_perfetto_stamp_convert_with_reach (stamp, &(guint64){ 0 });
}
