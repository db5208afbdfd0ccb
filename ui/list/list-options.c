/* Holds the time mode, the field columns and the widths. */

#include "ui/list/list-options.h"
#include "ui/signals.h"

#define MAX_WIDTHS 200

struct _ThrListOptions
{
  GObject parent_instance;

  ThrTimeMode time_mode;
  char *fields[THR_MAX_FIELD_COLUMNS + 1];
  GArray *widths; /* ThrColumnWidth, oldest first */
};

G_DEFINE_FINAL_TYPE (ThrListOptions, thr_list_options, G_TYPE_OBJECT)

static guint changed_signal, widths_signal;

static void
thr_list_options_finalize (GObject *object)
{
  for (char **field = THR_LIST_OPTIONS (object)->fields; *field != NULL; field++)
    g_free (*field);
  g_array_unref (THR_LIST_OPTIONS (object)->widths);
  G_OBJECT_CLASS (thr_list_options_parent_class)->finalize (object);
}

static void
thr_list_options_class_init (ThrListOptionsClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_list_options_finalize;
  changed_signal = thr_signal_new (class, "changed", 0);
  widths_signal = thr_signal_new (class, "widths-changed", 0);
}

static void
clear_width (gpointer data)
{
  g_free ((char *) ((ThrColumnWidth *) data)->column);
}

static void
thr_list_options_init (ThrListOptions *self)
{
  self->widths = g_array_new (FALSE, FALSE, sizeof (ThrColumnWidth));
  g_array_set_clear_func (self->widths, clear_width);
}

ThrListOptions *
thr_list_options_new (void)
{
  return g_object_new (THR_TYPE_LIST_OPTIONS, NULL);
}

ThrTimeMode
thr_list_options_get_time_mode (ThrListOptions *self)
{
  return self->time_mode;
}

void
thr_list_options_set_time_mode (ThrListOptions *self, ThrTimeMode mode)
{
  if (mode == self->time_mode)
    return;

  self->time_mode = mode;
  g_signal_emit (self, changed_signal, 0);
}

const char *const *
thr_list_options_get_fields (ThrListOptions *self)
{
  return (const char *const *) self->fields;
}

/* The index of @name, or else that of the NULL at the end. */
static guint
find_field (ThrListOptions *self, const char *name)
{
  guint index = 0;

  while (self->fields[index] != NULL && !g_str_equal (self->fields[index], name))
    index++;
  return index;
}

static gboolean
add_field (ThrListOptions *self, const char *name)
{
  guint index = find_field (self, name);

  if (*name == '\0' || self->fields[index] != NULL || index == THR_MAX_FIELD_COLUMNS)
    return FALSE;

  self->fields[index] = g_strdup (name);
  return TRUE;
}

void
thr_list_options_add_field (ThrListOptions *self, const char *name)
{
  if (add_field (self, name))
    g_signal_emit (self, changed_signal, 0);
}

void
thr_list_options_remove_field (ThrListOptions *self, const char *name)
{
  guint index = find_field (self, name);

  if (self->fields[index] == NULL)
    return;

  g_free (self->fields[index]);
  for (; index < THR_MAX_FIELD_COLUMNS; index++)
    self->fields[index] = self->fields[index + 1];
  g_signal_emit (self, changed_signal, 0);
}

const GArray *
thr_list_options_get_widths (ThrListOptions *self)
{
  return self->widths;
}

static void
set_width (ThrListOptions *self, const char *column, double n_chars)
{
  ThrColumnWidth width = { g_strdup (column), n_chars };

  for (guint i = self->widths->len; i-- > 0;)
    if (g_str_equal (g_array_index (self->widths, ThrColumnWidth, i).column, width.column))
      g_array_remove_index (self->widths, i);
  if (self->widths->len == MAX_WIDTHS)
    g_array_remove_index (self->widths, 0);

  g_array_append_val (self->widths, width);
}

void
thr_list_options_set_width (ThrListOptions *self, const char *column, double n_chars)
{
  set_width (self, column, n_chars);
  g_signal_emit (self, widths_signal, 0);
}

void
thr_list_options_save (ThrListOptions *self, ThrWorkspace *workspace)
{
  workspace->time_mode = thr_time_mode_get_name (self->time_mode);
  for (char **field = self->fields; *field != NULL; field++)
    g_ptr_array_add (workspace->columns, (gpointer) thr_workspace_keep (workspace, *field));
  for (guint i = 0; i < self->widths->len; i++)
    {
      ThrColumnWidth width = g_array_index (self->widths, ThrColumnWidth, i);

      width.column = thr_workspace_keep (workspace, width.column);
      g_array_append_val (workspace->column_widths, width);
    }
}

void
thr_list_options_restore (ThrListOptions *self, const ThrWorkspace *workspace)
{
  if (!thr_time_mode_parse (workspace->time_mode, &self->time_mode))
    self->time_mode = THR_TIME_RECORDED;

  for (char **field = self->fields; *field != NULL; field++)
    g_clear_pointer (field, g_free);
  for (guint i = 0; i < workspace->columns->len; i++)
    add_field (self, workspace->columns->pdata[i]);

  g_array_set_size (self->widths, 0);
  for (guint i = 0; i < workspace->column_widths->len; i++)
    {
      const ThrColumnWidth *width = &g_array_index (workspace->column_widths, ThrColumnWidth, i);

      set_width (self, width->column, width->n_chars);
    }

  g_signal_emit (self, changed_signal, 0);
  g_signal_emit (self, widths_signal, 0);
}
