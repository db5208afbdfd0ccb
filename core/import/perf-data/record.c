/* The layouts are those of perf_event_open(2). */

#include "core/import/perf-data/record.h"

#include "core/base/hash.h"

#define WORD ((gsize) 8)

/* Newer than some systems' headers. */
#define BRANCH_COUNTERS (1 << 19)

gboolean
thr_perf_data_record_parse (ThrPerfDataRecord *self, ThrText bytes, gboolean big_endian)
{
  ThrReader ahead;

  if (bytes.length < THR_PERF_HEADER_SIZE)
    return FALSE;

  self->kind = thr_load_u32 (bytes.data, big_endian);
  self->misc = thr_load_u16 (bytes.data + 4, big_endian);
  self->length = self->size = thr_load_u16 (bytes.data + 6, big_endian);
  if (self->size < THR_PERF_HEADER_SIZE)
    return FALSE;

  ahead = self->body = thr_reader_make (bytes.data + THR_PERF_HEADER_SIZE,
                                        MIN (self->size, bytes.length) - THR_PERF_HEADER_SIZE, big_endian);
  if (self->kind == THR_PERF_RECORD_TRACING_DATA)
    self->length += thr_perf_take (&ahead, 4);
  else if (self->kind == THR_PERF_RECORD_PROCESSOR_TRACE)
    self->length += thr_perf_take (&ahead, WORD) & G_MAXINT64;
  return TRUE;
}

ThrText
thr_perf_get_text (ThrReader reader)
{
  ThrText text = THR_TEXT ("");

  if (thr_reader_remaining (&reader) > 0)
    text = (ThrText){ (const char *) reader.data + reader.position, thr_reader_remaining (&reader) };
  return thr_text_split (&text, '\0');
}

/* Attributes */

static void
attr_free (gpointer attr)
{
  g_free (((ThrPerfAttr *) attr)->name);
  g_free (attr);
}

void
thr_perf_attrs_init (ThrPerfAttrs *self)
{
  self->all = g_ptr_array_new_with_free_func (attr_free);
  self->by_id = g_hash_table_new (thr_direct_hash, NULL);
}

void
thr_perf_attrs_clear (ThrPerfAttrs *self)
{
  g_ptr_array_unref (self->all);
  g_hash_table_unref (self->by_id);
}

static guint64
get_at (ThrReader reader, gsize offset, gsize size)
{
  return thr_reader_take (&reader, offset, NULL) ? thr_perf_take (&reader, size) : 0;
}

#define GET(attr, member)                                                                                    \
  get_at (attr, offsetof (struct perf_event_attr, member), sizeof ((struct perf_event_attr *) NULL)->member)

/* They are bit fields, which a big-endian machine fills from the top. */
static gboolean
has_flag (ThrReader attr, guint bit)
{
  guint64 flags = get_at (attr, offsetof (struct perf_event_attr, read_format) + WORD, WORD);

  return (flags >> (attr.big_endian ? 63 - bit : bit) & 1) != 0;
}

void
thr_perf_attrs_add (ThrPerfAttrs *self, ThrReader attr, ThrReader ids)
{
  enum
  {
    HAS_FREQUENCY = 10,
    HAS_TRAILERS = 18,
    HAS_CLOCK = 25
  };
  ThrPerfAttr *added = g_new (ThrPerfAttr, 1);

  *added = (ThrPerfAttr){
    .kind = GET (attr, type),
    .config = GET (attr, config),
    .period = has_flag (attr, HAS_FREQUENCY) ? 0 : GET (attr, sample_period),
    .sample_parts = GET (attr, sample_type),
    .count_parts = GET (attr, read_format),
    .branch_parts = GET (attr, branch_sample_type),
    .user_registers = GET (attr, sample_regs_user),
    .has_trailers = has_flag (attr, HAS_TRAILERS),
    .clock = has_flag (attr, HAS_CLOCK) ? (gint32) GET (attr, clockid) : -1,
  };
  g_ptr_array_add (self->all, added);
  for (guint64 id; thr_reader_unsigned (&ids, WORD, &id);)
    g_hash_table_insert (self->by_id, GSIZE_TO_POINTER (id), added);
}

/* What perf makes up itself has the id 0. */
ThrPerfAttr *
thr_perf_attrs_find (const ThrPerfAttrs *self, guint64 id)
{
  if (self->all->len == 1 || (id == 0 && self->all->len > 0))
    return self->all->pdata[0];
  return g_hash_table_lookup (self->by_id, GSIZE_TO_POINTER (id));
}

/* Stamps */

#define TRAILER_PARTS                                                                                        \
  (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU             \
   | PERF_SAMPLE_IDENTIFIER)
#define STAMP_PARTS (TRAILER_PARTS | PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_PERIOD)

/* Of parts that take a word each. */
static gsize
measure (guint64 parts)
{
  return WORD * __builtin_popcountll (parts);
}

/* perf sees to it that all events have their ids in the same place. */
static guint64
find_id (const ThrPerfDataRecord *record, guint64 parts)
{
  gsize before = measure (parts & (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR));
  gsize after = measure (parts & (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));

  if (parts & PERF_SAMPLE_IDENTIFIER)
    before = after = 0;
  else if (!(parts & PERF_SAMPLE_ID))
    return 0;
  return get_at (record->body, record->kind == PERF_RECORD_SAMPLE ? before : record->body.size - after - WORD,
                 WORD);
}

static void
read_stamp (ThrPerfStamp *self, ThrReader *reader, guint64 parts)
{
  if (parts & PERF_SAMPLE_IP)
    self->address = thr_perf_take (reader, WORD);
  if (parts & PERF_SAMPLE_TID)
    {
      self->pid = (gint32) thr_perf_take (reader, 4);
      self->tid = (gint32) thr_perf_take (reader, 4);
      self->tid = MAX (self->tid, THR_PID_UNKNOWN);
    }
  if (parts & PERF_SAMPLE_TIME)
    self->time = thr_perf_take (reader, WORD);
  reader->position += measure (parts & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID));
  if (parts & PERF_SAMPLE_CPU)
    {
      self->cpu = thr_perf_take (reader, 4);
      reader->position += 4;
    }
  if (parts & PERF_SAMPLE_PERIOD)
    self->period = thr_perf_take (reader, WORD);
}

gboolean
thr_perf_stamp_parse (ThrPerfStamp *self, ThrPerfDataRecord *record, const ThrPerfAttrs *attrs)
{
  gboolean is_sample = record->kind == PERF_RECORD_SAMPLE;
  ThrReader *body = &record->body, trailer = *body;
  ThrPerfAttr *attr = thr_perf_attrs_find (attrs, 0);
  guint64 parts;

  *self = (ThrPerfStamp){ attr, THR_PID_UNKNOWN, THR_PID_UNKNOWN };
  if (attr == NULL || (!is_sample && !attr->has_trailers))
    return attr != NULL;

  self->attr = attr = thr_perf_attrs_find (attrs, find_id (record, attr->sample_parts));
  if (attr == NULL)
    return FALSE;
  parts = attr->sample_parts & (is_sample ? STAMP_PARTS : TRAILER_PARTS);
  if (measure (parts) > body->size)
    return FALSE;

  self->period = attr->period;
  if (is_sample)
    body->position = measure (parts & PERF_SAMPLE_IDENTIFIER);
  else
    trailer.position = body->size -= measure (parts);
  read_stamp (self, is_sample ? body : &trailer, parts);
  return TRUE;
}

/* Samples */

/* A count of @width bytes, and that many items. */
static gboolean
take_array (ThrReader *body, gsize width, gsize item_size, ThrReader *items)
{
  guint64 count;

  return thr_reader_unsigned (body, width, &count) && count <= G_MAXUINT16
         && thr_reader_take (body, count * item_size, items);
}

static gboolean
take_counts (ThrPerfParts *self, ThrReader *body, guint64 parts)
{
  gsize times = measure (parts & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  guint64 count;

  self->count_size = WORD + measure (parts & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
  if (!(parts & PERF_FORMAT_GROUP))
    return thr_reader_take (body, times + self->count_size, NULL);
  return thr_reader_unsigned (body, WORD, &count) && count <= G_MAXUINT16
         && thr_reader_take (body, times, NULL)
         && thr_reader_take (body, count * self->count_size, parts & PERF_FORMAT_ID ? &self->counts : NULL);
}

static gboolean
skip_branches (ThrReader *body, guint64 parts)
{
  return take_array (body, WORD, sizeof (struct perf_branch_entry) + measure (parts & BRANCH_COUNTERS), NULL)
         && thr_reader_take (body, measure (parts & PERF_SAMPLE_BRANCH_HW_INDEX), NULL);
}

/* A kernel thread has none. */
static gboolean
take_registers (ThrPerfParts *self, ThrReader *body, guint64 mask)
{
  return thr_perf_take (body, WORD) == PERF_SAMPLE_REGS_ABI_NONE
         || thr_reader_take (body, measure (mask), &self->registers);
}

/* The size of what was really copied follows it. */
static gboolean
take_stack (ThrPerfParts *self, ThrReader *body)
{
  guint64 used = 0;

  if (!take_array (body, WORD, 1, &self->stack)
      || (self->stack.size > 0 && !thr_reader_unsigned (body, WORD, &used)))
    return FALSE;
  self->stack.size = MIN (self->stack.size, used);
  return TRUE;
}

gboolean
thr_perf_parts_parse (ThrPerfParts *self, ThrReader body, const ThrPerfAttr *attr)
{
  guint64 parts = attr->sample_parts;

  *self = (ThrPerfParts){ 0 };
  return (!(parts & PERF_SAMPLE_READ) || take_counts (self, &body, attr->count_parts))
         && (!(parts & PERF_SAMPLE_CALLCHAIN) || take_array (&body, WORD, WORD, &self->chain))
         && (!(parts & PERF_SAMPLE_RAW) || take_array (&body, 4, 1, &self->payload))
         && (!(parts & PERF_SAMPLE_BRANCH_STACK) || skip_branches (&body, attr->branch_parts))
         && (!(parts & PERF_SAMPLE_REGS_USER) || take_registers (self, &body, attr->user_registers))
         && (!(parts & PERF_SAMPLE_STACK_USER) || take_stack (self, &body));
}
