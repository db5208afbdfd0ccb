/* The tables of columns and modes. */

#include "ui/search/search-choices.h"

#include "ui/menu-items.h"
#include "ui/short-text.h"

#include <glib/gi18n.h>

#define FIELD_PREFIX "field:"
#define MAX_FIELD_BYTES 16

typedef struct
{
  const char *name;
  guint value;
  const char *label;
  const char *short_label; /* NULL for the default */
} Choice;

static const Choice columns[] = {
  { THR_DEFAULT_SEARCH_COLUMN, THR_SEARCH_WORDS, N_ ("Task, Event and Info") },
  /* Translators: "All" is short for "All Columns". */
  { "all", THR_SEARCH_ALL, N_ ("All Columns"), N_ ("All") },
  { "number", THR_SEARCH_NUMBER, N_ ("Event Number"), N_ ("#") },
  { "time", THR_SEARCH_TIME, N_ ("Recorded Time"), N_ ("Time") },
  { "file", THR_SEARCH_FILE, N_ ("File"), N_ ("File") },
  { "buffer", THR_SEARCH_BUFFER, N_ ("Buffer"), N_ ("Buffer") },
  { "cpu", THR_SEARCH_CPU, N_ ("CPU"), N_ ("CPU") },
  { "task", THR_SEARCH_TASK, N_ ("Task"), N_ ("Task") },
  { "pid", THR_SEARCH_PID, N_ ("PID"), N_ ("PID") },
  { "flags", THR_SEARCH_FLAGS, N_ ("Flags"), N_ ("Flags") },
  { "event", THR_SEARCH_EVENT, N_ ("Event"), N_ ("Event") },
  { "info", THR_SEARCH_INFO, N_ ("Info"), N_ ("Info") },
  { NULL },
};

static const Choice modes[] = {
  { THR_DEFAULT_SEARCH_MODE, THR_SEARCH_CONTAINS, N_ ("_Contains") },
  /* Translators: "Whole" is short for "Whole Value". */
  { "equals", THR_SEARCH_EQUALS, N_ ("_Whole Value"), N_ ("Whole") },
  /* Translators: "Regex" is short for "Regular Expression". */
  { "regex", THR_SEARCH_REGEX, N_ ("_Regular Expression"), N_ ("Regex") },
  /* Translators: "Not" is short for "Does Not Contain". */
  { "lacks", THR_SEARCH_LACKS, N_ ("Does _Not Contain"), N_ ("Not") },
  { NULL },
};

/* Gives the row that ends the table if there is no such name. */
static const Choice *
find_choice (const Choice *choice, const char *name)
{
  while (choice->name != NULL && !g_str_equal (choice->name, name))
    choice++;
  return choice;
}

static const char *
get_field (const char *column)
{
  return g_str_has_prefix (column, FIELD_PREFIX) ? column + strlen (FIELD_PREFIX) : NULL;
}

gboolean
thr_search_column_is_valid (const char *column, ThrListOptions *options)
{
  if (get_field (column) != NULL)
    return g_strv_contains (thr_list_options_get_fields (options), get_field (column));
  return find_choice (columns, column)->name != NULL;
}

gboolean
thr_search_mode_is_valid (const char *mode)
{
  return find_choice (modes, mode)->name != NULL;
}

static GMenu *
new_section (const Choice *choice, const char *action)
{
  GMenu *section = g_menu_new ();

  for (; choice->name != NULL; choice++)
    thr_menu_append_target (section, _ (choice->label), action, "s", choice->name);
  return section;
}

GMenu *
thr_search_choices_new_menu (ThrListOptions *options)
{
  g_autoptr (GMenu) where = new_section (columns, "win.search-column");
  g_autoptr (GMenu) how = new_section (modes, "win.search-mode");
  GMenu *menu = g_menu_new ();

  for (const char *const *field = thr_list_options_get_fields (options); *field != NULL; field++)
    if (g_utf8_validate (*field, -1, NULL))
      {
        g_autofree char *label = thr_menu_label_new (*field);
        g_autofree char *name = g_strconcat (FIELD_PREFIX, *field, NULL);

        thr_menu_append_target (where, label, "win.search-column", "s", name);
      }

  g_menu_append_submenu (menu, _ ("_Look In"), G_MENU_MODEL (where));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (how));
  return menu;
}

char *
thr_search_choices_describe (const char *column, const char *mode)
{
  const char *labels[] = { find_choice (columns, column)->short_label,
                           find_choice (modes, mode)->short_label };
  GString *text = g_string_new (NULL);

  if (get_field (column) != NULL)
    thr_string_append_printable (text, thr_text_from_string (get_field (column)));
  thr_string_shorten (text, MAX_FIELD_BYTES);

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    if (labels[i] != NULL)
      g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", _ (labels[i]));
  return g_string_free (text, FALSE);
}

ThrSearch *
thr_search_choices_new_search (const char *text,
                               const char *column,
                               const char *mode,
                               ThrListOptions *options,
                               GError **error)
{
  ThrSearchColumns where = find_choice (columns, column)->value;
  ThrSearch *search = thr_search_new (text, find_choice (modes, mode)->value, where, error);

  for (const char *const *field = thr_list_options_get_fields (options); *field != NULL; field++)
    if (search != NULL && (where == THR_SEARCH_ALL || g_strcmp0 (*field, get_field (column)) == 0))
      thr_search_add_field (search, *field);
  return search;
}
