/* The layouts are those of perf_event_open(2). */

#include "core/import/perf-data/record.h"

#include "core/base/hash.h"

#define WORD ((gsize) 8)

/* Newer than some systems' headers. */
#define BRANCH_COUNTERS (1 << 19)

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

/* Gives the next word to @part, if it is among @parts. */
static guint8
place (ThrPerfStampLayout *layout, guint64 parts, guint64 part)
{
  if (!(parts & part))
    return THR_PERF_ABSENT;
  layout->size += WORD;
  return layout->size - WORD;
}

static ThrPerfStampLayout
lay_out (guint64 parts, gboolean is_of_samples)
{
  guint64 early = is_of_samples ? parts : 0, late = is_of_samples ? 0 : parts;
  ThrPerfStampLayout layout = { 0 };
  guint8 first_id, middle_id, last_id;

  first_id = place (&layout, early, PERF_SAMPLE_IDENTIFIER);
  layout.address = place (&layout, early, PERF_SAMPLE_IP);
  layout.ids = place (&layout, parts, PERF_SAMPLE_TID);
  layout.time = place (&layout, parts, PERF_SAMPLE_TIME);
  place (&layout, early, PERF_SAMPLE_ADDR);
  middle_id = place (&layout, parts, PERF_SAMPLE_ID);
  place (&layout, parts, PERF_SAMPLE_STREAM_ID);
  layout.cpu = place (&layout, parts, PERF_SAMPLE_CPU);
  layout.period = place (&layout, early, PERF_SAMPLE_PERIOD);
  last_id = place (&layout, late, PERF_SAMPLE_IDENTIFIER);
  layout.id = parts & PERF_SAMPLE_IDENTIFIER ? MIN (first_id, last_id) : middle_id;
  return layout;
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
    .of_samples = lay_out (GET (attr, sample_type), TRUE),
    .of_others = lay_out (has_flag (attr, HAS_TRAILERS) ? GET (attr, sample_type) : 0, FALSE),
    .clock = has_flag (attr, HAS_CLOCK) ? (gint32) GET (attr, clockid) : -1,
  };
  g_ptr_array_add (self->all, added);
  for (guint64 id; thr_reader_unsigned (&ids, WORD, &id);)
    {
      g_hash_table_insert (self->by_id, GSIZE_TO_POINTER (id), added);
      self->quick[id % THR_PERF_N_QUICK_IDS].id = id;
      self->quick[id % THR_PERF_N_QUICK_IDS].attr = added;
    }
}

/* What perf makes up itself has the id 0. */
ThrPerfAttr *
thr_perf_attrs_find (const ThrPerfAttrs *self, guint64 id)
{
  if (self->all->len == 1 || (id == 0 && self->all->len > 0))
    return self->all->pdata[0];
  if (self->quick[id % THR_PERF_N_QUICK_IDS].id == id)
    return self->quick[id % THR_PERF_N_QUICK_IDS].attr;
  return g_hash_table_lookup (self->by_id, GSIZE_TO_POINTER (id));
}

/* Stamps */

static inline guint64
load (const guint8 *stamp, guint8 offset, gboolean big_endian, guint64 fallback)
{
  return offset != THR_PERF_ABSENT ? thr_load_u64 (stamp + offset, big_endian) : fallback;
}

static inline guint32
load_half (const guint8 *stamp, guint8 offset, guint half, gboolean big_endian, guint32 fallback)
{
  return offset != THR_PERF_ABSENT ? thr_load_u32 (stamp + offset + sizeof fallback * half, big_endian)
                                   : fallback;
}

/* NULL if @record is too short for it. */
static inline const guint8 *
find_stamp (const ThrPerfDataRecord *record, const ThrPerfAttr *attr, const ThrPerfStampLayout **layout)
{
  gboolean is_sample = record->kind == PERF_RECORD_SAMPLE;

  *layout = is_sample ? &attr->of_samples : &attr->of_others;
  if ((*layout)->size > record->body.size)
    return NULL;
  return record->body.data + (is_sample ? 0 : record->body.size - (*layout)->size);
}

/* perf sees to it that all events have their ids equally far from the start of a sample, and from the end of
 * any other record. So the first event tells where. */
static inline ThrPerfAttr *
find_attr (const ThrPerfDataRecord *record, const ThrPerfAttrs *attrs)
{
  const ThrPerfAttr *first = attrs->all->pdata[0];
  gboolean is_sample = record->kind == PERF_RECORD_SAMPLE;
  const ThrPerfStampLayout *layout = is_sample ? &first->of_samples : &first->of_others;
  gsize offset = is_sample ? layout->id : record->body.size - layout->size + layout->id;

  if (layout->id == THR_PERF_ABSENT)
    return attrs->all->pdata[0];
  if (offset > record->body.size || record->body.size - offset < WORD)
    return NULL;
  return thr_perf_attrs_find (attrs, thr_load_u64 (record->body.data + offset, record->body.big_endian));
}

gboolean
thr_perf_stamp_parse (ThrPerfStamp *self, ThrPerfDataRecord *record, const ThrPerfAttrs *attrs)
{
  gboolean big_endian = record->body.big_endian;
  const ThrPerfStampLayout *layout;
  const guint8 *stamp;

  self->attr = attrs->all->len > 0 ? find_attr (record, attrs) : NULL;
  stamp = self->attr != NULL ? find_stamp (record, self->attr, &layout) : NULL;
  if (stamp == NULL)
    return FALSE;

  self->pid = (gint32) load_half (stamp, layout->ids, 0, big_endian, THR_PID_UNKNOWN);
  self->tid = MAX ((gint32) load_half (stamp, layout->ids, 1, big_endian, THR_PID_UNKNOWN), THR_PID_UNKNOWN);
  self->cpu = load_half (stamp, layout->cpu, 0, big_endian, 0);
  self->time = load (stamp, layout->time, big_endian, 0);
  self->address = load (stamp, layout->address, big_endian, 0);
  self->period = load (stamp, layout->period, big_endian, self->attr->period);
  if (record->kind == PERF_RECORD_SAMPLE)
    record->body.position = layout->size;
  else
    record->body.size -= layout->size;
  return TRUE;
}

/* Samples */

/* Of parts that take a word each. */
static gsize
measure (guint64 parts)
{
  return WORD * __builtin_popcountll (parts);
}

/* A count of @width bytes, and that many items. */
G_ALWAYS_INLINE static inline gboolean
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
thr_perf_parts_parse (ThrPerfParts *self, const ThrReader *rest, const ThrPerfAttr *attr)
{
  ThrReader body = { rest->data, rest->size, rest->position, rest->big_endian };
  guint64 parts = attr->sample_parts;

  self->counts = self->chain = self->payload = self->registers = self->stack = (ThrReader){ NULL };
  self->count_size = WORD;
  return (!(parts & PERF_SAMPLE_READ) || take_counts (self, &body, attr->count_parts))
         && (!(parts & PERF_SAMPLE_CALLCHAIN) || take_array (&body, WORD, WORD, &self->chain))
         && (!(parts & PERF_SAMPLE_RAW) || take_array (&body, 4, 1, &self->payload))
         && (!(parts & PERF_SAMPLE_BRANCH_STACK) || skip_branches (&body, attr->branch_parts))
         && (!(parts & PERF_SAMPLE_REGS_USER) || take_registers (self, &body, attr->user_registers))
         && (!(parts & PERF_SAMPLE_STACK_USER) || take_stack (self, &body));
}
