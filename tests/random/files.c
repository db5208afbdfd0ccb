/* The files that the random user opens and records over. */

#include "tests/random/user.h"

/* The first few, which have the most to show, are in every round. */
#define N_CONSTANT_FILES 3

static const char *const traces[] = {
  "small.dat",
  "perfetto/v49-lost-events.pftrace",
  "stacks/perf_system_wide.perf",
  "instances-no-symbols.dat",
  "lost-no-symbols.dat",
  "perfetto/v58-zstd.pftrace",
  "stacks/folded_basic.folded",
  "stacks/folded_differential.folded",
  "stacks/perf_no_time.perf",
  "text/cases/atrace_async.txt",
  "text/cases/atrace_unbalanced.txt",
  "text/cases/counter_cpu_frequency.txt",
  "text/cases/ftrace_clock_counter.txt",
  "text/cases/ftrace_comm_punctuation.txt",
  "text/cases/ftrace_graph_abstime.txt",
  "text/cases/ftrace_header_only.txt",
  "text/cases/ftrace_stack_trace.txt",
  "text/cases/refuse_prose.txt",
  "text/small-kernel.txt.gz",
};

static const char *const inputs[THR_N_RANDOM_FILES] = { "a", "b", "c", "d", "e", "f", "g", "<h> & _h_" };
static const char *const outputs[] = { "saved-1", "saved-2", "no-folder/saved" };

static void
write_file (ThrRandomUser *user, const char *name, const char *trace, gboolean damaged)
{
  g_autofree char *bytes = NULL;
  gsize size;

  g_test_message ("write %s: %s%s", name, trace, damaged ? ", damaged" : "");
  g_assert_true (g_file_get_contents (thr_test_get_data_path (trace), &bytes, &size, NULL));
  if (damaged)
    {
      size = size / 2 + thr_random_below (user, size / 2);
      for (guint i = 0; i < 8; i++)
        bytes[thr_random_below (user, size)] = (char) thr_random_below (user, 256);
    }

  /* In place, as a recorder would. */
  g_assert_true (g_file_set_contents_full (name, bytes, size, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

void
thr_random_write_files (ThrRandomUser *user)
{
  for (guint i = 0; i < THR_N_RANDOM_FILES; i++)
    if (i < N_CONSTANT_FILES)
      write_file (user, inputs[i], traces[i], FALSE);
    else
      write_file (user, inputs[i], thr_random_pick (user, traces), thr_random_below (user, 3) == 0);
}

const char *
thr_random_pick_output (ThrRandomUser *user)
{
  return thr_random_pick (user, outputs);
}

const char *
thr_random_pick_file (ThrRandomUser *user)
{
  guint kind = thr_random_below (user, 10);

  if (kind == 0)
    return thr_random_pick_output (user);
  return inputs[thr_random_below (user, kind < 5 ? N_CONSTANT_FILES : THR_N_RANDOM_FILES)];
}

void
thr_random_open (ThrRandomUser *user)
{
  g_autoptr (ThrSession) session = thr_session_new ();
  guint n_files = thr_random_below (user, 4) == 0 ? 2 : 1;

  for (guint i = 0; i < n_files; i++)
    {
      const char *name = thr_random_pick_file (user);

      g_test_message ("open %s", name);
      thr_session_add_file (session, name, 0);
    }
  thr_window_open (user->window, session);
}

void
thr_random_overwrite_file (ThrRandomUser *user)
{
  const char *name = thr_random_pick (user, inputs);

  write_file (user, name, thr_random_pick (user, traces), g_rand_boolean (user->random));
}
