/* Reads folded stacks into a call tree. */

#include "core/import/folded/folded-importer.h"

#include "core/base/error.h"
#include "core/import/common/encoding.h"
#include "core/import/common/scan.h"
#include "core/import/common/tally.h"
#include "core/import/folded/line-reader.h"
#include "core/import/folded/line.h"
#include "core/model/call-tree.h"

#include <glib/gi18n.h>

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
      ThrText line = thr_text_trim (thr_scan_line (&rest));
      gboolean is_cut = rest.length == 0 && file_head.length == THR_PROBE_SIZE;
      ThrWeight count;

      if (!thr_folded_line_has_content (line))
        continue;

      /* The count of a very deep stack is out of sight. */
      n_lines++;
      n_valid +=
          memchr (line.data, '\0', line.length) == NULL
          && (is_cut ? thr_scan_contains (line, THR_TEXT (";")) : thr_folded_take_count (&line, &count));
    }
  return 2 * n_valid > n_lines;
}

/* "worker 1 5" alone is ambiguous, so the whole file decides. Most files do so in their first line. */
static gboolean
is_differential (ThrTextRange range, GCancellable *cancellable)
{
  g_auto (ThrLineReader) reader = thr_line_reader_make (range);
  ThrWeight count;
  guint64 offset;
  ThrText line;

  while (thr_line_reader_next (&reader, &line, &offset, cancellable))
    if (thr_folded_line_has_content (line) && thr_folded_take_count (&line, &count)
        && !thr_folded_take_count (&line, &count))
      return FALSE;
  return TRUE;
}

static ThrNodeId
add_frames (Import *self, ThrText stack)
{
  ThrNodeId node = THR_NODE_ROOT;

  thr_folded_frames_split (&self->frames, stack);
  for (gsize i = 0; i < self->frames.length; i++)
    {
      ThrText name = thr_folded_frames_get (&self->frames, stack, i);
      ThrText stem = name;
      ThrFrameKind kind = thr_scan_suffix (&stem, THR_TEXT ("_[k]")) ? THR_FRAME_KERNEL : THR_FRAME_USER;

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

  if (!thr_folded_take_count (&line, &weight)
      || (self->tree->baseline != NULL && !thr_folded_take_count (&line, &baseline))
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
  g_auto (ThrLineReader) reader = thr_line_reader_make (range);
  guint64 offset, reported = 0;
  ThrText line;

  while (!thr_call_tree_has_failed (self->tree)
         && thr_line_reader_next (&reader, &line, &offset, cancellable))
    {
      if (!thr_builder_claim_memory (builder, COST_PER_BYTE * line.length))
        break;

      if (thr_folded_line_has_content (line) && !add_line (self, line))
        thr_text_tally_add (&self->unreadable, offset, 1);

      if (offset - reported >= PROGRESS_STEP)
        {
          thr_builder_advance (builder, (guint64) (progress_scale * (double) (offset - reported)));
          reported = offset;
        }
    }
  thr_folded_frames_clear (&self->frames);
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

  if (text == NULL)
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
