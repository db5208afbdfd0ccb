/* Reads folded stacks into a call tree. */

#include "core/import/importer.h"

#include "core/base/error.h"
#include "core/import/lines/chunks.h"
#include "core/import/lines/encoding.h"
#include "core/import/lines/lexer.h"
#include "core/import/lines/tally.h"
#include "core/model/call-tree.h"

#include <glib/gi18n.h>

/* Reads a text line by line. A line is a whole stack, so it may be megabytes long. */

#define THR_FOLDED_MAX_LINE ((gsize) 32 << 20)

typedef struct
{
  ThrTextRange unread;
  GString *buffer;
  ThrText lines; /* whole lines of the buffer that are still to come */
} ThrLineReader;

static void
line_reader_clear (ThrLineReader *self)
{
  g_string_free (self->buffer, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrLineReader, line_reader_clear)

#define BLOCK_SIZE ((gsize) 256 << 10)

static ThrLineReader
line_reader_make (ThrTextRange range)
{
  return (ThrLineReader){ .unread = range, .buffer = g_string_new (NULL) };
}

/* Returns FALSE if the next line is too long. */
static gboolean
read_block (ThrLineReader *self)
{
  for (gsize size = BLOCK_SIZE; size <= THR_FOLDED_MAX_LINE; size *= 2)
    {
      ThrText text = thr_text_range_read (&self->unread, self->unread.start, size, self->buffer);
      const char *newline = memrchr (text.data, '\n', text.length);

      if (text.length < size)
        self->unread.end = self->unread.start + text.length;
      else if (newline != NULL)
        text.length = newline + 1 - text.data;
      else
        continue;

      self->lines = text;
      self->unread.start += text.length;
      return TRUE;
    }
  return FALSE;
}

static void
skip_line (ThrLineReader *self, GCancellable *cancellable)
{
  guint64 newline;

  self->unread.start = thr_text_range_find (&self->unread, THR_TEXT ("\n"), cancellable, &newline)
                           ? newline + 1
                           : self->unread.end;
}

/* Gives the next line, trimmed, and its offset; it lasts until the next call. One that is
 * longer than THR_FOLDED_MAX_LINE comes as ";", which is no stack. Returns FALSE at the end,
 * or if cancelled. */
static gboolean
line_reader_next (ThrLineReader *self, ThrText *line, guint64 *offset, GCancellable *cancellable)
{
  *offset = self->unread.start - self->lines.length;
  if (self->lines.length == 0 && !g_cancellable_is_cancelled (cancellable) && !read_block (self))
    {
      skip_line (self, cancellable);
      *line = THR_TEXT (";");
      return TRUE;
    }
  if (self->lines.length == 0)
    return FALSE;

  *line = thr_text_trim (thr_lex_line (&self->lines));
  return TRUE;
}

/* The grammar of one folded line: frame {";" frame} [count] count. */

/* Where the frames of a stack end. It is used over and over; start from all zeros. */
typedef struct
{
  guint32 *ends;
  gsize length;

  guint32 *brackets; /* `length` as it was at each "[" that is still open */
  gsize capacity;
} ThrFoldedFrames;

/* Trimmed, and perhaps empty. */
static inline ThrText
folded_frames_get (const ThrFoldedFrames *self, ThrText stack, gsize index)
{
  gsize start = index > 0 ? self->ends[index - 1] + 1 : 0;

  return thr_text_trim ((ThrText){ stack.data + start, self->ends[index] - start });
}

/* Whether @line, which is trimmed, is neither blank nor a comment. */
static gboolean
line_has_content (ThrText line)
{
  return line.length > 0 && !(line.data[0] == '#' && (line.length == 1 || thr_lex_is_space (line.data[1])));
}

static gboolean
names_a_frame (ThrText stack)
{
  for (gsize i = 0; i < stack.length; i++)
    if (stack.data[i] != ';' && !g_ascii_isspace (stack.data[i]))
      return TRUE;
  return FALSE;
}

/* Removes the last count from @line, which is trimmed. It fails, and leaves @line as it
 * was, unless there is a count with a stack before it. */
static gboolean
take_count (ThrText *line, ThrWeight *count)
{
  ThrText stack = *line;

  while (stack.length > 0 && !thr_lex_is_space (stack.data[stack.length - 1]))
    stack.length--;
  if (!thr_weight_parse (thr_text_skip (*line, stack.length), count) || !names_a_frame (stack))
    return FALSE;

  thr_lex_trailing_spaces (&stack);
  *line = stack;
  return TRUE;
}

/* Splits @stack at each ";" that is not between a "[" and its "]". */
static void
frames_split (ThrFoldedFrames *self, ThrText stack)
{
  gsize n_open = 0;
  gsize length = 0;

  if (stack.length >= self->capacity)
    {
      self->capacity = stack.length + 1;
      self->ends = g_renew (guint32, self->ends, self->capacity);
      self->brackets = g_renew (guint32, self->brackets, self->capacity);
    }

  /* Only its "]" shows that a "[" encloses anything, and takes back the separators since. */
  for (gsize i = 0; i < stack.length; i++)
    if (stack.data[i] == ';')
      self->ends[length++] = i;
    else if (stack.data[i] == '[')
      self->brackets[n_open++] = length;
    else if (stack.data[i] == ']' && n_open > 0)
      length = self->brackets[--n_open];

  self->ends[length] = stack.length;
  self->length = length + 1;
}

static void
frames_clear (ThrFoldedFrames *self)
{
  g_free (self->ends);
  g_free (self->brackets);
}

#define PROGRESS_STEP ((guint64) 1 << 20)

/* Of a line, in memory: for splitting it, and for the names of its frames. */
#define COST_PER_BYTE 8

typedef struct
{
  ThrCallTree *tree;
  ThrFoldedFrames frames;
  ThrWeight total, baseline_total;
  guint64 n_stacks;
  ThrTextTally unreadable;
} Import;

static gboolean
probe (ThrText file_head)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrText rest = thr_text_decode_head (file_head, buffer);
  gsize n_valid = 0;
  gsize n_lines = 0;

  while (rest.length > 0)
    {
      ThrText line = thr_text_trim (thr_lex_line (&rest));
      gboolean is_cut = rest.length == 0 && file_head.length == THR_PROBE_SIZE;
      ThrWeight count;

      if (!line_has_content (line))
        continue;

      /* The count of a very deep stack is out of sight. */
      n_lines++;
      n_valid += memchr (line.data, '\0', line.length) == NULL
                 && (is_cut ? thr_lex_contains (line, THR_TEXT (";")) : take_count (&line, &count));
    }
  return 2 * n_valid > n_lines;
}

/* "worker 1 5" alone is ambiguous, so the whole file decides. Most files do so in their first line. */
static gboolean
is_differential (ThrTextRange range, GCancellable *cancellable)
{
  g_auto (ThrLineReader) reader = line_reader_make (range);
  ThrWeight count;
  guint64 offset;
  ThrText line;

  while (line_reader_next (&reader, &line, &offset, cancellable))
    if (line_has_content (line) && take_count (&line, &count) && !take_count (&line, &count))
      return FALSE;
  return TRUE;
}

static ThrNodeId
add_frames (Import *self, ThrText stack)
{
  ThrNodeId node = THR_NODE_ROOT;

  frames_split (&self->frames, stack);
  for (gsize i = 0; i < self->frames.length; i++)
    {
      ThrText name = folded_frames_get (&self->frames, stack, i);
      ThrText stem = name;
      ThrFrameKind kind = thr_lex_suffix (&stem, THR_TEXT ("_[k]")) ? THR_FRAME_KERNEL : THR_FRAME_USER;

      if (name.length > 0)
        node = thr_call_tree_descend (self->tree, node, thr_call_tree_intern (self->tree, name, kind));
    }
  return node;
}

/* If the total of all stacks fits, every other sum does. */
static gboolean
add_to_totals (Import *self, ThrWeight weight, ThrWeight baseline)
{
  ThrWeight total = self->total;
  ThrWeight baseline_total = self->baseline_total;

  if (!thr_weight_add (&total, weight) || !thr_weight_add (&baseline_total, baseline))
    return FALSE;

  self->total = total;
  self->baseline_total = baseline_total;
  return TRUE;
}

static gboolean
add_line (Import *self, ThrText line)
{
  ThrWeight weight, baseline = { 0 };
  ThrNodeId node;

  if (!take_count (&line, &weight) || (self->tree->baseline != NULL && !take_count (&line, &baseline))
      || !add_to_totals (self, weight, baseline))
    return FALSE;

  self->n_stacks++;
  if (thr_weight_is_zero (weight) && thr_weight_is_zero (baseline))
    return TRUE;

  node = add_frames (self, line);
  thr_call_tree_add_weight (self->tree, node, weight);
  if (self->tree->baseline != NULL)
    thr_weight_add (&self->tree->baseline[node].self, baseline);
  return TRUE;
}

static void
add_lines (Import *self,
           ThrTextRange range,
           double progress_scale,
           ThrBuilder *builder,
           GCancellable *cancellable)
{
  g_auto (ThrLineReader) reader = line_reader_make (range);
  guint64 offset, reported = 0;
  ThrText line;

  while (!thr_call_tree_has_failed (self->tree) && line_reader_next (&reader, &line, &offset, cancellable))
    {
      if (!thr_builder_claim_memory (builder, COST_PER_BYTE * line.length))
        break;

      if (line_has_content (line) && !add_line (self, line))
        thr_text_tally_add (&self->unreadable, offset, 1);

      if (offset - reported >= PROGRESS_STEP)
        {
          thr_builder_advance (builder, (guint64) (progress_scale * (double) (offset - reported)));
          reported = offset;
        }
    }
  frames_clear (&self->frames);
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  /* With no events, nothing is ever asked of it. */
  static const ThrSourceClass class = { 0 };
  guint64 start;
  g_autoptr (ThrInput) text = thr_text_decode (input, &start, cancellable, error);
  Import self = { 0 };
  ThrTextRange range;
  ThrSource *source;

  if (text == NULL || !thr_builder_require_whole (builder, error))
    return FALSE;

  range = thr_text_range_make (text, start);
  source = thr_source_new (&class, sizeof *source, "folded stacks");
  self.tree = source->stacks = thr_call_tree_new (is_differential (range, cancellable));
  thr_builder_set_source (builder, source);

  add_lines (&self, range, (double) thr_input_get_size (input) / (double) MAX (range.end, 1), builder,
             cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error)
      || !thr_call_tree_finish (self.tree, cancellable, error))
    return FALSE;
  if (self.n_stacks <= self.unreadable.count)
    return thr_fail (
        error, THR_ERROR_UNKNOWN_FORMAT,
        _ ("It begins like folded stacks, but half or more of its lines are not a stack and a count"));

  thr_text_tally_report_unreadable (&self.unreadable, text, builder, cancellable);
  return TRUE;
}

const ThrImporter thr_folded_importer = { .probe = probe, .import = import };
