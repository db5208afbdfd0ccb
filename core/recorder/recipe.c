/* The options of a recording, and what each accepts. */

#include "core/recorder/recipe.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/filter/selector.h"

#include <glib/gi18n.h>

/* The table of presets. */

/* These name the tasks, and say which process a new thread belongs to. */
#define TASKS                                                                                                \
  "task:task_newtask,task:task_rename,sched:sched_process_fork,sched:sched_process_exec,"                    \
  "sched:sched_process_exit,sched:sched_process_free"
#define SWITCHES "sched:sched_switch,sched:sched_waking,sched:sched_wakeup,sched:sched_wakeup_new"
#define HANDLERS "irq:irq_handler_*,irq:softirq_entry,irq:softirq_exit"
#define VECTORS "irq_vectors:*_entry,irq_vectors:*_exit,ipi:ipi_entry,ipi:ipi_exit"

const ThrPreset thr_presets[THR_N_PRESETS] = {
  { "scheduling", N_ ("Scheduling latency"), N_ ("Who ran, who waited, and what held them up"), SWITCHES,
    TASKS ",sched:sched_migrate_task,sched:sched_pi_setprio," HANDLERS "," VECTORS },
  { "interrupts", N_ ("Interrupts"), N_ ("Hard and soft interrupts, and timers"), "irq:*," VECTORS,
    TASKS ",sched:sched_switch,nmi:*,timer:hrtimer_expire_*,timer:timer_expire_*" },
  { "power", N_ ("Power and frequencies"), N_ ("CPU and device frequencies, idle states and temperatures"),
    "power:cpu_frequency*,power:cpu_idle,power:clock_set_rate,power:suspend_resume,clk:clk_set_rate,"
    "devfreq:devfreq_frequency,thermal:thermal_temperature",
    TASKS ",sched:sched_switch" },
  { "syscalls", N_ ("System calls"), N_ ("Every call, with its length and result"), "raw_syscalls:*",
    TASKS "," SWITCHES },
  { "block", N_ ("Block I/O"), N_ ("Requests to disks, and who waited for them"),
    "block:block_rq_*,block:block_bio_queue,block:block_bio_complete", TASKS "," SWITCHES },
  { "causes", N_ ("Why it was slow"), N_ ("All that explanations use, with a stack at each sleep"), SWITCHES,
    TASKS
    ",sched:sched_migrate_task,sched:sched_pi_setprio,sched:sched_blocked_reason," HANDLERS "," VECTORS ","
    "raw_syscalls:*,timer:hrtimer_start,timer:hrtimer_expire_*,block:block_bio_queue,block:block_rq_issue,"
    "block:block_rq_complete,lock:contention_*,mmap_lock:mmap_lock_start_locking,"
    "mmap_lock:mmap_lock_acquire_returned,workqueue:workqueue_execute_*,vmscan:mm_vmscan_direct_reclaim_*,"
    "vmscan:mm_vmscan_memcg_reclaim_*,compaction:mm_compaction_begin,compaction:mm_compaction_end,"
    "exceptions:page_fault_user,power:cpu_frequency,power:cpu_idle",
    .has_sleep_stacks = TRUE },
};

/* NULL if there is no such preset. */
static const ThrPreset *
preset_find (const char *name)
{
  for (guint i = 0; i < THR_N_PRESETS; i++)
    if (g_str_equal (thr_presets[i].name, name))
      return &thr_presets[i];
  return NULL;
}

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"
#define GLOB_CHARACTERS NAME_CHARACTERS "*?[]"
#define MAX_PID (1 << 22)
#define MAX_PIDS 4096

/* The helper matches each against all of the kernel's events, and cannot be stopped meanwhile. */
#define MAX_PATTERNS 8192

#define MIN_BUFFER_SIZE 8
#define MAX_BUFFER_SIZE (1u << 30)
#define MODULE_SEPARATOR ":mod:"

static gboolean
consists_of (const char *text, const char *characters)
{
  return text[0] != '\0' && text[strspn (text, characters)] == '\0';
}

static gboolean
add_preset (ThrRecipe *self, const char *value, GError **error)
{
  const ThrPreset *preset = preset_find (value);
  g_autoptr (GString) names = g_string_new (NULL);

  if (preset != NULL)
    return self->has_preset[preset - thr_presets] = TRUE;

  for (guint i = 0; i < THR_N_PRESETS; i++)
    g_string_append_printf (names, i > 0 ? ", %s" : "%s", thr_presets[i].name);
  return thr_fail (error, THR_ERROR_USAGE, _ ("There is no preset “%s”. The presets are: %s"), value,
                   names->str);
}

static gboolean
add_events (ThrRecipe *self, const char *value, GError **error)
{
  if (!consists_of (value, GLOB_CHARACTERS ":/,"))
    return thr_fail (error, THR_ERROR_USAGE,
                     _ ("“%s” is not an event, a system or a glob, such as sched:sched_wak*"), value);

  for (const char *pattern = value; pattern != NULL; pattern = strchr (pattern + 1, ','))
    if (++self->n_patterns > MAX_PATTERNS)
      return thr_fail (error, THR_ERROR_USAGE, _ ("There are more than %u names or globs of events"),
                       MAX_PATTERNS);

  g_array_append_vals (self->events, &(ThrEventChoice){ value }, 1);
  return TRUE;
}

static gboolean
add_filter (ThrRecipe *self, const char *value, GError **error)
{
  g_autofree char *older = NULL;
  ThrEventChoice *choice;

  if (self->events->len == 0)
    return thr_fail (error, THR_ERROR_USAGE, _ ("A filter must follow the event that it is for"));

  choice = &g_array_index (self->events, ThrEventChoice, self->events->len - 1);
  older = choice->filter;
  choice->filter = older != NULL ? g_strdup_printf ("(%s) && (%s)", older, value) : g_strdup (value);
  if (strlen (choice->filter) > THR_RECIPE_MAX_VALUE_LENGTH)
    return thr_fail (error, THR_ERROR_USAGE, _ ("The filters for “%s” are too long"), choice->patterns);
  return TRUE;
}

static gboolean
set_tracer (ThrRecipe *self, const char *value, GError **error)
{
  if (!g_strv_contains ((const char *[]){ "function", "function_graph", "nop", NULL }, value))
    return thr_fail (error, THR_ERROR_USAGE, _ ("The tracer can be function or function_graph, but not “%s”"),
                     value);

  self->tracer = g_str_equal (value, "nop") ? NULL : value;
  return TRUE;
}

/* The kernel's file also takes commands after a colon, which may stop others' tracing or dump it to the
 * console. */
static gboolean
add_functions (ThrRecipe *self, const char *value, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (value, MODULE_SEPARATOR, 2);

  if (!consists_of (parts[0], GLOB_CHARACTERS ".")
      || (parts[1] != NULL && !consists_of (parts[1], GLOB_CHARACTERS)))
    return thr_fail (error, THR_ERROR_USAGE,
                     _ ("“%s” is not a function or a glob, such as vfs_* or *:mod:ext4"), value);

  g_ptr_array_add (self->functions, (gpointer) value);
  return TRUE;
}

static gboolean
parse_number (ThrText text, guint64 min, guint64 max, guint64 *number)
{
  return thr_text_to_unsigned (thr_text_trim (text), number) && *number >= min && *number <= max;
}

static gboolean
add_pids (ThrRecipe *self, const char *value, GError **error)
{
  for (ThrText rest = thr_text_from_string (value); rest.length > 0;)
    {
      guint64 pid;

      if (!parse_number (thr_text_split (&rest, ','), 1, MAX_PID, &pid) || self->pids->len == MAX_PIDS)
        return thr_fail (error, THR_ERROR_USAGE, _ ("“%s” is not a list of pids, such as 412,977"), value);
      g_array_append_vals (self->pids, &(gint32){ pid }, 1);
    }
  return TRUE;
}

static gboolean
add_cpus (ThrRecipe *self, const char *value, GError **error)
{
  if (self->cpus == NULL)
    self->cpus = g_new0 (gboolean, THR_MAX_CPUS);

  for (ThrText rest = thr_text_from_string (value); rest.length > 0;)
    {
      guint64 first, last;

      if (!thr_selector_parse_range (thr_text_split (&rest, ','), &first, &last) || last >= THR_MAX_CPUS)
        return thr_fail (error, THR_ERROR_USAGE, _ ("“%s” is not a list of CPUs, such as 1,4-7"), value);
      while (first <= last)
        self->cpus[first++] = TRUE;
    }
  return TRUE;
}

static gboolean
set_buffer_size (ThrRecipe *self, const char *value, GError **error)
{
  if (!parse_number (thr_text_from_string (value), MIN_BUFFER_SIZE, MAX_BUFFER_SIZE, &self->buffer_size))
    return thr_fail (error, THR_ERROR_USAGE, _ ("The buffer size is a number of KiB from %u up, not “%s”"),
                     MIN_BUFFER_SIZE, value);
  return TRUE;
}

static gboolean
set_clock (ThrRecipe *self, const char *value, GError **error)
{
  self->clock = value;
  return consists_of (value, NAME_CHARACTERS)
         || thr_fail (error, THR_ERROR_USAGE, _ ("“%s” is not the name of a clock"), value);
}

static gboolean
set_duration (ThrRecipe *self, const char *value, GError **error)
{
  if ((thr_time_parse_seconds (thr_text_from_string (value), &self->duration)
       || thr_time_parse_duration (value, &self->duration))
      && self->duration > 0)
    return TRUE;
  return thr_fail (error, THR_ERROR_USAGE, _ ("“%s” is not a duration, such as 10 or 500ms"), value);
}

static gboolean
set_output (ThrRecipe *self, const char *value, GError **error)
{
  self->output = value;
  return TRUE;
}

static gboolean
set_user (ThrRecipe *self, const char *value, GError **error)
{
  self->user = value;
  return TRUE;
}

static gboolean
set_helper (ThrRecipe *self, const char *value, GError **error)
{
  g_auto (GStrv) words = NULL;

  self->helper = value;
  return g_shell_parse_argv (value, NULL, &words, NULL)
         || thr_fail (error, THR_ERROR_USAGE, _ ("The helper command is empty, or lacks a closing quote"));
}

#define DEFINE_SWITCH(member)                                                                                \
  static gboolean set_##member (ThrRecipe *self, const char *value, GError **error)                          \
  {                                                                                                          \
    return self->member = TRUE;                                                                              \
  }

DEFINE_SWITCH (follows_children)
DEFINE_SWITCH (follows_command)
DEFINE_SWITCH (has_stacks)
DEFINE_SWITCH (has_syscall_data)
DEFINE_SWITCH (is_flight_recorder)
DEFINE_SWITCH (omits_markers)

const ThrRecipeOption thr_recipe_options[] = {
  { "preset", 0, TRUE, N_ ("NAME"),
    N_ ("scheduling (the default), interrupts, power, syscalls, block or causes"), add_preset },
  { "event", 'e', TRUE, N_ ("EVENTS"), N_ ("An event, a system, SYSTEM:EVENT, a glob of these, or all"),
    add_events },
  { "filter", 'f', TRUE, N_ ("FILTER"), N_ ("A kernel filter for the -e before it"), add_filter },
  { "tracer", 'p', TRUE, N_ ("NAME"), N_ ("function or function_graph"), set_tracer },
  { "function", 'l', TRUE, N_ ("GLOB"), N_ ("Limit the tracer to these functions"), add_functions },
  { "pid", 'P', TRUE, N_ ("PIDS"), N_ ("Record only these tasks"), add_pids },
  { "follow-command", 'F', FALSE, NULL, N_ ("Record only the command"), set_follows_command },
  { "children", 'c', TRUE, NULL, N_ ("With -P or -F, record their threads and new children too"),
    set_follows_children },
  { "stacks", 'T', TRUE, NULL, N_ ("Record the kernel’s stack with each event"), set_has_stacks },
  { "syscall-data", 0, TRUE, NULL, N_ ("Record the paths and the first bytes that system calls are given"),
    set_has_syscall_data },
  { "cpus", 0, TRUE, N_ ("LIST"), N_ ("Record only these CPUs, such as 1,4-7"), add_cpus },
  { "buffer-size", 'b', TRUE, N_ ("KIB"), N_ ("The size of the kernel’s buffer for each CPU"),
    set_buffer_size },
  { "clock", 'C', TRUE, N_ ("NAME"), N_ ("The trace clock; local by default"), set_clock },
  { "duration", 0, TRUE, N_ ("TIME"), N_ ("Stop after this long, such as 10 or 500ms"), set_duration },
  { "flight-recorder", 0, TRUE, NULL, N_ ("Keep only the latest events, as many as the buffer holds"),
    set_is_flight_recorder },
  { "no-markers", 0, TRUE, NULL, N_ ("Leave out what programs write to trace_marker"), set_omits_markers },
  { "output", 'o', FALSE, N_ ("FILE"), N_ ("Where to save it; trace.dat by default"), set_output },
  { "user", 0, FALSE, N_ ("USER"), N_ ("Run the command as this user; under sudo it runs as root"),
    set_user },
  { "helper", 0, FALSE, N_ ("COMMAND"), N_ ("Record through this command, which runs thresher-record-helper"),
    set_helper },
  { NULL },
};

static void
clear_setting (gpointer data)
{
  g_free (((ThrSetting *) data)->value);
}

static void
clear_choice (gpointer data)
{
  g_free (((ThrEventChoice *) data)->filter);
}

ThrRecipe *
thr_recipe_new (void)
{
  ThrRecipe *self = g_new0 (ThrRecipe, 1);

  self->settings = g_array_new (FALSE, FALSE, sizeof (ThrSetting));
  g_array_set_clear_func (self->settings, clear_setting);
  self->events = g_array_new (FALSE, FALSE, sizeof (ThrEventChoice));
  g_array_set_clear_func (self->events, clear_choice);
  self->functions = g_ptr_array_new ();
  self->pids = g_array_new (FALSE, FALSE, sizeof (gint32));
  self->clock = "local";
  self->output = "trace.dat";
  return self;
}

void
thr_recipe_free (ThrRecipe *self)
{
  g_array_unref (self->settings);
  g_array_unref (self->events);
  g_ptr_array_unref (self->functions);
  g_array_unref (self->pids);
  g_free (self->cpus);
  g_strfreev (self->command);
  g_free (self);
}

const ThrRecipeOption *
thr_recipe_option_find (const char *name)
{
  for (const ThrRecipeOption *option = thr_recipe_options; option->name != NULL; option++)
    if (strlen (name) == 1 ? name[0] == option->short_name : g_str_equal (name, option->name))
      return option;
  return NULL;
}

/* Such values travel to the helper as lines. */
static gboolean
is_short_line (const char *value)
{
  for (const char *character = value; *character != '\0'; character++)
    if (g_ascii_iscntrl (*character))
      return FALSE;
  return strlen (value) <= THR_RECIPE_MAX_VALUE_LENGTH;
}

gboolean
thr_recipe_set (ThrRecipe *self, const char *name, const char *value, GError **error)
{
  ThrSetting setting = { thr_recipe_option_find (name) };

  if (value == NULL)
    value = "";
  if (setting.option == NULL)
    return thr_fail (error, THR_ERROR_USAGE, _ ("There is no option “%s”"), name);
  if (setting.option->value_name != NULL && value[0] == '\0')
    return thr_fail (error, THR_ERROR_USAGE, _ ("--%s needs a value"), setting.option->name);
  if (setting.option->value_name == NULL && value[0] != '\0')
    return thr_fail (error, THR_ERROR_USAGE, _ ("--%s takes no value"), setting.option->name);
  if (setting.option->is_for_kernel && !is_short_line (value))
    return thr_fail (error, THR_ERROR_USAGE, _ ("The value of --%s must be one line of at most %u bytes"),
                     setting.option->name, THR_RECIPE_MAX_VALUE_LENGTH);
  if (self->settings->len == THR_RECIPE_MAX_SETTINGS)
    return thr_fail (error, THR_ERROR_USAGE, _ ("There are more than %u options"), THR_RECIPE_MAX_SETTINGS);

  setting.value = g_strdup (value);
  g_array_append_val (self->settings, setting);
  return setting.option->apply (self, setting.value, error);
}

gboolean
thr_recipe_check (const ThrRecipe *self, GError **error)
{
  if (self->functions->len > 0 && self->tracer == NULL)
    return thr_fail (error, THR_ERROR_USAGE, _ ("Functions need the function or function_graph tracer"));
  if (self->follows_command && self->command == NULL)
    return thr_fail (error, THR_ERROR_USAGE, _ ("There is no command to follow"));
  if (self->user != NULL && self->command == NULL)
    return thr_fail (error, THR_ERROR_USAGE, _ ("There is no command to run as “%s”"), self->user);
  if (self->follows_children && !self->follows_command && self->pids->len == 0)
    return thr_fail (error, THR_ERROR_USAGE, _ ("To follow children, first follow a command or pids"));
  return TRUE;
}

gboolean
thr_recipe_is_default (const ThrRecipe *self)
{
  for (guint i = 0; i < THR_N_PRESETS; i++)
    if (self->has_preset[i])
      return FALSE;
  return self->events->len == 0 && self->tracer == NULL;
}

static void
append_word (GString *line, const char *word)
{
  g_autofree char *quoted = consists_of (word, NAME_CHARACTERS ":/,.+=@") ? NULL : g_shell_quote (word);

  g_string_append_printf (line, " %s", quoted != NULL ? quoted : word);
}

char *
thr_recipe_to_command_line (const ThrRecipe *self)
{
  GString *line = g_string_new ("thresher-cli record");

  for (guint i = 0; i < self->settings->len; i++)
    {
      const ThrSetting *setting = &g_array_index (self->settings, ThrSetting, i);

      if (setting->option->short_name != 0)
        g_string_append_printf (line, " -%c", setting->option->short_name);
      else
        g_string_append_printf (line, " --%s", setting->option->name);
      if (setting->option->value_name != NULL)
        append_word (line, setting->value);
    }

  for (guint i = 0; self->command != NULL && self->command[i] != NULL; i++)
    append_word (i == 0 ? g_string_append (line, " --") : line, self->command[i]);
  return g_string_free (line, FALSE);
}

/* Matches patterns against the kernel's list of events. */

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
