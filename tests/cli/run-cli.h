/* Runs the real thresher-cli, as a script would. */

#pragma once

#include <json-glib/json-glib.h>

typedef struct
{
  int status;
  char *output;
  char *errors;
} CliResult;

/* Runs a shell command line in tests/data, with thresher-cli on the PATH and a
 * folder for scratch files in $SCRATCH. */
CliResult *cli_run (const char *command_line);
void cli_result_free (CliResult *self);

/* Asserts that the command succeeds and prints exactly @expected. */
void cli_assert_output (const char *command_line, const char *expected);

/* Asserts the exit status, and that standard error contains @message. */
void cli_assert_message (const char *command_line, int status, const char *message);

/* Asserts that the command succeeds and prints one JSON value. */
JsonNode *cli_run_json (const char *command_line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CliResult, cli_result_free)
