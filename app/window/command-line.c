/* Turns the command line into a session. */

#include "app/window/command-line.h"

#include "app/window/settings.h"
#include "core/base/error.h"

#include <glib/gi18n.h>

#define DEFAULT_FILE "trace.dat"

/* What GLib parses into. */
typedef struct
{
  char *input, *workspace;
  GStrv files, appended, cpus, pids, tasks;
} Values;

static void
values_clear (Values *self)
{
  g_free (self->input);
  g_free (self->workspace);
  g_strfreev (self->files);
  g_strfreev (self->appended);
  g_strfreev (self->cpus);
  g_strfreev (self->pids);
  g_strfreev (self->tasks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Values, values_clear)

static gboolean
parse_values (ThrCommandLine *self, Values *values, int *argc, char ***argv, GError **error)
{
  const GOptionEntry entries[] = {
    { "input", 'i', 0, G_OPTION_ARG_FILENAME, &values->input, N_ ("Open this trace first"), N_ ("FILE") },
    { "append", 'a', 0, G_OPTION_ARG_FILENAME_ARRAY, &values->appended, N_ ("Append this trace"),
      N_ ("FILE") },
    { "workspace", 's', 0, G_OPTION_ARG_FILENAME, &values->workspace,
      N_ ("Open a workspace, or a session of KernelShark"), N_ ("FILE") },
    { "last", 'l', 0, G_OPTION_ARG_NONE, &self->last, N_ ("Restore the last workspace") },
    { "cpu", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &values->cpus,
      N_ ("Show lanes only for these CPUs, such as 1,4-7"), N_ ("CPUS") },
    { "pid", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &values->pids, N_ ("Show lanes only for these PIDs"),
      N_ ("PIDS") },
    { "task", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &values->tasks,
      N_ ("Show lanes only for tasks with these names"), N_ ("NAMES") },
    { "version", 'v', 0, G_OPTION_ARG_NONE, &self->version, N_ ("Show the version") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &values->files, NULL, N_ ("[FILE…]") },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  /* The filters are the main group, so that --help lists them. */
  g_option_context_set_main_group (context, thr_filter_options_create_group (self->filters));
  thr_workspace_options_add_entries (self->saved, context, TRUE);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_option_context_set_summary (context,
                                _ ("View Linux kernel traces.\n\n"
                                   "Several files are merged on one timeline, and - is standard input.\n"
                                   "A file may also be a workspace. With no file, ./trace.dat is opened\n"
                                   "if there is one."));
  return g_option_context_parse (context, argc, argv, error);
}

static void
add_paths (ThrCommandLine *self, char *const *paths)
{
  for (; paths != NULL && *paths != NULL; paths++)
    g_ptr_array_add (self->paths, g_strdup (*paths));
}

static void
add_default_file (ThrCommandLine *self)
{
  if (self->paths->len == 0 && g_file_test (DEFAULT_FILE, G_FILE_TEST_IS_REGULAR))
    g_ptr_array_add (self->paths, g_strdup (DEFAULT_FILE));
}

/* KernelShark also takes several names in one -a, separated by spaces. */
static void
add_appended (ThrCommandLine *self, char *value)
{
  g_auto (GStrv) names = g_strsplit (value, " ", 0);
  gboolean is_list = !g_file_test (value, G_FILE_TEST_EXISTS) && names[0] != NULL
                     && g_file_test (names[0], G_FILE_TEST_IS_REGULAR);

  add_default_file (self);
  add_paths (self, is_list ? names : (char *[]){ value, NULL });
}

static gboolean
gather_paths (ThrCommandLine *self, const Values *values, GError **error)
{
  add_paths (self, (char *[]){ values->input, NULL });
  add_paths (self, values->files);
  for (guint i = 0; values->appended != NULL && values->appended[i] != NULL; i++)
    add_appended (self, values->appended[i]);

  self->is_saved_work = values->workspace != NULL;
  if (self->is_saved_work + self->last + (self->paths->len > 0) > 1)
    return thr_fail (
        error, THR_ERROR_USAGE,
        _ ("Give traces, -s or -l, but only one of the three: a workspace names its own traces"));

  add_paths (self, (char *[]){ values->workspace, NULL });
  return TRUE;
}

static gboolean
add_lane_lists (ThrCommandLine *self, const char *option, ThrRuleKind kind, GStrv lists, GError **error)
{
  for (; lists != NULL && *lists != NULL; lists++)
    if (!thr_lane_choice_add_list (self->lanes, kind, 0, *lists, error))
      {
        g_prefix_error (error, "%s: ", option);
        return FALSE;
      }
  return TRUE;
}

/* As in KernelShark, numbers are of the first file, and the others keep their CPUs. */
static gboolean
gather_lanes (ThrCommandLine *self, const Values *values, GError **error)
{
  if (values->cpus == NULL && values->pids == NULL && values->tasks == NULL)
    return TRUE;

  self->lanes = thr_lane_choice_new ();
  for (guint file = 1; file < self->paths->len; file++)
    thr_lane_choice_add_all_cpus (self->lanes, file);
  for (guint i = 0; values->tasks != NULL && values->tasks[i] != NULL; i++)
    thr_lane_choice_add_names (self->lanes, values->tasks[i]);
  return add_lane_lists (self, "--cpu", THR_RULE_CPU, values->cpus, error)
         && add_lane_lists (self, "--pid", THR_RULE_TASK, values->pids, error);
}

gboolean
thr_command_line_parse (ThrCommandLine *self, int *argc, char ***argv, GError **error)
{
  g_auto (Values) values = { NULL };

  self->paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->filters = thr_filter_options_new ();
  self->saved = thr_workspace_options_new ();
  return parse_values (self, &values, argc, argv, error) && gather_paths (self, &values, error)
         && gather_lanes (self, &values, error)
         && thr_workspace_options_finish (self->saved, self->paths->len, error);
}

ThrSession *
thr_command_line_make_session (ThrCommandLine *self, GError **error)
{
  g_autoptr (ThrSession) session = thr_session_new ();

  if (!self->last)
    add_default_file (self);
  thr_session_add_arguments (session, (char *const *) self->paths->pdata, self->filters, self->saved);

  session->is_saved_work = self->is_saved_work;
  if (self->last && !thr_session_add_last_workspace (session, error))
    return NULL;
  if (session->files->len == 0 && g_settings_get_boolean (thr_get_settings (), "restore-at-start"))
    thr_session_add_last_workspace (session, NULL);

  session->lanes = self->lanes;
  session->resumption = thr_resumption_new ();
  session->resumption->borrowed = self->lanes != NULL ? THR_PART_LANES : 0;
  return g_steal_pointer (&session);
}
