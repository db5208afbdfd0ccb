/* Turns the widths that columns ask for into pixels. */

#include "ui/list/column-layout.h"

#include <math.h>

enum
{
  MIN_CHARS = 1,
  MAX_CHARS = 1000,
  EDGE_REACH = 5,
};

struct _ThrColumnLayout
{
  GObject parent_instance;

  ThrTrace *trace;
  GArray *columns;
  double char_width;
  int view_width;
  int width;
};

G_DEFINE_FINAL_TYPE (ThrColumnLayout, thr_column_layout, G_TYPE_OBJECT)

static guint changed_signal, content_signal, resized_signal;

static int
get_asked_width (ThrColumnLayout *self, const ThrListColumn *column)
{
  /* Less a little, so that a width made from pixels gives those pixels again. */
  return (int) ceil (column->n_chars * self->char_width - 0.001) + 2 * THR_COLUMN_PADDING;
}

static void
place_columns (ThrColumnLayout *self)
{
  int spare = self->view_width - THR_COLUMN_GUTTER;
  int x = THR_COLUMN_GUTTER;

  for (guint i = 0; i < self->columns->len; i++)
    spare -= get_asked_width (self, &g_array_index (self->columns, ThrListColumn, i));

  for (guint i = 0; i < self->columns->len; i++)
    {
      ThrListColumn *column = &g_array_index (self->columns, ThrListColumn, i);

      column->x = x;
      column->width = get_asked_width (self, column);
      if (column->kind->flags & THR_LIST_COLUMN_EXPANDS)
        column->width += MAX (spare, 0);
      x += column->width;
    }

  self->width = MAX (x, self->view_width);
  g_signal_emit (self, changed_signal, 0);
}

static void
thr_column_layout_finalize (GObject *object)
{
  g_array_unref (THR_COLUMN_LAYOUT (object)->columns);
  thr_trace_unref (THR_COLUMN_LAYOUT (object)->trace);
  G_OBJECT_CLASS (thr_column_layout_parent_class)->finalize (object);
}

static void
thr_column_layout_class_init (ThrColumnLayoutClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_column_layout_finalize;
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  resized_signal = g_signal_new ("resized", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_UINT);
  content_signal = g_signal_new ("content-changed", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
thr_column_layout_init (ThrColumnLayout *self)
{
  self->char_width = 1;
}

ThrColumnLayout *
thr_column_layout_new (ThrTrace *trace)
{
  ThrColumnLayout *self = g_object_new (THR_TYPE_COLUMN_LAYOUT, NULL);

  self->trace = thr_trace_ref (trace);
  self->columns = thr_list_columns_new_for_trace (trace);
  place_columns (self);
  return self;
}

guint
thr_column_layout_get_n_columns (ThrColumnLayout *self)
{
  return self->columns->len;
}

const ThrListColumn *
thr_column_layout_get_column (ThrColumnLayout *self, guint index)
{
  return &g_array_index (self->columns, ThrListColumn, index);
}

static void
finish_change (ThrColumnLayout *self, gboolean has_changed)
{
  if (!has_changed)
    return;
  g_signal_emit (self, content_signal, 0);
  place_columns (self);
}

void
thr_column_layout_set_times (ThrColumnLayout *self, ThrTimeMode mode, ThrTime origin)
{
  gboolean has_changed = FALSE;

  for (guint i = 0; i < self->columns->len; i++)
    has_changed |= thr_list_column_set_times (&g_array_index (self->columns, ThrListColumn, i), mode, origin);
  finish_change (self, has_changed);
}

static gboolean
has_field (ThrColumnLayout *self, const char *field)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (g_strcmp0 (thr_column_layout_get_column (self, i)->field, field) == 0)
      return TRUE;
  return FALSE;
}

void
thr_column_layout_set_fields (ThrColumnLayout *self, const char *const *fields)
{
  gboolean has_changed = FALSE;

  for (guint i = self->columns->len; i-- > 0;)
    {
      const char *field = thr_column_layout_get_column (self, i)->field;

      if (field != NULL && !g_strv_contains (fields, field))
        {
          g_array_remove_index (self->columns, i);
          has_changed = TRUE;
        }
    }

  for (; *fields != NULL; fields++)
    if (!has_field (self, *fields))
      {
        ThrListColumn column = thr_list_column_make_for_field (self->trace, *fields);

        g_array_insert_val (self->columns, self->columns->len - 1, column);
        has_changed = TRUE;
      }
  finish_change (self, has_changed);
}

void
thr_column_layout_set_widths (ThrColumnLayout *self, const GArray *widths)
{
  for (guint i = 0; i < self->columns->len; i++)
    for (guint k = 0; k < widths->len; k++)
      {
        ThrListColumn *column = &g_array_index (self->columns, ThrListColumn, i);
        const ThrColumnWidth *width = &g_array_index (widths, ThrColumnWidth, k);

        if (g_str_equal (width->column, column->name))
          column->n_chars = fmin (fmax (width->n_chars, MIN_CHARS), MAX_CHARS);
      }
  place_columns (self);
}

GArray *
thr_column_layout_copy_columns (ThrColumnLayout *self)
{
  return g_array_copy (self->columns);
}

void
thr_column_layout_allocate (ThrColumnLayout *self, double char_width, int view_width)
{
  if (char_width == self->char_width && view_width == self->view_width)
    return;

  self->char_width = char_width;
  self->view_width = view_width;
  place_columns (self);
}

int
thr_column_layout_get_width (ThrColumnLayout *self)
{
  return self->width;
}

int
thr_column_layout_find_column (ThrColumnLayout *self, double x)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      const ThrListColumn *column = thr_column_layout_get_column (self, i);

      if (x >= column->x && x < column->x + column->width)
        return i;
    }
  return -1;
}

int
thr_column_layout_find_edge (ThrColumnLayout *self, double x)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      const ThrListColumn *column = thr_column_layout_get_column (self, i);

      if (fabs (column->x + column->width - x) <= EDGE_REACH)
        return i;
    }
  return -1;
}

void
thr_column_layout_resize (ThrColumnLayout *self, guint index, double width)
{
  double n_chars = (width - 2 * THR_COLUMN_PADDING) / self->char_width;

  g_array_index (self->columns, ThrListColumn, index).n_chars = CLAMP (n_chars, MIN_CHARS, MAX_CHARS);
  place_columns (self);
  g_signal_emit (self, resized_signal, 0, index);
}

void
thr_column_layout_widen (ThrColumnLayout *self, guint index, int n_chars)
{
  thr_column_layout_resize (self, index,
                            thr_column_layout_get_column (self, index)->width + n_chars * self->char_width);
}
