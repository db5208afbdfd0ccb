/* thresher-cli list: what `record` can be asked for. */

#include "app/cli/commands.h"
#include "app/cli/recording.h"
#include "core/record/event-choice.h"
#include "core/record/offer.h"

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
    return thr_cli_fail_to_trace (error);

  if (invocation->arguments[1] != NULL)
    return append_matches (invocation->output, offer, invocation->arguments + 1, &error)
               ? THR_EXIT_DONE
               : thr_cli_fail (error);
  append_all (invocation->output, offer);
  return THR_EXIT_DONE;
}
