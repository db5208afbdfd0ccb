/* Answers questions about the events of a perf.data. A tracepoint's payload is as in a trace.dat. */

#include "core/import/perf-data/source.h"

#include "core/import/dat/page.h"
#include "core/import/lines/chunks.h"
#include "core/import/perf-data/unwinder.h"

enum
{
  FIELD_PERIOD,
  FIELD_SYMBOL,
  FIELD_PREVIOUS,
  FIELD_STATE,
  FIELD_NEXT,
};

typedef struct
{
  ThrWindowCache *caches[2];
  ThrPerfUnwinder *unwinder;
  ThrPerfDataEvent event;
} Cursor;

static ThrEventType *
type_new (const char *system, const char *name, ThrRole role, guint first_field, guint last_field)
{
  static const char *const names[] = { "period", "symbol", "prev_pid", "prev_state", "next_pid" };
  ThrEventType *type = thr_event_type_new (system, name);

  type->role = role;
  for (guint i = first_field; i <= last_field; i++)
    thr_event_type_add_field (type, &(ThrField){ .name = names[i], .kind = THR_FIELD_ANY, .offset = i });
  return type;
}

ThrEventType *
thr_perf_sample_type_new (const char *system, const char *name)
{
  return type_new (system, name, THR_ROLE_NONE, FIELD_PERIOD, FIELD_SYMBOL);
}

ThrEventType *
thr_perf_switch_type_new (void)
{
  return type_new ("perf", "context_switch", THR_ROLE_SWITCH, FIELD_PREVIOUS, FIELD_NEXT);
}

static const ThrPerfSource *
get_source (const ThrRecord *record)
{
  return (const ThrPerfSource *) record->type->source;
}

static gboolean
has_payload (const ThrPerfDataEvent *event)
{
  return event->record.kind == PERF_RECORD_SAMPLE && thr_perf_attr_has_payload (event->stamp.attr);
}

/* The stamp is of the task that leaves or arrives. A CPU-wide record also names the other. */
static void
decode_switch (ThrPerfDataEvent *event)
{
  gboolean is_out = event->record.misc & PERF_RECORD_MISC_SWITCH_OUT;
  ThrReader body = event->record.body;
  gint32 other = THR_PID_UNKNOWN;

  if (event->record.kind == PERF_RECORD_SWITCH_CPU_WIDE && thr_reader_take (&body, 4, NULL))
    other = (gint32) thr_perf_take (&body, 4);
  event->previous = is_out ? event->stamp.tid : MAX (other, THR_PID_UNKNOWN);
  event->next = is_out ? MAX (other, THR_PID_UNKNOWN) : event->stamp.tid;
}

gboolean
thr_perf_source_decode (const ThrPerfSource *self, ThrPerfDataEvent *event, ThrRecord *record)
{
  record->context = event;
  record->data = event->record.body.data;
  record->size = event->record.body.size;
  if (event->record.kind != PERF_RECORD_SAMPLE)
    {
      decode_switch (event);
      record->type = self->switch_type;
      return event->record.kind == PERF_RECORD_SWITCH || event->record.kind == PERF_RECORD_SWITCH_CPU_WIDE;
    }

  record->type = event->stamp.attr->type;
  if (!thr_perf_parts_parse (&event->parts, &event->record.body, event->stamp.attr))
    return FALSE;
  if (!has_payload (event))
    return TRUE;
  record->data = event->parts.payload.data;
  record->size = event->parts.payload.size;
  return record->size >= THR_DAT_COMMON_SIZE;
}

static gboolean
read_record (const ThrSource *source, gpointer *state, guint stream, guint64 locator, ThrRecord *record)
{
  const ThrPerfSource *self = (const ThrPerfSource *) source;
  const ThrPerfShare *share =
      locator & THR_PERF_SHARE ? &g_array_index (self->shares, ThrPerfShare, locator - THR_PERF_SHARE) : NULL;
  Cursor *cursor = *state != NULL ? *state : (*state = g_new0 (Cursor, 1));
  ThrPerfDataEvent *event = &cursor->event;
  const ThrEventType *type = record->type;
  gboolean is_unpacked, is_sound;
  ThrText bytes;

  locator = share != NULL ? share->locator : locator;
  is_unpacked = locator >= THR_PERF_UNPACKED;
  locator %= THR_PERF_UNPACKED;
  if (cursor->caches[is_unpacked] == NULL)
    cursor->caches[is_unpacked] = thr_window_cache_new (self->inputs[is_unpacked]);

  event->cursor = cursor;
  is_sound = thr_window_cache_read (cursor->caches[is_unpacked], locator, THR_PERF_HEADER_SIZE, &bytes)
             && thr_perf_data_record_parse (&event->record, bytes, self->big_endian)
             && thr_window_cache_read (cursor->caches[is_unpacked], locator, event->record.size, &bytes)
             && thr_perf_data_record_parse (&event->record, bytes, self->big_endian)
             && thr_perf_stamp_parse (&event->stamp, &event->record, &self->attrs)
             && thr_perf_source_decode (self, event, record) && (share != NULL || record->type == type);
  if (share != NULL)
    event->stamp.period = share->period;
  record->type = type;
  return is_sound;
}

static void
free_cursor (gpointer data)
{
  Cursor *cursor = data;

  for (gsize i = 0; i < G_N_ELEMENTS (cursor->caches); i++)
    g_clear_pointer (&cursor->caches[i], thr_window_cache_free);
  g_clear_pointer (&cursor->unwinder, thr_perf_unwinder_free);
  g_free (cursor);
}

/* Stacks */

typedef struct
{
  const ThrPerfSource *source;
  const ThrPerfStamp *stamp;
  const ThrPerfImage *image;
  ThrFrameFunc func;
  gpointer data;
} Walk;

static Walk
walk_make (const ThrRecord *record, ThrFrameFunc func, gpointer data)
{
  const ThrPerfSource *source = get_source (record);
  const ThrPerfStamp *stamp = &((const ThrPerfDataEvent *) record->context)->stamp;
  const ThrPerfMemoryMap *map = thr_perf_symbols_get_map (source->symbols);

  return (Walk){ source, stamp,
                 stamp->pid >= 0 ? thr_perf_memory_map_find (map, stamp->pid, stamp->time) : NULL, func,
                 data };
}

/* @mode is one of PERF_RECORD_MISC_CPUMODE_MASK. A guest's addresses mean nothing on its host. */
static ThrPerfPlace
find_place (const Walk *walk, guint mode, guint64 address)
{
  if (mode == PERF_RECORD_MISC_KERNEL)
    return thr_perf_symbols_find_in_kernel (walk->source->symbols, address, walk->stamp->time);
  if (mode == PERF_RECORD_MISC_USER)
    return thr_perf_image_find_place (walk->image, address, walk->stamp->time);
  return (ThrPerfPlace){ NULL, mode >= PERF_RECORD_MISC_GUEST_KERNEL ? "[guest]" : NULL };
}

static void
visit (const Walk *walk, guint mode, guint64 address)
{
  ThrPerfPlace place = find_place (walk, mode, address);
  const char *name = place.symbol != NULL ? place.symbol : place.label;
  char hex[sizeof "0x" + 2 * sizeof address];

  if (name == NULL)
    g_snprintf (hex, sizeof hex, "0x%" G_GINT64_MODIFIER "x", address);
  walk->func (thr_text_from_string (name != NULL ? name : hex), mode == PERF_RECORD_MISC_KERNEL, walk->data);
}

static guint
get_mode (const ThrPerfDataEvent *event)
{
  return event->record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

/* Marks in a chain say whose the addresses after them are. Returns how many it has visited. */
static guint
visit_chain (const Walk *walk, ThrReader chain, guint mode)
{
  guint count = 0;

  for (guint64 address; thr_reader_unsigned (&chain, sizeof address, &address);)
    if (address == (guint64) PERF_CONTEXT_KERNEL)
      mode = PERF_RECORD_MISC_KERNEL;
    else if (address == (guint64) PERF_CONTEXT_USER)
      mode = PERF_RECORD_MISC_USER;
    else if (address >= (guint64) PERF_CONTEXT_MAX)
      mode = address <= (guint64) PERF_CONTEXT_GUEST ? PERF_RECORD_MISC_GUEST_KERNEL
                                                     : PERF_RECORD_MISC_CPUMODE_UNKNOWN;
    else
      {
        visit (walk, mode, address);
        count++;
      }
  return count;
}

static guint
visit_unwound (const Walk *walk, const ThrPerfDataEvent *event)
{
  Cursor *cursor = event->cursor;
  const GArray *addresses;

  if (event->parts.registers.size == 0 || !(event->stamp.attr->sample_parts & PERF_SAMPLE_STACK_USER))
    return 0;
  if (cursor->unwinder == NULL)
    cursor->unwinder = thr_perf_unwinder_new ();

  addresses = thr_perf_unwind (cursor->unwinder, walk->image, walk->stamp, &event->parts);
  for (guint i = 0; i < addresses->len; i++)
    visit (walk, PERF_RECORD_MISC_USER, g_array_index (addresses, guint64, i));
  return addresses->len;
}

static void
foreach_frame (const ThrRecord *record, ThrFrameFunc func, gpointer data)
{
  const ThrPerfDataEvent *event = record->context;
  Walk walk = walk_make (record, func, data);
  guint count;

  if (!record->type->is_sample)
    return;
  count = visit_chain (&walk, event->parts.chain, get_mode (event));
  count += visit_unwound (&walk, event);
  if (count == 0 && event->stamp.attr->sample_parts & PERF_SAMPLE_IP)
    visit (&walk, get_mode (event), event->stamp.address);
}

/* Fields and text */

static ThrValue
from_text (const char *text)
{
  return text != NULL ? (ThrValue){ THR_VALUE_STRING, .as_string = thr_text_from_string (text) }
                      : (ThrValue){ 0 };
}

static ThrValue
from_pid (gint32 pid)
{
  return (ThrValue){ pid != THR_PID_UNKNOWN ? THR_VALUE_SIGNED : THR_VALUE_NONE, .as_signed = pid };
}

static ThrValue
get_value (const ThrRecord *record, const ThrField *field)
{
  const ThrPerfDataEvent *event = record->context;
  guint16 misc = event->record.misc;
  Walk walk;

  switch (field->offset)
    {
    case FIELD_PERIOD:
      return (ThrValue){ event->stamp.period > 0 ? THR_VALUE_UNSIGNED : THR_VALUE_NONE,
                         .as_unsigned = event->stamp.period };
    case FIELD_SYMBOL:
      walk = walk_make (record, NULL, NULL);
      return from_text (find_place (&walk, get_mode (event), event->stamp.address).symbol);
    case FIELD_STATE:
      return from_text (!(misc & PERF_RECORD_MISC_SWITCH_OUT)        ? NULL
                        : misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? "R+"
                                                                     : "S");
    default:
      return from_pid (field->offset == FIELD_PREVIOUS ? event->previous : event->next);
    }
}

static gboolean
has_format (const ThrRecord *record)
{
  return record->type->importer_data != NULL;
}

/* A sample reads as a stack event does. */
static void
append_info (const ThrRecord *record, GString *string)
{
  if (has_format (record))
    thr_dat_catalog_append_info (get_source (record)->catalog, record, string);
  else if (record->type->is_sample && !has_payload (record->context))
    thr_record_append_stack (record, string);
  else
    thr_record_append_fields (record, string);
}

static void
append_flags (const ThrRecord *record, GString *string)
{
  if (has_payload (record->context))
    thr_dat_append_flags (record, string);
}

static ThrContext
get_context (const ThrRecord *record)
{
  return has_payload (record->context) ? thr_dat_get_context (record) : THR_CONTEXT_UNKNOWN;
}

static const char *
find_symbol (const ThrSource *source, guint64 address)
{
  return thr_perf_symbols_find_in_kernel (((const ThrPerfSource *) source)->symbols, address, G_MAXUINT64)
      .symbol;
}

static ThrSampleFacts
describe_sample (const ThrRecord *record)
{
  return (ThrSampleFacts){ ((const ThrPerfDataEvent *) record->context)->stamp.period, THR_TEXT ("") };
}

static void
finalize (ThrSource *source)
{
  ThrPerfSource *self = (ThrPerfSource *) source;

  for (gsize i = 0; i < G_N_ELEMENTS (self->inputs); i++)
    g_clear_pointer (&self->inputs[i], thr_input_unref);
  thr_perf_attrs_clear (&self->attrs);
  g_clear_pointer (&self->catalog, thr_dat_catalog_free);
  thr_perf_symbols_free (self->symbols);
  g_array_unref (self->shares);
}

ThrPerfSource *
thr_perf_source_new (ThrInput *input, const ThrSymbolPlaces *places)
{
  static const ThrSourceClass class = {
    .read = read_record,
    .append_info = append_info,
    .finalize = finalize,
    .free_cursor = free_cursor,
    .get_value = get_value,
    .append_flags = append_flags,
    .get_context = get_context,
    .find_symbol = find_symbol,
    .foreach_frame = foreach_frame,
    .describe_sample = describe_sample,
  };
  ThrPerfSource *self = thr_source_new (&class, sizeof *self, "perf.data");

  self->inputs[0] = thr_input_ref (input);
  thr_perf_attrs_init (&self->attrs);
  self->symbols = thr_perf_symbols_new (places);
  self->shares = g_array_new (FALSE, FALSE, sizeof (ThrPerfShare));
  return self;
}
