/* Keeps the tree of lanes, and flattens what is shown of it into rows. */

#include "ui/graph/lane-model.h"

#include "core/base/hash.h"
#include "core/base/job.h"
#include "core/base/order.h"
#include "ui/signals.h"

struct _ThrLaneModel
{
  GObject parent_instance;

  GPtrArray *lanes;  /* the top level; owns all */
  GPtrArray *pinned; /* ThrLane */
  GHashTable *by_key;
  ThrVisibility *visibility; /* may be NULL */
  GHashTable *key_uses;      /* of each key that was asked for more than once */

  GArray *row_storage;     /* ThrLaneRow */
  GHashTable *row_numbers; /* by ThrLane */
  ThrRows rows;
  gboolean rows_are_stale;

  guint n_freezes;
  gboolean owes_signal;
};

static guint changed_signal, clearing_signal;

G_DEFINE_FINAL_TYPE (ThrLaneModel, thr_lane_model, G_TYPE_OBJECT)

static void
thr_lane_model_finalize (GObject *object)
{
  ThrLaneModel *self = THR_LANE_MODEL (object);

  g_clear_pointer (&self->visibility, thr_visibility_unref);
  g_hash_table_unref (self->row_numbers);
  g_array_unref (self->row_storage);
  g_hash_table_unref (self->key_uses);
  g_hash_table_unref (self->by_key);
  g_ptr_array_unref (self->pinned);
  thr_job_free_later (self->lanes, (GDestroyNotify) g_ptr_array_unref);

  G_OBJECT_CLASS (thr_lane_model_parent_class)->finalize (object);
}

static void
thr_lane_model_class_init (ThrLaneModelClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_lane_model_finalize;
  changed_signal = thr_signal_new (class, "changed", 0);
  clearing_signal = thr_signal_new (class, "clearing", 0);
}

static void
thr_lane_model_init (ThrLaneModel *self)
{
  self->lanes = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_lane_free);
  self->pinned = g_ptr_array_new ();
  self->by_key = g_hash_table_new (thr_str_hash, g_str_equal);
  self->key_uses = g_hash_table_new (NULL, NULL);
  self->row_storage = g_array_new (FALSE, FALSE, sizeof (ThrLaneRow));
  self->row_numbers = g_hash_table_new (NULL, NULL);
}

ThrLaneModel *
thr_lane_model_new (void)
{
  return g_object_new (THR_TYPE_LANE_MODEL, NULL);
}

void
thr_lane_model_announce_change (ThrLaneModel *self)
{
  self->rows_are_stale = TRUE;
  self->owes_signal = self->n_freezes > 0;
  if (!self->owes_signal)
    g_signal_emit (self, changed_signal, 0);
}

void
thr_lane_model_freeze (ThrLaneModel *self)
{
  self->n_freezes++;
}

void
thr_lane_model_thaw (ThrLaneModel *self)
{
  if (--self->n_freezes == 0 && self->owes_signal)
    thr_lane_model_announce_change (self);
}

void
thr_lane_model_clear (ThrLaneModel *self)
{
  GPtrArray *old = self->lanes;

  g_signal_emit (self, clearing_signal, 0);
  self->lanes = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_lane_free);
  g_ptr_array_set_size (self->pinned, 0);
  g_hash_table_remove_all (self->by_key);
  g_hash_table_remove_all (self->key_uses);
  g_clear_pointer (&self->visibility, thr_visibility_unref);
  thr_lane_model_announce_change (self);
  thr_job_free_later (old, (GDestroyNotify) g_ptr_array_unref);
}

void
thr_lane_model_set_visibility (ThrLaneModel *self, ThrVisibility *visibility)
{
  thr_visibility_ref (visibility);
  g_clear_pointer (&self->visibility, thr_visibility_unref);
  self->visibility = visibility;
  thr_lane_model_announce_change (self);
}

static void
register_key (ThrLaneModel *self, ThrLane *lane)
{
  const ThrLane *holder;

  while ((holder = thr_lane_model_find (self, lane->key)) != NULL)
    {
      g_autofree char *taken = lane->key;
      guint n_repeats = GPOINTER_TO_UINT (g_hash_table_lookup (self->key_uses, holder)) + 1;

      g_hash_table_insert (self->key_uses, (gpointer) holder, GUINT_TO_POINTER (n_repeats));
      lane->key = g_strdup_printf ("%s.%u", taken, n_repeats + 1);
    }
  g_hash_table_insert (self->by_key, lane->key, lane);
}

static GPtrArray *
get_siblings (ThrLaneModel *self, const ThrLane *lane)
{
  return lane->parent != NULL ? lane->parent->children : self->lanes;
}

ThrLane *
thr_lane_model_add (ThrLaneModel *self, ThrLane *group, ThrLane *after, ThrLane *lane)
{
  GPtrArray *siblings;
  guint position;

  lane->parent = group;
  siblings = get_siblings (self, lane);
  if (after != NULL && g_ptr_array_find (siblings, after, &position))
    g_ptr_array_insert (siblings, position + 1, lane);
  else
    g_ptr_array_add (siblings, lane);
  register_key (self, lane);
  thr_lane_model_announce_change (self);
  return lane;
}

void
thr_lane_model_absorb (ThrLaneModel *self, ThrLaneModel *other)
{
  GHashTable *own_keys = self->by_key;
  GHashTableIter iterator;
  gpointer lane;

  g_ptr_array_extend_and_steal (self->lanes, other->lanes);
  other->lanes = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_lane_free);

  /* Its table may have millions of keys, so that is the one to keep. */
  self->by_key = other->by_key;
  other->by_key = own_keys;
  g_hash_table_iter_init (&iterator, own_keys);
  while (g_hash_table_iter_next (&iterator, NULL, &lane))
    register_key (self, lane);
  g_hash_table_remove_all (own_keys);
  thr_lane_model_announce_change (self);
}

GPtrArray *
thr_lane_model_get_lanes (ThrLaneModel *self)
{
  return self->lanes;
}

guint
thr_lane_model_count (ThrLaneModel *self)
{
  return g_hash_table_size (self->by_key);
}

GPtrArray *
thr_lane_model_get_pinned (ThrLaneModel *self)
{
  return self->pinned;
}

ThrLane *
thr_lane_model_find (ThrLaneModel *self, const char *key)
{
  return g_hash_table_lookup (self->by_key, key);
}

gboolean
thr_lane_model_is_shown (ThrLaneModel *self, const ThrLane *lane)
{
  if (!thr_lane_is_group (lane))
    return lane->shown;

  for (guint i = 0; i < lane->children->len; i++)
    if (((const ThrLane *) lane->children->pdata[i])->shown)
      return TRUE;
  return FALSE;
}

void
thr_lane_model_set_shown (ThrLaneModel *self, ThrLane *lane, gboolean shown)
{
  thr_lane_model_freeze (self);
  if (thr_lane_is_group (lane))
    for (guint i = 0; i < lane->children->len; i++)
      thr_lane_model_set_shown (self, lane->children->pdata[i], shown);
  else if (lane->shown != shown)
    {
      if (!shown)
        thr_lane_model_set_pinned (self, lane, FALSE);
      lane->shown = shown;
      thr_lane_model_announce_change (self);
    }
  thr_lane_model_thaw (self);
}

void
thr_lane_model_expose (ThrLaneModel *self, ThrLane *lane)
{
  thr_lane_model_freeze (self);
  thr_lane_model_set_shown (self, lane, TRUE);
  if (lane->parent != NULL && !lane->pinned)
    thr_lane_model_set_collapsed (self, lane->parent, FALSE);
  thr_lane_model_thaw (self);
}

void
thr_lane_model_set_collapsed (ThrLaneModel *self, ThrLane *group, gboolean collapsed)
{
  if (!thr_lane_is_group (group) || group->collapsed == collapsed)
    return;
  group->collapsed = collapsed;
  thr_lane_model_announce_change (self);
}

void
thr_lane_model_set_pinned (ThrLaneModel *self, ThrLane *lane, gboolean pinned)
{
  if (thr_lane_is_group (lane) || lane->pinned == pinned)
    return;

  lane->pinned = pinned;
  lane->shown = TRUE;
  if (pinned)
    g_ptr_array_add (self->pinned, lane);
  else
    g_ptr_array_remove (self->pinned, lane);
  thr_lane_model_announce_change (self);
}

void
thr_lane_model_set_height (ThrLaneModel *self, ThrLane *lane, int height)
{
  if (thr_lane_is_group (lane))
    return;
  lane->height = height == 0 ? 0 : CLAMP (height, THR_LANE_MIN_HEIGHT, THR_LANE_MAX_HEIGHT);
  thr_lane_model_announce_change (self);
}

void
thr_lane_model_toggle_height (ThrLaneModel *self, ThrLane *lane)
{
  gboolean grows = lane->height == 0 && lane->extra_height > 0;

  thr_lane_model_set_height (self, lane, grows ? lane->natural_height + lane->extra_height : 0);
}

/* The lanes among which @lane is drawn. */
static GPtrArray *
get_peers (ThrLaneModel *self, const ThrLane *lane)
{
  return lane->pinned ? self->pinned : get_siblings (self, lane);
}

gboolean
thr_lane_model_move (ThrLaneModel *self, ThrLane *lane, ThrLane *target)
{
  GPtrArray *peers = get_peers (self, lane);
  guint from, to;

  if (lane == target || peers != get_peers (self, target) || !g_ptr_array_find (peers, lane, &from)
      || !g_ptr_array_find (peers, target, &to))
    return FALSE;

  g_ptr_array_insert (peers, to, g_ptr_array_steal_index (peers, from));
  thr_lane_model_announce_change (self);
  return TRUE;
}

ThrLane *
thr_lane_model_get_neighbour (ThrLaneModel *self, ThrLane *lane, int direction)
{
  GPtrArray *peers = get_peers (self, lane);
  guint position;

  if (!g_ptr_array_find (peers, lane, &position))
    return NULL;

  for (gint64 i = (gint64) position + direction; i >= 0 && i < peers->len; i += direction)
    {
      ThrLane *peer = peers->pdata[i];

      if (peer->pinned == lane->pinned && thr_lane_model_get_row (self, peer) != NULL)
        return peer;
    }
  return NULL;
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer ranks)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (ranks, *(const gpointer *) a))
         - GPOINTER_TO_INT (g_hash_table_lookup (ranks, *(const gpointer *) b));
}

static void
reorder_siblings (GPtrArray *siblings, GHashTable *ranks)
{
  g_autoptr (GPtrArray) ranked = g_ptr_array_new ();
  guint next = 0;

  for (guint i = 0; i < siblings->len; i++)
    {
      const ThrLane *lane = siblings->pdata[i];

      if (thr_lane_is_group (lane))
        reorder_siblings (lane->children, ranks);
      if (g_hash_table_contains (ranks, lane))
        g_ptr_array_add (ranked, (gpointer) lane);
    }

  g_ptr_array_sort_with_data (ranked, compare_ranks, ranks);
  for (guint i = 0; i < siblings->len; i++)
    if (g_hash_table_contains (ranks, siblings->pdata[i]))
      siblings->pdata[i] = ranked->pdata[next++];
}

/* Puts the lanes of @order in that order, in the places that they hold among their siblings. */
static void
reorder (ThrLaneModel *self, GPtrArray *order)
{
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);

  /* A group that is not named goes where its first lane is: 0.1.0 had no group for a few CPUs. */
  for (guint i = order->len; i-- > 0;)
    {
      const ThrLane *lane = order->pdata[i];

      g_hash_table_insert (ranks, (gpointer) lane, GINT_TO_POINTER (i));
      if (lane->parent != NULL)
        g_hash_table_insert (ranks, lane->parent, GINT_TO_POINTER (i));
    }
  reorder_siblings (self->lanes, ranks);
  thr_lane_model_announce_change (self);
}

static void
add_row (ThrLaneModel *self, ThrLane *lane)
{
  ThrLaneRow row = { lane, self->rows.height, lane->height > 0 ? lane->height : lane->natural_height };

  if (row.height > G_MAXINT / 2 - row.y)
    return;
  g_hash_table_insert (self->row_numbers, lane, GUINT_TO_POINTER (self->row_storage->len));
  g_array_append_val (self->row_storage, row);
  self->rows.height += row.height;
}

static gboolean
is_hidden (ThrLaneModel *self, const ThrLane *lane)
{
  return self->visibility != NULL && thr_lane_is_hidden (lane, self->visibility);
}

static gboolean
is_in_place (ThrLaneModel *self, const ThrLane *lane)
{
  return lane->shown && !lane->pinned && !is_hidden (self, lane);
}

static void
add_group_rows (ThrLaneModel *self, ThrLane *group)
{
  gboolean has_heading = FALSE;

  group->n_hidden = 0;
  for (guint i = 0; i < group->children->len; i++)
    {
      ThrLane *lane = group->children->pdata[i];

      group->n_hidden += lane->shown && is_hidden (self, lane);
      if (!is_in_place (self, lane))
        continue;
      if (!has_heading)
        add_row (self, group);
      has_heading = TRUE;
      if (!group->collapsed)
        add_row (self, lane);
    }
  group->is_emptied = !has_heading && group->n_hidden > 0;
}

const ThrRows *
thr_lane_model_get_rows (ThrLaneModel *self)
{
  if (!self->rows_are_stale)
    return &self->rows;

  g_array_set_size (self->row_storage, 0);
  g_hash_table_remove_all (self->row_numbers);
  self->rows.height = 0;

  for (guint i = 0; i < self->pinned->len; i++)
    if (!is_hidden (self, self->pinned->pdata[i]))
      add_row (self, self->pinned->pdata[i]);
  self->rows.n_pinned = self->row_storage->len;
  self->rows.pinned_height = self->rows.height;

  for (guint i = 0; i < self->lanes->len; i++)
    if (thr_lane_is_group (self->lanes->pdata[i]))
      add_group_rows (self, self->lanes->pdata[i]);
    else if (is_in_place (self, self->lanes->pdata[i]))
      add_row (self, self->lanes->pdata[i]);
  for (guint i = 0; i < self->lanes->len; i++)
    if (((const ThrLane *) self->lanes->pdata[i])->is_emptied)
      add_row (self, self->lanes->pdata[i]);

  self->rows.rows = (gpointer) self->row_storage->data;
  self->rows.n_rows = self->row_storage->len;
  self->rows_are_stale = FALSE;
  return &self->rows;
}

const ThrLaneRow *
thr_lane_model_get_row (ThrLaneModel *self, const ThrLane *lane)
{
  const ThrRows *rows = thr_lane_model_get_rows (self);
  gpointer number;

  if (!g_hash_table_lookup_extended (self->row_numbers, lane, NULL, &number))
    return NULL;
  return &rows->rows[GPOINTER_TO_UINT (number)];
}

static gboolean
row_is_above (gconstpointer rows, guint32 index, gint64 y)
{
  const ThrLaneRow *row = (const ThrLaneRow *) rows + index;

  return row->y + row->height <= y;
}

const ThrLaneRow *
thr_lane_model_get_row_at (ThrLaneModel *self, int y)
{
  const ThrRows *rows = thr_lane_model_get_rows (self);
  guint index = thr_bisect (rows->rows, 0, rows->n_rows, y, row_is_above);

  return index < rows->n_rows && rows->rows[index].y <= y ? &rows->rows[index] : NULL;
}

/* Saving and restoring */

static void
save_lanes (ThrLaneModel *self, const GPtrArray *lanes, gboolean pinned, ThrWorkspace *workspace)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      const ThrLane *lane = lanes->pdata[i];

      if (lane->pinned != pinned || !thr_lane_model_is_shown (self, lane))
        continue;
      thr_workspace_add_lane (workspace, (ThrSavedLane){ lane->key, lane->height, pinned, lane->collapsed });
      if (thr_lane_is_group (lane))
        save_lanes (self, lane->children, FALSE, workspace);
    }
}

void
thr_lane_model_save (ThrLaneModel *self, ThrWorkspace *workspace)
{
  workspace->has_lanes = TRUE;
  save_lanes (self, self->pinned, TRUE, workspace);
  save_lanes (self, self->lanes, FALSE, workspace);
}

/* What stays the same of @key from one recording to the next; NULL if that is all of it. */
static char *
get_stem (const char *key)
{
  const char *mark = strrchr (key, '#');

  return mark != NULL ? g_strndup (key, mark - key) : NULL;
}

/* Queues, by their stems, those of @lanes that no key of the workspace names. */
static void
gather_spares (GPtrArray *lanes, GHashTable *named, GHashTable *spares)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      ThrLane *lane = lanes->pdata[i];
      g_autofree char *stem = get_stem (lane->key);
      GQueue *queue;

      if (thr_lane_is_group (lane))
        gather_spares (lane->children, named, spares);
      if (stem == NULL || g_hash_table_contains (named, lane->key))
        continue;

      queue = g_hash_table_lookup (spares, stem);
      if (queue == NULL)
        g_hash_table_insert (spares, g_steal_pointer (&stem), queue = g_queue_new ());
      g_queue_push_tail (queue, lane);
    }
}

static ThrLane *
resolve (ThrLaneModel *self, GHashTable *spares, const char *key)
{
  ThrLane *lane = thr_lane_model_find (self, key);
  g_autofree char *stem = lane == NULL ? get_stem (key) : NULL;
  GQueue *queue = stem != NULL ? g_hash_table_lookup (spares, stem) : NULL;

  return queue != NULL ? g_queue_pop_head (queue) : lane;
}

static void
apply_setting (ThrLaneModel *self, ThrLane *lane, const ThrSavedLane *setting)
{
  if (!thr_lane_is_group (lane))
    thr_lane_model_set_shown (self, lane, TRUE);
  thr_lane_model_set_collapsed (self, lane, setting->collapsed);
  thr_lane_model_set_pinned (self, lane, setting->pinned);
  thr_lane_model_set_height (self, lane, setting->height);
}

void
thr_lane_model_restore (ThrLaneModel *self, const ThrWorkspace *workspace)
{
  GPtrArray *top_level = thr_lane_model_get_lanes (self);
  g_autoptr (GHashTable) named = g_hash_table_new (thr_str_hash, g_str_equal);
  g_autoptr (GHashTable) spares =
      g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);
  g_autoptr (GPtrArray) order = g_ptr_array_new ();

  for (guint i = 0; i < workspace->lanes->len; i++)
    g_hash_table_add (named, (gpointer) g_array_index (workspace->lanes, ThrSavedLane, i).key);
  gather_spares (top_level, named, spares);

  thr_lane_model_freeze (self);
  for (guint i = 0; i < top_level->len; i++)
    thr_lane_model_set_shown (self, top_level->pdata[i], FALSE);

  for (guint i = 0; i < workspace->lanes->len; i++)
    {
      const ThrSavedLane *setting = &g_array_index (workspace->lanes, ThrSavedLane, i);
      ThrLane *lane = resolve (self, spares, setting->key);

      if (lane == NULL)
        continue;
      apply_setting (self, lane, setting);
      if (!setting->pinned)
        g_ptr_array_add (order, lane);
    }

  reorder (self, order);
  thr_lane_model_thaw (self);
}
