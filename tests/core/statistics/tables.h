/* Reading tables by the keys that scripts use. */

#pragma once

#include "core/analysis/statistics.h"
#include "tests/core/track/test-tracks.h"

static inline ThrTable *
compute (const ThrStatistic *statistic, const ThrTracks *tracks, ThrTime from, ThrTime to)
{
  return thr_statistic_compute (statistic, &(ThrStatisticsQuery){ tracks, from, to }, NULL, NULL);
}

/* Of a column that is stored, not computed. */
static inline ThrValue
get_cell (const ThrTable *table, guint row, const char *key)
{
  g_auto (ThrRowReader) reader = thr_row_reader_start (table);

  thr_row_reader_seek (&reader, row);
  for (guint i = 0; i < table->layout->n_columns; i++)
    if (g_strcmp0 (table->layout->columns[i].key, key) == 0)
      return thr_row_reader_get_cell (&reader, &table->layout->columns[i]).value;
  g_error ("There is no column %s", key);
}

/* The cells that @keys names, with spaces between both; a line for each row, and - for no value. */
static inline char *
format_rows (const ThrTable *table, const char *keys)
{
  g_auto (GStrv) columns = g_strsplit (keys, " ", -1);
  GString *text = g_string_new (NULL);

  for (guint row = 0; row < table->rows->len; row++)
    for (GStrv key = columns; *key != NULL; key++)
      {
        ThrValue value = get_cell (table, row, *key);

        if (value.kind == THR_VALUE_REAL)
          g_string_append_printf (text, "%g", value.as_real);
        else if (value.kind == THR_VALUE_NONE)
          g_string_append_c (text, '-');
        else
          thr_value_append (&value, text);
        g_string_append_c (text, key[1] != NULL ? ' ' : '\n');
      }
  return g_string_free (text, FALSE);
}

/* Takes @new_table. */
#define assert_rows(new_table, keys, expected)                                                               \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autoptr (ThrTable) asserted = (new_table);                                                             \
    g_autofree char *rows = format_rows (asserted, (keys));                                                  \
                                                                                                             \
    g_assert_cmpstr (rows, ==, (expected));                                                                  \
  }                                                                                                          \
  G_STMT_END

#define SWITCH(when, prev, state, next, name)                                                                \
  when " " #prev " sched/sched_switch prev_state=" state " next_comm=" name " next_pid=" #next "\n"
#define WAKING(when, pid) when " 0 sched/sched_waking pid=" #pid "\n"
#define MARK(when, text) when " 7 print buf=" text "\n"
