#include "app/cli/invocation.h"

#include "core/base/error.h"
#include "core/loader.h"
#include "core/workspace/workspace-file.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define FLUSH_SIZE ((gsize) 256 << 10)

/* Not g_printerr(), which turns UTF-8 into question marks in the C locale. */
static void
print_message (const char *kind, const char *message)
{
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (message));

  fprintf (stderr, "%s: %s%s\n", g_get_prgname (), kind, printable);
}

void
thr_cli_warn (const char *message)
{
  print_message (_ ("warning: "), message);
}

ThrExitStatus
thr_cli_fail (const GError *error)
{
  print_message ("", error->message);
  if (g_error_matches (error, THR_ERROR, THR_ERROR_NO_MEMORY))
    print_message ("", _ ("Use --load-from and --load-to to load a part of it"));

  return error->domain == G_OPTION_ERROR || g_error_matches (error, THR_ERROR, THR_ERROR_USAGE)
             ? THR_EXIT_USAGE
             : THR_EXIT_FAILED;
}

ThrExitStatus
thr_cli_fail_usage (const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  print_message ("", message);
  return THR_EXIT_USAGE;
}

void
thr_invocation_init (ThrInvocation *self, const char *summary, char **arguments)
{
  *self = (ThrInvocation){
    .summary = summary,
    .arguments = g_strdupv (arguments),
    .filter_options = thr_filter_options_new (),
    .workspace_options = thr_workspace_options_new (),
    .output = g_string_new (NULL),
    .standard_output = g_unix_output_stream_new (STDOUT_FILENO, FALSE),
  };
}

static void
write_output (ThrInvocation *self)
{
  if (self->output_error == NULL)
    g_output_stream_write_all (self->standard_output, self->output->str, self->output->len, NULL, NULL,
                               &self->output_error);
  g_string_truncate (self->output, 0);
}

void
thr_invocation_flush (ThrInvocation *self)
{
  if (self->output->len >= FLUSH_SIZE)
    write_output (self);
}

ThrExitStatus
thr_invocation_finish (ThrInvocation *self, ThrExitStatus status)
{
  write_output (self);
  if (self->output_error != NULL)
    status = thr_cli_fail (self->output_error);

  g_clear_error (&self->output_error);
  g_object_unref (self->standard_output);
  g_string_free (self->output, TRUE);
  g_clear_pointer (&self->filter, thr_filter_unref);
  g_clear_pointer (&self->trace, thr_trace_unref);
  thr_filter_options_free (self->filter_options);
  thr_workspace_options_free (self->workspace_options);
  g_strfreev (self->arguments);
  return status;
}

/* GLib leaves the "--" in place if a later argument starts with a dash. */
static void
remove_end_of_options (GStrv arguments)
{
  for (GStrv argument = arguments + 1; *argument != NULL; argument++)
    if (g_str_equal (*argument, "--"))
      {
        g_free (*argument);
        memmove (argument, argument + 1, (g_strv_length (argument + 1) + 1) * sizeof *argument);
        return;
      }
}

ThrExitStatus
thr_invocation_parse (ThrInvocation *self, const GOptionEntry *entries, ThrInvocationFlags flags)
{
  g_autofree char *usage =
      g_strconcat (self->arguments[0], flags & THR_TAKES_FILES ? _ (" FILE…") : "", NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (usage);
  g_autoptr (GError) error = NULL;

  g_option_context_set_summary (context, self->summary);
  if (flags & THR_TAKES_FILES)
    g_option_context_set_main_group (
        context, flags & THR_TAKES_FILTERS ? thr_filter_options_create_group (self->filter_options)
                                           : thr_filter_options_create_load_group (self->filter_options));
  if (flags & THR_TAKES_FILES)
    thr_workspace_options_add_entries (self->workspace_options, context, flags & THR_TAKES_FILTERS);
  if (entries != NULL)
    g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);

  if (!g_option_context_parse_strv (context, &self->arguments, &error))
    return thr_cli_fail_usage (_ ("%s. See “%s %s --help”"), error->message, g_get_prgname (),
                               self->arguments[0]);

  remove_end_of_options (self->arguments);
  if ((flags & THR_TAKES_FILES) && self->arguments[1] == NULL)
    return thr_cli_fail_usage (_ ("“%s” needs a trace file, or - for standard input"), self->arguments[0]);
  if (!thr_workspace_options_finish (self->workspace_options, g_strv_length (self->arguments) - 1, &error))
    return thr_cli_fail (error);
  return THR_EXIT_DONE;
}

static void
print_all (const char *kind, const GPtrArray *messages)
{
  for (guint i = 0; i < messages->len; i++)
    print_message (kind, g_ptr_array_index (messages, i));
}

/* The saved work that @paths is, or else a workspace of just those files. */
static ThrWorkspace *
gather_files (ThrInvocation *self, char *const *paths, GError **error)
{
  ThrWorkspace *workspace;

  if (paths[0] != NULL && paths[1] == NULL && thr_workspace_detect (paths[0]))
    return thr_workspace_open (paths[0], error);

  workspace = thr_workspace_new ();
  for (guint i = 0; paths[i] != NULL; i++)
    {
      thr_workspace_append_file (workspace, paths[i]);
      g_array_index (workspace->files, ThrSavedFile, i).time_offset =
          thr_workspace_options_get_offset (self->workspace_options, i);
    }
  return workspace;
}

static ThrTrace *
load_trace (ThrInvocation *self, const ThrWorkspace *workspace, GError **error)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  ThrTime from, to;

  thr_filter_options_get_load_range (self->filter_options, &from, &to);
  thr_workspace_choose_load_range (workspace, &from, &to);
  thr_loader_set_time_range (loader, from, to);
  for (guint i = 0; i < workspace->files->len; i++)
    {
      const ThrSavedFile *file = &g_array_index (workspace->files, ThrSavedFile, i);

      thr_loader_add_file (loader, file->path, file->time_offset);
    }
  return thr_loader_run (loader, NULL, error);
}

static ThrFilter *
make_filter (ThrInvocation *self, ThrWorkspace *workspace, GPtrArray *warnings, GError **error)
{
  g_autoptr (ThrFilter) typed =
      thr_filter_options_resolve (self->filter_options, self->trace, warnings, error);
  g_autoptr (ThrFilter) given = NULL;

  if (typed == NULL)
    return NULL;

  given = thr_workspace_options_resolve (self->workspace_options, self->trace, typed, warnings);
  return thr_workspace_apply (workspace, self->trace, given, warnings);
}

ThrExitStatus
thr_invocation_load_files (ThrInvocation *self, char *const *paths)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrWorkspace) workspace = gather_files (self, paths, &error);

  self->trace = workspace != NULL ? load_trace (self, workspace, &error) : NULL;
  if (self->trace == NULL)
    return thr_cli_fail (error);
  print_all (_ ("warning: "), self->trace->warnings);
  print_all (_ ("note: "), self->trace->notices);

  self->filter = make_filter (self, workspace, warnings, &error);
  print_all (_ ("warning: "), warnings);
  return self->filter != NULL ? THR_EXIT_DONE : thr_cli_fail (error);
}

ThrExitStatus
thr_invocation_load (ThrInvocation *self)
{
  return thr_invocation_load_files (self, self->arguments + 1);
}

ThrExitStatus
thr_invocation_open (ThrInvocation *self, const GOptionEntry *entries, ThrInvocationFlags flags)
{
  ThrExitStatus status = thr_invocation_parse (self, entries, flags | THR_TAKES_FILES);

  return status == THR_EXIT_DONE ? thr_invocation_load (self) : status;
}

void
thr_invocation_get_range (const ThrInvocation *self, ThrTime *from, ThrTime *to)
{
  gboolean has_others = FALSE;

  *from = G_MININT64;
  *to = G_MAXINT64;
  for (guint i = 0; i < self->filter->n_rules; i++)
    {
      const ThrRule *rule = self->filter->rules[i];

      has_others |= rule->kind != THR_RULE_TIME && rule->kind != THR_RULE_TASK;
      if (rule->kind == THR_RULE_TIME)
        {
          *from = MAX (*from, rule->from);
          *to = MIN (*to, rule->to);
        }
    }

  if (has_others)
    thr_cli_warn (_ ("The results come from all events, so only the task and time options have an effect"));
}
