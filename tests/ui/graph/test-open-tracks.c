/* A kind of track that the product does not know, from events that have no CPU, is a track like any other. */

#include "core/access/column.h"
#include "core/analysis/comparison.h"
#include "core/analysis/statistics.h"
#include "tests/core/statistics/tables.h"
#include "ui/details/bar-details.h"
#include "ui/graph/track-lanes.h"

/* A request is logged when it ends, with when it began. Each leads to the next. */
static const char lines[] = "100 0 0 sched/sched_switch prev_state=R next_comm=server next_pid=7\n"
                            "300 -1 7 app/request queue=disk began=200 size=4096\n"
                            "500 -1 8 app/request queue=net began=250 size=64\n"
                            "900 0 7 sched/sched_switch prev_state=S next_comm=swapper next_pid=0\n";

static const ThrTrackClass request_track = {
  "request", "request", "Request", THR_IN_OWN_LANE, 1000, .has_own_times = TRUE, .has_arguments = TRUE
};

typedef struct
{
  ThrTracker parent;
  ThrSliceBuilder *last_track;
  ThrSliceHandle last;
} RequestTracker;

static void
on_request (ThrTracker *tracker, const ThrEvent *event)
{
  RequestTracker *self = (RequestTracker *) tracker;
  ThrOwner owner = thr_owner_for_process (tracker->trace, event->type->source, 7, event->time);
  ThrText queue = thr_event_get_text (event, 0, tracker->scratch);
  ThrTime began = thr_event_get_int (event, 1, 0);
  ThrSliceBuilder *parent = self->last_track != NULL
                                ? self->last_track
                                : thr_tracker_add_slices (tracker, &request_track, &owner, THR_TEXT ("io"));
  ThrSliceBuilder *track = thr_tracker_add_child (tracker, &request_track, parent, queue);

  /* Depth 2, so that the rows above it have to be closed up. */
  thr_slice_builder_open (track, 2, thr_tracker_get_name_id (tracker, queue), event->entry);
  thr_slice_builder_close (track, 2, THR_SLICE_CLOSED, event->entry);
  thr_slice_builder_set_times (track, 2, began, event->time - began);
  if (self->last_track != NULL)
    thr_tracker_add_flow (tracker, self->last, thr_slice_builder_get_handle (track, 2));
  self->last_track = track;
  self->last = thr_slice_builder_get_handle (track, 2);
}

static ThrTracks *
new_tracks (void)
{
  static const ThrSubscription subscriptions[] = { { "request", on_request, { "queue", "began" } },
                                                   { NULL } };
  static const ThrTrackerClass tracker = { THR_TRACKS_MARKERS, subscriptions, sizeof (RequestTracker) };
  static const ThrTrackerClass *const trackers[] = { &tracker, NULL };
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);

  return thr_tracks_new_with (trace, trackers, THR_TRACKS_ALL, NULL, NULL, NULL);
}

static void
test_parents_and_times (void)
{
  g_autoptr (ThrTracks) tracks = new_tracks ();
  const ThrSliceTrack *disk = tracks->slices->pdata[0], *net = tracks->slices->pdata[1];

  g_assert_cmpuint (tracks->slices->len, ==, 2);
  g_assert_cmpstr (net->name, ==, "io / disk / net");
  g_assert_true (disk->parent == NULL && net->parent == disk);
  g_assert_cmpuint (thr_slice_track_find (net, 0, 260, 0), ==, 0);
  g_assert_cmpuint (thr_slice_track_find (net, 0, 240, 0), ==, THR_SLICE_NONE);
}

static void
test_tables (void)
{
  g_autoptr (ThrTracks) tracks = new_tracks ();
  g_autoptr (ThrDigest) digest = thr_digest_new (tracks, G_MININT64, G_MAXINT64, NULL, NULL);

  assert_rows (compute (&thr_slice_statistic, tracks, 0, 1000), "name category total",
               "net request 250\ndisk request 100\n");
  assert_rows (compute (&thr_cpu_statistic, tracks, 0, 1000), "cpu", "0\n");
  g_assert_cmpuint (digest->slices->len, ==, 2);
}

static void
assert_facts (const ThrTracks *tracks, ThrEntryId entry, const char *expected)
{
  g_autoptr (ThrHit) bar = thr_hit_new (NULL, THR_UNIT_NANOSECONDS);
  g_autoptr (ThrHit) facts = thr_hit_new (NULL, THR_UNIT_NANOSECONDS);
  g_autoptr (GString) text = g_string_new (NULL);

  bar->slice = thr_tracks_find_begun_by (tracks, entry);
  thr_bar_describe (tracks, bar, facts);
  for (guint i = 0; i < facts->facts->len; i++)
    g_string_append_printf (text, "%s: %s|", g_array_index (facts->facts, ThrHitFact, i).label,
                            g_array_index (facts->facts, ThrHitFact, i).value);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_arguments_and_flows (void)
{
  g_autoptr (ThrTracks) tracks = new_tracks ();

  assert_facts (tracks, 1, "Leads to: net (250 ns) · Process 7|Arguments: queue=disk\nbegan=200\nsize=4096|");
  assert_facts (tracks, 2,
                "Follows from: disk (100 ns) · Process 7|Arguments: queue=net\nbegan=250\nsize=64|");
}

static void
test_no_cpu (void)
{
  g_autoptr (ThrTracks) tracks = new_tracks ();
  ThrTrace *trace = tracks->trace;
  g_autoptr (ThrColumn) cpu = thr_column_new (trace, THR_COLUMN_CPU);
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make (trace, 1);

  g_assert_cmpuint (thr_trace_count_cpus (trace), ==, 1);
  g_assert_cmpint (thr_column_get_value (cpu, &cursor).kind, ==, THR_VALUE_NONE);
  g_assert_cmpuint (trace->cpus[thr_trace_get_entry_cpu (trace, 1)].runs.length, ==, 0);

  /* They say nothing of who ran where, so they contradict no switch. */
  g_assert_cmpuint (trace->warnings->len, ==, 0);
  assert_rows (compute (&thr_task_statistic, tracks, 0, 1000), "tid running", "7 800\n");
}

static void
test_lanes (void)
{
  g_autoptr (ThrTracks) tracks = new_tracks ();
  g_autoptr (ThrLaneModel) model = thr_lane_model_new ();
  g_autofree ThrLane **cpu_lanes = thr_track_lanes_add_cpus (model, tracks->trace);
  ThrTrackLanes *lanes;

  g_assert_cmpuint (thr_lane_model_count (model), ==, 2);
  lanes = thr_track_lanes_new (model, tracks, cpu_lanes);
  g_assert_true (thr_track_lanes_make (lanes, NULL, NULL));
  g_free (thr_track_lanes_finish (lanes));
  thr_track_lanes_free (lanes);
  g_assert_true (thr_lane_model_find (model, "0/request/io / disk / net#7")->shown);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/open-tracks/parents-and-times", test_parents_and_times);
  g_test_add_func ("/open-tracks/tables", test_tables);
  g_test_add_func ("/open-tracks/arguments-and-flows", test_arguments_and_flows);
  g_test_add_func ("/open-tracks/no-cpu", test_no_cpu);
  g_test_add_func ("/open-tracks/lanes", test_lanes);
  return g_test_run ();
}
