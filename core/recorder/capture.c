/* The steps from a recipe to a configured ring buffer. */

#include "core/recorder/capture.h"

#include "core/base/error.h"
#include "core/filter/selector.h"
#include "core/recorder/top-level.h"

#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

/* In KiB. The default is the most for each CPU that stays within the total. */
#define DEFAULT_BUFFER_SIZE 8192
#define LEAST_DEFAULT_BUFFER_SIZE 1408
#define DEFAULT_TOTAL_SIZE (256u << 10)

/* How full a buffer gets before its reader is woken. */
#define WAKE_PERCENT "20"

/* The most that the kernel stores of each argument of a system call, in bytes. */
#define SYSCALL_DATA_SIZE "165"

#define INITIAL_PID_NAMESPACE 0xeffffffcu
#define MASK_WORD_BITS 32

typedef struct
{
  ThrCapture *capture;
  const ThrRecipe *recipe;
  GPtrArray *warnings;
  const GArray *events; /* ThrChosenEvent */
  guint64 buffer_size;
  gboolean is_at_top_level;
} Setup;

static gboolean
set (Setup *self, const char *file, const char *value, GError **error)
{
  return thr_tracefs_set (self->capture->buffer, file, value, error);
}

static gboolean
offers (const ThrTracefs *buffer, const char *file, const char *name)
{
  g_auto (GStrv) names = thr_tracefs_list (buffer, file);

  return g_strv_contains ((const char *const *) names, name);
}

static gboolean
is_function_tracing_off (void)
{
  g_autofree char *value = NULL;

  return g_file_get_contents ("/proc/sys/kernel/ftrace_enabled", &value, NULL, NULL) && value[0] == '0';
}

static gboolean
check_offer (Setup *self, GError **error)
{
  const ThrRecipe *recipe = self->recipe;
  g_auto (GStrv) clocks = thr_tracefs_list (self->capture->top_level, "trace_clock");
  g_autofree char *clock_names = g_strjoinv (", ", clocks);

  if (recipe->tracer != NULL && !offers (self->capture->top_level, "available_tracers", recipe->tracer))
    return thr_fail (error, THR_ERROR_USAGE, _ ("This kernel was built without the %s tracer"),
                     recipe->tracer);
  if (recipe->tracer != NULL && is_function_tracing_off ())
    return thr_fail (
        error, THR_ERROR_UNSUPPORTED,
        _ ("The tracing of functions is switched off on this machine, by kernel.ftrace_enabled"));
  if (!g_strv_contains ((const char *const *) clocks, recipe->clock))
    return thr_fail (error, THR_ERROR_USAGE, _ ("This kernel has no clock “%s”. It has: %s"), recipe->clock,
                     clock_names);

  for (guint cpu = self->capture->n_cpus; recipe->cpus != NULL && cpu < THR_MAX_CPUS; cpu++)
    if (recipe->cpus[cpu])
      return thr_fail (error, THR_ERROR_USAGE, _ ("There is no CPU %u. The last is %u"), cpu,
                       self->capture->n_cpus - 1);
  return TRUE;
}

static gboolean
choose_size (Setup *self, GError **error)
{
  guint n_cpus = MAX (sysconf (_SC_NPROCESSORS_ONLN), 1);
  guint64 limit = (guint64) sysconf (_SC_PHYS_PAGES) * (getpagesize () / 1024) / 2 / n_cpus;

  self->buffer_size = self->recipe->buffer_size;
  if (self->buffer_size == 0)
    self->buffer_size =
        MIN (limit / 8, CLAMP (DEFAULT_TOTAL_SIZE / n_cpus, LEAST_DEFAULT_BUFFER_SIZE, DEFAULT_BUFFER_SIZE));
  if (self->buffer_size > limit)
    return thr_fail (error, THR_ERROR_USAGE,
                     _ ("The buffers would take over half of the memory. Ask for at most %llu KiB"),
                     (unsigned long long) limit);
  return TRUE;
}

static gboolean
choose_buffer (Setup *self, GError **error)
{
  const char *tracer = self->recipe->tracer;
  g_autoptr (GError) refusal = NULL;

  thr_top_level_expand (self->capture->top_level);
  self->capture->buffer = thr_tracefs_create_instance (self->capture->top_level, error);
  if (self->capture->buffer == NULL)
    return FALSE;

  /* Only now are the instances of killed recorders gone, which would look like users. */
  thr_top_level_recover ();
  if (tracer == NULL || offers (self->capture->buffer, "available_tracers", tracer))
    return TRUE;

  thr_tracefs_free (self->capture->buffer);
  self->capture->buffer =
      thr_top_level_borrow (&(ThrTopLevelUse){ self->recipe->clock, TRUE, self->buffer_size }, &refusal);
  self->is_at_top_level = TRUE;
  if (self->capture->buffer == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_BUSY,
                   _ ("This kernel offers %s only at the top level of tracefs, which is in use: %s"), tracer,
                   refusal->message);
      return FALSE;
    }

  g_ptr_array_add (
      self->warnings,
      g_strdup_printf (_ ("This kernel offers %s only at the top level of tracefs, so that is used "
                          "and then restored"),
                       tracer));
  return TRUE;
}

static gboolean
prepare (ThrTracefs *buffer, const char *clock, GError **error)
{
  return thr_tracefs_set (buffer, "tracing_on", "0", error)
         && thr_tracefs_set (buffer, "trace_clock", clock, error)
         && thr_tracefs_set (buffer, "options/overwrite", "1", error)
         && thr_tracefs_set_if_there (buffer, "options/pause-on-trace", "0", error)
         && thr_tracefs_set_if_there (buffer, "buffer_percent", WAKE_PERCENT, error);
}

/* An instance starts with the options of the top level, whatever they are. */
static gboolean
set_options (Setup *self, GError **error)
{
  const ThrRecipe *recipe = self->recipe;
  ThrTracefs *buffer = self->capture->buffer;
  g_autofree char *size = g_strdup_printf ("%" G_GUINT64_FORMAT, self->buffer_size);
  const struct
  {
    const char *file;
    gboolean is_on;
  } options[] = {
    { "options/markers", !recipe->omits_markers },      { "options/record-cmd", TRUE },
    { "options/stacktrace", recipe->has_stacks },       { "options/userstacktrace", FALSE },
    { "options/event-fork", recipe->follows_children }, { "options/function-fork", recipe->follows_children },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    if (!thr_tracefs_set_if_there (buffer, options[i].file, options[i].is_on ? "1" : "0", error))
      return FALSE;

  /* An instance inherits this option too, but has no file for it. */
  if (!self->is_at_top_level)
    thr_tracefs_write (buffer, "trace_options", "record-cmd");
  return prepare (buffer, recipe->clock, error) && set (self, "buffer_size_kb", size, error);
}

/* Newer kernels store it unasked, and what a program writes may be a password. */
static gboolean
set_syscall_data (Setup *self, GError **error)
{
  static const char file[] = "syscall_user_buf_size";

  if (thr_tracefs_has (self->capture->buffer, file))
    return set (self, file, self->recipe->has_syscall_data ? SYSCALL_DATA_SIZE : "0", error);

  if (self->recipe->has_syscall_data)
    g_ptr_array_add (self->warnings, g_strdup (_ ("This kernel cannot record the data of system calls")));
  return TRUE;
}

/* The CPUs of @recipe, or all if that is NULL. */
static gboolean
set_cpu_mask (ThrTracefs *buffer, guint n_cpus, const ThrRecipe *recipe, GError **error)
{
  g_autoptr (GString) mask = g_string_new (NULL);

  for (guint word = (n_cpus + MASK_WORD_BITS - 1) / MASK_WORD_BITS; word-- > 0;)
    {
      guint32 bits = 0;

      for (guint cpu = word * MASK_WORD_BITS; cpu < MIN (n_cpus, (word + 1) * MASK_WORD_BITS); cpu++)
        bits |= (guint32) (recipe == NULL || thr_recipe_has_cpu (recipe, cpu)) << cpu % MASK_WORD_BITS;
      g_string_append_printf (mask, mask->len > 0 ? ",%08x" : "%x", bits);
    }
  return thr_tracefs_set (buffer, "tracing_cpumask", mask->str, error);
}

/* If the kernel does not say which are online, any may be. */
static gboolean
leaves_out_online_cpu (const Setup *self)
{
  g_autofree char *online = NULL;

  if (!g_file_get_contents ("/sys/devices/system/cpu/online", &online, NULL, NULL))
    online = g_strdup_printf ("0-%u", self->capture->n_cpus - 1);

  for (ThrText rest = thr_text_from_string (online); rest.length > 0;)
    {
      guint64 first, last;

      if (!thr_selector_parse_range (thr_text_split (&rest, ','), &first, &last))
        return TRUE;
      for (guint64 cpu = first; cpu <= last; cpu++)
        if (!thr_recipe_has_cpu (self->recipe, cpu))
          return TRUE;
    }
  return FALSE;
}

static gboolean
set_cpus (Setup *self, GError **error)
{
  if (self->recipe->cpus != NULL && leaves_out_online_cpu (self))
    self->capture->narrowing |= THR_NARROWED_BY_CPU;
  return (self->recipe->cpus == NULL && !self->is_at_top_level)
         || set_cpu_mask (self->capture->buffer, self->capture->n_cpus, self->recipe, error);
}

/* Tracing knows tasks only by the pids that they have outside every container. */
static gboolean
has_kernel_pids (void)
{
  struct stat status;

  return stat ("/proc/self/ns/pid", &status) != 0 || status.st_ino == INITIAL_PID_NAMESPACE;
}

static gboolean
append_pid (GString *pids, gint32 pid, gboolean with_threads, GError **error)
{
  g_autofree char *directory = g_strdup_printf ("/proc/%d/task", pid);
  g_autoptr (GDir) threads = g_dir_open (directory, 0, NULL);
  const char *thread;

  if (threads == NULL)
    return thr_fail (error, THR_ERROR_USAGE, _ ("There is no task with the pid %d"), pid);

  g_string_append_printf (pids, "%d ", pid);
  while (with_threads && (thread = g_dir_read_name (threads)) != NULL)
    g_string_append_printf (pids, "%s ", thread);
  return TRUE;
}

static gboolean
set_pids (Setup *self, GError **error)
{
  const ThrRecipe *recipe = self->recipe;
  g_autoptr (GString) pids = g_string_new (NULL);

  if (recipe->pids->len == 0)
    {
      g_string_printf (pids, "%d", gettid ());
      return recipe->tracer == NULL || !has_kernel_pids ()
             || thr_tracefs_set_if_there (self->capture->buffer, "set_ftrace_notrace_pid", pids->str, error);
    }

  if (!has_kernel_pids ())
    return thr_fail (error, THR_ERROR_USAGE, _ ("Tasks cannot be followed from inside a container"));
  for (guint i = 0; i < recipe->pids->len; i++)
    if (!append_pid (pids, g_array_index (recipe->pids, gint32, i), recipe->follows_children, error))
      return FALSE;

  self->capture->narrowing |= THR_NARROWED_BY_TASK;
  return set (self, "set_event_pid", pids->str, error)
         && (recipe->tracer == NULL || set (self, "set_ftrace_pid", pids->str, error));
}

static gboolean
clear_graph_settings (Setup *self, GError **error)
{
  ThrCapture *capture = self->capture;
  g_autoptr (GError) refusal = NULL;
  const char *file;

  if (g_strcmp0 (self->recipe->tracer, "function_graph") != 0)
    return TRUE;

  file = thr_top_level_find_graph_setting (capture->top_level);
  if (file != NULL
      && (capture->graph_claim = thr_top_level_set_graph_settings_aside (capture->top_level, &refusal))
             == NULL)
    {
      g_set_error (
          error, G_IO_ERROR, G_IO_ERROR_BUSY,
          _ ("The file “%s” in tracefs would alter what function_graph records, and cannot be set aside: %s"),
          file, refusal->message);
      return FALSE;
    }

  capture->watches_graph_settings = TRUE;
  return thr_top_level_clear_graph_settings (capture->buffer, error);
}

static gboolean
set_tracer (Setup *self, GError **error)
{
  const ThrRecipe *recipe = self->recipe;
  gboolean has_stacks = recipe->has_stacks && recipe->functions->len > 0;

  if (recipe->tracer == NULL)
    return TRUE;

  for (guint i = 0; i < recipe->functions->len; i++)
    if (!thr_tracefs_append (self->capture->buffer, "set_ftrace_filter", recipe->functions->pdata[i], NULL))
      return thr_fail (
          error, THR_ERROR_USAGE,
          _ ("No function that can be traced matches “%s”. The file available_filter_functions in "
             "tracefs lists them"),
          (const char *) recipe->functions->pdata[i]);

  /* A stack for every function of the kernel would all but stop the machine. */
  if (g_str_equal (recipe->tracer, "function")
      && !(thr_tracefs_set_if_there (self->capture->buffer, "options/func_stack_trace",
                                     has_stacks ? "1" : "0", error)
           && thr_tracefs_set_if_there (self->capture->buffer, "options/func-no-repeats", "0", error)))
    return FALSE;
  return set (self, "current_tracer", recipe->tracer, error);
}

/* The kernel leaves its reason in the file. */
static char *
read_filter_fault (const ThrTracefs *buffer, const char *file)
{
  static const char label[] = "parse_error: ";
  g_autofree char *contents = g_strchomp (thr_tracefs_read (buffer, file));
  const char *reason = g_strrstr (contents, label);

  return g_strdup (reason != NULL ? reason + strlen (label) : _ ("no reason is given"));
}

static gboolean
is_switch_or_wake_up (const char *event)
{
  static const char *const events[] = {
    "sched:sched_switch",     "sched:sched_waking",       "sched:sched_wakeup",
    "sched:sched_wakeup_new", "sched:sched_migrate_task", NULL,
  };

  return g_strv_contains (events, event);
}

/* As with the filter of a whole system, events that lack its fields go unfiltered. */
static gboolean
apply_filter (Setup *self, const ThrEventChoice *choice, GError **error)
{
  g_autofree char *reason = NULL;
  guint n_accepted = 0, n_refused = 0;

  for (guint i = 0; i < self->events->len; i++)
    {
      const ThrChosenEvent *event = &g_array_index (self->events, ThrChosenEvent, i);
      g_autofree char *file =
          event->choice == choice ? thr_tracefs_name_event_file (event->name, "filter") : NULL;

      if (file == NULL)
        continue;
      if (set (self, file, choice->filter, NULL))
        {
          n_accepted++;
          if (is_switch_or_wake_up (event->name))
            self->capture->narrowing |= THR_NARROWED_BY_FILTER;
        }
      else
        {
          if (n_refused++ == 0)
            reason = read_filter_fault (self->capture->buffer, file);
          thr_tracefs_write (self->capture->buffer, file, "0");
        }
    }

  if (n_refused > 0 && n_accepted == 0)
    return thr_fail (error, THR_ERROR_USAGE, _ ("The kernel refused the filter “%s” for %s: %s"),
                     choice->filter, choice->patterns, reason);
  if (n_refused > 0)
    g_ptr_array_add (
        self->warnings,
        g_strdup_printf (
            ngettext ("The filter “%s” does not fit %u event of %s, which is recorded unfiltered",
                      "The filter “%s” does not fit %u events of %s, which are recorded unfiltered",
                      n_refused),
            choice->filter, n_refused, choice->patterns));
  return TRUE;
}

static gboolean
set_filters (Setup *self, GError **error)
{
  /* Someone may have left filters there. */
  for (guint i = 0; i < self->events->len && self->is_at_top_level; i++)
    {
      g_autofree char *file =
          thr_tracefs_name_event_file (g_array_index (self->events, ThrChosenEvent, i).name, "filter");

      set (self, file, "0", NULL);
    }

  for (guint i = 0; i < self->recipe->events->len; i++)
    {
      const ThrEventChoice *choice = &g_array_index (self->recipe->events, ThrEventChoice, i);

      if (choice->filter != NULL && !apply_filter (self, choice, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
enable_events (Setup *self, GError **error)
{
  g_autoptr (GError) first_refusal = NULL;
  guint n_refused;

  for (guint i = 0; i < self->events->len; i++)
    {
      const char *name = g_array_index (self->events, ThrChosenEvent, i).name;
      g_autofree char *file = thr_tracefs_name_event_file (name, "enable");

      if (set (self, file, "1", first_refusal == NULL ? &first_refusal : NULL))
        g_ptr_array_add (self->capture->events, g_strdup (name));
    }

  if (first_refusal == NULL)
    return TRUE;
  if (self->capture->events->len == 0)
    {
      g_propagate_error (error, g_steal_pointer (&first_refusal));
      return FALSE;
    }

  n_refused = self->events->len - self->capture->events->len;
  g_ptr_array_add (self->warnings, g_strdup_printf (ngettext ("%u event is left out. %s",
                                                              "%u events are left out. %s", n_refused),
                                                    n_refused, first_refusal->message));
  return TRUE;
}

static gboolean
prepare_for_markers (Setup *self, GError **error)
{
  ThrTracefs *markers = self->capture->markers;

  return prepare (markers, self->recipe->clock, error)
         && thr_tracefs_set (markers, "options/markers", "1", error)
         && set_cpu_mask (markers, self->capture->n_cpus, NULL, error);
}

/* Programs write to the top level's trace_marker, which an instance does not hear unless it gets copies. */
static gboolean
catch_markers (Setup *self, GError **error)
{
  ThrCapture *capture = self->capture;
  g_autoptr (GError) refusal = NULL;

  if (self->recipe->omits_markers || self->is_at_top_level)
    return TRUE;

  capture->copies_markers = thr_tracefs_has (capture->buffer, THR_COPY_MARKERS_OPTION);
  if (capture->copies_markers)
    {
      /* A buffer that leaves a CPU out would make everyone's markers fail there. */
      if (self->recipe->cpus == NULL)
        return TRUE;
      capture->markers = thr_tracefs_create_instance (capture->top_level, error);
      return capture->markers != NULL && prepare_for_markers (self, error);
    }

  capture->markers = thr_top_level_borrow (&(ThrTopLevelUse){ self->recipe->clock }, &refusal);
  if (capture->markers != NULL && prepare_for_markers (self, &refusal))
    return TRUE;

  g_clear_pointer (&capture->markers, thr_tracefs_free);
  g_ptr_array_add (
      self->warnings,
      g_strdup_printf (_ ("Markers are not recorded, because the top level of tracefs is in use: %s"),
                       refusal->message));
  return TRUE;
}

static int
compare_names (const void *a, const void *b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

GStrv
thr_capture_list_events (const ThrTracefs *top_level)
{
  GStrv names = thr_tracefs_list (top_level, "available_events");

  qsort (names, g_strv_length (names), sizeof *names, compare_names);
  return names;
}

ThrCapture *
thr_capture_new (const ThrRecipe *recipe, GPtrArray *warnings, GError **error)
{
  static gboolean (*const steps[]) (Setup *, GError **) = {
    check_offer, choose_size,          choose_buffer, set_options, set_syscall_data, set_cpus,
    set_pids,    clear_graph_settings, set_tracer,    set_filters, enable_events,    catch_markers,
  };
  g_autoptr (ThrCapture) self = g_new0 (ThrCapture, 1);
  g_auto (GStrv) available = NULL;
  g_autoptr (GArray) events = NULL;
  Setup setup = { self, recipe, warnings };

  self->events = g_ptr_array_new_with_free_func (g_free);
  self->top_level = thr_tracefs_open_top_level (error);
  if (self->top_level == NULL)
    return NULL;

  available = thr_capture_list_events (self->top_level);
  setup.events = events = thr_choose_events (recipe, (const char *const *) available, error);
  if (events == NULL)
    return NULL;

  self->n_cpus = thr_tracefs_count_cpus (self->top_level);
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (!steps[i](&setup, error))
      return NULL;
  return g_steal_pointer (&self);
}

void
thr_capture_free (ThrCapture *self)
{
  g_clear_pointer (&self->marker_claim, thr_tracefs_free);
  g_clear_pointer (&self->markers, thr_tracefs_free);
  g_clear_pointer (&self->buffer, thr_tracefs_free);
  g_clear_pointer (&self->graph_claim, thr_tracefs_free);
  g_clear_pointer (&self->top_level, thr_tracefs_free);
  g_ptr_array_unref (self->events);
  g_free (self);
}

/* Whoever turns the top level on again must get markers there again. */
static void
keep_markers_writable (ThrCapture *self)
{
  gboolean is_on = thr_tracefs_is (self->top_level, "tracing_on", "1");

  if (is_on != self->was_top_level_on)
    g_clear_pointer (&self->marker_claim, thr_tracefs_free);
  if (self->marker_claim == NULL)
    self->marker_claim = thr_top_level_pass_markers_on (self->top_level);
  self->was_top_level_on = is_on;
}

static gboolean
set_tracing_on (ThrCapture *self, const char *value, GError **error)
{
  return thr_tracefs_set (self->buffer, "tracing_on", value, error)
         && (self->markers == NULL || thr_tracefs_set (self->markers, "tracing_on", value, error));
}

/* An instance may get copies only while it is on: otherwise everyone's markers would fail. */
gboolean
thr_capture_set_running (ThrCapture *self, gboolean is_running, GError **error)
{
  ThrTracefs *listener = self->markers != NULL ? self->markers : self->buffer;

  if (!self->copies_markers)
    return set_tracing_on (self, is_running ? "1" : "0", error);
  if (!is_running)
    return thr_tracefs_set (listener, THR_COPY_MARKERS_OPTION, "0", error)
           && set_tracing_on (self, "0", error);

  keep_markers_writable (self);
  return set_tracing_on (self, "1", error) && thr_tracefs_set (listener, THR_COPY_MARKERS_OPTION, "1", error);
}

static void
watch_graph_settings (ThrCapture *self, GPtrArray *warnings)
{
  const char *file = thr_top_level_find_graph_setting (self->top_level);

  if (file == NULL)
    return;

  /* The older values must not replace the newer. */
  if (self->graph_claim != NULL)
    thr_tracefs_forget_changes (self->graph_claim);
  self->watches_graph_settings = FALSE;
  g_ptr_array_add (
      warnings,
      g_strdup_printf (_ ("Someone set “%s” in tracefs during the recording, so later calls may be missing"),
                       file));
}

void
thr_capture_watch (ThrCapture *self, GPtrArray *warnings)
{
  if (self->watches_graph_settings)
    watch_graph_settings (self, warnings);

  if (self->copies_markers)
    keep_markers_writable (self);
  else if (self->markers != NULL && thr_top_level_is_tracing (self->top_level))
    {
      /* Reading on would take their events, and restoring it would erase them. */
      thr_tracefs_forget_changes (self->markers);
      g_clear_pointer (&self->markers, thr_tracefs_free);
      g_ptr_array_add (
          warnings,
          g_strdup (
              _ ("Later markers are not recorded, because someone began to use the top level of tracefs")));
    }
}
