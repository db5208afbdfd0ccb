/* Tries the columns of each entry, the cheapest first. */

#include "core/query/search.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/model/record-reader.h"
#include "core/query/named-field.h"
#include "core/query/payload-memo.h"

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

  if (task->n_names == 1 || !job->task_name_matches[job->trace->entries.task[entry]])
    return job->task_name_matches[job->trace->entries.task[entry]];
  return take_match (job->search, g_string_append (text, thr_trace_get_entry_task_name (job->trace, entry)));
}

static gboolean
time_matches (const ThrSearch *self, const ThrTrace *trace, ThrEntryId entry, GString *text)
{
  if (!(self->columns & THR_SEARCH_TIME))
    return FALSE;

  thr_time_append (text, trace->time_unit, trace->entries.time[entry]);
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

  return ((self->columns & THR_SEARCH_EVENT) && job->type_matches[trace->entries.type[entry]])
         || job->stream_matches[trace->entries.stream[entry]]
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
