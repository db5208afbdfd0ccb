/* A column gives one value for each entry of a trace: something that all entries have, such as
 * the time, or a named field. The list, search, filters, plots, pairs, details and reports all
 * read through columns, so they agree.
 *
 * A field's name is looked up once for each event type. A column never changes, so threads share
 * it; each reads with its own cursor. */

#pragma once

#include "core/access/scan.h"
#include "core/track/slice-track.h"

typedef enum
{
  THR_COLUMN_NUMBER, /* the entry's id */
  THR_COLUMN_TIME,
  THR_COLUMN_FILE,   /* no value unless the trace has several */
  THR_COLUMN_BUFFER, /* no value for the top-level one */
  THR_COLUMN_CPU,
  THR_COLUMN_TASK, /* the name that it had at the time */
  THR_COLUMN_PID,
  THR_COLUMN_FLAGS,
  THR_COLUMN_EVENT, /* as recorded, so "print" for every marker */
  THR_COLUMN_INFO,
  THR_COLUMN_SYSTEM,
  THR_COLUMN_TYPE,  /* as THR_COLUMN_EVENT, but a marker has its own name */
  THR_COLUMN_FIELD, /* those before this are the built-in columns */
} ThrColumnKind;

#define THR_N_BUILT_IN_COLUMNS THR_COLUMN_FIELD

typedef enum
{
  THR_TIME_RECORDED,
  THR_TIME_FROM_START,
  THR_TIME_FROM_A,            /* from the start while it is not set */
  THR_TIME_FROM_PREVIOUS_ROW, /* among the cursor's `rows` */
  THR_N_TIME_MODES
} ThrTimeMode;

/* "recorded", "start", "marker" or "previous", for actions and saved files. */
const char *thr_time_mode_get_name (ThrTimeMode mode);
gboolean thr_time_mode_parse (const char *name, ThrTimeMode *mode);

static inline gboolean
thr_time_mode_has_sign (ThrTimeMode mode)
{
  return mode == THR_TIME_FROM_A || mode == THR_TIME_FROM_PREVIOUS_ROW;
}

/* What a column's value is made from, cheapest first. Entries that share it share the value. */
typedef enum
{
  THR_DEPENDS_ON_TYPE,
  THR_DEPENDS_ON_STREAM,
  THR_DEPENDS_ON_TASK,
  THR_DEPENDS_ON_TASK_NAME,
  THR_DEPENDS_ON_ENTRY,
  THR_DEPENDS_ON_PAYLOAD,
} ThrDependence;

typedef struct
{
  ThrColumnKind kind;
  ThrDependence depends_on;
  ThrTrace *trace;

  ThrTimeMode time_mode;
  ThrTime time_origin;

  char *field; /* NULL for a built-in column */

  /* Private. */
  ThrText key;
  const ThrField **declared; /* by ThrTypeId; NULL for a type that has no such field */
  ThrColumnKind fallback;    /* what the name means otherwise, or THR_COLUMN_FIELD for nothing */
  GStrv file_names;
} ThrColumn;

/* What the built-in columns are called where a field is asked for: CPU, PID and COMM, then NULL. */
extern const char *const thr_own_field_names[];

/* Whether @name is one of those, or the kernel's common_cpu, common_pid or common_comm. */
gboolean thr_is_own_field_name (const char *name);

/* All of these hold a reference to @trace. */

/* A built-in column. Times are as recorded. */
ThrColumn *thr_column_new (ThrTrace *trace, ThrColumnKind kind);

/* Times less @origin, or less that of the previous row. */
ThrColumn *thr_column_new_time (ThrTrace *trace, ThrTimeMode mode, ThrTime origin);

/* For each entry, the first of these that it has: a key @name in its marker text, a field @name
 * of its type, or what thr_column_new_own_field() gives. */
ThrColumn *thr_column_new_field (ThrTrace *trace, const char *name);

/* The built-in column for a name that passes thr_is_own_field_name(). */
ThrColumn *thr_column_new_own_field (ThrTrace *trace, const char *name);

ThrColumn *thr_column_ref (ThrColumn *self);
void thr_column_unref (ThrColumn *self);

/* Whether both give the same values. */
gboolean thr_column_equal (const ThrColumn *self, const ThrColumn *other);

/* Whether @type declares it. Only a ThrFieldCatalog knows the keys of a marker type. */
gboolean thr_column_is_declared (const ThrColumn *self, ThrTypeId type);

/* A string or array in these values lasts until @cursor is next used. */

/* The value as the trace has it, which is what is exported. */
ThrValue thr_column_get_value (const ThrColumn *self, ThrEntryCursor *cursor);

/* The value to calculate with. As in C, an unsigned field under 64 bits is promoted to a signed
 * value. A task state is the number that current kernels give it, and an unknown pid is -1. */
ThrValue thr_column_get_operand (const ThrColumn *self, ThrEntryCursor *cursor);

/* Likewise, but a task state is its letters, and an address its symbol if it has one. */
ThrValue thr_column_get_word (const ThrColumn *self, ThrEntryCursor *cursor);

/* Whether the value at @cursor is an address. */
gboolean thr_column_is_address (const ThrColumn *self, ThrEntryCursor *cursor);

/* Appends the printable text that the list shows and search tests: a time in seconds, and an
 * address as its symbol or in hex. Returns FALSE if there is no value. */
gboolean thr_column_append_text (const ThrColumn *self, ThrEntryCursor *cursor, GString *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrColumn, thr_column_unref)

/* An empty array that owns the columns added to it. */
static inline GPtrArray *
thr_column_array_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) thr_column_unref);
}

/* All fields of one entry, for when their names are not known beforehand. */

typedef struct
{
  ThrText name;
  ThrValue value;        /* as from thr_column_get_value() */
  const ThrField *field; /* NULL for a marker's key */

  /* Private. */
  const ThrRecord *record;
  guint next;
  ThrText keys;
} ThrFieldIter;

/* Over the fields that the entry's type declares, less any that a program's own event leaves out. @cursor
 * must stay where it is. */
static inline ThrFieldIter
thr_field_iter_over_declared (ThrEntryCursor *cursor)
{
  return (ThrFieldIter){ .record = thr_entry_cursor_read (cursor) };
}

/* Over the keys of a marker of the form `name: key=value`; any other entry has none. Until the
 * first step, `name` is the marker's, or empty. */
ThrFieldIter thr_field_iter_over_keys (ThrEntryCursor *cursor);

/* Returns FALSE after the last. */
gboolean thr_field_iter_next (ThrFieldIter *self);

gboolean thr_field_iter_is_address (const ThrFieldIter *self);

/* Whether the entry was written to trace_marker. */
static inline gboolean
thr_entry_cursor_is_marker (const ThrEntryCursor *self)
{
  return thr_trace_get_entry_type (self->trace, self->entry)->role == THR_ROLE_PRINT
         && (thr_trace_get_entry_detail (self->trace, self->entry) & THR_DETAIL_MARKER);
}

/* What was written there, for an entry of a `print` type. */
ThrText thr_entry_cursor_get_marker_text (ThrEntryCursor *cursor);
