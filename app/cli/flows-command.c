/* thresher-cli flows: the arrows from one slice to another. */

#include "app/cli/commands.h"
#include "app/cli/table-printer.h"
#include "core/track/tracks.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrFlow flow;
  ThrSlice from, to;
} Row;

static ThrCell
write_end (ThrSliceRef ref, const ThrSlice *slice, GString *text)
{
  ThrJson json = { text };

  thr_json_begin_object (&json, NULL);
  thr_json_string (&json, "name", slice->name);
  thr_json_int (&json, "ts", slice->start);
  thr_json_pid (&json, "tid", thr_trace_get_entry_task (ref.track->trace, slice->start_entry)->pid);
  thr_json_int (&json, "source", ref.track->owner.source->index);
  thr_json_end_object (&json);
  return thr_cell_from_text (text->str);
}

static ThrCell
compute_from (gconstpointer row, GString *text)
{
  return write_end (((const Row *) row)->flow.from, &((const Row *) row)->from, text);
}

static ThrCell
compute_to (gconstpointer row, GString *text)
{
  return write_end (((const Row *) row)->flow.to, &((const Row *) row)->to, text);
}

static const ThrTableColumn columns[] = {
  { "from", NULL, THR_CELL_JSON, .compute = compute_from },
  { "to", NULL, THR_CELL_JSON, .compute = compute_to },
  { NULL, N_ ("Start"), THR_CELL_TIME, offsetof (Row, from.start), .width = 16 },
  { NULL, N_ ("Slice"), THR_CELL_TEXT, offsetof (Row, from.name), .width = 32 },
  /* Translators: a heading, for when the slice that a flow leads to starts. */
  { NULL, N_ ("Arrival"), THR_CELL_TIME, offsetof (Row, to.start), .width = 16 },
  { NULL, N_ ("Leads to"), THR_CELL_TEXT, offsetof (Row, to.name) },
};

static const ThrTableLayout layout = { "flows", N_ ("Flows"), N_ ("The trace has no flows"),
                                       THR_TABLE_COLUMNS (columns, Row), .is_stream = TRUE };

static void
fill_row (gpointer tracks, guint index, gpointer row)
{
  ThrFlow flow = g_array_index (((ThrTracks *) tracks)->flows, ThrFlow, index);

  *(Row *) row = (Row){ flow, thr_slice_ref_get (flow.from), thr_slice_ref_get (flow.to) };
}

static ThrTable *
make_table (ThrTracks *tracks, GError **error)
{
  return thr_table_new_on_demand (&layout, tracks->trace->time_unit, tracks->flows->len, fill_row, tracks,
                                  NULL);
}

ThrExitStatus
thr_flows_command (ThrInvocation *invocation)
{
  return thr_table_printer_run (invocation, THR_TRACKS_MARKERS | THR_TRACKS_ANDROID, make_table);
}
