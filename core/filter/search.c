/* Tries the columns of each entry, the cheapest first. */

#include "core/filter/search.h"

#include "core/access/named-field.h"
#include "core/base/error.h"
#include "core/model/record.h"

/* Remembers a verdict for recent payloads. Traces repeat themselves, as when the same two
 * tasks keep switching, and comparing a payload costs far less than formatting it. */

#define THR_MEMO_SLOT_BITS 9
#define THR_MEMO_MAX_SIZE 112

typedef struct
{
  const ThrEventType *type;
  guint32 size;
  gboolean verdict;
  guint8 payload[THR_MEMO_MAX_SIZE];
} ThrMemoSlot;

/* Start from all zeros. */
typedef struct
{
  ThrMemoSlot slots[1u << THR_MEMO_SLOT_BITS];
} ThrPayloadMemo;

/* Returns TRUE if the verdict for @record is known. Otherwise the caller is to set it in
 * *@slot, unless that is NULL. */
static inline gboolean
thr_payload_memo_find (ThrPayloadMemo *self, const ThrRecord *record, ThrMemoSlot **slot)
{
  const GPtrArray *fields = record->type->fields;
  guint64 hash = record->type->id;

  /* Only in the kernel's layouts are the bytes sure to be all there is to an event. */
  *slot = NULL;
  if (record->size == 0 || record->size > THR_MEMO_MAX_SIZE || fields->len == 0
      || ((const ThrField *) g_ptr_array_index (fields, 0))->storage == THR_STORAGE_SOURCE)
    return FALSE;

  for (gsize i = 0; i + sizeof hash <= record->size; i += sizeof hash)
    hash = (hash << 7 | hash >> 57) + thr_load_u64 (record->data + i, FALSE);
  *slot = &self->slots[(hash * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> (64 - THR_MEMO_SLOT_BITS)];

  if ((*slot)->type == record->type && (*slot)->size == record->size
      && memcmp ((*slot)->payload, record->data, record->size) == 0)
    return TRUE;

  (*slot)->type = record->type;
  (*slot)->size = record->size;
  memcpy ((*slot)->payload, record->data, record->size);
  return FALSE;
}

#define ENTRIES_PER_PIECE ((gsize) 32 << 10)
#define VECTOR_SIZE 16
#define LOCATOR_LIMIT "(*LIMIT_MATCH=2000)"

struct _ThrSearch
{
  ThrSearchMode mode;
  ThrSearchColumns columns;
  GString *needle; /* case-folded */
  gboolean is_ascii;
  GRegex *regex;
  GRegex *locator; /* NULL if there is nothing to highlight */
  GPtrArray *fields;
};

typedef struct
{
  const ThrSearch *search;
  ThrTrace *trace;
  const ThrBitmap *entries;
  ThrBitmap *matches;
  ThrProgress *progress;
  GCancellable *cancellable;

  /* Names are few, so each is tried once. */
  guint8 *type_matches;
  guint8 *stream_matches;
  guint8 *task_name_matches; /* by ThrTaskId, for any of its names */
  ThrRecordReader **readers; /* for each worker */
} Job;

static void
make_valid (GString *text)
{
  g_autofree char *valid = NULL;

  if (g_utf8_validate_len (text->str, text->len, NULL))
    return;

  valid = g_utf8_make_valid (text->str, text->len);
  g_string_assign (text, valid);
}

static void
fold_ascii (char *text, gsize length)
{
  for (gsize i = 0; i < length; i++) /* vectorised */
    text[i] += (guint8) (text[i] - 'A') <= 'Z' - 'A' ? 'a' - 'A' : 0;
}

static void
fold_case (const ThrSearch *self, GString *text)
{
  g_autofree char *folded = NULL;

  if (self->is_ascii || g_str_is_ascii (text->str))
    {
      fold_ascii (text->str, text->len);
      return;
    }

  make_valid (text);
  folded = g_utf8_casefold (text->str, text->len);
  g_string_assign (text, folded);
}

static GRegex *
compile_locator (const char *text, ThrSearchMode mode)
{
  g_autofree char *body = mode == THR_SEARCH_REGEX ? g_strdup (text) : g_regex_escape_string (text, -1);
  g_autofree char *pattern = g_strconcat (LOCATOR_LIMIT, mode == THR_SEARCH_EQUALS ? "^" : "", body,
                                          mode == THR_SEARCH_EQUALS ? "$" : "", NULL);

  return mode != THR_SEARCH_LACKS ? g_regex_new (pattern, G_REGEX_CASELESS, G_REGEX_MATCH_NOTEMPTY, NULL)
                                  : NULL;
}

ThrSearch *
thr_search_new (const char *text, ThrSearchMode mode, ThrSearchColumns columns, GError **error)
{
  g_autoptr (ThrSearch) self = g_atomic_rc_box_new0 (ThrSearch);
  g_autoptr (GError) cause = NULL;

  self->mode = mode;
  self->columns = columns;
  self->fields = g_ptr_array_new_with_free_func (g_free);
  self->needle = g_string_new (text);
  self->is_ascii = g_str_is_ascii (text);
  make_valid (self->needle);

  if (mode == THR_SEARCH_REGEX)
    self->regex =
        g_regex_new (self->needle->str,
                     G_REGEX_CASELESS | G_REGEX_OPTIMIZE | (self->is_ascii ? G_REGEX_RAW : 0), 0, &cause);
  if (cause != NULL)
    {
      g_set_error_literal (error, THR_ERROR, THR_ERROR_USAGE, cause->message);
      return NULL;
    }

  self->locator = compile_locator (self->needle->str, mode);
  fold_case (self, self->needle);
  return g_steal_pointer (&self);
}

static void
search_clear (gpointer data)
{
  ThrSearch *self = data;

  g_string_free (self->needle, TRUE);
  g_clear_pointer (&self->regex, g_regex_unref);
  g_clear_pointer (&self->locator, g_regex_unref);
  g_ptr_array_unref (self->fields);
}

ThrSearch *
thr_search_ref (ThrSearch *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
thr_search_unref (ThrSearch *self)
{
  g_atomic_rc_box_release_full (self, search_clear);
}

void
thr_search_add_field (ThrSearch *self, const char *name)
{
  g_ptr_array_add (self->fields, g_strdup (name));
}

gboolean
thr_search_looks_in (const ThrSearch *self, ThrSearchColumns columns, const char *field)
{
  return (self->columns & columns)
         || (field != NULL && g_ptr_array_find_with_equal_func (self->fields, field, g_str_equal, NULL));
}

gboolean
thr_search_locate (const ThrSearch *self, const char *text, int from, int *start, int *end)
{
  g_autoptr (GMatchInfo) match = NULL;

  return self->locator != NULL && g_regex_match_full (self->locator, text, -1, from, 0, &match, NULL)
         && g_match_info_fetch_pos (match, 0, start, end) && *end > from;
}

/* memmem() spends longer setting up than these short texts take to scan. */
static gboolean
contains (const GString *text, const GString *needle)
{
  const char *end;

  if (needle->len == 0 || needle->len > text->len)
    return needle->len == 0;

  end = text->str + text->len - needle->len + 1;
  for (const char *start = text->str; (start = memchr (start, needle->str[0], end - start)) != NULL; start++)
    if (start[needle->len - 1] == needle->str[needle->len - 1]
        && memcmp (start, needle->str, needle->len) == 0)
      return TRUE;
  return FALSE;
}

/* Rules out most texts without folding them, by comparing three of the needle's characters at
 * every position. Setting bit 5 makes the letter cases equal. */
static gboolean
may_contain_ascii (GString *text, const GString *needle)
{
  const gsize middle = needle->len / 2, last = needle->len - 1;
  const guint8 wanted[] = { needle->str[0] | 0x20, needle->str[middle] | 0x20, needle->str[last] | 0x20 };
  gsize n_positions = (text->len - last + VECTOR_SIZE - 1) / VECTOR_SIZE * VECTOR_SIZE;
  const guint8 *bytes;
  guint8 found = 0;

  memset (thr_string_extend (text, VECTOR_SIZE), 0, VECTOR_SIZE);
  text->len -= VECTOR_SIZE;
  bytes = (const guint8 *) text->str;

  for (gsize i = 0; i < n_positions; i++) /* vectorised */
    found |= ((bytes[i] | 0x20) == wanted[0]) & ((bytes[i + middle] | 0x20) == wanted[1])
             & ((bytes[i + last] | 0x20) == wanted[2]);
  return found;
}

/* Tests what is in @text, and empties it. */
static gboolean
take_match (const ThrSearch *self, GString *text)
{
  gboolean found;

  if (self->regex != NULL)
    {
      if (!self->is_ascii)
        make_valid (text);
      found = g_regex_match_full (self->regex, text->str, text->len, 0, 0, NULL, NULL);
    }
  else if (self->is_ascii && self->needle->len > 0
           && (text->len < self->needle->len || !may_contain_ascii (text, self->needle)))
    found = FALSE;
  else
    {
      fold_case (self, text);
      found = self->mode == THR_SEARCH_EQUALS ? g_string_equal (text, self->needle)
                                              : contains (text, self->needle);
    }

  text->len = 0;
  text->str[0] = '\0';
  return found;
}

static gboolean
task_matches (const Job *job, ThrEntryId entry, GString *text)
{
  const ThrTask *task = thr_trace_get_entry_task (job->trace, entry);

  if (task->n_names == 1 || !job->task_name_matches[thr_trace_get_entry_task_id (job->trace, entry)])
    return job->task_name_matches[thr_trace_get_entry_task_id (job->trace, entry)];
  return take_match (job->search, g_string_append (text, thr_trace_get_entry_task_name (job->trace, entry)));
}

static gboolean
time_matches (const ThrSearch *self, const ThrTrace *trace, ThrEntryId entry, GString *text)
{
  if (!(self->columns & THR_SEARCH_TIME))
    return FALSE;

  thr_time_append (text, trace->time_unit, thr_trace_get_entry_time (trace, entry));
  return take_match (self, text);
}

static gboolean
number_matches (const ThrSearch *self, ThrSearchColumns column, gint64 number, GString *text)
{
  if (!(self->columns & column))
    return FALSE;

  thr_string_append_signed (text, number);
  return take_match (self, text);
}

static gboolean
payload_matches (const ThrSearch *self, const ThrTrace *trace, const ThrRecord *record, GString *text)
{
  for (guint i = 0; i < self->fields->len; i++)
    if (thr_named_field_append (trace, record, g_ptr_array_index (self->fields, i), text)
        && take_match (self, text))
      return TRUE;

  if (self->columns & THR_SEARCH_FLAGS)
    {
      thr_record_append_flags (record, text);
      if (take_match (self, text))
        return TRUE;
    }

  if (!(self->columns & THR_SEARCH_INFO))
    return FALSE;
  thr_record_append_info (record, text);
  return take_match (self, text);
}

static gboolean
origin_matches (const ThrSearch *self, const ThrTrace *trace, const ThrStream *stream, GString *text)
{
  g_autofree char *file = g_path_get_basename (thr_input_get_path (stream->source->input));
  const char *buffer = trace->buffers[stream->buffer].name;

  return ((self->columns & THR_SEARCH_BUFFER) && *buffer != '\0'
          && take_match (self, g_string_append (text, buffer)))
         || ((self->columns & THR_SEARCH_FILE) && trace->sources->len > 1
             && take_match (self, g_string_append (text, file)));
}

static gboolean
recall_payload_match (const Job *job, ThrPayloadMemo *memo, const ThrRecord *record, GString *text)
{
  ThrMemoSlot *slot = NULL;
  gboolean verdict;

  /* A field column may show more than the payload. */
  if (job->search->fields->len == 0 && thr_payload_memo_find (memo, record, &slot))
    return slot->verdict;

  verdict = payload_matches (job->search, job->trace, record, text);
  if (slot != NULL)
    slot->verdict = verdict;
  return verdict;
}

/* The cheapest columns first. */
static gboolean
any_column_matches (const Job *job,
                    ThrRecordReader *reader,
                    ThrPayloadMemo *memo,
                    ThrEntryId entry,
                    GString *text)
{
  const ThrSearch *self = job->search;
  const ThrTrace *trace = job->trace;

  return ((self->columns & THR_SEARCH_EVENT) && job->type_matches[thr_trace_get_entry_type_id (trace, entry)])
         || job->stream_matches[thr_trace_get_entry_stream (trace, entry)]
         || ((self->columns & THR_SEARCH_TASK) && task_matches (job, entry, text))
         || number_matches (self, THR_SEARCH_CPU, trace->cpus[thr_trace_get_entry_cpu (trace, entry)].number,
                            text)
         || number_matches (self, THR_SEARCH_PID, thr_trace_get_entry_task (trace, entry)->pid, text)
         || number_matches (self, THR_SEARCH_NUMBER, entry, text) || time_matches (self, trace, entry, text)
         || (((self->columns & (THR_SEARCH_FLAGS | THR_SEARCH_INFO)) || self->fields->len > 0)
             && recall_payload_match (job, memo, thr_record_reader_read (reader, entry), text));
}

static void
search_piece (gsize piece, guint worker, gpointer data)
{
  const Job *job = data;
  gsize end = MIN ((piece + 1) * ENTRIES_PER_PIECE, job->trace->entries.length);
  gboolean is_inverted = job->search->mode == THR_SEARCH_LACKS;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree ThrPayloadMemo *memo = g_new0 (ThrPayloadMemo, 1);

  if (job->readers[worker] == NULL)
    job->readers[worker] = thr_record_reader_new (job->trace);

  for (gsize entry = piece * ENTRIES_PER_PIECE; entry < end; entry++)
    {
      /* A regex can take milliseconds over each entry. */
      if (job->search->regex != NULL && g_cancellable_is_cancelled (job->cancellable))
        return;
      if ((job->entries == NULL || thr_bitmap_get (job->entries, entry))
          && any_column_matches (job, job->readers[worker], memo, entry, text) != is_inverted)
        thr_bitmap_set (job->matches, entry);
    }

  thr_progress_set (job->progress, end, job->trace->entries.length);
}

ThrBitmap *
thr_search_run (const ThrSearch *self,
                ThrTrace *trace,
                const ThrBitmap *entries,
                ThrProgress *progress,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (ThrBitmap) matches = thr_bitmap_new (trace->entries.length);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree guint8 *type_matches = g_new0 (guint8, trace->types->len);
  g_autofree guint8 *stream_matches = g_new0 (guint8, trace->n_streams);
  g_autofree guint8 *task_name_matches = g_new0 (guint8, trace->n_tasks);
  g_autofree ThrRecordReader **readers = g_new0 (ThrRecordReader *, thr_parallel_count_workers ());
  Job job = { self,        trace,        entries,        matches,           progress,
              cancellable, type_matches, stream_matches, task_name_matches, readers };
  gboolean finished;

  for (guint type = 0; type < trace->types->len; type++)
    type_matches[type] =
        take_match (self, g_string_append (text, thr_trace_get_type (trace, type)->recorded_as->name));
  for (guint stream = 0; stream < trace->n_streams; stream++)
    stream_matches[stream] = origin_matches (self, trace, &trace->streams[stream], text);
  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    for (guint i = 0; i < trace->tasks[task].n_names; i++)
      task_name_matches[task] |= take_match (self, g_string_append (text, trace->tasks[task].names[i].name));

  finished = thr_parallel_for (thr_count_pieces (trace->entries.length, ENTRIES_PER_PIECE), search_piece,
                               &job, cancellable, error);
  for (guint worker = 0; worker < thr_parallel_count_workers (); worker++)
    g_clear_pointer (&readers[worker], thr_record_reader_free);

  thr_bitmap_index (matches);
  return finished ? g_steal_pointer (&matches) : NULL;
}

/* Runs a search over the rows that it has not seen yet. */

static void
matches_clear (gpointer data)
{
  ThrMatches *self = data;

  thr_search_unref (self->search);
  g_clear_pointer (&self->listed, thr_bitmap_free);
  g_clear_pointer (&self->tried, thr_bitmap_free);
  g_clear_pointer (&self->found, thr_bitmap_free);
}

ThrMatches *
thr_matches_new (ThrSearch *search,
                 const ThrVisibility *visibility,
                 const ThrMatches *earlier,
                 ThrProgress *progress,
                 GCancellable *cancellable,
                 GError **error)
{
  const ThrBitmap *rows = visibility->listed;
  gsize n_words = thr_count_pieces (rows->n_bits, 64);
  g_autoptr (ThrMatches) self = g_atomic_rc_box_new0 (ThrMatches);

  self->search = thr_search_ref (search);
  self->tried = thr_bitmap_new (rows->n_bits);
  for (gsize i = 0; i < n_words; i++)
    self->tried->words[i] = rows->words[i] & ~(earlier != NULL ? earlier->tried->words[i] : 0);

  self->found = thr_search_run (search, visibility->trace, self->tried, progress, cancellable, error);
  if (self->found == NULL)
    return NULL;

  self->listed = thr_bitmap_new (rows->n_bits);
  for (gsize i = 0; i < n_words; i++)
    {
      if (earlier != NULL)
        {
          self->tried->words[i] |= earlier->tried->words[i];
          self->found->words[i] |= earlier->found->words[i];
        }
      self->listed->words[i] = self->found->words[i] & rows->words[i];
    }
  thr_bitmap_index (self->listed);
  return g_steal_pointer (&self);
}

ThrMatches *
thr_matches_ref (ThrMatches *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
thr_matches_unref (ThrMatches *self)
{
  g_atomic_rc_box_release_full (self, matches_clear);
}

ThrEntryId
thr_matches_step (const ThrMatches *self, ThrEntryId entry, int direction)
{
  guint64 n_matches = self->listed->n_set;
  guint64 rank = 0;

  if (n_matches == 0)
    return THR_ENTRY_NONE;

  if (entry != THR_ENTRY_NONE)
    rank = thr_bitmap_rank (self->listed, entry + (direction > 0));
  return thr_bitmap_select (self->listed, (direction > 0 ? rank : rank + n_matches - 1) % n_matches);
}
