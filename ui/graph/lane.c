/* What all kinds of lane have in common. */

#include "ui/graph/lane.h"

#include "core/model/trace.h"

#include <glib/gi18n.h>

#define DEFAULT_HEIGHT 36
#define NOTE_HEIGHT 14 /* at the foot of the header of a lane that has more rows than it shows */

gpointer
thr_lane_new (const ThrLaneClass *class, gsize size, char *key, char *title)
{
  ThrLane *self = g_malloc0 (size);

  self->class = class;
  self->key = key;
  self->title = title;
  self->task = THR_TASK_NONE;
  self->cpu = self->type = -1;
  self->natural_height = DEFAULT_HEIGHT;
  return self;
}

ThrLane *
thr_lane_new_group (char *key, char *title)
{
  static const ThrLaneClass group_class = { 0 };
  ThrLane *self = thr_lane_new (&group_class, sizeof (ThrLane), key, title);

  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_lane_free);
  self->natural_height = THR_GROUP_HEIGHT;
  return self;
}

void
thr_lane_free (ThrLane *self)
{
  if (self->class->finalize != NULL)
    self->class->finalize (self);
  g_clear_pointer (&self->children, g_ptr_array_unref);
  g_clear_pointer (&self->of_cpus, g_array_unref);
  g_free (self->key);
  g_free (self->title);
  g_free (self->subtitle);
  g_free (self);
}

char *
thr_lane_make_key (const ThrSource *source, const char *kind, const char *name, gint64 id)
{
  GString *key = g_string_new (NULL);

  if (source != NULL)
    {
      thr_string_append_unsigned (key, source->index);
      g_string_append_c (key, '/');
    }
  g_string_append (key, kind);
  g_string_append_c (key, '/');
  g_string_append (key, name);
  if (id >= 0)
    {
      g_string_append_c (key, '#');
      thr_string_append_signed (key, id);
    }
  return g_string_free (key, FALSE);
}

char *
thr_lane_name_source (const ThrTrace *trace, const ThrSource *source)
{
  return trace->sources->len > 1 && source != NULL ? thr_source_format_name (source, trace) : NULL;
}

gboolean
thr_lane_get_strip (const ThrLane *self, int height, guint index, ThrStrip *strip)
{
  *strip = (ThrStrip){ .height = height };
  return self->class->get_strip != NULL ? self->class->get_strip (self, height, index, strip) : index == 0;
}

ThrTime
thr_lane_step (const ThrLane *self, const ThrStrip *strip, const ThrTrace *trace, ThrTime time, int direction)
{
  guint32 index;

  if (strip->track == NULL)
    return self->class->step != NULL ? self->class->step (self, trace, time, direction) : THR_TIME_NONE;

  index =
      thr_slice_track_count_before (strip->track, strip->depth, time + (direction > 0), 0) - (direction < 0);
  if (index >= strip->track->rows[strip->depth].length)
    return THR_TIME_NONE;
  return thr_slice_track_get (strip->track, strip->depth, index).start;
}

gboolean
thr_lane_is_hidden (const ThrLane *self, const ThrVisibility *visibility)
{
  for (guint i = 0; self->of_cpus != NULL && i < self->of_cpus->len; i++)
    if (visibility->cpu_bits[g_array_index (self->of_cpus, ThrCpuId, i)] & THR_VISIBLE_GRAPH)
      return FALSE;
  return self->of_cpus != NULL
         || (self->task != THR_TASK_NONE && !(visibility->task_bits[self->task] & THR_VISIBLE_GRAPH))
         || (self->type >= 0 && !(visibility->type_bits[self->type] & THR_VISIBLE_EVENT));
}

void
thr_lane_add_cpu (ThrLane *self, ThrCpuId cpu)
{
  if (self->of_cpus == NULL)
    self->of_cpus = g_array_new (FALSE, FALSE, sizeof (ThrCpuId));
  g_array_append_val (self->of_cpus, cpu);
}

char *
thr_lane_summarize_group (const ThrLane *self)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_free);
  guint n_shown = 0, n_others;

  for (guint i = 0; i < self->children->len; i++)
    n_shown += ((const ThrLane *) self->children->pdata[i])->shown;
  n_others = self->children->len - n_shown;
  n_shown -= MIN (self->n_hidden, n_shown);

  if (self->collapsed && n_shown > 0)
    g_ptr_array_add (parts, g_strdup_printf (ngettext ("%'u lane", "%'u lanes", n_shown), n_shown));
  if (self->n_hidden > 0)
    /* Translators: lanes of a group. */
    g_ptr_array_add (
        parts, g_strdup_printf (ngettext ("%'u hidden by a rule", "%'u hidden by rules", self->n_hidden),
                                self->n_hidden));
  if (n_others > 0 && n_shown > 0)
    /* Translators: lanes of a group that are not shown, and can be chosen in the Filters dialog. */
    g_ptr_array_add (
        parts, g_strdup_printf (ngettext ("%'u more lane available", "%'u more lanes available", n_others),
                                n_others));
  g_ptr_array_add (parts, NULL);
  return parts->len > 1 ? g_strjoinv (" · ", (char **) parts->pdata) : NULL;
}

ThrBox
thr_row_get_title_box (const ThrLaneRow *self, const ThrTimeAxis *axis)
{
  const ThrLane *lane = self->lane;
  int height = lane->title_height > 0 ? MIN (lane->title_height, self->height)
                                      : MAX (self->height - self->covered, THR_LANE_MIN_HEIGHT);
  int slack = self->height - height;

  if (lane->title_height > 0 && self->height < lane->natural_height + lane->extra_height)
    slack = MAX (slack - NOTE_HEIGHT, 0);
  return (ThrBox){ THR_LANE_INDENT, self->y + MIN (self->covered, slack),
                   axis->left - THR_LANE_INDENT - 6 - lane->note_width, height };
}
