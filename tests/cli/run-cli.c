#include "tests/cli/run-cli.h"
#include "tests/support/scratch.h"

#include <sys/wait.h>

CliResult *
cli_run (const char *command_line)
{
  const char *arguments[] = { "/bin/sh", "-c", command_line, NULL };
  g_autofree char *path = g_strconcat (g_test_get_filename (G_TEST_BUILT, "..", "app", "cli", NULL), ":",
                                       g_getenv ("PATH"), NULL);
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "PATH", path, TRUE);
  CliResult *self = g_new0 (CliResult, 1);

  environment = g_environ_setenv (environment, "SCRATCH", thr_test_get_scratch_folder (), TRUE);
  g_assert_true (g_spawn_sync (g_test_get_filename (G_TEST_DIST, "data", NULL), (char **) arguments,
                               environment, G_SPAWN_DEFAULT, NULL, NULL, &self->output, &self->errors,
                               &self->status, NULL));
  g_assert_true (WIFEXITED (self->status));
  self->status = WEXITSTATUS (self->status);
  return self;
}

void
cli_result_free (CliResult *self)
{
  g_free (self->output);
  g_free (self->errors);
  g_free (self);
}

static CliResult *
run_expecting (const char *command_line, int status)
{
  CliResult *result = cli_run (command_line);

  g_test_message ("%s\n%s", command_line, result->errors);
  g_assert_cmpint (result->status, ==, status);
  return result;
}

void
cli_assert_output (const char *command_line, const char *expected)
{
  g_autoptr (CliResult) result = run_expecting (command_line, 0);

  g_assert_cmpstr (result->output, ==, expected);
}

void
cli_assert_message (const char *command_line, int status, const char *message)
{
  g_autoptr (CliResult) result = run_expecting (command_line, status);

  g_assert_nonnull (strstr (result->errors, message));
}

JsonNode *
cli_run_json (const char *command_line)
{
  g_autoptr (CliResult) result = run_expecting (command_line, 0);
  g_autoptr (GError) error = NULL;
  JsonNode *node = json_from_string (result->output, &error);

  g_assert_no_error (error);
  return node;
}
