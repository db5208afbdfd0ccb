/* Chooses which tables to print, how many rows of each, and in what form. */

#include "app/cli/sheets.h"

#include <glib/gi18n.h>

#define TOP_NOT_GIVEN G_MININT

/* For people, unless they ask for a table by name. */
#define DEFAULT_TOP 20

void
thr_sheet_printer_init (ThrSheetPrinter *self, ThrInvocation *invocation)
{
  *self = (ThrSheetPrinter){
    .top = TOP_NOT_GIVEN,
    .entries = {
      { "json", 0, 0, G_OPTION_ARG_NONE, &self->as_json, N_ ("Print JSON") },
      { "table", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->tables,
        N_ ("Print only this table, in full; may be repeated"), N_ ("NAME") },
      { "top", 0, 0, G_OPTION_ARG_INT, &self->top, N_ ("Print the first N rows of each table"), "N" },
      { "all", 0, 0, G_OPTION_ARG_NONE, &self->all, N_ ("Print all rows of each table") },
    },
    .json = { invocation->output },
    .invocation = invocation,
  };
}

void
thr_sheet_printer_clear (ThrSheetPrinter *self)
{
  g_strfreev (self->tables);
}

ThrExitStatus
thr_sheet_printer_check (const ThrSheetPrinter *self, const ThrSheetLayout *const *layouts, guint n_layouts)
{
  g_autofree const char **keys = g_new0 (const char *, n_layouts + 1);

  if (self->top < 0 && self->top != TOP_NOT_GIVEN)
    return thr_cli_fail_usage (_ ("--top takes a number that is 0 or more"));
  if (self->top != TOP_NOT_GIVEN && self->all)
    return thr_cli_fail_usage (_ ("Use --top or --all, but not both"));

  for (guint i = 0; i < n_layouts; i++)
    keys[i] = layouts[i]->key;
  for (GStrv table = self->tables; table != NULL && *table != NULL; table++)
    if (!g_strv_contains (keys, *table))
      {
        g_autofree char *list = g_strjoinv (", ", (GStrv) keys);

        return thr_cli_fail_usage (_ ("There is no table “%s”. The tables are: %s"), *table, list);
      }
  return THR_EXIT_DONE;
}

gboolean
thr_sheet_printer_wants (const ThrSheetPrinter *self, const ThrSheetLayout *layout)
{
  return self->tables == NULL || g_strv_contains ((const char *const *) self->tables, layout->key);
}

static guint
get_max_rows (const ThrSheetPrinter *self)
{
  if (self->top != TOP_NOT_GIVEN)
    return self->top;
  return self->all || self->as_json || self->tables != NULL ? G_MAXUINT : DEFAULT_TOP;
}

static void
flush (gpointer invocation)
{
  thr_invocation_flush (invocation);
}

void
thr_sheet_printer_print (ThrSheetPrinter *self, const ThrSheet *sheet)
{
  if (self->as_json)
    thr_sheet_write_json (sheet, get_max_rows (self), &self->json, flush, self->invocation);
  else
    thr_sheet_append_text (sheet, get_max_rows (self), g_string_append_c (self->json.string, '\n'), flush,
                           self->invocation);
}

void
thr_sheet_printer_finish (ThrSheetPrinter *self)
{
  if (!self->as_json)
    return;

  thr_json_end_object (&self->json);
  g_string_append_c (self->json.string, '\n');
}
