/* What to record, and how.
 *
 * A recipe is made only by setting named options, each of which checks its value. So the
 * command line, the dialog and the helper's requests all accept the very same things, and
 * any recipe can be written down as the options that made it. */

#pragma once

#include "core/base/timestamp.h"
#include "core/model/ids.h"

#include <glib.h>

/* Sets of events that answer a common question. */

#define THR_N_PRESETS 6

typedef struct
{
  const char *name;
  const char *title; /* these two are to be translated */
  const char *summary;

  /* Patterns, separated by commas. A kernel need have only some of `events`, and none of `extras`. */
  const char *events;
  const char *extras;

  gboolean has_sleep_stacks; /* the kernel's stack is taken whenever a task goes to sleep */
} ThrPreset;

/* The first is what is recorded if nothing is chosen. */
extern const ThrPreset thr_presets[THR_N_PRESETS];

#define THR_RECIPE_MAX_SETTINGS 8192
#define THR_RECIPE_MAX_VALUE_LENGTH 2048

typedef struct _ThrRecipe ThrRecipe;

typedef struct
{
  const char *name;
  char short_name;        /* trace-cmd's for the same thing, or 0 */
  gboolean is_for_kernel; /* the helper is sent these, and accepts no others */
  const char *value_name; /* NULL for a switch; this and the summary are to be translated */
  const char *summary;
  gboolean (*apply) (ThrRecipe *self, const char *value, GError **error);
} ThrRecipeOption;

/* It ends with one that has no name. */
extern const ThrRecipeOption thr_recipe_options[];

typedef struct
{
  const ThrRecipeOption *option;
  char *value; /* "" for a switch */
} ThrSetting;

typedef struct
{
  const char *patterns; /* separated by commas */
  char *filter;         /* or NULL */
} ThrEventChoice;

/* Only `command` may be changed directly. */
struct _ThrRecipe
{
  GArray *settings; /* ThrSetting, in order; the strings below point into them */

  gboolean has_preset[THR_N_PRESETS];
  GArray *events;     /* ThrEventChoice */
  guint n_patterns;   /* in all of those */
  const char *tracer; /* "function", "function_graph" or NULL */
  GPtrArray *functions;
  GArray *pids; /* gint32 */
  gboolean follows_children;
  gboolean has_stacks;
  gboolean has_syscall_data;
  gboolean *cpus;      /* THR_MAX_CPUS of them, or NULL for all */
  guint64 buffer_size; /* in KiB for each CPU; 0 for the default */
  const char *clock;
  ThrTime duration; /* 0 for no limit */
  gboolean is_flight_recorder;
  gboolean omits_markers;

  /* These stay with the user. */
  const char *output;
  const char *helper; /* a command line, or NULL */
  const char *user;   /* to run the command as, or NULL */
  gboolean follows_command;
  GStrv command; /* or NULL */
};

ThrRecipe *thr_recipe_new (void);
void thr_recipe_free (ThrRecipe *self);

/* By its long name, or by its short name as a string of one letter. NULL if there is none. */
const ThrRecipeOption *thr_recipe_option_find (const char *name);

/* @value is NULL for a switch. Errors are THR_ERROR_USAGE. After one, free the recipe. */
gboolean thr_recipe_set (ThrRecipe *self, const char *name, const char *value, GError **error);

/* Whether the options make sense together. */
gboolean thr_recipe_check (const ThrRecipe *self, GError **error);

/* Whether it names no preset, event or tracer, and so stands for the first preset. */
gboolean thr_recipe_is_default (const ThrRecipe *self);

static inline gboolean
thr_recipe_has_cpu (const ThrRecipe *self, guint cpu)
{
  return self->cpus == NULL || (cpu < THR_MAX_CPUS && self->cpus[cpu]);
}

/* "thresher-cli record …", quoted for a shell. */
char *thr_recipe_to_command_line (const ThrRecipe *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrRecipe, thr_recipe_free)

/* Finds the events that a recipe asks for, among those that a kernel has. Only the kernel's
 * own names come out, so nothing from a recipe ever becomes part of a path. */

typedef struct
{
  const char *name;             /* "system:event", from the kernel's list */
  const ThrEventChoice *choice; /* whose filter it gets; NULL if only a preset has it */
} ThrChosenEvent;

/* @available are "system:event". Returns ThrChosenEvent in their order, borrowing from both
 * arguments. A pattern or a preset that matches nothing is an error. */
GArray *thr_choose_events (const ThrRecipe *recipe, const char *const *available, GError **error);
