/* thresher-cli record: records a trace.dat until a command ends, time is up, or it is interrupted. */

#include "app/cli/commands.h"
#include "app/cli/invocation.h"
#include "core/recorder/connection.h"
#include "core/recorder/helper-path.h"
#include "core/recorder/recipe.h"
#include "core/recorder/recorder.h"
#include "core/recorder/tracing-files.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

/* As thr_cli_fail(), with a way out if @error is the kernel's refusal of this user. */
static inline ThrExitStatus
fail_to_trace (const GError *error)
{
  if (!g_error_matches (error, THR_TRACEFS_REFUSAL, 0))
    return thr_cli_fail (error);

  return thr_cli_fail_with (THR_EXIT_FAILED, _ ("%s. Use sudo, or add --helper 'pkexec %s'"), error->message,
                            THR_HELPER_PATH);
}

/* thresher-cli list: what `record` can be asked for. */

static void
append_names (GString *output, const char *heading, GStrv names)
{
  g_string_append_printf (output, "%s\n", heading);
  for (; *names != NULL; names++)
    g_string_append_printf (output, "  %s\n", *names);
  g_string_append_c (output, '\n');
}

static void
append_all (GString *output, const ThrOffer *offer)
{
  append_names (output, _ ("Events (-e):"), offer->events);
  append_names (output, _ ("Tracers (-p):"), offer->tracers);
  append_names (output, _ ("Clocks (-C):"), offer->clocks);

  g_string_append_printf (output, "%s\n", _ ("Presets (--preset):"));
  for (guint i = 0; i < THR_N_PRESETS; i++)
    g_string_append_printf (output, "  %-12s%s\n", thr_presets[i].name, _ (thr_presets[i].summary));
}

/* The events that -e would choose for each of @patterns. */
static gboolean
append_matches (GString *output, const ThrOffer *offer, GStrv patterns, GError **error)
{
  g_autoptr (ThrRecipe) recipe = thr_recipe_new ();
  g_autoptr (GArray) events = NULL;

  for (; *patterns != NULL; patterns++)
    if (!thr_recipe_set (recipe, "event", *patterns, error))
      return FALSE;

  events = thr_choose_events (recipe, (const char *const *) offer->events, error);
  for (guint i = 0; events != NULL && i < events->len; i++)
    g_string_append_printf (output, "%s\n", g_array_index (events, ThrChosenEvent, i).name);
  return events != NULL;
}

ThrExitStatus
thr_list_command (ThrInvocation *invocation)
{
  g_autofree char *helper = NULL;

  g_autoptr (ThrOffer) offer = NULL;
  g_autoptr (GError) error = NULL;
  const GOptionEntry entries[] = {
    { "helper", 0, 0, G_OPTION_ARG_FILENAME, &helper,
      N_ ("Ask through this command, which runs thresher-record-helper"), N_ ("COMMAND") },

    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_parse (invocation, entries, 0);

  if (status != THR_EXIT_DONE)
    return status;

  offer = thr_offer_fetch (helper, THR_RIGHTS_OWN, NULL, &error);
  if (offer == NULL)
    return fail_to_trace (error);

  if (invocation->arguments[1] != NULL)
    return append_matches (invocation->output, offer, invocation->arguments + 1, &error)
               ? THR_EXIT_DONE
               : thr_cli_fail (error);
  append_all (invocation->output, offer);
  return THR_EXIT_DONE;
}

#define TICK_MS 100

/* `timeout` and the like signal twice at once, which is not a user losing patience. */
#define PATIENCE_US (2 * G_USEC_PER_SEC)

typedef struct
{
  ThrRecorder *recorder;
  ThrJob *job;
  GError *error;
  gint64 first_signal_time;
  gboolean is_announced;
  gboolean has_status_line;
} Recording;

static gboolean
on_option (const char *name, const char *value, gpointer recipe, GError **error)
{
  return thr_recipe_set (recipe, name + strspn (name, "-"), value, error);
}

static GOptionGroup *
create_option_group (ThrRecipe *recipe)
{
  GOptionGroup *group = g_option_group_new ("record", "", "", recipe, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  for (const ThrRecipeOption *option = thr_recipe_options; option->name != NULL; option++)
    g_option_group_add_entries (
        group, (GOptionEntry[]){ { option->name, option->short_name,
                                   option->value_name != NULL ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
                                   G_OPTION_ARG_CALLBACK, on_option, option->summary, option->value_name },
                                 G_OPTION_ENTRY_NULL });
  return group;
}

/* Unlike the other commands' options, these end at the first word that is not one. */
static ThrExitStatus
parse (ThrInvocation *invocation, ThrRecipe *recipe)
{
  g_autoptr (GOptionContext) context = thr_invocation_create_context (invocation);
  GStrv command;

  g_option_context_set_strict_posix (context, TRUE);
  g_option_context_set_main_group (context, create_option_group (recipe));
  if (thr_invocation_parse_with (invocation, context) != THR_EXIT_DONE)
    return THR_EXIT_USAGE;

  command = invocation->arguments + 1;
  command += g_strcmp0 (*command, "--") == 0;
  if (*command != NULL)
    recipe->command = g_strdupv (command);

  return thr_cli_check_dat_output (recipe->output);
}

static void
clear_status_line (Recording *self)
{
  if (self->has_status_line)
    fputs ("\r\033[K", stderr);
  self->has_status_line = FALSE;
}

static void
print_warnings (Recording *self)
{
  char *warning;

  clear_status_line (self);
  while ((warning = thr_recorder_take_warning (self->recorder)) != NULL)
    {
      thr_cli_warn (warning);
      g_free (warning);
    }
}

static char *
describe (const ThrRecorderStatus *status)
{
  g_autofree char *size = g_format_size (status->size);

  /* Translators: how long a recording has run, and its size. */
  return g_strdup_printf (
      ngettext ("%.1f s, %s, %'llu event lost", "%.1f s, %s, %'llu events lost", status->n_lost),
      (double) status->elapsed / THR_NS_PER_SECOND, size, (unsigned long long) status->n_lost);
}

static gboolean
on_tick (gpointer data)
{
  Recording *self = data;
  ThrRecorderStatus status = thr_recorder_get_status (self->recorder);
  g_autofree char *description = NULL;

  print_warnings (self);
  if (status.phase != THR_RECORDER_RECORDING)
    return G_SOURCE_CONTINUE;

  if (!self->is_announced)
    fprintf (stderr, "%s\n", _ ("Recording. Ctrl+C stops."));
  self->is_announced = TRUE;

  /* A command has the terminal to itself. */
  self->has_status_line = isatty (STDERR_FILENO) && thr_recorder_get_recipe (self->recorder)->command == NULL;
  if (self->has_status_line)
    {
      description = describe (&status);
      fputs (description, stderr);
    }
  return G_SOURCE_CONTINUE;
}

static gboolean
on_signal (gpointer data)
{
  Recording *self = data;

  if (self->first_signal_time == 0)
    self->first_signal_time = g_get_monotonic_time ();

  if (g_get_monotonic_time () - self->first_signal_time < PATIENCE_US)
    thr_recorder_stop (self->recorder);
  else
    thr_recorder_abandon (self->recorder);
  return G_SOURCE_CONTINUE;
}

static gboolean
record (gpointer data, ThrJob *job, GError **error)
{
  return thr_recorder_run (((Recording *) data)->recorder, job, error);
}

static void
on_finished (gpointer owner, gpointer data, const GError *error)
{
  ((Recording *) data)->error = error != NULL ? g_error_copy (error) : NULL;
}

/* Takes @recipe. */
static void
run_recording (Recording *self, ThrRecipe *recipe)
{
  static const ThrJobClass class = { record, on_finished };
  /* Under nohup a hang-up must stay ignored. */
  gboolean hears_hang_up = signal (SIGHUP, SIG_IGN) != SIG_IGN;
  const guint sources[] = {
    g_unix_signal_add (SIGINT, on_signal, self),
    g_unix_signal_add (SIGTERM, on_signal, self),
    hears_hang_up ? g_unix_signal_add (SIGHUP, on_signal, self) : 0,
    g_timeout_add (TICK_MS, on_tick, self),
  };

  /* A closed pipe must not end us before tracefs is restored. */
  signal (SIGPIPE, SIG_IGN);
  self->recorder = thr_recorder_new (recipe, THR_RIGHTS_OWN);
  thr_job_start (&self->job, NULL, &class, self);
  while (self->job != NULL)
    g_main_context_iteration (NULL, TRUE);

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    if (sources[i] != 0)
      g_source_remove (sources[i]);
}

static ThrExitStatus
report (Recording *self)
{
  ThrRecorderStatus status = thr_recorder_get_status (self->recorder);
  g_autofree char *path =
      thr_text_to_printable (thr_text_from_string (thr_recorder_get_recipe (self->recorder)->output));
  g_autofree char *description = describe (&status);
  ThrExitStatus exit_status;

  print_warnings (self);
  exit_status = self->error == NULL ? THR_EXIT_DONE : fail_to_trace (self->error);
  if (status.phase == THR_RECORDER_SAVED)
    fprintf (stderr, _ ("Saved %s: %s\n"), path, description);
  return exit_status;
}

ThrExitStatus
thr_recorder_command (ThrInvocation *invocation)
{
  g_autoptr (ThrRecipe) recipe = thr_recipe_new ();
  ThrExitStatus status = parse (invocation, recipe);
  Recording recording = { 0 };

  if (status != THR_EXIT_DONE)
    return status;

  run_recording (&recording, g_steal_pointer (&recipe));
  status = report (&recording);
  g_clear_error (&recording.error);
  g_object_unref (recording.recorder);
  return status;
}
