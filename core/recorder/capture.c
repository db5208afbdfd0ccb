/* The steps from a recipe to a configured ring buffer. */

#include "core/recorder/capture.h"

#include "core/base/error.h"
#include "core/filter/selector.h"
#include "core/recorder/tracing-files.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The top level of tracefs, which is everyone's: its buffer, and the settings there that also
 * govern instances.
 *
 * Nothing that someone has traced is erased, and no running tracer is disturbed. Whatever is
 * changed is changed through a claim, which is a ThrTracefs of the top level that only one
 * recorder can hold, and that keeps a journal. Freeing it undoes the changes.
 *
 * An error of G_IO_ERROR_BUSY has the reason as its message, as part of a sentence. */

/* A buffer with this on gets what is written to the top level's trace_marker. */
#define THR_COPY_MARKERS_OPTION "options/copy_trace_marker"

/* What the buffer is borrowed for. */
typedef struct
{
  const char *clock;
  gboolean is_for_tracer; /* and not only for markers, so that nothing there may narrow it */
  guint64 buffer_size;    /* with a tracer, in KiB */
} ThrTopLevelUse;

/* To put a function back in a list, the kernel searches all of its symbols. */
#define MAX_FUNCTIONS_RESTORED 256

typedef struct
{
  const char *lock_file;
  const char *journal_name;

  /* Whether nobody has made use of the changes in @journal, a killed recorder's. */
  gboolean (*is_as_left) (const ThrTracefs *top_level, const char *journal);
} Claim;

/* With the values at which function_graph records every call, whole. */
static const struct
{
  const char *file;
  const char *value;
} graph_settings[] = {
  { "set_graph_function", "" },         { "set_graph_notrace", "" },
  { "max_graph_depth", "0" },           { "tracing_thresh", "0" },
  { "options/funcgraph-irqs", "1" },    { "options/sleep-time", "1" },
  { "options/funcgraph-retaddr", "0" },
};

static gboolean
is_reading (const char *process, dev_t tracefs)
{
  g_autofree char *directory = g_build_filename ("/proc", process, "fd", NULL);
  g_autoptr (GDir) fds = g_dir_open (directory, 0, NULL);
  const char *fd;

  while (fds != NULL && (fd = g_dir_read_name (fds)) != NULL)
    {
      g_autofree char *link = g_build_filename (directory, fd, NULL);
      g_autofree char *target = g_file_read_link (link, NULL);
      struct stat status;

      if (target != NULL && (strstr (target, "/trace_pipe") != NULL || g_str_has_suffix (target, "/trace"))
          && strstr (target, "/instances/") == NULL && stat (link, &status) == 0 && status.st_dev == tracefs)
        return TRUE;
    }
  return FALSE;
}

/* The kernel does not say who is reading, so this looks at each process that it may. */
static char *
find_reader (const ThrTracefs *top_level)
{
  g_autofree char *pipe = thr_tracefs_get_path (top_level, "trace_pipe");
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);
  struct stat status;
  const char *name;

  if (processes == NULL || stat (pipe, &status) != 0)
    return NULL;

  while ((name = g_dir_read_name (processes)) != NULL)
    if (g_ascii_isdigit (name[0]) && is_reading (name, status.st_dev))
      /* Translators: this and the next few end the sentence “… the top level of tracefs is in use: ”. */
      return g_strdup_printf (_ ("process %s is reading it"), name);
  return NULL;
}

static char *
find_tracing (const ThrTracefs *top_level)
{
  g_autofree char *tracer = thr_tracefs_get (top_level, "current_tracer");

  if (!g_str_equal (tracer, "nop"))
    return g_strdup_printf (_ ("its tracer is %s"), tracer);
  return thr_tracefs_is (top_level, "set_event", "") ? NULL : g_strdup (_ ("it has events enabled"));
}

/* Whether it has a tracer or enabled events. */
static gboolean
top_level_is_tracing (const ThrTracefs *top_level)
{
  g_autofree char *tracing = find_tracing (top_level);

  return tracing != NULL;
}

/* Counts that cannot be read give G_MAXUINT64. */
static guint64
count_unread (const ThrTracefs *top_level)
{
  guint n_cpus = thr_tracefs_count_cpus (top_level);
  guint64 total = 0;

  for (guint cpu = 0; cpu < n_cpus; cpu++)
    {
      g_autofree char *statistics = thr_tracefs_read_statistics (top_level, cpu);

      if (statistics == NULL)
        continue;
      if (statistics[0] == '\0')
        return G_MAXUINT64;
      total += thr_tracefs_find_count (statistics, "entries");
    }
  return total;
}

/* Unlike the pipes, the file "trace" leaves what it shows in the buffer. Its text depends on
 * many options, so whatever is not plainly a marker counts as an event. */
static gboolean
are_all_markers (const ThrTracefs *top_level, guint64 n_unread)
{
  FILE *text = fdopen (thr_tracefs_open (top_level, "trace"), "r");
  g_autofree char *line = NULL;
  gsize size = 0;

  if (text == NULL)
    return FALSE;

  while (n_unread > 0 && getline (&line, &size, text) > 0)
    if (strstr (line, "tracing_mark_write") != NULL)
      n_unread--;
    else if (line[0] != '#' && !g_str_has_prefix (line, "CPU:"))
      break;
  fclose (text);
  return n_unread == 0;
}

static char *
find_unread_events (const ThrTracefs *top_level)
{
  guint64 n_unread = count_unread (top_level);

  if (n_unread == 0 || are_all_markers (top_level, n_unread))
    return NULL;
  return g_strdup (_ ("its file “trace” holds events that have not been cleared"));
}

typedef enum
{
  SNAPSHOT_ABSENT, /* from this kernel */
  SNAPSHOT_FREED,
  SNAPSHOT_EMPTY,
  SNAPSHOT_TAKEN,
} Snapshot;

/* It has no counts. But only when it is empty does its file start with a help text. */
static Snapshot
get_snapshot (const ThrTracefs *top_level)
{
  char start[256] = "";
  gssize length;
  int fd;

  if (!thr_tracefs_has (top_level, "snapshot"))
    return SNAPSHOT_ABSENT;

  fd = thr_tracefs_open (top_level, "snapshot");
  if (fd < 0)
    return SNAPSHOT_TAKEN;
  length = read (fd, start, sizeof start - 1);
  close (fd);

  if (length > 0 && strstr (start, "\n# * Snapshot is freed *") != NULL)
    return SNAPSHOT_FREED;
  return length > 0 && strstr (start, "\n# * Snapshot is allocated *") != NULL ? SNAPSHOT_EMPTY
                                                                               : SNAPSHOT_TAKEN;
}

static char *
find_narrowing (const ThrTracefs *top_level)
{
  static const char *const lists[] = {
    "set_ftrace_filter",      "set_ftrace_notrace", "set_ftrace_pid",
    "set_ftrace_notrace_pid", "set_event_pid",      "set_event_notrace_pid",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (!thr_tracefs_is (top_level, lists[i], ""))
      return g_strdup_printf (_ ("its file “%s” is not empty"), lists[i]);
  if (thr_tracefs_is (top_level, "buffer_size_kb", "X"))
    return g_strdup (_ ("its CPUs have buffers of different sizes"));
  return NULL;
}

/* Another clock erases the buffer and the snapshot, and a smaller size cuts both. */
static gboolean
would_erase_snapshot (const ThrTracefs *top_level, const ThrTopLevelUse *use)
{
  g_autofree char *size = thr_tracefs_get (top_level, "buffer_size_kb");

  return !thr_tracefs_is (top_level, "trace_clock", use->clock)
         || (use->is_for_tracer && use->buffer_size < g_ascii_strtoull (size, NULL, 10));
}

/* Empties the buffer, which holds markers at most, if @use then erases nothing. Otherwise returns why it
 * would. */
static char *
make_room (ThrTracefs *claim, const ThrTopLevelUse *use)
{
  Snapshot snapshot = get_snapshot (claim);
  gboolean would_erase = would_erase_snapshot (claim, use);

  if (snapshot == SNAPSHOT_TAKEN && would_erase)
    return g_strdup (_ ("its file “snapshot” holds events that have not been cleared"));
  if (count_unread (claim) == 0)
    {
      /* This also zeroes the counts of lost events, which an earlier user may have left. */
      thr_tracefs_empty (claim);
      return NULL;
    }

  /* Once a tracer has started, "trace" would no longer show what is older. */
  if (snapshot == SNAPSHOT_FREED && !would_erase && !use->is_for_tracer && thr_tracefs_stow (claim)
      && get_snapshot (claim) == SNAPSHOT_TAKEN)
    return NULL;

  /* A swap that did not happen must not be undone. */
  thr_tracefs_forget_changes (claim);
  return g_strdup (_ ("its file “trace” holds markers that have not been cleared"));
}

/* Markers since the recorder's death count as the end of its recording. */
static gboolean
is_buffer_as_left (const ThrTracefs *top_level, const char *journal)
{
  g_autofree char *use = find_reader (top_level);

  if (use != NULL
      || (get_snapshot (top_level) == SNAPSHOT_TAKEN && !thr_tracefs_journal_has (journal, "snapshot")
          && thr_tracefs_journal_has (journal, "trace_clock")))
    return FALSE;
  if (top_level_is_tracing (top_level))
    return thr_tracefs_journal_has (journal, "current_tracer")
           && thr_tracefs_is (top_level, "current_tracer", "function_graph");

  use = find_unread_events (top_level);
  return use == NULL;
}

/* Any tracer but these two may trace calls as a graph, or go by tracing_thresh. */
static char *
get_dependent_tracer (const ThrTracefs *top_level, const char *file)
{
  g_autofree char *tracer = thr_tracefs_get (top_level, file);

  return g_strv_contains ((const char *[]){ "", "nop", "function", NULL }, tracer)
             ? NULL
             : g_steal_pointer (&tracer);
}

/* The name of a tracer, in any buffer, that the graph settings may be meant for, or NULL. */
static char *
find_dependent_tracer (const ThrTracefs *top_level)
{
  g_autofree char *path = thr_tracefs_get_path (top_level, "instances");
  g_autoptr (GDir) instances = g_dir_open (path, 0, NULL);
  char *tracer = get_dependent_tracer (top_level, "current_tracer");
  const char *name;

  while (tracer == NULL && instances != NULL && (name = g_dir_read_name (instances)) != NULL)
    {
      g_autofree char *file = g_build_filename ("instances", name, "current_tracer", NULL);

      tracer = get_dependent_tracer (top_level, file);
    }

  if (tracer == NULL && thr_tracefs_is (top_level, "function_profile_enabled", "1"))
    return g_strdup ("function_profile");
  return tracer;
}

/* The file of a setting that narrows or alters function_graph in every buffer, or NULL. */
static const char *
top_level_find_graph_setting (const ThrTracefs *top_level)
{
  for (gsize i = 0; i < G_N_ELEMENTS (graph_settings); i++)
    if (thr_tracefs_has (top_level, graph_settings[i].file)
        && !thr_tracefs_is (top_level, graph_settings[i].file, graph_settings[i].value))
      return graph_settings[i].file;
  return NULL;
}

static gboolean
are_graph_settings_as_left (const ThrTracefs *top_level, const char *journal)
{
  g_autofree char *tracer = find_dependent_tracer (top_level);

  return tracer == NULL && top_level_find_graph_setting (top_level) == NULL;
}

static const Claim buffer_claim = { "tracing_on", "thresher-tracefs.journal", is_buffer_as_left };
static const Claim graph_claim = { "max_graph_depth", "thresher-graph.journal", are_graph_settings_as_left };
static const Claim marker_claim = { THR_COPY_MARKERS_OPTION, "thresher-markers.journal" };

/* Somewhere that no other user can write to, and that a reboot empties. */
static char *
get_journal_path (const Claim *claim)
{
  return g_build_filename (geteuid () == 0 ? "/run" : g_get_user_runtime_dir (), claim->journal_name, NULL);
}

/* Takes @reason. */
static ThrTracefs *
refuse (char *reason, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_BUSY, reason);
  g_free (reason);
  return NULL;
}

/* First undoes what a recorder that was killed with the same claim left. */
static ThrTracefs *
make_claim (const Claim *claim, GError **error)
{
  g_autoptr (ThrTracefs) top_level = thr_tracefs_open_top_level (error);
  g_autofree char *path = get_journal_path (claim);
  g_autofree char *journal = NULL;

  if (top_level == NULL)
    return NULL;
  if (!thr_tracefs_lock (top_level, claim->lock_file))
    return refuse (g_strdup (_ ("another recording has it")), error);

  if (g_file_get_contents (path, &journal, NULL, NULL)
      && (claim->is_as_left == NULL || claim->is_as_left (top_level, journal)))
    thr_tracefs_undo_journal (top_level, journal);
  thr_tracefs_keep_journal (top_level, path);
  return g_steal_pointer (&top_level);
}

/* Puts right what killed recorders left there, unless someone has used it since. */
static void
top_level_recover (void)
{
  /* The buffer comes first, as a tracer that was left there would seem to need the graph settings. */
  static const Claim *const claims[] = { &buffer_claim, &graph_claim, &marker_claim };

  for (gsize i = 0; i < G_N_ELEMENTS (claims); i++)
    {
      g_autofree char *path = get_journal_path (claims[i]);
      ThrTracefs *claim = g_file_test (path, G_FILE_TEST_EXISTS) ? make_claim (claims[i], NULL) : NULL;

      g_clear_pointer (&claim, thr_tracefs_free);
    }
}

/* Claims the buffer, empty, if nobody is using it. Programs write markers unasked, so unread
 * markers alone do not stop that if they can wait in the snapshot buffer meanwhile. */
static ThrTracefs *
top_level_borrow (const ThrTopLevelUse *use, GError **error)
{
  static char *(*const checks[]) (const ThrTracefs *) = { find_tracing, find_reader, find_unread_events };
  g_autoptr (ThrTracefs) claim = make_claim (&buffer_claim, error);
  char *reason = NULL;

  if (claim == NULL)
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (checks) && reason == NULL; i++)
    reason = checks[i](claim);
  if (reason == NULL && use->is_for_tracer)
    reason = find_narrowing (claim);
  if (reason == NULL)
    reason = make_room (claim, use);
  return reason != NULL ? refuse (reason, error) : g_steal_pointer (&claim);
}

/* A write to trace_marker fails if any buffer that is to get a copy refuses it. If the top
 * level would, this takes it off that list, and returns the claim. Otherwise NULL. */
static ThrTracefs *
top_level_pass_markers_on (const ThrTracefs *top_level)
{
  gboolean refuses = thr_tracefs_is (top_level, "options/markers", "0")
                     || (thr_tracefs_is (top_level, "tracing_on", "0")
                         && thr_tracefs_is (top_level, THR_COPY_MARKERS_OPTION, "1"));
  ThrTracefs *claim = refuses ? make_claim (&marker_claim, NULL) : NULL;

  /* In this order, the top level never gets a marker that it would not have got. */
  if (claim != NULL && thr_tracefs_set (claim, THR_COPY_MARKERS_OPTION, "0", NULL))
    thr_tracefs_set (claim, "options/markers", "1", NULL);
  return claim;
}

/* Clears those of them that @buffer has. In newer kernels an instance inherits copies of some. */
static gboolean
top_level_clear_graph_settings (ThrTracefs *buffer, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (graph_settings); i++)
    if (!thr_tracefs_set_if_there (buffer, graph_settings[i].file, graph_settings[i].value, error))
      return FALSE;
  return TRUE;
}

static gboolean
is_too_long_to_restore (const ThrTracefs *top_level, const char *file)
{
  g_autofree char *list = thr_tracefs_get (top_level, file);
  g_auto (GStrv) items = g_strsplit (list, "\n", MAX_FUNCTIONS_RESTORED + 1);

  return g_strv_length (items) > MAX_FUNCTIONS_RESTORED;
}

/* Claims and clears all such settings, unless a tracer may depend on them. */
static ThrTracefs *
top_level_set_graph_settings_aside (const ThrTracefs *top_level, GError **error)
{
  g_autofree char *tracer = find_dependent_tracer (top_level);
  g_autoptr (ThrTracefs) claim = NULL;

  /* Translators: this and the next end the sentence “… and cannot be set aside: ”. */
  if (tracer != NULL)
    return refuse (g_strdup_printf (_ ("someone is tracing with %s"), tracer), error);

  for (gsize i = 0; i < G_N_ELEMENTS (graph_settings); i++)
    if (is_too_long_to_restore (top_level, graph_settings[i].file))
      return refuse (g_strdup_printf (_ ("“%s” lists over %u functions"), graph_settings[i].file,
                                      MAX_FUNCTIONS_RESTORED),
                     error);

  claim = make_claim (&graph_claim, error);
  return claim != NULL && top_level_clear_graph_settings (claim, error) ? g_steal_pointer (&claim) : NULL;
}

/* Gives the top-level buffer the size that the kernel would give it on first use. Older
 * kernels never do so once any instance has been resized, and leave it tiny. */
static void
top_level_expand (const ThrTracefs *top_level)
{
  static const char label[] = "(expanded: ";
  g_autofree char *contents = thr_tracefs_read (top_level, "buffer_size_kb");
  char *size = strstr (contents, label);

  if (size != NULL)
    thr_tracefs_write (top_level, "buffer_size_kb",
                       g_strchomp (g_strdelimit (size + strlen (label), ")", ' ')));
}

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

  top_level_expand (self->capture->top_level);
  self->capture->buffer = thr_tracefs_create_instance (self->capture->top_level, error);
  if (self->capture->buffer == NULL)
    return FALSE;

  /* Only now are the instances of killed recorders gone, which would look like users. */
  top_level_recover ();
  if (tracer == NULL || offers (self->capture->buffer, "available_tracers", tracer))
    return TRUE;

  thr_tracefs_free (self->capture->buffer);
  self->capture->buffer =
      top_level_borrow (&(ThrTopLevelUse){ self->recipe->clock, TRUE, self->buffer_size }, &refusal);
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

  file = top_level_find_graph_setting (capture->top_level);
  if (file != NULL
      && (capture->graph_claim = top_level_set_graph_settings_aside (capture->top_level, &refusal)) == NULL)
    {
      g_set_error (
          error, G_IO_ERROR, G_IO_ERROR_BUSY,
          _ ("The file “%s” in tracefs would alter what function_graph records, and cannot be set aside: %s"),
          file, refusal->message);
      return FALSE;
    }

  capture->watches_graph_settings = TRUE;
  return top_level_clear_graph_settings (capture->buffer, error);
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

/* The other events are still worth having on a kernel that refuses. */
static gboolean
take_sleep_stacks (Setup *self, GError **error)
{
  g_autoptr (GError) refusal = NULL;
  gboolean is_wanted = FALSE;

  for (guint i = 0; i < THR_N_PRESETS; i++)
    is_wanted |= self->recipe->has_preset[i] && thr_presets[i].has_sleep_stacks;

  /* The two lowest bits of the state are S and D. */
  if (is_wanted && !self->recipe->has_stacks
      && !thr_tracefs_add_trigger (self->capture->buffer, "sched:sched_switch", "stacktrace",
                                   "prev_state & 3", &refusal))
    g_ptr_array_add (self->warnings, g_strdup_printf (_ ("Stacks are left out. %s"), refusal->message));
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

  capture->markers = top_level_borrow (&(ThrTopLevelUse){ self->recipe->clock }, &refusal);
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
    check_offer,   choose_size,       choose_buffer,        set_options, set_syscall_data,
    set_cpus,      set_pids,          clear_graph_settings, set_tracer,  set_filters,
    enable_events, take_sleep_stacks, catch_markers,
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
    self->marker_claim = top_level_pass_markers_on (self->top_level);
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
  const char *file = top_level_find_graph_setting (self->top_level);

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
  else if (self->markers != NULL && top_level_is_tracing (self->top_level))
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
