/* Matches patterns against the kernel's list of events. */

#include "core/record/event-choice.h"

#include "core/base/error.h"
#include "core/base/glob.h"

#include <glib/gi18n.h>

#define MAX_NAME_SIZE 256

typedef struct
{
  const char *const *available;
  GArray *events; /* a ThrChosenEvent for each of those, with no name until it is chosen */
} Chooser;

/* @pattern is "all", or a glob for a system, an event, "system:event" or "system/event". */
static gboolean
name_matches (const char *name, const char *pattern)
{
  const char *event = strchr (name, ':');
  gsize split = strcspn (pattern, ":/");
  char system[MAX_NAME_SIZE], system_pattern[MAX_NAME_SIZE];

  if (event == NULL)
    return FALSE;

  event++;
  g_strlcpy (system, name, MIN (sizeof system, (gsize) (event - name)));
  if (pattern[split] == '\0')
    return g_str_equal (pattern, "all") || thr_glob_matches (pattern, system)
           || thr_glob_matches (pattern, event);

  g_strlcpy (system_pattern, pattern, MIN (sizeof system_pattern, split + 1));
  return (split == 0 || thr_glob_matches (system_pattern, system))
         && (pattern[split + 1] == '\0' || thr_glob_matches (pattern + split + 1, event));
}

static gboolean
choose_pattern (Chooser *self, const char *pattern, const ThrEventChoice *choice)
{
  gboolean has_match = FALSE;

  for (guint i = 0; i < self->events->len; i++)
    if (name_matches (self->available[i], pattern))
      {
        ThrChosenEvent *event = &g_array_index (self->events, ThrChosenEvent, i);

        has_match = TRUE;
        event->name = self->available[i];
        if (choice != NULL && (event->choice == NULL || choice->filter != NULL))
          event->choice = choice;
      }
  return has_match;
}

static gboolean
choose_any (Chooser *self, const char *list)
{
  g_auto (GStrv) patterns = g_strsplit (list, ",", 0);
  gboolean has_match = FALSE;

  for (guint i = 0; patterns[i] != NULL; i++)
    has_match |= choose_pattern (self, patterns[i], NULL);
  return has_match;
}

/* How many characters agree, counting from the start and then from the end. */
static gsize
measure_likeness (const char *a, const char *b)
{
  gsize a_length = strlen (a), b_length = strlen (b);
  gsize limit = MIN (a_length, b_length), head = 0, tail = 0;

  while (head < limit && a[head] == b[head])
    head++;
  while (head + tail < limit && a[a_length - 1 - tail] == b[b_length - 1 - tail])
    tail++;
  return head + tail;
}

/* The event that @pattern is a small slip away from, or NULL. */
static const char *
find_likely_event (const Chooser *self, const char *pattern)
{
  const char *separator = strpbrk (pattern, ":/");
  const char *wanted = separator != NULL ? separator + 1 : pattern;
  const char *best = NULL;
  gsize least_difference = MIN (4, strlen (wanted) / 2);

  for (guint i = 0; i < self->events->len; i++)
    {
      const char *event = self->available[i] + strcspn (self->available[i], ":");
      gsize difference;

      event += *event != '\0';
      difference = MAX (strlen (event), strlen (wanted)) - measure_likeness (event, wanted);
      if (difference < least_difference)
        {
          best = self->available[i];
          least_difference = difference;
        }
    }
  return best;
}

static gboolean
choose_each (Chooser *self, const ThrEventChoice *choice, GError **error)
{
  g_auto (GStrv) patterns = g_strsplit (choice->patterns, ",", 0);

  for (guint i = 0; patterns[i] != NULL; i++)
    if (!choose_pattern (self, patterns[i], choice))
      {
        const char *likely = find_likely_event (self, patterns[i]);

        if (likely != NULL)
          return thr_fail (
              error, THR_ERROR_USAGE,
              _ ("This kernel has no event “%s”. Did you mean %s? “thresher-cli list” prints them all"),
              patterns[i], likely);
        return thr_fail (error, THR_ERROR_USAGE,
                         _ ("This kernel has no event “%s”. “thresher-cli list” prints those that it has"),
                         patterns[i]);
      }
  return TRUE;
}

static gboolean
choose (Chooser *self, const ThrRecipe *recipe, GError **error)
{
  for (guint i = 0; i < THR_N_PRESETS; i++)
    if (recipe->has_preset[i] || (i == 0 && thr_recipe_is_default (recipe)))
      {
        if (!choose_any (self, thr_presets[i].events))
          return thr_fail (error, THR_ERROR_USAGE,
                           _ ("This kernel has none of the events of the preset “%s”"), thr_presets[i].name);
        choose_any (self, thr_presets[i].extras);
      }

  for (guint i = 0; i < recipe->events->len; i++)
    if (!choose_each (self, &g_array_index (recipe->events, ThrEventChoice, i), error))
      return FALSE;
  return TRUE;
}

GArray *
thr_choose_events (const ThrRecipe *recipe, const char *const *available, GError **error)
{
  g_autoptr (GArray) events = g_array_new (FALSE, TRUE, sizeof (ThrChosenEvent));
  Chooser chooser = { available, g_array_set_size (events, g_strv_length ((GStrv) available)) };
  guint n_chosen = 0;

  if (!choose (&chooser, recipe, error))
    return NULL;

  for (guint i = 0; i < events->len; i++)
    if (g_array_index (events, ThrChosenEvent, i).name != NULL)
      g_array_index (events, ThrChosenEvent, n_chosen++) = g_array_index (events, ThrChosenEvent, i);
  return g_array_set_size (g_steal_pointer (&events), n_chosen);
}
