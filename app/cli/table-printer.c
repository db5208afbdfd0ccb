/* Chooses which tables to print, how many rows of each, and in what form. */

#include "app/cli/table-printer.h"

#include <glib/gi18n.h>

#define TOP_NOT_GIVEN G_MININT

/* For people, unless they ask for a table by name. */
#define DEFAULT_TOP 20

static ThrExitStatus
choose_format (ThrTablePrinter *self, const char *name, gboolean as_json)
{
  self->format = as_json ? THR_TABLE_JSON : THR_TABLE_TEXT;
  if (name != NULL && !thr_table_format_parse (name, &self->format))
    return thr_cli_fail_usage (_ ("--format takes text, csv or json, not “%s”"), name);
  if (as_json && self->format != THR_TABLE_JSON)
    return thr_cli_fail_usage (_ ("Use --json or --format, but not both"));
  return THR_EXIT_DONE;
}

static ThrExitStatus
choose_rows (ThrTablePrinter *self, int top, gboolean all)
{
  gboolean is_brief = self->takes_top && !all && self->format == THR_TABLE_TEXT && self->chosen == NULL;

  if (top < 0 && top != TOP_NOT_GIVEN)
    return thr_cli_fail_usage (_ ("--top takes a number that is 0 or more"));
  if (top != TOP_NOT_GIVEN && all)
    return thr_cli_fail_usage (_ ("Use --top or --all, but not both"));

  self->max_rows = top != TOP_NOT_GIVEN ? (guint) top : is_brief ? DEFAULT_TOP : G_MAXUINT;
  return THR_EXIT_DONE;
}

static ThrExitStatus
check_chosen (const ThrTablePrinter *self)
{
  g_autofree const char **keys = g_new0 (const char *, self->n_layouts + 1);
  g_autofree char *list = NULL;
  guint n_wanted = 0;

  for (guint i = 0; i < self->n_layouts; i++)
    {
      keys[i] = self->layouts[i]->key;
      n_wanted += thr_table_printer_wants (self, self->layouts[i]);
    }
  list = g_strjoinv (", ", (GStrv) keys);

  for (GStrv table = self->chosen; table != NULL && *table != NULL; table++)
    if (!g_strv_contains (keys, *table))
      return thr_cli_fail_usage (_ ("There is no table “%s”. The tables are: %s"), *table, list);
  if (self->format == THR_TABLE_CSV && n_wanted > 1)
    return thr_cli_fail_usage (_ ("CSV holds one table, so choose it with --table. The tables are: %s"),
                               list);
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_table_printer_parse (ThrTablePrinter *self, const GOptionEntry *entries, ThrInvocationFlags flags)
{
  g_autoptr (GArray) options = g_array_new (TRUE, TRUE, sizeof (GOptionEntry));
  g_autofree char *format = NULL;
  gboolean as_json = FALSE, all = FALSE;
  int top = TOP_NOT_GIVEN;
  const GOptionEntry formats[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Print JSON") },
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &format, N_ ("text (the default), csv or json"), N_ ("NAME") },
  };
  const GOptionEntry table = { "table",
                               0,
                               0,
                               G_OPTION_ARG_FILENAME_ARRAY,
                               &self->chosen,
                               N_ ("Print only this table, in full; may be repeated"),
                               N_ ("NAME") };
  const GOptionEntry limits[] = {
    { "top", 0, 0, G_OPTION_ARG_INT, &top, N_ ("Print the first N rows of each table"), "N" },
    { "all", 0, 0, G_OPTION_ARG_NONE, &all, N_ ("Print all rows of each table") },
  };
  ThrExitStatus status;

  g_array_append_vals (options, formats, G_N_ELEMENTS (formats));
  g_array_append_vals (options, &table, self->n_layouts > 1);
  g_array_append_vals (options, limits, self->takes_top ? G_N_ELEMENTS (limits) : 0);
  for (; entries != NULL && entries->long_name != NULL; entries++)
    g_array_append_vals (options, entries, 1);

  self->json = (ThrJson){ self->invocation->output };
  status = thr_invocation_parse (self->invocation, &g_array_index (options, GOptionEntry, 0),
                                 flags | THR_TAKES_FILES);
  if (status == THR_EXIT_DONE)
    status = choose_format (self, format, as_json);
  if (status == THR_EXIT_DONE)
    status = choose_rows (self, top, all);
  return status == THR_EXIT_DONE ? check_chosen (self) : status;
}

void
thr_table_printer_clear (ThrTablePrinter *self)
{
  g_strfreev (self->chosen);
}

gboolean
thr_table_printer_wants (const ThrTablePrinter *self, const ThrTableLayout *layout)
{
  return self->chosen == NULL || g_strv_contains ((const char *const *) self->chosen, layout->key);
}

static gboolean
flush (GString *output, gpointer data)
{
  ThrInvocation *invocation = data;

  thr_invocation_flush (invocation);
  return invocation->output_error == NULL;
}

void
thr_table_printer_print (ThrTablePrinter *self, const ThrTable *table)
{
  ThrTableWriter writer;

  if (self->n_layouts > 1 && self->format == THR_TABLE_JSON)
    thr_json_key (&self->json, thr_text_from_string (table->layout->key));
  else if (self->n_layouts > 1 && self->format == THR_TABLE_TEXT)
    g_string_append_printf (self->json.string, "%s%s\n", self->has_printed ? "\n" : "",
                            _ (table->layout->title));

  writer = (ThrTableWriter){ self->format, self->json, flush, self->invocation };
  thr_table_write (table, NULL, self->max_rows, &writer);
  self->json = writer.json;
  self->has_printed = TRUE;
}

void
thr_table_printer_say (ThrTablePrinter *self, const char *line)
{
  if (self->format != THR_TABLE_TEXT)
    return;

  g_string_append_printf (self->json.string, "%s\n", line);
  self->has_printed = TRUE;
}

void
thr_table_printer_finish (ThrTablePrinter *self)
{
  if (self->format != THR_TABLE_JSON)
    return;

  if (self->n_layouts > 1)
    thr_json_end_object (&self->json);
  g_string_append_c (self->json.string, '\n');
}

ThrExitStatus
thr_table_printer_run (ThrInvocation *invocation,
                       ThrTrackSet set,
                       ThrTable *(*make_table) (ThrTracks *tracks, GError **error))
{
  g_auto (ThrTablePrinter) printer = { invocation };
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTracks) tracks = NULL;
  g_autoptr (ThrTable) table = NULL;
  ThrExitStatus status = thr_table_printer_parse (&printer, NULL, 0);

  if (status != THR_EXIT_DONE || (status = thr_invocation_load (invocation)) != THR_EXIT_DONE)
    return status;
  if ((tracks = thr_tracks_new_for_set (invocation->trace, set, NULL, NULL, &error)) == NULL
      || (table = make_table (tracks, &error)) == NULL)
    return thr_cli_fail (error);

  thr_table_printer_print (&printer, table);
  thr_table_printer_finish (&printer);
  return THR_EXIT_DONE;
}
