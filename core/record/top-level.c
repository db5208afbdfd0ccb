/* Tells whether the top level is in use, and keeps the journal of changes to it. */

#include "core/record/top-level.h"

#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel hands out text a page at a time. */
#define MAX_PAGES_SEARCHED 64
#define PAGE_SIZE_GUESS 4096

/* Somewhere that no other user can write to, and that a reboot empties. */
static char *
get_journal_path (void)
{
  return g_build_filename (geteuid () == 0 ? "/run" : g_get_user_runtime_dir (), "thresher-tracefs.journal",
                           NULL);
}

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

      if (target != NULL && strstr (target, "/trace_pipe") != NULL && strstr (target, "/instances/") == NULL
          && stat (link, &status) == 0 && status.st_dev == tracefs)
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

/* Programs write markers whether or not anyone listens, but other events are someone's unread trace. */
static char *
find_unread_events (const ThrTracefs *top_level)
{
  g_autoptr (GString) text = g_string_new (NULL);
  int fd = thr_tracefs_open (top_level, "trace");
  char page[PAGE_SIZE_GUESS];
  gssize count;

  if (fd < 0)
    return NULL;
  for (guint i = 0; i < MAX_PAGES_SEARCHED && (count = read (fd, page, sizeof page)) > 0; i++)
    g_string_append_len (text, page, count);
  close (fd);

  if (!g_regex_match_simple ("^(?!.*tracing_mark_write)[^#\n]* \\[\\d{3,}\\] .*\\d: .*\n", text->str,
                             G_REGEX_MULTILINE | G_REGEX_RAW, 0))
    return NULL;
  return g_strdup (_ ("its file “trace” holds events that have not been cleared"));
}

static char *
find_narrowing (const ThrTracefs *top_level)
{
  static const char *const lists[] = {
    "set_ftrace_filter", "set_ftrace_notrace",    "set_ftrace_pid",     "set_ftrace_notrace_pid",
    "set_event_pid",     "set_event_notrace_pid", "set_graph_function", "set_graph_notrace",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (!thr_tracefs_is (top_level, lists[i], ""))
      return g_strdup_printf (_ ("its file “%s” is not empty"), lists[i]);
  if (thr_tracefs_is (top_level, "buffer_size_kb", "X"))
    return g_strdup (_ ("its CPUs have buffers of different sizes"));
  return NULL;
}

/* Whether the top level still looks as the writer of @journal left it. */
static gboolean
is_as_left (const ThrTracefs *top_level, const char *journal)
{
  g_autofree char *reader = find_reader (top_level);
  g_autofree char *tracing = find_tracing (top_level);

  return reader == NULL
         && (tracing == NULL
             || (strstr (journal, "current_tracer ") != NULL
                 && thr_tracefs_is (top_level, "current_tracer", "function_graph")));
}

void
thr_top_level_recover (void)
{
  g_autofree char *path = get_journal_path ();
  g_autoptr (ThrTracefs) top_level =
      g_file_test (path, G_FILE_TEST_EXISTS) ? thr_tracefs_open_top_level (NULL) : NULL;
  g_autofree char *journal = NULL;

  if (top_level == NULL || !thr_tracefs_lock (top_level) || !g_file_get_contents (path, &journal, NULL, NULL))
    return;

  if (is_as_left (top_level, journal))
    thr_tracefs_undo_journal (top_level, journal);
  unlink (path);
}

ThrTracefs *
thr_top_level_borrow (gboolean for_tracer, GError **error)
{
  static char *(*const checks[]) (const ThrTracefs *) = { find_tracing, find_reader, find_unread_events };
  g_autoptr (ThrTracefs) top_level = thr_tracefs_open_top_level (error);
  g_autofree char *path = get_journal_path ();
  g_autofree char *reason = NULL;

  if (top_level == NULL)
    return NULL;

  if (!thr_tracefs_lock (top_level))
    reason = g_strdup (_ ("another recording has it"));
  for (gsize i = 0; i < G_N_ELEMENTS (checks) && reason == NULL; i++)
    reason = checks[i](top_level);
  if (reason == NULL && for_tracer)
    reason = find_narrowing (top_level);
  if (reason != NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_BUSY, reason);
      return NULL;
    }

  thr_tracefs_keep_journal (top_level, path);
  return g_steal_pointer (&top_level);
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
