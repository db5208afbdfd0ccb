/* The user's side of a recording, against a mock helper. The real one is tested in tests/guest. */

#include "core/base/error.h"
#include "core/recorder/connection.h"
#include "core/recorder/recorder.h"
#include "core/recorder/user.h"
#include "core/session/loader.h"
#include "tests/core/dat/checks.h"
#include "tests/support/wait.h"

#include <sys/stat.h>

typedef struct
{
  const char *fault; /* for the mock */
  const char *command;
  void (*end) (ThrRecorder *recorder); /* called once the first event has arrived */
  guint n_events;                      /* 0 if the older file must stay */
  const char *message;
  const char *flag; /* of the recipe */
} Case;

static char *
make_helper (const char *fault)
{
  g_autofree char *script =
      g_shell_quote (g_test_get_filename (G_TEST_DIST, "core/recorder/mock-helper.py", NULL));

  return g_strdup_printf ("python3 %s %s", script, fault);
}

typedef struct
{
  ThrRecorder *recorder;
  GError **error;
} Recording;

static gboolean
record (gpointer data, ThrJob *job, GError **error)
{
  const Recording *recording = data;

  thr_recorder_run (recording->recorder, job, recording->error);
  return TRUE;
}

static void
test_case (gconstpointer data)
{
  static const ThrJobClass class = { record };
  const Case *self = data;
  const char *path = thr_test_dat_create_file ();
  g_autofree char *helper = make_helper (self->fault);
  g_autoptr (ThrRecorder) recorder = NULL;
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *contents = NULL;
  ThrRecipe *recipe = thr_recipe_new ();
  ThrJob *job = NULL;
  Recording recording;
  struct stat status;

  g_assert_true (g_file_set_contents (path, "older", -1, NULL));
  g_assert_cmpint (chmod (path, 0666), ==, 0);
  g_assert_true (thr_recipe_set (recipe, "output", path, NULL)
                 && thr_recipe_set (recipe, "helper", helper, NULL));
  g_assert_true (self->flag == NULL || thr_recipe_set (recipe, self->flag, NULL, NULL));
  g_assert_true (self->command == NULL || g_shell_parse_argv (self->command, NULL, &recipe->command, NULL));

  recorder = thr_recorder_new (recipe, THR_RIGHTS_OWN);
  recording = (Recording){ recorder, &error };
  thr_job_start (&job, NULL, &class, &recording);
  if (self->end != NULL)
    {
      thr_test_wait_until (thr_recorder_get_status (recorder).n_lost > 0);
      self->end (recorder);
    }
  thr_test_wait_until (job == NULL);

  if (self->message == NULL)
    g_assert_no_error (error);
  else
    g_assert_nonnull (strstr (error->message, self->message));

  g_assert_cmpint (thr_recorder_get_status (recorder).phase == THR_RECORDER_SAVED, ==, self->n_events > 0);
  if (self->n_events == 0)
    {
      g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
      g_assert_cmpstr (contents, ==, "older");
      return;
    }

  g_assert_cmpint (stat (path, &status), ==, 0);
  g_assert_cmpuint (status.st_mode & 0777, ==, 0600);

  trace = thr_load_file (path, NULL, NULL);
  g_assert_cmpuint (trace->entries.length, ==, self->n_events);
  g_assert_cmpuint (trace->warnings->len, ==, 0);
}

static void
test_offer (void)
{
  g_autofree char *helper = make_helper ("");
  g_autoptr (ThrOffer) offer = thr_offer_fetch (helper, THR_RIGHTS_OWN, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (g_strv_length (offer->events), ==, 4);
  g_assert_cmpstrv (offer->tracers, ((const char *[]){ "function", NULL }));

  g_assert_null (thr_offer_fetch ("sh -c 'exit 9'", THR_RIGHTS_OWN, NULL, &error));
  g_assert_nonnull (strstr (error->message, "status 9"));
}

static void
test_users (void)
{
  g_autoptr (ThrUser) by_name = thr_user_find ("root", NULL);
  g_autoptr (ThrUser) by_number = thr_user_find ("0", NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (by_name->uid, ==, 0);
  g_assert_cmpint (by_name->n_groups, >, 0);
  g_assert_cmpstr (by_number->name, ==, "root");
  g_assert_null (thr_user_find ("no such user", &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_USAGE);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    Case test;
  } cases[] = {
    { "/recorder/stop", { "", NULL, thr_recorder_stop, 2 } },
    { "/recorder/command", { "", "true", NULL, 2 } },
    { "/recorder/command/stopped", { "", "sleep 1000", thr_recorder_stop, 2 } },
    { "/recorder/command/fails", { "", "sh -c 'exit 3'", NULL, 2, "status 3" } },
    { "/recorder/command/missing", { "", "no-such-program", NULL, 0, "no program" } },
    { "/recorder/command/elsewhere", { "", "true", NULL, 0, "another machine", "follow-command" } },
    { "/recorder/helper/refuses", { "refuse", "true", NULL, 0, "No such <event>" } },
    { "/recorder/helper/newer", { "newer", NULL, NULL, 0, "another version" } },
    { "/recorder/helper/dies", { "die", NULL, NULL, 1, "was lost" } },
    { "/recorder/helper/hangs", { "hang", NULL, thr_recorder_abandon, 1, "not waited for" } },
    { "/recorder/nonsense/cpu", { "bad-cpu", NULL, NULL, 1, "protocol" } },
    { "/recorder/nonsense/buffer", { "bad-buffer", NULL, NULL, 1, "protocol" } },
    { "/recorder/nonsense/page", { "half-a-page", NULL, NULL, 1, "protocol" } },
    { "/recorder/nonsense/section", { "bad-section", NULL, NULL, 2, "protocol" } },
    { "/recorder/nonsense/machine", { "second-machine", NULL, NULL, 2, "protocol" } },
    { "/recorder/nonsense/size", { "huge", NULL, NULL, 1, "protocol" } },
    { "/recorder/nonsense/chatter", { "chatter", NULL, NULL, 1, "protocol" } },
  };

  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i].test, test_case);
  g_test_add_func ("/recorder/offer", test_offer);
  g_test_add_func ("/recorder/users", test_users);
  return g_test_run ();
}
