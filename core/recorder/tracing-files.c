/* All use of libtracefs, and the memory of what has been changed. */

#include "core/recorder/tracing-files.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/ids.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/file.h>
#include <tracefs.h>
#include <unistd.h>

#define INSTANCE_PATTERN "^thresher-[0-9]+-[0-9a-f]{4}$"
#define INSTANCE_LOCK_FILE "tracing_on"
#define MAX_ATTEMPTS 50
#define RETRY_INTERVAL_US 100000

/* Older kernels share the function tracer's options among all buffers. */
#define STACK_OPTION "options/func_stack_trace"
#define REPEATS_OPTION "options/func-no-repeats"

struct _ThrTracefs
{
  struct tracefs_instance *instance;
  gboolean is_ours; /* an instance, to be removed */
  int lock_fd;
  GString *journal; /* a line for each change: the file, a space, and the escaped value that it had */
  char *journal_path;
  int journal_fd;
};

static ThrTracefs *
wrap (struct tracefs_instance *instance)
{
  ThrTracefs *self = g_new (ThrTracefs, 1);

  *self = (ThrTracefs){ instance, .lock_fd = -1, .journal = g_string_new (NULL), .journal_fd = -1 };
  return self;
}

static void
report_refusal (const char *directory, int number, GError **error)
{
  if (number == EACCES || number == EPERM)
    g_set_error (error, THR_TRACEFS_REFUSAL, 0, _ ("This user may not write to %s"), directory);
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Cannot use %s: %s"), directory,
                 g_strerror (number));
}

ThrTracefs *
thr_tracefs_open_top_level (GError **error)
{
  const char *found = NULL;
  g_autofree char *directory = NULL;
  g_autofree char *instances = NULL;
  struct tracefs_instance *instance;

  if (tracefs_tracing_dir_is_mounted (false, &found) <= 0 || found == NULL)
    {
      g_set_error_literal (
          error, THR_ERROR, THR_ERROR_UNSUPPORTED,
          _ ("tracefs is not mounted. As root, run “mount -t tracefs tracefs /sys/kernel/tracing”. "
             "If that fails, this kernel or container does not allow tracing"));
      return NULL;
    }

  directory = g_strdup (found);
  instances = g_build_filename (directory, "instances", NULL);
  instance = eaccess (instances, W_OK) == 0 ? tracefs_instance_alloc (directory, NULL) : NULL;
  if (instance == NULL)
    {
      report_refusal (directory, errno, error);
      return NULL;
    }
  return wrap (instance);
}

gboolean
thr_tracefs_lock (ThrTracefs *self, const char *file)
{
  if (self->lock_fd < 0)
    self->lock_fd = thr_tracefs_open (self, file);
  return self->lock_fd >= 0 && flock (self->lock_fd, LOCK_EX | LOCK_NB) == 0;
}

/* A lock tells a live recorder's instance from a dead one's, whatever namespace the pid is from. */
static void
remove_stale_instances (const ThrTracefs *top_level, const char *directory)
{
  g_autoptr (GDir) instances = g_dir_open (directory, 0, NULL);
  g_autoptr (GPtrArray) stale = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_tracefs_free);
  const char *name;

  while (instances != NULL && (name = g_dir_read_name (instances)) != NULL)
    if (g_regex_match_simple (INSTANCE_PATTERN, name, 0, 0))
      {
        struct tracefs_instance *instance =
            tracefs_instance_alloc (tracefs_instance_get_trace_dir (top_level->instance), name);
        ThrTracefs *other;

        if (instance == NULL)
          continue;

        other = wrap (instance);
        other->is_ours = thr_tracefs_lock (other, INSTANCE_LOCK_FILE);
        if (other->is_ours && thr_tracefs_is (other, "current_tracer", "function"))
          thr_tracefs_write (other, STACK_OPTION, "0");
        g_ptr_array_add (stale, other);
      }
}

ThrTracefs *
thr_tracefs_create_instance (const ThrTracefs *top_level, GError **error)
{
  g_autofree char *directory = thr_tracefs_get_path (top_level, "instances");
  g_autofree char *name = g_strdup_printf ("thresher-%d-%04x", getpid (), g_random_int_range (0, 0x10000));
  int turn = open (directory, O_RDONLY | O_CLOEXEC);
  struct tracefs_instance *instance;
  ThrTracefs *self = NULL;

  /* Recorders take turns, or a new instance would look stale until it is locked. */
  for (guint i = 0; i < MAX_ATTEMPTS && flock (turn, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; i++)
    g_usleep (RETRY_INTERVAL_US);

  remove_stale_instances (top_level, directory);
  instance = tracefs_instance_create (name);
  if (instance == NULL)
    report_refusal (directory, errno, error);
  else
    {
      self = wrap (instance);
      self->is_ours = TRUE;
      thr_tracefs_lock (self, INSTANCE_LOCK_FILE);
    }

  if (turn >= 0)
    close (turn);
  return self;
}

/* A child that was just forked holds our files open, and so the buffer busy, until it runs its program. */
static gboolean
should_retry (guint *n_attempts)
{
  if (errno != EBUSY || ++*n_attempts == MAX_ATTEMPTS)
    return FALSE;

  g_usleep (RETRY_INTERVAL_US);
  return TRUE;
}

/* The kernel takes a list of functions one at a time. */
static void
restore (const ThrTracefs *self, const char *file, const char *value)
{
  g_auto (GStrv) items = g_strsplit (value, "\n", 0);
  guint n_attempts = 0;

  while (tracefs_instance_file_write (self->instance, file, items[0] != NULL ? items[0] : "") < 0
         && should_retry (&n_attempts))
    continue;
  for (guint i = 1; i < g_strv_length (items); i++)
    tracefs_instance_file_append (self->instance, file, items[i]);
}

void
thr_tracefs_undo_journal (const ThrTracefs *self, const char *journal)
{
  g_auto (GStrv) lines = g_strsplit (journal, "\n", 0);

  for (guint i = g_strv_length (lines); i-- > 0;)
    {
      char *separator = strchr (lines[i], ' ');
      g_autofree char *value = separator != NULL ? g_strcompress (separator + 1) : NULL;

      if (separator == NULL)
        continue;

      *separator = '\0';
      restore (self, lines[i], value);
    }
}

gboolean
thr_tracefs_journal_has (const char *journal, const char *file)
{
  g_autofree char *start = g_strconcat ("\n", file, " ", NULL);

  return g_str_has_prefix (journal, start + 1) || strstr (journal, start) != NULL;
}

void
thr_tracefs_forget_changes (ThrTracefs *self)
{
  g_string_truncate (self->journal, 0);
}

void
thr_tracefs_free (ThrTracefs *self)
{
  guint n_attempts = 0;

  thr_tracefs_undo_journal (self, self->journal->str);
  if (self->journal_fd >= 0)
    {
      unlink (self->journal_path);
      close (self->journal_fd);
    }

  if (self->lock_fd >= 0)
    close (self->lock_fd);
  while (self->is_ours && tracefs_instance_destroy (self->instance) < 0 && should_retry (&n_attempts))
    continue;

  tracefs_instance_free (self->instance);
  g_string_free (self->journal, TRUE);
  g_free (self->journal_path);
  g_free (self);
}

void
thr_tracefs_keep_journal (ThrTracefs *self, const char *path)
{
  self->journal_path = g_strdup (path);
  self->journal_fd = open (path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
}

gboolean
thr_tracefs_has (const ThrTracefs *self, const char *file)
{
  return tracefs_file_exists (self->instance, file);
}

char *
thr_tracefs_get_path (const ThrTracefs *self, const char *file)
{
  const char *name = tracefs_instance_get_name (self->instance);
  const char *root = tracefs_instance_get_trace_dir (self->instance);

  return name != NULL ? g_build_filename (root, "instances", name, file, NULL)
                      : g_build_filename (root, file, NULL);
}

int
thr_tracefs_open (const ThrTracefs *self, const char *file)
{
  return tracefs_instance_file_open (self->instance, file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

char *
thr_tracefs_read (const ThrTracefs *self, const char *file)
{
  char *contents = tracefs_instance_file_read (self->instance, file, NULL);

  /* GLib allocates with malloc() too. */
  return contents != NULL ? contents : g_strdup ("");
}

/* Without the comments, and without the " [module]" that follows a module's function. */
static char *
extract_functions (const char *contents)
{
  GString *functions = g_string_new (NULL);

  for (ThrText rest = thr_text_from_string (contents); rest.length > 0;)
    {
      ThrText line = thr_text_split (&rest, '\n');

      if (line.length > 0 && line.data[0] != '#')
        thr_string_append (functions->len > 0 ? g_string_append_c (functions, '\n') : functions,
                           thr_text_split (&line, ' '));
    }
  return g_string_free (functions, FALSE);
}

char *
thr_tracefs_get (const ThrTracefs *self, const char *file)
{
  g_autofree char *contents = g_strchomp (thr_tracefs_read (self, file));
  const char *selected = strchr (contents, '[');

  if (g_str_equal (file, "trace_clock") && selected != NULL)
    return g_strndup (selected + 1, strcspn (selected + 1, "]"));
  if (g_str_has_suffix (file, "/filter")
      && (g_str_equal (contents, "none") || strstr (contents, "parse_error") != NULL))
    return g_strdup ("0");
  if (g_str_equal (contents, "no pid"))
    return g_strdup ("");
  if (g_str_has_prefix (file, "set_ftrace_") || g_str_has_prefix (file, "set_graph_"))
    return extract_functions (contents);

  /* A star says that a trigger or another user of the event keeps it armed. */
  if (g_str_has_suffix (file, "/enable"))
    return g_strndup (contents, 1);
  return g_steal_pointer (&contents);
}

gboolean
thr_tracefs_is (const ThrTracefs *self, const char *file, const char *value)
{
  g_autofree char *current = thr_tracefs_get (self, file);

  return g_str_equal (current, value);
}

GStrv
thr_tracefs_list (const ThrTracefs *self, const char *file)
{
  g_autofree char *contents = thr_tracefs_read (self, file);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  char *state = NULL;

  for (char *word = strtok_r (contents, " \n[]", &state); word != NULL;
       word = strtok_r (NULL, " \n[]", &state))
    g_strv_builder_add (builder, word);
  return g_strv_builder_end (builder);
}

guint
thr_tracefs_count_cpus (const ThrTracefs *self)
{
  g_autofree char *path = thr_tracefs_get_path (self, "per_cpu");
  g_autoptr (GDir) directory = g_dir_open (path, 0, NULL);
  guint64 last = 0, number;
  const char *name;

  while (directory != NULL && (name = g_dir_read_name (directory)) != NULL)
    if (thr_text_to_unsigned (thr_text_skip (thr_text_from_string (name), strlen ("cpu")), &number))
      last = MAX (last, number);
  return MIN (last + 1, THR_MAX_CPUS);
}

char *
thr_tracefs_read_statistics (const ThrTracefs *self, guint cpu)
{
  g_autofree char *file = g_strdup_printf ("per_cpu/cpu%u/stats", cpu);

  return thr_tracefs_has (self, file) ? thr_tracefs_read (self, file) : NULL;
}

guint64
thr_tracefs_find_count (const char *statistics, const char *name)
{
  for (ThrText rest = thr_text_from_string (statistics); rest.length > 0;)
    {
      ThrText line = thr_text_split (&rest, '\n');
      guint64 count;

      if (thr_text_equal (thr_text_split (&line, ':'), thr_text_from_string (name))
          && thr_text_to_unsigned (thr_text_trim (line), &count))
        return count;
    }
  return 0;
}

/* Before the change, so that being killed in between does no harm. */
static void
remember (ThrTracefs *self, const char *file, const char *value)
{
  g_autofree char *escaped = g_strescape (value, NULL);

  if (self->is_ours && !g_str_equal (file, STACK_OPTION) && !g_str_equal (file, REPEATS_OPTION))
    return;

  g_string_append_printf (self->journal, "%s %s\n", file, escaped);
  if (self->journal_fd >= 0)
    dprintf (self->journal_fd, "%s %s\n", file, escaped);
}

static gboolean
check_write (int result, const char *file, const char *value, GError **error)
{
  int number = errno;

  if (result < 0)
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number), _ ("The kernel refused “%s” for %s: %s"),
                 value, file, g_strerror (number));
  return result >= 0;
}

gboolean
thr_tracefs_set (ThrTracefs *self, const char *file, const char *value, GError **error)
{
  g_autofree char *current = thr_tracefs_get (self, file);

  if (g_str_equal (current, value))
    return TRUE;

  remember (self, file, current);
  return check_write (tracefs_instance_file_write (self->instance, file, value), file, value, error);
}

gboolean
thr_tracefs_set_if_there (ThrTracefs *self, const char *file, const char *value, GError **error)
{
  return !thr_tracefs_has (self, file) || thr_tracefs_set (self, file, value, error);
}

gboolean
thr_tracefs_append (ThrTracefs *self, const char *file, const char *item, GError **error)
{
  /* Without the newline the kernel would look at it only on closing, and report no fault. */
  g_autofree char *line = g_strconcat (item, "\n", NULL);

  remember (self, file, "");
  return check_write (tracefs_instance_file_append (self->instance, file, line), file, item, error);
}

gboolean
thr_tracefs_add_trigger (ThrTracefs *self,
                         const char *event,
                         const char *name,
                         const char *filter,
                         GError **error)
{
  g_autofree char *file = thr_tracefs_name_event_file (event, "trigger");
  g_autofree char *command = g_strconcat (name, " if ", filter, NULL);
  g_autofree char *removal = g_strconcat ("!", name, NULL);

  if (!check_write (tracefs_instance_file_append (self->instance, file, command), file, command, error))
    return FALSE;
  remember (self, file, removal);
  return TRUE;
}

void
thr_tracefs_empty (ThrTracefs *self)
{
  remember (self, "trace", "");
  tracefs_instance_file_clear (self->instance, "trace");
}

/* "1" swaps the two buffers, and "0" frees the snapshot's. */
gboolean
thr_tracefs_stow (ThrTracefs *self)
{
  remember (self, "snapshot", "0");
  remember (self, "snapshot", "1");
  return tracefs_instance_file_write (self->instance, "snapshot", "1") >= 0;
}

void
thr_tracefs_write (const ThrTracefs *self, const char *file, const char *value)
{
  tracefs_instance_file_write (self->instance, file, value);
}

char *
thr_tracefs_name_event_file (const char *event, const char *file)
{
  return g_strdelimit (g_strconcat ("events/", event, "/", file, NULL), ":", '/');
}
