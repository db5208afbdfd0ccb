/* Slices by name, and the slices of the kernel's own work. */

#include "core/analysis/explain/findings.h"
#include "tests/core/track/test-tracks.h"

/* Twenty frames of 1 ms, every 10 ms. The frame @slow takes 8 ms, and the frame @late starts 6 ms late. */
static ThrTracks *
make_frames (int slow, int late)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  for (int i = 0; i < 20; i++)
    {
      int start = 10 + 10 * i + (i == late ? 6 : 0);

      g_string_append_printf (lines, "%d000000 0 7 print buf=B|7|frame #%d\n%d000000 0 7 print buf=E\n",
                              start, i, start + (i == slow ? 8 : 1));
    }
  g_string_append (lines, "300000000 0 7 print buf=B|7|sha256\n300000001 0 7 print buf=E\n");
  return thr_test_tracks_new (lines->str);
}

static void
test_groups (void)
{
  g_autoptr (ThrTracks) tracks = make_frames (3, 9);
  g_autoptr (ThrSliceRanking) ranking =
      thr_slice_ranking_new (&(ThrSliceQuery){ tracks, G_MININT64, G_MAXINT64 }, NULL, NULL);
  g_autoptr (ThrSliceCases) longest = thr_slice_cases_new (ranking, &(ThrSliceCaseQuery){ 0, 2 }, NULL, NULL);
  g_autoptr (ThrSliceCases) late =
      thr_slice_cases_new (ranking, &(ThrSliceCaseQuery){ 0, 9, .are_late_starts = TRUE }, NULL, NULL);
  const ThrSliceGroup *frames = thr_slice_ranking_get (ranking, 0);

  g_assert_cmpuint (ranking->groups->len, ==, 2);
  g_assert_cmpstr (frames->name, ==, "frame");
  g_assert_cmpstr (thr_slice_ranking_get (ranking, 1)->name, ==, "sha256");
  g_assert_true (frames->durations.count == 20 && frames->durations.p50 == THR_NS_PER_MS
                 && frames->durations.max == 8 * THR_NS_PER_MS);
  g_assert_true (frames->period == 10 * THR_NS_PER_MS && frames->n_late == 1);

  g_assert_true (longest->worst->len == 2 && longest->histogram.total == 20);
  g_assert_cmpstr (thr_slice_ref_get (thr_subject_for_case (longest, 0).slice).name, ==, "frame #3");
  g_assert_cmpuint (late->worst->len, ==, 1);
  g_assert_cmpint (thr_subject_for_case (late, 0).from, ==, 100 * THR_NS_PER_MS);
  g_assert_cmpint (thr_subject_for_case (late, 0).to, ==, 106 * THR_NS_PER_MS);
}

static void
test_overlap (void)
{
  g_autoptr (ThrTracks) tracks = make_frames (3, -1);
  g_autoptr (ThrSliceRanking) ranking =
      thr_slice_ranking_new (&(ThrSliceQuery){ tracks, 47 * THR_NS_PER_MS, 60 * THR_NS_PER_MS }, NULL, NULL);

  g_assert_cmpuint (thr_slice_ranking_get (ranking, 0)->durations.count, ==, 2);
  g_assert_cmpint (thr_slice_ranking_get (ranking, 0)->durations.max, ==, 8 * THR_NS_PER_MS);
}

static void
test_first_is_no_finding (void)
{
  for (int slow = 0; slow < 2; slow++)
    {
      g_autoptr (ThrTracks) tracks = make_frames (slow, -1);
      g_autoptr (GArray) findings =
          thr_findings_find (&(ThrFindingsQuery){ tracks, G_MININT64, G_MAXINT64 }, NULL, NULL);

      g_assert_cmpuint (findings->len, ==, slow);
    }
}

static void
test_kernel_work (void)
{
  g_autoptr (ThrTracks) tracks =
      thr_test_tracks_new ("10 0 7 block_rq_issue dev=8388608 sector=8 nr_sector=8 rwbs=RS\n"
                           "11 0 7 block_rq_issue dev=8388608 sector=0 nr_sector=0 rwbs=FF\n"
                           "12 1 8 workqueue_execute_start function=flush\n"
                           "13 1 8 contention_begin flags=2 common_flags=0\n"
                           "14 1 8 contention_begin flags=1 common_flags=8\n"
                           "15 1 8 contention_end ret=0 common_flags=8\n"
                           "16 1 8 contention_end ret=0 common_flags=0\n"
                           "17 1 8 workqueue_execute_end\n"
                           "20 1 0 block_rq_complete dev=8388608 sector=-1 nr_sector=0\n"
                           "30 1 0 block_rq_complete dev=8388608 sector=8 nr_sector=8\n");
  g_autoptr (ThrSliceRanking) ranking =
      thr_slice_ranking_new (&(ThrSliceQuery){ tracks, G_MININT64, G_MAXINT64 }, NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < ranking->groups->len; i++)
    {
      const ThrSliceGroup *group = thr_slice_ranking_get (ranking, i);

      g_string_append_printf (text, "%s %s %d, ", group->class->category, group->name,
                              (int) group->durations.total);
    }
  g_assert_cmpstr (text->str, ==, "block read 20, block flush 9, work flush 5, lock rwsem 3, ");
  g_assert_cmpstr (thr_slice_ranking_get (ranking, 0)->longest.track->name, ==, "block 8,0");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/slices/groups", test_groups);
  g_test_add_func ("/slices/overlap", test_overlap);
  g_test_add_func ("/slices/first-is-no-finding", test_first_is_no_finding);
  g_test_add_func ("/slices/kernel-work", test_kernel_work);
  return g_test_run ();
}
