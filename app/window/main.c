/* The thresher program: reads the command line, then opens a window. */

#include "app/window/application.h"
#include "app/window/data-files.h"
#include "core/base/error.h"
#include "core/query/filter-options.h"

#include <glib/gi18n.h>
#include <locale.h>

#define DEFAULT_FILE "trace.dat"

enum
{
  STATUS_DONE = 0,
  STATUS_UNREADABLE = 1,
  STATUS_USAGE = 2,
};

typedef struct
{
  gboolean version;
  GStrv files;
  ThrFilterOptions *filters;
  int status;
} Invocation;

static gboolean
parse_arguments (Invocation *self, int *argc, char ***argv, GError **error)
{
  const GOptionEntry entries[] = {
    { "version", 0, 0, G_OPTION_ARG_NONE, &self->version, N_ ("Show the version") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->files, NULL, N_ ("[FILE…]") },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  /* The filters are the main group, so that --help lists them. */
  g_option_context_set_main_group (context, thr_filter_options_create_group (self->filters));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_option_context_set_summary (context,
                                _ ("View Linux kernel traces.\n\n"
                                   "Several files are merged on one timeline, and - is standard input.\n"
                                   "With no file, ./trace.dat is opened if there is one."));
  return g_option_context_parse (context, argc, argv, error);
}

static ThrFilter *
resolve_filters (const ThrTrace *trace, GPtrArray *warnings, gpointer data, GError **error)
{
  const Invocation *self = data;

  return thr_filter_options_resolve (self->filters, trace, warnings, error);
}

/* The window shows the error too, and stays open. */
static void
report_failure (const GError *error, gpointer data)
{
  Invocation *self = data;

  g_printerr ("thresher: %s\n", error->message);
  self->status = g_error_matches (error, THR_ERROR, THR_ERROR_USAGE) ? STATUS_USAGE : STATUS_UNREADABLE;
}

static void
on_activate (ThrApplication *application, Invocation *self)
{
  ThrWindow *window = thr_window_new (GTK_APPLICATION (application));
  g_autoptr (ThrOpenRequest) request = thr_open_request_new ();

  /* Any later activation gets an empty window. */
  for (guint i = 0; self->files != NULL && self->files[i] != NULL; i++)
    thr_open_request_add_file (request, self->files[i], 0);
  g_clear_pointer (&self->files, g_strfreev);

  thr_filter_options_get_load_range (self->filters, &request->load_from, &request->load_to);
  request->make_filter = resolve_filters;
  request->failed = report_failure;
  request->data = self;
  if (request->files->len > 0)
    thr_window_open (window, request);
  gtk_window_present (GTK_WINDOW (window));
}

static int
run (Invocation *self)
{
  g_autoptr (ThrApplication) application = NULL;
  g_autoptr (GError) error = NULL;

  if (!gtk_init_check ())
    {
      g_printerr ("thresher: %s\n", _ ("Cannot open a display. thresher-cli works without one."));
      return STATUS_UNREADABLE;
    }

  application = thr_application_new (&error);
  if (application == NULL)
    {
      report_failure (error, self);
      return self->status;
    }

  if (self->files == NULL && g_file_test (DEFAULT_FILE, G_FILE_TEST_IS_REGULAR))
    self->files = g_strdupv ((char *[]){ (char *) DEFAULT_FILE, NULL });

  g_signal_connect (application, "activate", G_CALLBACK (on_activate), self);
  if (g_application_run (G_APPLICATION (application), 0, NULL) != 0)
    return STATUS_UNREADABLE;
  return self->status;
}

int
main (int argc, char **argv)
{
  /* Static, because a cancelled load may still be using it while the program exits. */
  static Invocation self;
  g_autofree char *locale_directory = thr_find_locale_directory ();
  g_autoptr (GError) error = NULL;

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, locale_directory);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_application_name (_ ("Thresher"));

  self.filters = thr_filter_options_new ();
  if (!parse_arguments (&self, &argc, &argv, &error))
    {
      g_printerr ("thresher: %s\n%s\n", error->message, _ ("Try “thresher --help”."));
      return STATUS_USAGE;
    }
  if (self.version)
    {
      g_print ("thresher %s\n", PACKAGE_VERSION);
      return STATUS_DONE;
    }
  return run (&self);
}
