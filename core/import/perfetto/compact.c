/* Reads the arrays of a CompactSched side by side. */

#include "core/import/perfetto/compact.h"

#define NAMES 5
#define WAKING_FLAGS 12

/* In one bundle. An event that needs a later one is damaged. */
#define MAX_NAMES 65536

typedef enum
{
  COLUMN_TIME,
  COLUMN_PID,
  COLUMN_PRIORITY,
  COLUMN_NAME,
  COLUMN_DETAIL, /* a switch's prev_state, or a waking's target_cpu */
  N_COLUMNS
} Column;

static const guint32 switch_columns[N_COLUMNS] = { THR_PERFETTO_COMPACT_SWITCH_TIMES, 3, 4, 6,
                                                   THR_PERFETTO_COMPACT_SWITCH_STATES };
static const guint32 waking_columns[N_COLUMNS] = { THR_PERFETTO_COMPACT_WAKING_TIMES, 8, 10, 11, 9 };

static GArray *
read_names (ThrText compact)
{
  GArray *names = g_array_new (FALSE, FALSE, sizeof (ThrText));
  ThrWire wire = thr_wire_make (compact);
  ThrText name;

  while (names->len < MAX_NAMES && thr_wire_next_bytes (&wire, NAMES, &name))
    g_array_append_val (names, name);
  return names;
}

/* Returns how many columns had another value. */
static inline guint
read_row (ThrWireNumbers *columns, guint64 *row)
{
  guint count = 0;

  for (Column column = 0; column < N_COLUMNS; column++)
    count += thr_wire_numbers_next (&columns[column], &row[column]);
  return count;
}

static guint64
store_switch (ThrPerfettoMentions *mentions, const guint64 *row, ThrText name)
{
  guint32 next = thr_perfetto_mentions_add (mentions, (gint32) row[COLUMN_PID], (gint32) row[COLUMN_PRIORITY],
                                            (gint64) row[COLUMN_DETAIL], name);

  return thr_perfetto_switch_make_locator (THR_PERFETTO_MENTION_NONE, next);
}

static guint64
store_waking (ThrPerfettoMentions *mentions, const guint64 *row, ThrText name, ThrWireNumbers *all_flags)
{
  guint32 task =
      thr_perfetto_mentions_add (mentions, (gint32) row[COLUMN_PID], (gint32) row[COLUMN_PRIORITY], 0, name);
  guint64 flags = 0;
  gboolean has_flags = thr_wire_numbers_next (all_flags, &flags);

  return thr_perfetto_wakeup_make_locator (
      task, (ThrPerfettoWakeupDetails){
                .target_cpu = (gint16) row[COLUMN_DETAIL], .flags = flags, .has_flags = has_flags });
}

gboolean
thr_perfetto_compact_decode (ThrText compact,
                             ThrPerfettoListKind kind,
                             ThrPerfettoMentions *mentions,
                             ThrPerfettoList *list)
{
  g_autoptr (GArray) names = read_names (compact);
  gboolean is_switches = kind == THR_PERFETTO_COMPACT_SWITCHES;
  ThrWireNumbers flags = thr_wire_numbers_make (compact, WAKING_FLAGS);
  ThrWireNumbers columns[N_COLUMNS];
  guint64 row[N_COLUMNS];
  guint64 time = 0;
  guint n_values;

  for (Column column = 0; column < N_COLUMNS; column++)
    columns[column] =
        thr_wire_numbers_make (compact, is_switches ? switch_columns[column] : waking_columns[column]);

  while ((n_values = read_row (columns, row)) == N_COLUMNS)
    {
      ThrText name;

      time += row[COLUMN_TIME];
      if (time > THR_TIME_MAX || row[COLUMN_NAME] >= names->len)
        return FALSE;

      name = g_array_index (names, ThrText, row[COLUMN_NAME]);
      list->events[list->length++] = (ThrPerfettoEvent){
        .time = (ThrTime) time,
        .locator =
            is_switches ? store_switch (mentions, row, name) : store_waking (mentions, row, name, &flags),
      };
    }
  return n_values == 0 && thr_wire_is_at_end (&columns[COLUMN_TIME].message);
}
