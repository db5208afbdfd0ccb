/* Tries the columns of each entry, the cheapest first. */

#include "core/filter/search.h"

#include "core/base/error.h"
#include "core/base/order.h"
#include "core/base/shared.h"

#define VECTOR_SIZE 16
#define LOCATOR_LIMIT "(*LIMIT_MATCH=2000)"

struct _ThrSearch
{
  ThrSearchMode mode;
  GPtrArray *columns; /* cheapest first */
  GString *needle;    /* case-folded */
  gboolean is_ascii;
  GRegex *regex;
  GRegex *locator; /* NULL if there is nothing to highlight */
};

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

GPtrArray *
thr_search_new_default_columns (ThrTrace *trace, ThrColumnKind event_column)
{
  GPtrArray *columns = thr_column_array_new ();

  g_ptr_array_add (columns, thr_column_new (trace, THR_COLUMN_TASK));
  g_ptr_array_add (columns, thr_column_new (trace, event_column));
  g_ptr_array_add (columns, thr_column_new (trace, THR_COLUMN_INFO));
  return columns;
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE ((*(ThrColumn *const *) a)->depends_on, (*(ThrColumn *const *) b)->depends_on);
}

ThrSearch *
thr_search_new (const char *text, ThrSearchMode mode, GPtrArray *columns, GError **error)
{
  g_autoptr (ThrSearch) self = g_atomic_rc_box_new0 (ThrSearch);
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GError) cause = NULL;

  self->mode = mode;
  self->columns = g_ptr_array_ref (columns);
  g_ptr_array_sort (columns, compare_costs);
  self->needle = g_string_new (valid);
  self->is_ascii = g_str_is_ascii (text);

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
  g_ptr_array_unref (self->columns);
}

THR_DEFINE_SHARED (ThrSearch, thr_search, search_clear)

gboolean
thr_search_looks_in (const ThrSearch *self, const ThrColumn *column)
{
  return g_ptr_array_find_with_equal_func (self->columns, column, (GEqualFunc) thr_column_equal, NULL);
}

gboolean
thr_search_has_columns (const ThrSearch *self, const GPtrArray *columns)
{
  for (guint i = 0; i < columns->len; i++)
    if (!thr_search_looks_in (self, columns->pdata[i]))
      return FALSE;
  return columns->len == self->columns->len;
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
    found = g_regex_match_full (self->regex, text->str, text->len, 0, 0, NULL, NULL);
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

/* Remembering verdicts
 *
 * Traces repeat themselves: names are few, and the same two tasks keep switching. Looking up what
 * a column's text is made from costs far less than making and testing the text. */

#define MEMO_BITS 9
#define MAX_MEMO_PAYLOAD 112

typedef struct
{
  guint64 key;
  guint8 is_used, verdict;
  guint8 size;
} MemoSlot;

/* One column's recent verdicts, by the hash of their key. */
typedef struct
{
  MemoSlot slots[1u << MEMO_BITS];
  guint8 payloads[1u << MEMO_BITS][MAX_MEMO_PAYLOAD];
} Memo;

static inline guint
find_slot (guint64 hash)
{
  return (hash * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> (64 - MEMO_BITS);
}

static inline MemoSlot *
recall_key (Memo *self, guint64 key)
{
  MemoSlot *slot = &self->slots[find_slot (key)];

  if (slot->key != key)
    *slot = (MemoSlot){ key };
  return slot;
}

static inline MemoSlot *
recall_payload (Memo *self, const ThrRecord *record)
{
  const GPtrArray *fields = record->type->fields;
  guint64 hash = record->type->id;
  MemoSlot *slot;
  guint index;

  /* Only in the kernel's layouts are the bytes sure to be all there is to an event. */
  if (record->size == 0 || record->size > MAX_MEMO_PAYLOAD || fields->len == 0
      || ((const ThrField *) g_ptr_array_index (fields, 0))->storage == THR_STORAGE_SOURCE)
    return NULL;

  for (gsize i = 0; i + sizeof hash <= record->size; i += sizeof hash)
    hash = (hash << 7 | hash >> 57) + thr_load_u64 (record->data + i, FALSE);
  index = find_slot (hash);
  slot = &self->slots[index];

  if (slot->key != record->type->id || slot->size != record->size
      || memcmp (self->payloads[index], record->data, record->size) != 0)
    {
      *slot = (MemoSlot){ record->type->id, .size = record->size };
      memcpy (self->payloads[index], record->data, record->size);
    }
  return slot;
}

/* The slot for the entry at @cursor, which is unused if its verdict is not known. NULL if it cannot be kept.
 */
static inline MemoSlot *
recall (Memo *self, ThrDependence depends_on, ThrEntryCursor *cursor)
{
  switch (depends_on)
    {
    case THR_DEPENDS_ON_TYPE:
      return recall_key (self, thr_trace_get_entry_type_id (cursor->trace, cursor->entry));
    case THR_DEPENDS_ON_STREAM:
      return recall_key (self, thr_trace_get_entry_stream (cursor->trace, cursor->entry));
    case THR_DEPENDS_ON_TASK:
      return recall_key (self, thr_trace_get_entry_task_id (cursor->trace, cursor->entry));
    case THR_DEPENDS_ON_TASK_NAME:
      return recall_key (self, (guintptr) thr_trace_get_entry_task_name (cursor->trace, cursor->entry));
    case THR_DEPENDS_ON_PAYLOAD:
      return recall_payload (self, thr_entry_cursor_read (cursor));
    default:
      return NULL;
    }
}

/* Running */

/* One worker's state. */
typedef struct
{
  const ThrSearch *search;
  const ThrBitmap *rows;
  ThrBitmap *matches;
  GString *text;
  Memo *memos; /* for each column */
} Finder;

static gpointer
finder_new (gpointer template)
{
  Finder *self = g_memdup2 (template, sizeof *self);

  self->text = g_string_new (NULL);
  self->memos = g_new0 (Memo, self->search->columns->len);
  return self;
}

static void
finder_free (gpointer state)
{
  g_autofree Finder *self = state;

  g_string_free (self->text, TRUE);
  g_free (self->memos);
}

static inline gboolean
column_matches (Finder *self, guint index, ThrEntryCursor *cursor)
{
  const ThrColumn *column = self->search->columns->pdata[index];
  MemoSlot *slot = recall (&self->memos[index], column->depends_on, cursor);
  gboolean verdict;

  if (slot != NULL && slot->is_used)
    return slot->verdict;

  verdict = thr_column_append_text (column, cursor, self->text) && take_match (self->search, self->text);
  if (slot != NULL)
    {
      slot->is_used = TRUE;
      slot->verdict = verdict;
    }
  return verdict;
}

static gboolean
test_entry (ThrEntryCursor *cursor, gpointer state, GError **error)
{
  Finder *self = state;
  gboolean found = FALSE;

  cursor->rows = self->rows;
  for (guint i = 0; i < self->search->columns->len && !found; i++)
    found = column_matches (self, i, cursor);
  if (found != (self->search->mode == THR_SEARCH_LACKS))
    thr_bitmap_set (self->matches, cursor->entry);
  return TRUE;
}

/* Tests @entries, which are some of the list's @rows. */
static ThrBitmap *
run (const ThrSearch *self,
     ThrTrace *trace,
     const ThrBitmap *entries,
     const ThrBitmap *rows,
     ThrProgress *progress,
     GCancellable *cancellable,
     GError **error)
{
  g_autoptr (ThrBitmap) matches = thr_bitmap_new (trace->entries.length);
  ThrScan scan = { trace,
                   .entries = entries,
                   .progress = progress,
                   .new_state = finder_new,
                   .visit = test_entry,
                   .free_state = finder_free };

  if (!thr_scan_run (&scan, &(Finder){ self, rows, matches }, cancellable, error))
    return NULL;
  thr_bitmap_index (matches);
  return g_steal_pointer (&matches);
}

ThrBitmap *
thr_search_run (const ThrSearch *self,
                ThrTrace *trace,
                const ThrBitmap *entries,
                ThrProgress *progress,
                GCancellable *cancellable,
                GError **error)
{
  return run (self, trace, entries, entries, progress, cancellable, error);
}

/* Matches */

/* Whether an entry's text changes with the rules. */
static gboolean
depends_on_rows (const ThrSearch *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (((const ThrColumn *) self->columns->pdata[i])->time_mode == THR_TIME_FROM_PREVIOUS_ROW)
      return TRUE;
  return FALSE;
}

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

  if (depends_on_rows (search))
    earlier = NULL;

  self->search = thr_search_ref (search);
  self->tried = thr_bitmap_new (rows->n_bits);
  for (gsize i = 0; i < n_words; i++)
    self->tried->words[i] = rows->words[i] & ~(earlier != NULL ? earlier->tried->words[i] : 0);

  self->found = run (search, visibility->trace, self->tried, rows, progress, cancellable, error);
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

THR_DEFINE_SHARED (ThrMatches, thr_matches, matches_clear)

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
