/* Recordings of real kernels, in which a program made one slice slow in a known way. */

#include "core/analysis/explain/findings.h"
#include "tests/support/test-trace.h"

typedef struct
{
  const char *slice;
  ThrCauseKind kind;
  const char *task;
  guint n_via;
  const char *held_by;
  const char *summary; /* a glob */
  const char *only_in; /* or NULL for both files */
} Case;

static const Case cases[] = {
  { "inversion", THR_CAUSE_INVERSION, "holder", 0, "middle",
    "Priority inversion: * inversion * (RT 80) waited on the futex 0x* while holder * (RT 10) waited for CPU 1, behind middle * (RT 50)." },
  { "inheritance", THR_CAUSE_RUNNING, "holder", 0, NULL,
    "* while holder * ran, at a priority lent by inheritance *" },
  { "chain", THR_CAUSE_RUNNING, "stage-4", 3, NULL,
    "* in read (pipe_read), through stage-1 *, stage-2 *, stage-3 *, while stage-4 * ran." },
  { "disk", THR_CAUSE_BLOCK_IO, "disk", 0, NULL, "* block I/O on device 254,1 at sector 800 in pread64." },
  { "faults", THR_CAUSE_RUNNING, "faults", 0, NULL, "* ran, with 3072 page faults." },
  { "preemption", THR_CAUSE_CPU_WAIT, "preemption", 0, "neighbour",
    "* waited for CPU 0, behind neighbour *" },
  { "mapping", THR_CAUSE_RUNNING, "mapper", 0, NULL,
    "* a kernel lock (mmap_lock) in mmap while mapper * ran in mmap." },
  { "budget", THR_CAUSE_THROTTLED, "budget", 0, "starved",
    "* throttled by the real-time budget, after rt-spender * had run for *" },
  { "quota", THR_CAUSE_THROTTLED, "quota", 0, NULL,
    "* throttled by its cgroup’s CPU quota, after spender * had run for *" },

  /* A real-time kernel runs an ordinary task's timer in a thread, which the neighbour starves. */
  { "oversleep", THR_CAUSE_CPU_WAIT, "oversleep", 0, "neighbour", "* behind neighbour *", "ordinary" },
  { "oversleep", THR_CAUSE_TIMER, "oversleep", 0, NULL, "* the timer fired 7?.??? ms late.", "real-time" },
};

static void
check_case (ThrTracks *tracks, const Case *self)
{
  const ThrTask *tasks = tracks->trace->tasks;
  g_autoptr (ThrSliceRanking) ranking = thr_slice_ranking_new (
      &(ThrSliceQuery){ tracks, G_MININT64, G_MAXINT64, .name = self->slice }, NULL, NULL);
  ThrSubject subject =
      thr_subject_for_slice (ranking->query.tracks, thr_slice_ranking_get (ranking, 0)->longest);
  g_autoptr (ThrExplanation) explanation = thr_explanation_new (tracks, &subject, NULL, NULL);
  g_autoptr (ThrAccount) account = thr_account_new (explanation);
  g_autofree char *summary = thr_phrase_to_text (account->summary);
  const ThrCause *cause = thr_explanation_get_cause (explanation, 0);
  g_autoptr (GArray) via = thr_explanation_list_via (explanation, cause);
  g_autoptr (GArray) findings = thr_findings_find (
      &(ThrFindingsQuery){ tracks, subject.from - 100 * THR_NS_PER_MS, subject.to + 50 * THR_NS_PER_MS },
      NULL, NULL);
  gboolean is_found = FALSE;

  if (!g_pattern_match_simple (self->summary, summary))
    g_assert_cmpstr (summary, ==, self->summary);
  g_assert_cmpint (cause->kind, ==, self->kind);
  g_assert_cmpstr (tasks[cause->task].name, ==, self->task);
  g_assert_cmpuint (via->len, ==, self->n_via);
  g_assert_cmpint (cause->duration, >, (subject.to - subject.from) / 2);
  if (self->held_by != NULL)
    g_assert_cmpstr (tasks[cause->held_by->task].name, ==, self->held_by);

  for (guint i = 0; i < MIN (findings->len, 3); i++)
    is_found |= thr_subject_equal (&g_array_index (findings, ThrFinding, i).subject, &subject);
  g_assert_true (is_found);
}

static void
test_recording (gconstpointer kernel)
{
  g_autofree char *name = g_strdup_printf ("causes/%s.dat", (const char *) kernel);
  g_autoptr (ThrTrace) trace = thr_test_load (name);
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);

  for (const Case *self = cases; self < cases + G_N_ELEMENTS (cases); self++)
    if (self->only_in == NULL || g_str_equal (self->only_in, kernel))
      {
        g_test_message ("%s", self->slice);
        check_case (tracks, self);
      }
}

/* The rounds before the slow one, with the start of the program. */
static void
test_healthy (void)
{
  g_autoptr (ThrTrace) trace = thr_test_load ("causes/ordinary.dat");
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);
  g_autoptr (ThrSliceRanking) ranking = thr_slice_ranking_new (
      &(ThrSliceQuery){ tracks, G_MININT64, G_MAXINT64, .name = "inversion" }, NULL, NULL);
  ThrTime slow = thr_slice_ref_get (thr_slice_ranking_get (ranking, 0)->longest).start;
  g_autoptr (GArray) findings =
      thr_findings_find (&(ThrFindingsQuery){ tracks, G_MININT64, slow }, NULL, NULL);

  g_assert_cmpstr (findings->len > 0 ? g_array_index (findings, ThrFinding, 0).title : NULL, ==, NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/planted/ordinary", "ordinary", test_recording);
  g_test_add_data_func ("/planted/real-time", "real-time", test_recording);
  g_test_add_func ("/planted/healthy", test_healthy);
  return g_test_run ();
}
