/* One run of one command: its arguments, its trace, and its way to the terminal. */

#pragma once

#include "core/base/output-file.h"
#include "core/filter/filter-options.h"
#include "core/session/workspace-options.h"

#include <glib.h>

/* What thresher-cli says on standard error, and the status that it ends with. All of it is made printable. */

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

/* Prints a message, and returns @status. */
ThrExitStatus thr_cli_fail_with (ThrExitStatus status, const char *format, ...) G_GNUC_PRINTF (2, 3);

#define thr_cli_fail_usage(...) thr_cli_fail_with (THR_EXIT_USAGE, __VA_ARGS__)

/* Prints @error, and returns the status for its kind. */
ThrExitStatus thr_cli_fail (const GError *error);

/* Fails if a trace.dat that is written to @path would end up on a terminal. */
ThrExitStatus thr_cli_check_dat_output (const char *path);

/* A duration that an option gave, such as 200us, or ticks for a trace that counts those. */
typedef struct
{
  const char *option; /* "--fail-above" */
  char *text;         /* NULL if it was not given */
  ThrTime value;
  ThrTimeUnit unit;
} ThrDurationOption;

/* These do nothing if it was not given. The first follows the parsing of options, and the second the loading.
 */
ThrExitStatus thr_duration_option_parse (ThrDurationOption *self);
ThrExitStatus thr_duration_option_check (const ThrDurationOption *self, const ThrTrace *trace);

static inline void
thr_duration_option_clear (ThrDurationOption *self)
{
  g_free (self->text);
}

typedef enum
{
  THR_TAKES_FILES = 1 << 0, /* at least one */
  THR_TAKES_FILTERS = 1 << 1,
} ThrInvocationFlags;

typedef struct
{
  const char *operands; /* for --help: "FILE…" */
  const char *summary;
  GStrv arguments; /* the command's name, then, once parsed, what is not an option */
  ThrFilterOptions *filter_options;
  ThrWorkspaceOptions *workspace_options;

  /* Set by thr_invocation_load(). */
  ThrTrace *trace;
  ThrFilter *filter;
  ThrInputSet *inputs; /* every file that has been read, for any output to be opened from */

  GString *output; /* goes to standard output when the command returns, or on thr_invocation_flush() */
  ThrOutputFile *standard_output; /* NULL until it is needed */
  GError *output_error;
} ThrInvocation;

void thr_invocation_init (ThrInvocation *self, const char *operands, const char *summary, char **arguments);

/* Flushes the output, frees everything, and returns the final status. */
ThrExitStatus thr_invocation_finish (ThrInvocation *self, ThrExitStatus status);

/* The functions that return a status have told the user why, unless it is THR_EXIT_DONE. */

/* @entries, which may be NULL, are the command's own options. --help exits. */
ThrExitStatus
thr_invocation_parse (ThrInvocation *self, const GOptionEntry *entries, ThrInvocationFlags flags);

/* The two halves of that, for a command that sets up its own options. */
GOptionContext *thr_invocation_create_context (const ThrInvocation *self);
ThrExitStatus thr_invocation_parse_with (ThrInvocation *self, GOptionContext *context);

/* Loads the files onto one timeline, resolves the filter options, and prints warnings. */
ThrExitStatus thr_invocation_load (ThrInvocation *self);

/* Likewise, with only @paths, which end with NULL. */
ThrExitStatus thr_invocation_load_files (ThrInvocation *self, char *const *paths);

/* For an analysis, which reads all events: the one range that --from and --to leave in the list.
 * It warns of rules that are neither of time nor of tasks, as they have no effect. */
ThrExitStatus thr_invocation_get_range (const ThrInvocation *self, ThrTime *from, ThrTime *to);

/* Standard output, for a command that has loaded its files and does not use `output`.
 * NULL if `output_error` is set, which is also where the errors of writing belong. */
GOutputStream *thr_invocation_get_stream (ThrInvocation *self);

/* For a result that cannot be completed: drops what has not been written of it, and prints @error. */
ThrExitStatus thr_invocation_abandon (ThrInvocation *self, const GError *error);

/* Writes out `output` if it has grown large. Call it between rows of a long result. */
void thr_invocation_flush (ThrInvocation *self);
