/* Keeps one stream's rows until the merge takes them. */

#include "core/base/order.h"
#include "core/import/assemble/stream-writer-private.h"
#include "core/model/marker.h"

/* Names */

#define FIRST_NAME_SLOT_BITS 4
#define MAX_NAME_SLOT_BITS 16
#define SLOTS_PER_NAME 8
#define MAX_NAME_PROBES 4

/* A short name as a record has it, with whatever follows its end. */
typedef struct
{
  guint64 words[2];
} NameKey;

G_STATIC_ASSERT (sizeof (NameKey) == THR_PLAIN_NAME_SIZE);

/* A free one has the empty name. */
typedef struct
{
  NameKey key;
  guint32 id_plus_one;
  gboolean is_used;
} NameSlot;

struct _ThrNameCache
{
  ThrAssembly *assembly;
  guint slot_bits;
  guint n_used;
  NameSlot *slots;
};

static void
name_cache_reset (ThrNameCache *self, guint slot_bits)
{
  g_free (self->slots);
  *self =
      (ThrNameCache){ self->assembly, slot_bits, 0, g_new0 (NameSlot, (1u << slot_bits) + MAX_NAME_PROBES) };
}

ThrNameCache *
thr_name_cache_new (ThrAssembly *assembly)
{
  ThrNameCache *self = g_memdup2 (&(ThrNameCache){ assembly }, sizeof *self);

  name_cache_reset (self, FIRST_NAME_SLOT_BITS);
  return self;
}

void
thr_name_cache_free (ThrNameCache *self)
{
  g_free (self->slots);
  g_free (self);
}

static guint32
intern_name (ThrNameCache *self, ThrText name)
{
  return thr_text_equal (name, THR_TEXT (THR_TASK_NO_NAME)) ? THR_STRING_NONE
                                                            : thr_assembly_intern (self->assembly, name);
}

static inline NameSlot *
get_first_slot (const ThrNameCache *self, NameKey key)
{
  const guint64 factor = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return &self->slots[((key.words[0] * factor >> 32) + key.words[0] + key.words[1]) * factor
                      >> (64 - self->slot_bits)];
}

static inline gboolean
slot_has (const NameSlot *slot, NameKey key)
{
  return ((slot->key.words[0] ^ key.words[0]) | (slot->key.words[1] ^ key.words[1])) == 0;
}

/* THR_STRING_NONE - 1 if @key does not hold the whole name. */
G_GNUC_NO_INLINE static guint32
find_name_slowly (ThrNameCache *self, NameKey key)
{
  NameSlot *slot = get_first_slot (self, key);
  ThrText name;

  for (guint i = 1; i < MAX_NAME_PROBES && slot->is_used && !slot_has (slot, key); i++)
    slot++;
  if (slot_has (slot, key))
    return slot->id_plus_one - 1;

  name = (ThrText){ (const char *) &key, strnlen ((const char *) &key, sizeof key) };
  if (name.length == sizeof key)
    return THR_STRING_NONE - 1;
  if (++self->n_used > (1u << self->slot_bits) / SLOTS_PER_NAME)
    {
      name_cache_reset (self, MIN (self->slot_bits + 4, MAX_NAME_SLOT_BITS));
      slot = get_first_slot (self, key);
    }
  *slot = (NameSlot){ key, intern_name (self, name) + 1, TRUE };
  return slot->id_plus_one - 1;
}

static inline guint32
find_short_name (ThrNameCache *self, NameKey key)
{
  const NameSlot *slot = get_first_slot (self, key);

  return G_LIKELY (slot_has (slot, key)) ? slot->id_plus_one - 1 : find_name_slowly (self, key);
}

static guint32
find_name (ThrNameCache *self, ThrText name)
{
  NameKey key = { 0 };

  if (name.length == 0 || name.length >= sizeof key)
    return intern_name (self, name);

  /* Built in registers, as bytes that were just stored one by one are slow to load as words. */
  if (name.length >= 8)
    {
      key.words[0] = thr_load_u64 (name.data, FALSE);
      key.words[1] = thr_load_u64 (name.data + name.length - 8, FALSE) >> 8 >> 8 * (15 - name.length);
    }
  else
    for (gsize i = name.length; i-- > 0;)
      key.words[0] = key.words[0] << 8 | (guint8) name.data[i];
  return find_short_name (self, (NameKey){ { GUINT64_TO_LE (key.words[0]), GUINT64_TO_LE (key.words[1]) } });
}

/* What is taken from an event's payload while it is at hand, so that nothing needs to
 * read the file again to know who is who, who ran, and who woke whom. */

/* Completes @row with what @record says about tasks. */
typedef void (*ThrRoleReader) (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row);

#define CLONE_THREAD_FLAG 0x10000

/* A switch that names another task than the one that logged it takes two. */
#define MAX_ROWS_PER_EVENT 2

/* A stream that has passed the end of the range is read no further, unless a damaged time misled. */
#define CALLS_PAST_END 8

#define MAX_CLAIM ((gsize) 64 << 10)

static gint32
get_pid (const ThrRecord *record, ThrKey key, gint32 fallback)
{
  return thr_pid_from_integer (thr_record_get_int (record, record->type->keys[key], fallback));
}

static ThrText
get_text (const ThrRecord *record, ThrKey key)
{
  return thr_record_get_string (record, record->type->keys[key]);
}

/* Scheduler events are most of most traces. Their readers are compiled twice: for records
 * whose fields are plain, as the kernel writes them, and for any. */
#define SPECIALISED static inline __attribute__ ((always_inline))

SPECIALISED gint64
get_int (const ThrRecord *record, gboolean is_plain, ThrKey key, gint64 fallback)
{
  guint offset = record->type->plain_offsets[key];
  gint32 value;

  if (!is_plain)
    return record->type->keys[key] != NULL ? thr_record_get_int (record, record->type->keys[key], fallback)
                                           : fallback;
  if (G_UNLIKELY (offset == THR_NO_OFFSET))
    return fallback;

  memcpy (&value, record->data + offset, sizeof value);
  return value;
}

SPECIALISED ThrLabel
get_label (ThrStreamWriter *self,
           const ThrRecord *record,
           gboolean is_plain,
           ThrKey name_key,
           gint64 priority)
{
  guint offset = record->type->plain_offsets[name_key];
  guint32 name = THR_STRING_NONE - 1;
  NameKey plain;

  if (is_plain && G_LIKELY (offset != THR_NO_OFFSET))
    {
      memcpy (&plain, record->data + offset, sizeof plain);
      name = find_short_name (self->names, plain);
    }
  if (!is_plain || G_UNLIKELY (name == THR_STRING_NONE - 1))
    name = find_name (self->names, get_text (record, name_key));
  return thr_label_make (name, thr_priority_pack (priority));
}

/* For a row. */
static inline gint32
place_pid (const ThrStreamWriter *self, gint32 pid)
{
  return pid | ((THR_PID_FIRST_IDLE + self->id) & -(pid == 0));
}

static inline void
set_subject (const ThrStreamWriter *self, ThrRow *row, gint32 pid)
{
  row->subject_pid = G_LIKELY (pid != THR_PID_UNKNOWN) ? place_pid (self, pid) : THR_PID_NO_SUBJECT;
}

/* Returns its priority. */
SPECIALISED gint64
see_subject (ThrStreamWriter *self, const ThrRecord *record, gboolean is_plain, ThrRow *row)
{
  gint64 priority = get_int (record, is_plain, THR_KEY_SUBJECT_PRIORITY, THR_PRIORITY_UNKNOWN);
  gint32 pid = thr_pid_from_integer (get_int (record, is_plain, THR_KEY_SUBJECT_PID, THR_PID_UNKNOWN));

  if (G_UNLIKELY (pid == THR_PID_UNKNOWN))
    return THR_PRIORITY_UNKNOWN;

  set_subject (self, row, pid);
  row->subject_label = get_label (self, record, is_plain, THR_KEY_SUBJECT_NAME, priority);
  return priority;
}

static inline ThrRow *
start_row (ThrStreamWriter *self, ThrTime time, gint32 pid, guint8 flags)
{
  ThrRow *row = (ThrRow *) self->rows.data + self->n_rows++;

  row->time = time;
  row->pid = place_pid (self, pid);
  row->subject_pid = THR_PID_NO_SUBJECT;
  row->label = row->subject_label = THR_LABEL_NONE;
  row->kind_key = 0;
  row->stream = self->id;
  row->flags = flags;
  return row;
}

/* What was last hinted of a pid. */
typedef struct
{
  guint32 name;
  gint32 tgid;
} Hint;

#define NO_HINT ((Hint){ THR_STRING_NONE - 1 })

/* In bytes, with its number, in tables that may be about to double. */
#define HINT_COST 128

/* NULL if there is no room. */
static Hint *
find_hint (ThrBuilder *builder, gint32 pid)
{
  guint32 number = thr_numbering_get (&builder->hinted_pids, (guint32) pid);

  if (G_LIKELY (number < builder->hints->len))
    return &g_array_index (builder->hints, Hint, number);

  if (!thr_builder_claim_memory (builder, HINT_COST))
    {
      thr_numbering_forget_last (&builder->hinted_pids);
      return NULL;
    }
  g_array_append_vals (builder->hints, &NO_HINT, 1);
  return &g_array_index (builder->hints, Hint, number);
}

/* The next task to have the pid needs a hint of its own. */
static void
forget_hint (const ThrStreamWriter *self, gint32 pid)
{
  Hint *hint = self->produce == NULL && self->builder->hints != NULL ? find_hint (self->builder, pid) : NULL;

  if (hint != NULL)
    *hint = NO_HINT;
}

static inline gboolean
is_plain_record (const ThrRecord *record)
{
  return G_LIKELY (record->size >= record->type->plain_size);
}

static inline guint8
flag_if_normal (gint64 priority)
{
  return priority >= THR_FIRST_NORMAL_PRIORITY && priority < THR_PRIORITY_UNKNOWN ? THR_DETAIL_NORMAL_PRIORITY
                                                                                  : 0;
}

static void
read_subject (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  see_subject (self, record, is_plain_record (record), row);
}

SPECIALISED ThrLeaveState
get_leave_state (ThrStreamWriter *self, const ThrRecord *record)
{
  const ThrField *field = record->type->keys[THR_KEY_DETAIL];
  guint64 bits =
      field != NULL && field->storage == THR_STORAGE_FIXED ? thr_record_get_int (record, field, -1) : -1;

  if (G_UNLIKELY (bits >= G_N_ELEMENTS (self->leave_states)))
    return thr_record_get_leave_state (record);

  if (G_UNLIKELY (self->leave_states[bits] == THR_LEAVE_UNKNOWN))
    self->leave_states[bits] = thr_record_get_leave_state (record);
  return self->leave_states[bits];
}

SPECIALISED void
read_switch_as (ThrStreamWriter *self, const ThrRecord *record, gboolean is_plain, ThrRow *row)
{
  gint32 pid = thr_pid_from_integer (get_int (record, is_plain, THR_KEY_OWN_PID, thr_row_get_logger (row)));
  gint64 priority = get_int (record, is_plain, THR_KEY_OWN_PRIORITY, THR_PRIORITY_UNKNOWN);
  gint64 next_priority = see_subject (self, record, is_plain, row);
  ThrRow *mention = row;

  /* perf does not say who logged the last switch of a task that has exited. */
  if (G_UNLIKELY (row->pid == THR_PID_UNKNOWN))
    row->pid = place_pid (self, pid);
  else if (G_UNLIKELY (row->pid != place_pid (self, pid)))
    mention = start_row (self, row->time, pid, THR_ROW_IS_NO_ENTRY);
  mention->label = get_label (self, record, is_plain, THR_KEY_OWN_NAME, priority);

  /* A deadline task has the priority -1, and the stopper threads, which outrank it, have 0. */
  row->detail |= flag_if_normal (priority) | (priority < 0 ? THR_DETAIL_FROM_DEADLINE : 0)
                 | (next_priority < THR_FIRST_NORMAL_PRIORITY ? THR_DETAIL_TO_REAL_TIME : 0)
                 | (next_priority <= 0 ? THR_DETAIL_TO_TOP_PRIORITY : 0);
}

G_GNUC_NO_INLINE static void
read_any_switch (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  read_switch_as (self, record, FALSE, row);
}

static void
read_switch (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  row->detail |= get_leave_state (self, record);
  self->has_switches = TRUE;
  self->marked_pid = THR_PID_NO_SUBJECT;
  if (is_plain_record (record))
    read_switch_as (self, record, TRUE, row);
  else
    read_any_switch (self, record, row);
}

SPECIALISED void
read_queuing_as (ThrStreamWriter *self, const ThrRecord *record, gboolean is_plain, ThrRow *row)
{
  guint64 cpu = get_int (record, is_plain, THR_KEY_TARGET_CPU, -1);
  guint *targets = self->builder->source->scheduler.target_cpus;

  row->detail |= flag_if_normal (see_subject (self, record, is_plain, row));
  if (cpu < THR_MAX_CPUS && G_UNLIKELY (!(g_atomic_int_get (&targets[cpu / 32]) & 1u << cpu % 32)))
    g_atomic_int_or (&targets[cpu / 32], 1u << cpu % 32);
}

/* A wake-up or a migration. */
static void
read_queuing (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  if (is_plain_record (record))
    read_queuing_as (self, record, TRUE, row);
  else
    read_queuing_as (self, record, FALSE, row);
}

static void
read_wake (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  read_queuing (self, record, row);
  row->detail |= thr_record_get_context (record);
}

/* Its beginning or its end. */
static void
note_life (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row, ThrTaskFactKind kind)
{
  read_subject (self, record, row);
  forget_hint (self, row->subject_pid);
  row->flags |= THR_ROW_HAS_FACT | kind;
}

static void
read_new_task (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  gint64 flags = thr_record_get_int (record, record->type->keys[THR_KEY_DETAIL], 0);

  note_life (self, record, row, flags & CLONE_THREAD_FLAG ? THR_FACT_NEW_THREAD : THR_FACT_NEW_PROCESS);
}

static void
read_fork (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  row->label = get_label (self, record, is_plain_record (record), THR_KEY_OWN_NAME, THR_PRIORITY_UNKNOWN);
  note_life (self, record, row, THR_FACT_FORKED);
}

static void
read_rename (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  /* Some kernels leave the pid out, as a task mostly renames itself. */
  set_subject (self, row, get_pid (record, THR_KEY_SUBJECT_PID, thr_row_get_logger (row)));
  row->subject_label =
      get_label (self, record, is_plain_record (record), THR_KEY_SUBJECT_NAME, THR_PRIORITY_UNKNOWN);
  row->old_label = thr_label_make (find_name (self->names, get_text (record, THR_KEY_DETAIL)),
                                   THR_PACKED_PRIORITY_UNKNOWN);
  row->flags |= THR_ROW_HAS_FACT | THR_FACT_RENAMED;
}

static void
read_exec (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  set_subject (self, row, get_pid (record, THR_KEY_SUBJECT_PID, thr_row_get_logger (row)));
  row->other_pid = get_pid (record, THR_KEY_DETAIL, THR_PID_UNKNOWN);
  row->flags |= THR_ROW_HAS_FACT | THR_FACT_EXECUTED;
}

static void
read_free (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  note_life (self, record, row, THR_FACT_FREED);
}

static ThrTypeId
find_marker_type (ThrStreamWriter *self, const ThrEventType *print, ThrText name)
{
  const ThrEventType **recent = &self->recent_marker_types[thr_text_hash (name) % THR_N_RECENT_MARKER_TYPES];

  if (*recent == NULL || (*recent)->recorded_as != print
      || !thr_text_equal (name, thr_text_from_string ((*recent)->name)))
    *recent = thr_builder_get_marker_type (self->builder, print, name);
  return (*recent)->id;
}

/* Of the atrace markers, only these give the writer's own tgid; drivers put any number in the others.
 * Returns 0 if there is none. */
static gint32
parse_atrace_tgid (ThrText text)
{
  guint64 tgid = 0;
  gsize end = 2;

  if (text.length < 3 || text.data[1] != '|'
      || (text.data[0] != 'B' && text.data[0] != 'E' && text.data[0] != 'I'))
    return 0;

  for (; end < text.length && g_ascii_isdigit (text.data[end]) && tgid <= G_MAXINT32; end++)
    tgid = tgid * 10 + (text.data[end] - '0');
  return tgid <= G_MAXINT32 && (end == text.length || text.data[end] == '|') ? (gint32) tgid : 0;
}

static void
read_print (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row)
{
  const ThrSourceClass *class = record->type->source->class;
  ThrText text, name, fields;
  gint32 tgid;

  if (class->is_marker != NULL && !class->is_marker (record))
    return;

  row->detail |= THR_DETAIL_MARKER;
  text = get_text (record, THR_KEY_DETAIL);
  tgid = parse_atrace_tgid (text);
  if (tgid > 0 && row->pid != self->marked_pid)
    {
      self->marked_pid = row->pid;
      row->other_pid = tgid;
      row->flags |= THR_ROW_HAS_FACT | THR_FACT_MARKED;
    }
  else if (tgid == 0 && thr_marker_split (text, &name, &fields))
    row->type = find_marker_type (self, record->type, name);
}

/* One for each role but THR_ROLE_NONE. */
static const ThrRoleReader role_readers[THR_N_ROLES] = {
  [THR_ROLE_SWITCH] = read_switch,   [THR_ROLE_WAKING] = read_wake,     [THR_ROLE_WAKEUP] = read_wake,
  [THR_ROLE_WAKEUP_NEW] = read_wake, [THR_ROLE_MIGRATE] = read_queuing, [THR_ROLE_NEW_TASK] = read_new_task,
  [THR_ROLE_FORK] = read_fork,       [THR_ROLE_RENAME] = read_rename,   [THR_ROLE_EXEC] = read_exec,
  [THR_ROLE_EXIT] = read_subject,    [THR_ROLE_FREE] = read_free,       [THR_ROLE_PRINT] = read_print,
};

ThrStreamWriter *
thr_stream_writer_new (ThrBuilder *builder, const char *buffer_name, guint32 cpu_number)
{
  /* On cache lines of its own, as neighbours are written by other threads. */
  ThrStreamWriter *self = g_aligned_alloc0 (1, (sizeof *self + 63) / 64 * 64, 64);

  self->builder = builder;
  self->buffer_name = buffer_name;
  self->cpu_number = cpu_number;
  self->from = builder->assembly->from;
  self->to = MIN (builder->assembly->to, THR_TIME_MAX + 1);
  self->last_time = -1;
  self->time_offset = builder->time_offset;
  self->marked_pid = THR_PID_NO_SUBJECT;
  self->gaps = g_array_new (FALSE, FALSE, sizeof (ThrGap));
  self->names = builder->names;
  return self;
}

void
thr_stream_writer_free (ThrStreamWriter *self)
{
  thr_stream_writer_stop_producer (self);
  thr_region_clear (&self->late_rows);
  thr_region_clear (&self->earlier_rows);
  thr_region_clear (&self->rows);
  g_array_unref (self->gaps);
  g_aligned_free (self);
}

void
thr_stream_writer_set_producer (ThrStreamWriter *self,
                                ThrProducerFunc func,
                                gpointer data,
                                GDestroyNotify destroy)
{
  /* The producer of a file must keep its hands off it. */
  if (func != NULL)
    g_ptr_array_remove_fast (self->builder->eldest->writers, self);
  self->produce = func;
  self->producer_data = data;
  self->free_producer_data = destroy;
}

void
thr_stream_writer_stop_producer (ThrStreamWriter *self)
{
  if (self->free_producer_data != NULL)
    self->free_producer_data (self->producer_data);
  thr_stream_writer_set_producer (self, NULL, NULL, NULL);
}

G_GNUC_NO_INLINE static gboolean
grow_rows (ThrStreamWriter *self)
{
  GError *error = NULL;

  /* A large region looks after itself. */
  if (!thr_builder_claim_memory (self->builder, MIN (self->rows.capacity, MAX_CLAIM)))
    return FALSE;
  if (thr_region_reserve (&self->rows, (self->n_rows + MAX_ROWS_PER_EVENT) * sizeof (ThrRow), &error))
    return TRUE;

  thr_assembly_stop (self->builder->assembly, self->builder, error);
  return FALSE;
}

/* NULL if there is no room, or if @time is too late to matter. */
static ThrRow *
add_row (ThrStreamWriter *self, ThrTime time, gint32 pid, guint8 flags)
{
  if (time - THR_LOOK_AHEAD >= self->to
      || ((self->n_rows + MAX_ROWS_PER_EVENT) * sizeof (ThrRow) > self->rows.capacity && !grow_rows (self)))
    return NULL;

  self->rows_are_unsorted |=
      self->n_rows > self->first_row && time < ((ThrRow *) self->rows.data)[self->n_rows - 1].time;
  self->earliest_usual = MAX (time, self->from);
  self->usual_limit =
      self->next_detail == 0 ? self->rows.capacity / sizeof (ThrRow) - (MAX_ROWS_PER_EVENT - 1) : 0;
  return start_row (self, time, pid, flags);
}

static void
close_gap (ThrStreamWriter *self, ThrTime time)
{
  ThrGap *gap = &g_array_index (self->gaps, ThrGap, self->gaps->len - 1);

  gap->start = MIN (gap->start, time);
  gap->end = time;
  self->next_detail = 0;
}

static inline void
complete_row (ThrStreamWriter *self, const ThrRecord *record, ThrRow *row, guint64 locator)
{
  const ThrEventType *type = record->type;

  row->locator = locator;
  row->type = type->id;
  if (type->role != THR_ROLE_NONE)
    role_readers[type->role](self, record, row);
}

G_GNUC_NO_INLINE static void
add_unusual_event (ThrStreamWriter *self, const ThrRecord *record, gint32 pid, guint64 locator)
{
  guint8 detail = self->next_detail;
  ThrTime time;
  ThrRow *row;

  if (!thr_builder_shift_time (self->builder, record->time, &time))
    self->n_times_out_of_range++;
  if (detail != 0)
    close_gap (self, time);
  self->last_time = time;

  /* Even what is outside the range tells who the tasks are. */
  row = add_row (self, time, pid, time >= self->from && time < self->to ? 0 : THR_ROW_IS_NO_ENTRY);
  if (row == NULL)
    return;
  row->detail = detail;
  complete_row (self, record, row, locator);
}

void
thr_stream_writer_add (ThrStreamWriter *self, const ThrRecord *record, gint32 pid, guint64 locator)
{
  ThrTime time = (ThrTime) ((guint64) record->time + self->time_offset);

  if (G_LIKELY (time >= self->earliest_usual && time < self->to && self->n_rows < self->usual_limit
                && pid >= THR_PID_UNKNOWN))
    {
      self->last_time = self->earliest_usual = time;
      complete_row (self, record, start_row (self, time, pid, 0), locator);
    }
  else
    add_unusual_event (self, record, MAX (pid, THR_PID_UNKNOWN), locator);
}

void
thr_stream_writer_add_gap (ThrStreamWriter *self, guint64 n_lost)
{
  ThrGap gap = { .start = self->last_time, .end = -1 };
  ThrGap *open_gap;

  if (!thr_builder_claim_memory (self->builder, 2 * sizeof gap))
    return;

  if (self->next_detail == 0)
    g_array_append_val (self->gaps, gap);
  self->next_detail = THR_DETAIL_AFTER_GAP;
  self->usual_limit = 0;

  open_gap = &g_array_index (self->gaps, ThrGap, self->gaps->len - 1);
  open_gap->n_lost += MIN (n_lost, G_MAXINT64 - open_gap->n_lost);
}

void
thr_stream_writer_add_task_hint (ThrStreamWriter *self, ThrTime time, gint32 pid, gint32 tgid, ThrText name)
{
  ThrBuilder *builder = self->builder;
  Hint hint = { find_name (self->names, name), thr_pid_from_integer (tgid) }, *last;
  ThrRow *row;

  if (G_UNLIKELY (builder->hints == NULL))
    {
      builder->hints = g_array_new (FALSE, FALSE, sizeof hint);
      thr_numbering_init (&builder->hinted_pids);
    }
  last = find_hint (builder, pid);
  if (last == NULL || G_LIKELY (last->name == hint.name && last->tgid == hint.tgid))
    return;

  thr_builder_shift_time (builder, time, &time);
  row = add_row (self, time, thr_pid_from_integer (pid),
                 THR_ROW_HAS_FACT | THR_FACT_HINT | THR_ROW_IS_NO_ENTRY);
  if (row == NULL)
    return;

  *last = hint;
  row->label = thr_label_make (hint.name, THR_PACKED_PRIORITY_UNKNOWN);
  row->other_pid = hint.tgid;
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  return THR_COMPARE (((const ThrRow *) a)->time, ((const ThrRow *) b)->time);
}

void
thr_stream_writer_turn_over (ThrStreamWriter *self)
{
  ThrRegion taken = self->rows;
  gsize n_waiting = self->n_rows - self->first_row;
  GError *error = NULL;

  if (self->first_row == 0)
    return;
  if (!thr_region_reserve (&self->earlier_rows, n_waiting * sizeof (ThrRow), &error))
    {
      thr_assembly_stop (self->builder->assembly, self->builder, error);
      return;
    }

  self->rows = self->earlier_rows;
  self->earlier_rows = taken;
  memcpy (self->rows.data, (ThrRow *) taken.data + self->first_row, n_waiting * sizeof (ThrRow));
  self->first_row = self->usual_limit = 0;
  self->n_rows = n_waiting;
}

void
thr_stream_writer_sort (ThrStreamWriter *self)
{
  gsize n_waiting = self->n_rows - self->first_row;

  /* Sorting takes up to as much again. */
  if (self->rows_are_unsorted && thr_builder_claim_memory (self->builder, n_waiting * sizeof (ThrRow)))
    thr_sort_stable ((ThrRow *) self->rows.data + self->first_row, n_waiting, sizeof (ThrRow), compare_rows,
                     NULL);
  /* The last row may be another now. */
  self->usual_limit = 0;
  self->rows_are_unsorted = FALSE;
}

void
thr_stream_writer_fill (ThrStreamWriter *self, gsize n_wanted, ThrNameCache *names)
{
  GCancellable *cancellable = self->builder->assembly->cancellable;
  ThrTime end = self->to + THR_LOOK_AHEAD;

  self->names = names;
  if (self->n_rows - self->first_row < n_wanted)
    thr_stream_writer_turn_over (self);

  for (guint n_calls_past_end = 0; self->produce != NULL && self->n_rows - self->first_row < n_wanted
                                   && !g_cancellable_is_cancelled (cancellable);)
    {
      GError *error = NULL;
      ThrProducerStatus status = self->produce (self, self->producer_data, &error);

      if (status == THR_PRODUCER_FAILED)
        thr_assembly_stop (self->builder->assembly, self->builder, error);
      n_calls_past_end = self->last_time >= end ? n_calls_past_end + 1 : 0;
      if (status != THR_PRODUCER_MORE || n_calls_past_end == CALLS_PAST_END)
        thr_stream_writer_stop_producer (self);
    }
  thr_stream_writer_sort (self);
}

int
thr_stream_writers_compare (gconstpointer a, gconstpointer b)
{
  const ThrStreamWriter *first = *(ThrStreamWriter *const *) a, *second = *(ThrStreamWriter *const *) b;

  if (first->cpu_number != second->cpu_number)
    return THR_COMPARE (first->cpu_number, second->cpu_number);
  if (first->builder->eldest != second->builder->eldest)
    return THR_COMPARE (first->builder->eldest->id, second->builder->eldest->id);
  return THR_COMPARE (first->id, second->id);
}
