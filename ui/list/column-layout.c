/* Chooses the columns that suit a trace, and turns the widths that they ask for into pixels. */

#include "ui/list/column-layout.h"

#include "ui/signals.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MIN_CHARS = 1,
  MAX_CHARS = 1000,
  EDGE_REACH = 5,
  MAX_NAME_CHARS = 22,
  INFO_CHARS = 36,
  SWATCH_CHARS = 2,
  NUMBER_CHARS = 8,
  WORD_CHARS = 16,
  MAX_TITLE_BYTES = 100,
};

/* The built-in columns */

static guint
count_digits (guint64 number)
{
  guint digits = 1;

  for (; number >= 10; number /= 10)
    digits++;
  return digits;
}

static guint
widen_for_name (guint n_chars, const char *name)
{
  guint length = g_utf8_strlen (name, -1);

  return MAX (n_chars, MIN (length, MAX_NAME_CHARS));
}

static guint
measure_number (ThrTrace *trace)
{
  return count_digits (trace->entries.length);
}

static guint
measure_time (ThrTrace *trace)
{
  if (trace->time_unit == THR_UNIT_TICKS)
    return count_digits (trace->end);
  return count_digits (trace->end / THR_NS_PER_SECOND) + strlen (".123456789");
}

static guint
measure_file (ThrTrace *trace)
{
  guint n_chars = 0;

  for (guint i = 0; i < trace->sources->len && trace->sources->len > 1; i++)
    {
      g_autofree char *name = thr_source_format_name (g_ptr_array_index (trace->sources, i), trace);

      n_chars = widen_for_name (n_chars, name);
    }
  return n_chars;
}

static guint
measure_buffer (ThrTrace *trace)
{
  guint n_chars = 0;

  for (guint i = 0; i < trace->n_buffers; i++)
    if (trace->buffers[i].n_entries > 0)
      {
        g_autofree char *name = thr_text_to_printable (thr_text_from_string (trace->buffers[i].name));

        n_chars = widen_for_name (n_chars, name);
      }
  return n_chars;
}

static guint
measure_cpu (ThrTrace *trace)
{
  guint32 highest = 0;

  for (guint i = 0; i < trace->n_cpus; i++)
    if (thr_cpu_is_real (&trace->cpus[i]))
      highest = MAX (highest, trace->cpus[i].number);
  return trace->n_cpus > 0 && thr_trace_count_cpus (trace) == 0 ? 0 : count_digits (highest);
}

static guint
measure_task (ThrTrace *trace)
{
  guint n_chars = 0;

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    if (trace->tasks[task].n_entries > 0)
      n_chars = widen_for_name (n_chars, trace->tasks[task].name);
  return SWATCH_CHARS + n_chars;
}

static guint
measure_pid (ThrTrace *trace)
{
  gint32 highest = 0;

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    highest = MAX (highest, trace->tasks[task].pid);
  return count_digits (highest);
}

/* A file has flags for all of its events or for none, so a few entries tell. */
static guint
measure_flags (ThrTrace *trace)
{
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make (trace, THR_ENTRY_NONE);
  g_autoptr (ThrColumn) column = thr_column_new (trace, THR_COLUMN_FLAGS);
  g_autoptr (GString) flags = g_string_new (NULL);
  guint64 step = trace->entries.length / 8 + 1;
  guint n_chars = 0;

  for (guint64 entry = 0; entry < trace->entries.length; entry += step)
    {
      thr_entry_cursor_move (&cursor, entry);
      thr_column_append_text (column, &cursor, g_string_truncate (flags, 0));
      n_chars = widen_for_name (n_chars, flags->str);
    }
  return n_chars;
}

static guint
measure_event (ThrTrace *trace)
{
  gsize n_chars = 1;

  for (guint i = 0; i < trace->types->len; i++)
    if (thr_trace_get_type (trace, i)->n_entries > 0)
      n_chars = MAX (n_chars, strlen (thr_trace_get_type (trace, i)->name));
  return MIN (n_chars, MAX_NAME_CHARS);
}

static guint
measure_info (ThrTrace *trace)
{
  return INFO_CHARS;
}

static const struct
{
  ThrColumnKind kind;
  const char *name;
  const char *title;
  ThrListColumnFlags flags;
  guint (*measure) (ThrTrace *trace); /* in characters; 0 if the column would tell nothing about it */
} built_ins[] = {
  /* Translators: the title of the column that numbers events. */
  { THR_COLUMN_NUMBER, "number", N_ ("#"), THR_LIST_COLUMN_RIGHT_ALIGNED | THR_LIST_COLUMN_DIM,
    measure_number },
  { THR_COLUMN_TIME, "time", N_ ("Time"), THR_LIST_COLUMN_RIGHT_ALIGNED, measure_time },
  { THR_COLUMN_FILE, "file", N_ ("File"), 0, measure_file },
  { THR_COLUMN_BUFFER, "buffer", N_ ("Buffer"), 0, measure_buffer },
  { THR_COLUMN_CPU, "cpu", N_ ("CPU"), THR_LIST_COLUMN_RIGHT_ALIGNED, measure_cpu },
  { THR_COLUMN_TASK, "task", N_ ("Task"), THR_LIST_COLUMN_TASK_COLOUR, measure_task },
  { THR_COLUMN_PID, "pid", N_ ("PID"), THR_LIST_COLUMN_RIGHT_ALIGNED, measure_pid },
  { THR_COLUMN_FLAGS, "flags", N_ ("Flags"), THR_LIST_COLUMN_DIM, measure_flags },
  { THR_COLUMN_TYPE, "event", N_ ("Event"), 0, measure_event },
  { THR_COLUMN_INFO, "info", N_ ("Info"), THR_LIST_COLUMN_EXPANDS, measure_info },
};

/* The layout */

struct _ThrColumnLayout
{
  GObject parent_instance;

  ThrViewState *view_state;
  ThrTrace *trace;
  guint built_in_chars[G_N_ELEMENTS (built_ins)]; /* as measured for the trace */
  GArray *columns;
  double char_width;
  int view_width;
  int width;
};

G_DEFINE_FINAL_TYPE (ThrColumnLayout, thr_column_layout, G_TYPE_OBJECT)

static guint changed_signal, content_signal;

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
      if (column->flags & THR_LIST_COLUMN_EXPANDS)
        column->width += MAX (spare, 0);
      x += column->width;
    }

  self->width = MAX (x, self->view_width);
  g_signal_emit (self, changed_signal, 0);
}

static ThrListOptions *
get_options (ThrColumnLayout *self)
{
  return thr_view_state_get_list_options (self->view_state);
}

static void
apply_widths (ThrColumnLayout *self)
{
  const GArray *widths = thr_list_options_get_widths (get_options (self));

  for (guint i = 0; i < self->columns->len; i++)
    {
      ThrListColumn *column = &g_array_index (self->columns, ThrListColumn, i);

      column->n_chars = column->natural_chars;
      for (guint k = 0; k < widths->len; k++)
        if (g_str_equal (g_array_index (widths, ThrColumnWidth, k).column, column->name))
          column->n_chars =
              fmin (fmax (g_array_index (widths, ThrColumnWidth, k).n_chars, MIN_CHARS), MAX_CHARS);
    }
  place_columns (self);
}

static void
clear_column (gpointer data)
{
  ThrListColumn *column = data;

  g_free (column->name);
  g_free (column->title);
  thr_column_unref (column->values);
}

static ThrListColumn
make_built_in (ThrColumnLayout *self, gsize index)
{
  static const char *const titles[THR_N_TIME_MODES] = {
    N_ ("Time"),
    /* Translators: a title of the column of times, which count from the trace's start. */
    N_ ("From Start"),
    /* Translators: a title of the column of times, which count from marker A. */
    N_ ("From A"),
    /* Translators: a title of the column of times, which count from the previous row. */
    N_ ("From Previous"),
  };
  ThrListColumn column = { g_strdup (built_ins[index].name), .flags = built_ins[index].flags,
                           .n_chars = self->built_in_chars[index] };
  gboolean is_time = built_ins[index].kind == THR_COLUMN_TIME;
  ThrTime origin;
  ThrTimeMode mode = thr_view_state_get_time_origin (self->view_state, &origin);

  column.title = g_strdup (_ (is_time ? titles[mode] : built_ins[index].title));
  column.values = is_time ? thr_column_new_time (self->trace, mode, origin)
                          : thr_column_new (self->trace, built_ins[index].kind);
  column.n_chars += is_time && thr_time_mode_has_sign (mode);
  return column;
}

static ThrListColumn
make_field (ThrTrace *trace, const char *name)
{
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (name));
  ThrListColumn column = { g_strconcat (THR_FIELD_COLUMN_PREFIX, name, NULL),
                           thr_short_text_new (printable, MAX_TITLE_BYTES),
                           .values = thr_column_new_field (trace, name), .n_chars = NUMBER_CHARS };

  for (guint i = 0; i < trace->types->len; i++)
    {
      const ThrField *field = thr_event_type_find_field (thr_trace_get_type (trace, i), name);

      if (field != NULL && field->kind != THR_FIELD_INTEGER)
        column.n_chars = WORD_CHARS;
    }
  return column;
}

static void
insert_column (GArray *columns, guint index, ThrListColumn column)
{
  /* Titles are in another font, in which capitals are wider. */
  column.natural_chars = column.n_chars = MAX (column.n_chars, g_utf8_strlen (column.title, -1) + 1);
  g_array_insert_val (columns, index, column);
}

/* Field columns go before Info, which is the last. */
static GArray *
make_columns (ThrColumnLayout *self)
{
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (ThrListColumn));

  g_array_set_clear_func (columns, clear_column);
  for (gsize i = 0; i < G_N_ELEMENTS (built_ins); i++)
    if (self->built_in_chars[i] > 0)
      insert_column (columns, columns->len, make_built_in (self, i));
  for (const char *const *field = thr_list_options_get_fields (get_options (self)); *field != NULL; field++)
    insert_column (columns, columns->len - 1, make_field (self->trace, *field));
  return columns;
}

static gboolean
show_same_values (const GArray *columns, const GArray *others)
{
  for (guint i = 0; i < columns->len && columns->len == others->len; i++)
    if (!thr_column_equal (g_array_index (columns, ThrListColumn, i).values,
                           g_array_index (others, ThrListColumn, i).values))
      return FALSE;
  return columns->len == others->len;
}

static void
update_columns (ThrColumnLayout *self)
{
  g_autoptr (GArray) columns = make_columns (self);

  if (self->columns != NULL && show_same_values (columns, self->columns))
    return;

  g_clear_pointer (&self->columns, g_array_unref);
  self->columns = g_steal_pointer (&columns);
  g_signal_emit (self, content_signal, 0);
  apply_widths (self);
}

static void
thr_column_layout_finalize (GObject *object)
{
  g_array_unref (THR_COLUMN_LAYOUT (object)->columns);
  thr_trace_unref (THR_COLUMN_LAYOUT (object)->trace);
  g_object_unref (THR_COLUMN_LAYOUT (object)->view_state);
  G_OBJECT_CLASS (thr_column_layout_parent_class)->finalize (object);
}

static void
thr_column_layout_class_init (ThrColumnLayoutClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_column_layout_finalize;
  changed_signal = thr_signal_new (class, "changed", 0);
  content_signal = thr_signal_new (class, "content-changed", 0);
}

static void
thr_column_layout_init (ThrColumnLayout *self)
{
  self->char_width = 1;
}

ThrColumnLayout *
thr_column_layout_new (ThrTrace *trace, ThrViewState *view_state)
{
  ThrColumnLayout *self = g_object_new (THR_TYPE_COLUMN_LAYOUT, NULL);

  self->view_state = g_object_ref (view_state);
  thr_follow (self, view_state, "markers-changed", update_columns);
  thr_follow (self, get_options (self), "changed", update_columns);
  thr_follow (self, get_options (self), "widths-changed", apply_widths);
  thr_column_layout_set_trace (self, trace);
  return self;
}

void
thr_column_layout_set_trace (ThrColumnLayout *self, ThrTrace *trace)
{
  g_autoptr (ThrTrace) old = self->trace;

  self->trace = thr_trace_ref (trace);
  for (gsize i = 0; i < G_N_ELEMENTS (built_ins); i++)
    self->built_in_chars[i] = built_ins[i].measure (trace);
  update_columns (self);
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

GPtrArray *
thr_column_layout_list_values (ThrColumnLayout *self, const char *name)
{
  GPtrArray *values = thr_column_array_new ();

  for (guint i = 0; i < self->columns->len; i++)
    if (name == NULL || g_str_equal (thr_column_layout_get_column (self, i)->name, name))
      g_ptr_array_add (values, thr_column_ref (thr_column_layout_get_column (self, i)->values));
  return values;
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
  ThrListColumn *column = &g_array_index (self->columns, ThrListColumn, index);
  double n_chars = (width - 2 * THR_COLUMN_PADDING) / self->char_width;

  column->n_chars = CLAMP (n_chars, MIN_CHARS, MAX_CHARS);
  place_columns (self);
  if (g_utf8_validate (column->name, -1, NULL))
    thr_list_options_set_width (get_options (self), column->name, column->n_chars);
}

void
thr_column_layout_widen (ThrColumnLayout *self, guint index, int n_chars)
{
  thr_column_layout_resize (self, index,
                            thr_column_layout_get_column (self, index)->width + n_chars * self->char_width);
}
