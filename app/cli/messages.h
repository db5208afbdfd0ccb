/* What thresher-cli says on standard error, and the status that it ends with. All of it is made printable. */

#pragma once

#include <glib.h>

#define THR_CLI_NAME "thresher-cli"

/* A promise to scripts. */
typedef enum
{
  THR_EXIT_DONE = 0,
  THR_EXIT_FAILED = 1, /* the input cannot be read, or the output written */
  THR_EXIT_USAGE = 2,
  THR_EXIT_ABOVE_LIMIT = 3,
} ThrExitStatus;

void thr_cli_warn (const char *message);
void thr_cli_note (const char *message);

/* Prints a message, and returns @status. */
ThrExitStatus thr_cli_fail_with (ThrExitStatus status, const char *format, ...) G_GNUC_PRINTF (2, 3);

#define thr_cli_fail_usage(...) thr_cli_fail_with (THR_EXIT_USAGE, __VA_ARGS__)

/* Prints @error, and returns the status for its kind. */
ThrExitStatus thr_cli_fail (const GError *error);

/* Fails if a trace.dat that is written to @path would end up on a terminal. */
ThrExitStatus thr_cli_check_dat_output (const char *path);
