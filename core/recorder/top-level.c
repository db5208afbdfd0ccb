/* Tells whether the top level is in use, and changes it under a claim. */

#include "core/recorder/top-level.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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

gboolean
thr_top_level_is_tracing (const ThrTracefs *top_level)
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
  if (thr_top_level_is_tracing (top_level))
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

static gboolean
are_graph_settings_as_left (const ThrTracefs *top_level, const char *journal)
{
  g_autofree char *tracer = find_dependent_tracer (top_level);

  return tracer == NULL && thr_top_level_find_graph_setting (top_level) == NULL;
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

void
thr_top_level_recover (void)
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

ThrTracefs *
thr_top_level_borrow (const ThrTopLevelUse *use, GError **error)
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

ThrTracefs *
thr_top_level_pass_markers_on (const ThrTracefs *top_level)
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

const char *
thr_top_level_find_graph_setting (const ThrTracefs *top_level)
{
  for (gsize i = 0; i < G_N_ELEMENTS (graph_settings); i++)
    if (thr_tracefs_has (top_level, graph_settings[i].file)
        && !thr_tracefs_is (top_level, graph_settings[i].file, graph_settings[i].value))
      return graph_settings[i].file;
  return NULL;
}

gboolean
thr_top_level_clear_graph_settings (ThrTracefs *buffer, GError **error)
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

ThrTracefs *
thr_top_level_set_graph_settings_aside (const ThrTracefs *top_level, GError **error)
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
  return claim != NULL && thr_top_level_clear_graph_settings (claim, error) ? g_steal_pointer (&claim) : NULL;
}

void
thr_top_level_expand (const ThrTracefs *top_level)
{
  static const char label[] = "(expanded: ";
  g_autofree char *contents = thr_tracefs_read (top_level, "buffer_size_kb");
  char *size = strstr (contents, label);

  if (size != NULL)
    thr_tracefs_write (top_level, "buffer_size_kb",
                       g_strchomp (g_strdelimit (size + strlen (label), ")", ' ')));
}
