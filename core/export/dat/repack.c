/* Packs the chosen records into new pages, and gives them the old file's metadata. */

#include "core/export/dat/repack.h"

#include "core/base/error.h"
#include "core/base/order.h"
#include "core/base/text.h"
#include "core/export/dat/bytes.h"
#include "core/export/dat/writer.h"
#include "core/model/dat.h"
#include "core/model/record.h"

#include <glib/gi18n.h>

/* Packs events into a page of the kernel's ring buffer. */

typedef struct
{
  ThrDatPageFormat format;
  char *page;
  gsize length; /* of its entries; 0 while it is empty */
  guint64 time; /* of the last of them */

  /* Set these while it is empty, if events were lost before the next. */
  gboolean follows_loss;
  guint64 n_lost; /* 0 if unknown */
} ThrDatPageBuilder;

#define WORD_SIZE 4
#define PAGE_TIME_SIZE 8
#define MAX_SHORT_EVENT_SIZE ((THR_DAT_KIND_PADDING - 1) * WORD_SIZE)
#define MAX_DELTA ((1u << THR_DAT_DELTA_BITS) - 1)

static void
page_builder_init (ThrDatPageBuilder *self, const ThrDatPageFormat *format)
{
  *self = (ThrDatPageBuilder){ .format = *format, .page = g_malloc0 (format->size) };
}

static void
page_builder_clear (ThrDatPageBuilder *self)
{
  g_clear_pointer (&self->page, g_free);
}

static char *
get_end (const ThrDatPageBuilder *self)
{
  return self->page + self->format.data_offset + self->length;
}

static gsize
get_room (const ThrDatPageBuilder *self)
{
  return self->format.size - self->format.data_offset - self->length;
}

static void
add_word (ThrDatPageBuilder *self, guint32 word)
{
  thr_store_integer (get_end (self), WORD_SIZE, word, self->format.big_endian);
  self->length += WORD_SIZE;
}

static void
add_entry_header (ThrDatPageBuilder *self, guint32 kind, guint32 delta)
{
  add_word (self,
            self->format.big_endian ? kind << THR_DAT_DELTA_BITS | delta : delta << THR_DAT_KIND_BITS | kind);
}

/* For a page that stays empty. */
static void
page_builder_set_time (ThrDatPageBuilder *self, guint64 time)
{
  thr_store_integer (self->page, PAGE_TIME_SIZE, time, self->format.big_endian);
}

/* Returns FALSE if the event needs a new page. @time is not before the last, and @event is a
 * whole number of words. An empty page takes any event that came from a page of its format. */
static gboolean
page_builder_add (ThrDatPageBuilder *self, guint64 time, ThrText event)
{
  guint64 delta = self->length > 0 ? time - self->time : 0;
  gboolean is_long = event.length > MAX_SHORT_EVENT_SIZE;
  gsize size = (delta > MAX_DELTA ? 2 * WORD_SIZE : 0) + (is_long ? 2 * WORD_SIZE : WORD_SIZE) + event.length;

  /* The count of lost events goes after the last entry. */
  if (self->length > 0 && self->n_lost > 0)
    size += self->format.long_size;
  if (size > get_room (self) || delta >> THR_DAT_DELTA_BITS > G_MAXUINT32)
    return FALSE;

  if (self->length == 0)
    page_builder_set_time (self, time);
  if (delta > MAX_DELTA)
    {
      add_entry_header (self, THR_DAT_KIND_TIME_EXTEND, delta & MAX_DELTA);
      add_word (self, delta >> THR_DAT_DELTA_BITS);
      delta = 0;
    }

  add_entry_header (self, is_long ? THR_DAT_KIND_LONG_EVENT : event.length / WORD_SIZE, delta);
  if (is_long)
    add_word (self, event.length + WORD_SIZE);
  memcpy (get_end (self), event.data, event.length);
  self->length += event.length;
  self->time = time;
  return TRUE;
}

/* Returns the finished page, which lasts until the next event is added, and starts an empty one. */
static ThrText
page_builder_take (ThrDatPageBuilder *self)
{
  const ThrDatPageFormat *format = &self->format;
  guint32 commit = self->length | (self->follows_loss ? THR_DAT_COMMIT_LOST : 0);

  memset (get_end (self), 0, get_room (self));
  if (self->n_lost > 0 && get_room (self) >= format->long_size)
    {
      thr_store_integer (get_end (self), format->long_size, self->n_lost, format->big_endian);
      commit |= THR_DAT_COMMIT_LOST_COUNTED;
    }
  thr_store_integer (self->page + PAGE_TIME_SIZE, format->long_size, commit, format->big_endian);

  self->length = 0;
  self->follows_loss = FALSE;
  self->n_lost = 0;
  return (ThrText){ self->page, format->size };
}

/* Cuts a trace.dat's symbol table down to what some events can refer to. The whole table
 * would be most of a small file. */

typedef struct _ThrSymbolSieve ThrSymbolSieve;

static void symbol_sieve_free (ThrSymbolSieve *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSymbolSieve, symbol_sieve_free)

#define HEADER_SIZE 4
#define MAX_ADDRESS_DIGITS 16

/* A few times the largest real table. One with more is kept whole. */
#define MAX_SYMBOLS (1u << 22)

typedef struct
{
  guint64 address;
  ThrText line;
  gboolean is_used;
  gboolean ends_used; /* it says where the one before it ends */
} Symbol;

struct _ThrSymbolSieve
{
  ThrText section;
  ThrDatPageFormat format;
  GArray *symbols; /* by address, and then in the table's order */
  gboolean keeps_all;
};

static gboolean
parse_address (ThrText line, guint64 *address)
{
  ThrText digits = thr_text_split (&line, ' ');

  *address = 0;
  for (gsize i = 0; i < digits.length; i++)
    {
      if (!g_ascii_isxdigit (digits.data[i]))
        return FALSE;
      *address = *address << 4 | g_ascii_xdigit_value (digits.data[i]);
    }

  /* Readers pass over absolute symbols, and over Arm's $x and $d. */
  return digits.length > 0 && digits.length <= MAX_ADDRESS_DIGITS && line.length > 2
         && g_ascii_toupper (line.data[0]) != 'A' && line.data[2] != '$';
}

static int
compare_symbols (gconstpointer a, gconstpointer b)
{
  const Symbol *first = a, *second = b;

  return THR_COMPARE (first->address, second->address);
}

/* @section is the table with its size, and must outlive the sieve. */
static ThrSymbolSieve *
symbol_sieve_new (ThrText section, const ThrDatPageFormat *format)
{
  ThrSymbolSieve *self = g_new0 (ThrSymbolSieve, 1);
  ThrText lines = thr_text_skip (section, HEADER_SIZE);

  self->section = section;
  self->format = *format;
  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  while (lines.length > 0 && self->symbols->len < MAX_SYMBOLS)
    {
      Symbol symbol = { .line = thr_text_split (&lines, '\n') };

      if (parse_address (symbol.line, &symbol.address))
        g_array_append_val (self->symbols, symbol);
    }

  self->keeps_all = lines.length > 0 || self->symbols->len == 0;
  g_array_sort (self->symbols, compare_symbols);
  return self;
}

static void
symbol_sieve_free (ThrSymbolSieve *self)
{
  g_array_unref (self->symbols);
  g_free (self);
}

static gboolean
symbol_is_at_or_before (gconstpointer symbols, guint32 index, gint64 address)
{
  return ((const Symbol *) symbols)[index].address <= (guint64) address;
}

static void
use_address (ThrSymbolSieve *self, guint64 address)
{
  Symbol *first = &g_array_index (self->symbols, Symbol, 0);
  Symbol *last = first + self->symbols->len - 1;
  Symbol *symbol;

  if (address < first->address)
    return;

  symbol = first + thr_bisect (first, 1, self->symbols->len, (gint64) address, symbol_is_at_or_before) - 1;
  if (symbol < last)
    symbol[1].ends_used = TRUE;

  /* Readers differ on which of its aliases they show. */
  for (Symbol *alias = symbol; !alias->is_used && alias->address == symbol->address; alias -= alias > first)
    alias->is_used = TRUE;
}

static void
symbol_sieve_add (ThrSymbolSieve *self, const ThrRecord *record)
{
  gsize width = self->format.long_size;

  /* These events store their callers as offsets from the start of the kernel. */
  self->keeps_all |= g_strcmp0 (record->type->system, "preemptirq") == 0;

  for (gsize i = 0; i + width <= record->size && !self->keeps_all; i += WORD_SIZE)
    use_address (self, thr_load_integer (record->data + i, width, FALSE, self->format.big_endian));
}

/* A section in which every address in those records has the symbol that it had. */
static GString *
symbol_sieve_make_section (const ThrSymbolSieve *self)
{
  GString *section = g_string_new (NULL);

  if (self->keeps_all)
    return g_string_append_len (section, self->section.data, (gssize) self->section.length);

  g_string_set_size (section, HEADER_SIZE);
  for (guint i = 0; i < self->symbols->len; i++)
    if (g_array_index (self->symbols, Symbol, i).is_used
        || g_array_index (self->symbols, Symbol, i).ends_used)
      {
        thr_string_append (section, g_array_index (self->symbols, Symbol, i).line);
        g_string_append_c (section, '\n');
      }

  thr_store_integer (section->str, HEADER_SIZE, section->len - HEADER_SIZE, self->format.big_endian);
  return section;
}

#define CHECK_INTERVAL (1u << 16)

typedef struct
{
  ThrDatPageBuilder builder; /* it has no page until the stream's first entry */
  guint buffer;              /* the writer's */
  guint32 cpu;
  guint64 ns_per_tick;
  gboolean has_lost; /* since its last entry that was kept */
  guint64 n_lost;
} Stream;

typedef struct
{
  ThrTrace *trace;
  const ThrSource *source;
  ThrDatOrigin origin;
  ThrDatWriter *writer;
  ThrRecordReader *reader;
  ThrSymbolSieve *symbols; /* NULL if the file has none */
  Stream *streams;         /* by ThrStreamId */
  ThrEntryId *last_entry;  /* by ThrTaskId: 1 more than the last kept that involves it or a thread that it
                              leads, or 0 */
} Job;

static void
job_clear (Job *self)
{
  for (guint i = 0; i < self->trace->n_streams; i++)
    page_builder_clear (&self->streams[i].builder);

  g_clear_pointer (&self->writer, thr_dat_writer_free);
  g_clear_pointer (&self->symbols, symbol_sieve_free);
  thr_record_reader_free (self->reader);
  thr_dat_origin_clear (&self->origin);
  g_free (self->streams);
  g_free (self->last_entry);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

/* Sets the error for a file whose payloads can no longer be read, and returns FALSE. */
static gboolean
fail_as_changed (GError **error)
{
  return thr_fail (error, THR_ERROR_DAMAGED, _ ("The trace’s file has changed since it was opened"));
}

static Stream *
get_stream (Job *self, ThrStreamId id)
{
  const ThrStream *original = &self->trace->streams[id];
  const ThrDatOriginStream *origin = &self->origin.streams[original->index_in_source];
  Stream *stream = &self->streams[id];

  if (stream->builder.page == NULL)
    {
      page_builder_init (&stream->builder, &origin->page_format);
      stream->buffer =
          thr_dat_writer_add_buffer (self->writer, origin->buffer, origin->clock, origin->page_format.size);
      stream->cpu = self->trace->cpus[original->cpu].number;
      stream->ns_per_tick = origin->ns_per_tick;
    }
  return stream;
}

static gboolean
flush (Job *self, Stream *stream, GError **error)
{
  return (stream->builder.length == 0 && !stream->builder.follows_loss)
         || thr_dat_writer_add_pages (self->writer, stream->buffer, stream->cpu,
                                      page_builder_take (&stream->builder), error);
}

static void
note_gap (Job *self, const ThrGap *gap)
{
  Stream *stream = &self->streams[gap->stream];

  stream->has_lost = TRUE;
  stream->n_lost += MIN (gap->n_lost, G_MAXINT64 - stream->n_lost);
}

static guint64
make_stamp (const Job *self, const Stream *stream, ThrTime time)
{
  return ((guint64) time - (guint64) self->source->time_offset) / stream->ns_per_tick;
}

/* The next page says what was lost before it. */
static gboolean
start_page (Job *self, Stream *stream, GError **error)
{
  if (!flush (self, stream, error))
    return FALSE;

  stream->builder.follows_loss = stream->has_lost;
  stream->builder.n_lost = stream->n_lost;
  stream->has_lost = FALSE;
  stream->n_lost = 0;
  return TRUE;
}

static gboolean
add_event (Job *self, Stream *stream, const ThrRecord *record, GError **error)
{
  ThrText event = { (const char *) record->data, record->size };
  guint64 stamp = make_stamp (self, stream, record->time);

  if (!stream->has_lost && page_builder_add (&stream->builder, stamp, event))
    return TRUE;
  return start_page (self, stream, error)
         && (page_builder_add (&stream->builder, stamp, event) || fail_as_changed (error));
}

/* A loss that no event follows gets an empty page. */
static gboolean
finish_stream (Job *self, ThrStreamId id, ThrTime end, GError **error)
{
  Stream *stream = &self->streams[id];

  if (stream->has_lost)
    {
      if (!start_page (self, get_stream (self, id), error))
        return FALSE;
      page_builder_set_time (&stream->builder, make_stamp (self, stream, end));
    }
  return flush (self, stream, error);
}

/* A process has its name from its main thread. */
static void
note_task (Job *self, ThrTaskId task, ThrEntryId entry)
{
  const ThrProcess *process = self->trace->tasks[task].process;

  self->last_entry[task] = entry + 1;
  if (process != NULL)
    self->last_entry[process->main_thread] = entry + 1;
}

static gboolean
add_entry (Job *self, ThrEntryId entry, GError **error)
{
  const ThrTrace *trace = self->trace;
  const ThrRecord *record = thr_record_reader_read (self->reader, entry);

  if (record->data == NULL)
    return fail_as_changed (error);

  note_task (self, thr_trace_get_entry_task_id (trace, entry), entry);
  if (thr_trace_get_entry_subject (trace, entry) != THR_TASK_NONE)
    note_task (self, thr_trace_get_entry_subject (trace, entry), entry);
  if (self->symbols != NULL)
    symbol_sieve_add (self->symbols, record);
  return add_event (self, get_stream (self, thr_trace_get_entry_stream (trace, entry)), record, error);
}

static gboolean
add_entries (Job *self, const ThrPart *part, ThrProgress *progress, GCancellable *cancellable, GError **error)
{
  for (ThrEntryId entry = part->first; entry <= part->last; entry++)
    {
      const ThrGap *gap = thr_part_find_gap_before (part, entry);

      if (entry % CHECK_INTERVAL == 0)
        {
          thr_progress_set (progress, entry - part->first, part->last + 1 - part->first);
          if (g_cancellable_set_error_if_cancelled (cancellable, error))
            return FALSE;
        }

      if (gap != NULL)
        note_gap (self, gap);
      if (thr_bitmap_get (part->entries, entry) && !add_entry (self, entry, error))
        return FALSE;
    }

  for (guint i = 0; i < part->open_gaps->len; i++)
    note_gap (self, &g_array_index (part->open_gaps, ThrGap, i));
  for (guint i = 0; i < self->trace->n_streams; i++)
    if (!finish_stream (self, i, thr_trace_get_entry_time (self->trace, part->last), error))
      return FALSE;
  return TRUE;
}

/* The events that told a task's name may be among those left out. */
static GString *
make_task_names (const Job *self)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  GString *section = g_string_new (NULL);

  for (ThrTaskId id = 0; id < self->trace->n_tasks; id++)
    {
      const ThrTask *task = &self->trace->tasks[id];
      const char *name;

      if (self->last_entry[id] == 0 || task->pid <= 0)
        continue;

      name = thr_task_get_name_at (task, thr_trace_get_entry_time (self->trace, self->last_entry[id] - 1));
      if (name[0] != '\0' && !g_str_equal (name, THR_TASK_NO_NAME))
        g_string_append_printf (lines, "%d %s\n", task->pid, name);
    }

  thr_bytes_append_sized (section, 8, thr_text_from_buffer (lines), self->origin.machine.big_endian);
  return section;
}

static void
replace_section (Job *self, ThrDatId id, GString *contents)
{
  g_clear_pointer (&self->origin.sections[id], g_bytes_unref);
  self->origin.sections[id] = g_string_free_to_bytes (contents);
}

static void
add_narrowing (Job *self, ThrNarrowing narrowing)
{
  g_autofree char *line = thr_narrowing_format_line (narrowing);

  thr_dat_writer_add_option (self->writer, THR_DAT_ID_CPU_STATISTICS, (ThrText){ line, strlen (line) + 1 });
}

static gboolean
add_metadata (Job *self, const ThrPart *part, GError **error)
{
  if (part->narrowing != 0)
    add_narrowing (self, part->narrowing);

  replace_section (self, THR_DAT_ID_COMMAND_LINES, make_task_names (self));
  if (self->symbols != NULL)
    replace_section (self, THR_DAT_ID_SYMBOLS, symbol_sieve_make_section (self->symbols));

  for (guint i = 0; i < self->origin.options->len; i++)
    {
      const ThrDatOption *option = &g_array_index (self->origin.options, ThrDatOption, i);

      thr_dat_writer_add_option (self->writer, option->id, thr_text_from_bytes (option->value));
    }

  for (guint id = 0; id < THR_DAT_N_IDS; id++)
    if (self->origin.sections[id] != NULL
        && !thr_dat_writer_set_section (self->writer, id, thr_text_from_bytes (self->origin.sections[id]),
                                        error))
      return FALSE;
  return TRUE;
}

gboolean
thr_dat_repack (const ThrPart *part,
                ThrTrace *trace,
                ThrOutputFile *output,
                ThrProgress *progress,
                GCancellable *cancellable,
                GError **error)
{
  g_auto (Job) job = {
    .trace = trace,
    .source = g_ptr_array_index (trace->sources, 0),
    .reader = thr_record_reader_new (trace),
    .streams = g_new0 (Stream, trace->n_streams),
    .last_entry = g_new0 (ThrEntryId, trace->n_tasks),
  };

  job.source->class->get_dat_origin (job.source, &job.origin);
  if (job.origin.sections[THR_DAT_ID_SYMBOLS] != NULL)
    job.symbols = symbol_sieve_new (thr_text_from_bytes (job.origin.sections[THR_DAT_ID_SYMBOLS]),
                                    &job.origin.streams[0].page_format);

  job.writer = thr_dat_writer_new (output, &job.origin.machine, error);
  return job.writer != NULL && add_entries (&job, part, progress, cancellable, error)
         && add_metadata (&job, part, error) && thr_dat_writer_finish (job.writer, cancellable, error);
}
