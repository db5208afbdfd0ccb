/* Parses what the commands have in common, loads the trace, and buffers the output. */

#include "app/cli/invocation.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/filter/visibility.h"
#include "core/session/session.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

/* Takes @message. Not g_printerr(), which turns UTF-8 into question marks in the C locale. */
static void
print_message (char *message)
{
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (message));

  fprintf (stderr, THR_CLI_NAME ": %s\n", printable);
  g_free (message);
}

void
thr_cli_warn (const char *message)
{
  print_message (g_strdup_printf (_ ("warning: %s"), message));
}

static void
cli_note (const char *message)
{
  print_message (g_strdup_printf (_ ("note: %s"), message));
}

ThrExitStatus
thr_cli_fail_with (ThrExitStatus status, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  print_message (g_strdup_vprintf (format, arguments));
  va_end (arguments);
  return status;
}

ThrExitStatus
thr_cli_fail (const GError *error)
{
  print_message (g_strdup (error->message));
  if (g_error_matches (error, THR_ERROR, THR_ERROR_NO_MEMORY))
    cli_note (_ ("Use --load-from and --load-to to load a part of the trace"));
  return g_error_matches (error, THR_ERROR, THR_ERROR_USAGE) ? THR_EXIT_USAGE : THR_EXIT_FAILED;
}

ThrExitStatus
thr_cli_check_dat_output (const char *path)
{
  if (g_str_equal (path, "-") && isatty (STDOUT_FILENO))
    return thr_cli_fail_usage (_ ("A trace.dat is not text, so it is not written to a terminal"));
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_duration_option_parse (ThrDurationOption *self)
{
  if (self->text == NULL)
    return THR_EXIT_DONE;

  self->unit = thr_time_parse_ticks (self->text, &self->value) ? THR_UNIT_TICKS : THR_UNIT_NANOSECONDS;
  if ((self->unit != THR_UNIT_TICKS && !thr_time_parse_duration (self->text, &self->value))
      || self->value < 0)
    return thr_cli_fail_usage (_ ("%s takes a duration such as 200us or 1.5ms, not “%s”"), self->option,
                               self->text);
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_duration_option_check (const ThrDurationOption *self, const ThrTrace *trace)
{
  g_autoptr (GError) error = NULL;

  if (self->text != NULL && !thr_time_check_unit (self->option, self->unit, trace->time_unit, &error))
    return thr_cli_fail (error);
  return THR_EXIT_DONE;
}

void
thr_invocation_init (ThrInvocation *self, const char *operands, const char *summary, char **arguments)
{
  *self = (ThrInvocation){
    .operands = operands,
    .summary = summary,
    .arguments = g_strdupv (arguments),
    .filter_options = thr_filter_options_new (),
    .workspace_options = thr_workspace_options_new (),
    .output = g_string_new (NULL),
    .inputs = thr_input_set_new (),
  };
}

GOutputStream *
thr_invocation_get_stream (ThrInvocation *self)
{
  if (self->standard_output == NULL && self->output_error == NULL)
    self->standard_output = thr_output_file_open ("-", self->inputs, &self->output_error);
  return self->output_error == NULL ? thr_output_file_get_stream (self->standard_output) : NULL;
}

static void
write_output (ThrInvocation *self)
{
  GOutputStream *stream = self->output->len > 0 ? thr_invocation_get_stream (self) : NULL;

  if (stream != NULL)
    g_output_stream_write_all (stream, self->output->str, self->output->len, NULL, NULL, &self->output_error);
  g_string_truncate (self->output, 0);
}

void
thr_invocation_flush (ThrInvocation *self)
{
  if (self->output->len >= THR_OUTPUT_BLOCK_SIZE)
    write_output (self);
}

ThrExitStatus
thr_invocation_abandon (ThrInvocation *self, const GError *error)
{
  g_string_truncate (self->output, 0);
  return thr_cli_fail (error);
}

ThrExitStatus
thr_invocation_finish (ThrInvocation *self, ThrExitStatus status)
{
  write_output (self);
  if (self->standard_output != NULL)
    thr_output_file_name_error (self->standard_output, &self->output_error);

  /* Even an empty result, or a verdict, must come from sound files. */
  if (self->output_error == NULL && (status == THR_EXIT_DONE || status == THR_EXIT_ABOVE_LIMIT))
    thr_input_set_check (self->inputs, &self->output_error);
  if (self->output_error != NULL)
    status = thr_cli_fail (self->output_error);

  g_clear_error (&self->output_error);
  g_clear_pointer (&self->standard_output, thr_output_file_free);
  thr_input_set_free (self->inputs);
  g_string_free (self->output, TRUE);
  g_clear_pointer (&self->filter, thr_filter_unref);
  g_clear_pointer (&self->trace, thr_trace_unref);
  thr_filter_options_free (self->filter_options);
  thr_workspace_options_free (self->workspace_options);
  g_strfreev (self->arguments);
  return status;
}

GOptionContext *
thr_invocation_create_context (const ThrInvocation *self)
{
  GOptionContext *context = g_option_context_new (self->operands);

  g_option_context_set_summary (context, self->summary);
  return context;
}

ThrExitStatus
thr_invocation_parse_with (ThrInvocation *self, GOptionContext *context)
{
  g_autoptr (GError) error = NULL;

  if (!g_option_context_parse_strv (context, &self->arguments, &error))
    return thr_cli_fail_usage (_ ("%s. See “%s --help”"), error->message, g_get_prgname ());
  return THR_EXIT_DONE;
}

/* GLib leaves the "--" in place if a later argument starts with a dash. */
static void
remove_end_of_options (GStrv arguments)
{
  for (GStrv argument = arguments + 1; *argument != NULL; argument++)
    if (g_str_equal (*argument, "--"))
      {
        g_free (*argument);
        memmove (argument, argument + 1, (g_strv_length (argument + 1) + 1) * sizeof *argument);
        return;
      }
}

ThrExitStatus
thr_invocation_parse (ThrInvocation *self, const GOptionEntry *entries, ThrInvocationFlags flags)
{
  g_autoptr (GOptionContext) context = thr_invocation_create_context (self);
  g_autoptr (GError) error = NULL;

  if (flags & THR_TAKES_FILES)
    {
      g_option_context_set_main_group (
          context, flags & THR_TAKES_FILTERS ? thr_filter_options_create_group (self->filter_options)
                                             : thr_filter_options_create_load_group (self->filter_options));
      thr_workspace_options_add_entries (self->workspace_options, context, flags & THR_TAKES_FILTERS);
    }
  if (entries != NULL)
    g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);

  if (thr_invocation_parse_with (self, context) != THR_EXIT_DONE)
    return THR_EXIT_USAGE;

  remove_end_of_options (self->arguments);
  if ((flags & THR_TAKES_FILES) && self->arguments[1] == NULL)
    return thr_cli_fail_usage (_ ("“%s” needs a trace file, or - for standard input"), self->arguments[0]);
  if (!thr_workspace_options_finish (self->workspace_options, g_strv_length (self->arguments) - 1, &error))
    return thr_cli_fail (error);
  return THR_EXIT_DONE;
}

static void
print_all (void (*print) (const char *), const GPtrArray *messages)
{
  for (guint i = 0; i < messages->len; i++)
    print (g_ptr_array_index (messages, i));
}

/* As after `&>> trace.dat`. Even a refusal would then be written into the trace. */
static gboolean
is_standard_error_an_input (const ThrInvocation *self)
{
  struct stat status;

  return fstat (STDERR_FILENO, &status) == 0 && thr_input_set_contains (self->inputs, &status);
}

ThrExitStatus
thr_invocation_load_files (ThrInvocation *self, char *const *paths)
{
  g_autoptr (ThrSession) session = thr_session_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (GError) change = NULL;

  thr_session_add_arguments (session, paths, self->filter_options, self->workspace_options);
  thr_session_open (session, NULL, NULL, &error);
  self->trace = g_steal_pointer (&session->trace);
  self->filter = g_steal_pointer (&session->filter);
  if (self->trace == NULL)
    return thr_cli_fail (error);

  thr_input_set_add_all (self->inputs, session->inputs, TRUE);
  if (is_standard_error_an_input (self))
    return THR_EXIT_FAILED;
  if (!thr_input_set_check (self->inputs, &change))
    return thr_cli_fail (change);

  print_all (thr_cli_warn, self->trace->warnings);
  print_all (cli_note, self->trace->notices);
  print_all (thr_cli_warn, session->warnings);
  return error == NULL ? THR_EXIT_DONE : thr_cli_fail (error);
}

ThrExitStatus
thr_invocation_load (ThrInvocation *self)
{
  return thr_invocation_load_files (self, self->arguments + 1);
}

static gboolean
has_only_time_and_task_rules (const ThrFilter *filter)
{
  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i]->kind != THR_RULE_TIME
        && thr_rule_kind_get_base (filter->rules[i]->kind) != THR_RULE_TASK)
      return FALSE;
  return TRUE;
}

ThrExitStatus
thr_invocation_get_range (const ThrInvocation *self, ThrTime *from, ThrTime *to)
{
  g_autoptr (GArray) ranges = thr_filter_list_time_ranges (self->filter, THR_VISIBLE_TEXT);

  *from = g_array_index (ranges, ThrTimeRange, 0).from;
  *to = g_array_index (ranges, ThrTimeRange, 0).to;
  if (ranges->len > 1)
    return thr_cli_fail_usage (_ ("“%s” takes only one range of time"), self->arguments[0]);

  if (!has_only_time_and_task_rules (self->filter))
    thr_cli_warn (_ ("The results come from all events, so only the task and time options have an effect"));
  return THR_EXIT_DONE;
}
