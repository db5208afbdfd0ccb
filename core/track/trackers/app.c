/* The slices, counters and flows that programs recorded of themselves.
 *
 * Slices are first paired within their group: a thread, a track or an id. Only when all are known are they
 * nested and given rows, as a whole slice may hold others that were logged before it, and the groups that
 * share a lane each need as many rows as they come to have. */

#include "core/base/hash.h"
#include "core/base/numbering.h"
#include "core/base/order.h"
#include "core/model/json-scanner.h"
#include "core/track/nesting.h"
#include "core/track/tracker.h"

#define NONE G_MAXUINT32

/* How far an end looks for the open slice of its name. */
#define MAX_TRIED_SLICES 1024

/* Slices that overlap can leave rows free above a deeper one. */
#define MAX_FREE_ROWS 8

#define CHECK_STEP 256

#define WIDE_TRACK_NAME "Events"

typedef struct
{
  ThrTime start, end;
  ThrEntryId start_entry, end_entry;
  guint32 name_id : 30;
  guint32 ending : 2;
  guint32 group;
  union
  {
    struct
    {
      guint32 depth;
      union
      {
        guint32 outer; /* while it is open */
        guint32 nest;
      };
    };
    struct /* once it is in its lane */
    {
      guint32 row, index;
    };
  };
} Slice;

typedef struct Lane Lane;
struct Lane
{
  ThrSliceBuilder *slices;
  ThrRowFinder rows;
  const Lane *parent;
  guint n_ancestors;
  gint64 order; /* among its siblings, before names count */
};

typedef struct
{
  Lane *lane;
  guint32 innermost; /* of the open slices */
  guint32 nest;
  gboolean has_whole_slices;
  ThrRowFinder rows;
} Group;

/* An outermost slice and all within it, in a lane that groups share. */
typedef struct
{
  ThrTime end;
  guint32 height, first_row;
} Nest;

/* What is looked up for a string or a track of one source. */
typedef struct
{
  guint32 *name_ids; /* each plus one */
  Lane **lanes;
  ThrCounterBuilder **counters;
} Cache;

typedef struct
{
  guint32 from, to;
} Arrow;

/* An event that is no slice, and stands for one of its thread. */
typedef struct
{
  ThrEntryId entry;
  guint32 flow;
  ThrAppPhase phase;
} FlowEvent;

typedef struct
{
  ThrTracker parent;
  Cache *caches; /* by source */
  ThrArray slices, groups, arrows, flow_events;
  ThrNumbering places; /* threads and tracks */
  GArray *group_of_place;
  GHashTable *open_ids; /* from GBytes to a group */
  ThrStringPool *lane_keys;
  GPtrArray *lanes, *thread_lanes;
  GHashTable *flow_sources; /* from a source and an id to a slice */
  ThrStringPool *flow_keys;
} AppTracker;

/* One event as it is handled. */
typedef struct
{
  const ThrEvent *event;
  const ThrSource *source;
  ThrAppEvent app;
  Cache *cache;
  ThrTime time, duration;
  guint32 scope;
  ThrText id;
  gboolean has_flows;
} Visit;

static Slice *
get_slice (const AppTracker *self, guint32 slice)
{
  return (Slice *) self->slices.data + slice;
}

static Group *
get_group (const AppTracker *self, guint32 group)
{
  return (Group *) self->groups.data + group;
}

static ThrText
get_string (const Visit *visit, guint32 string)
{
  return thr_app_store_get_string (visit->source->app, string);
}

static guint32
get_name_id (AppTracker *self, const Visit *visit)
{
  guint32 *cached = &visit->cache->name_ids[visit->app.name + 1];

  if (G_UNLIKELY (*cached == 0))
    *cached = thr_tracker_get_name_id (&self->parent, get_string (visit, visit->app.name)) + 1;
  return *cached - 1;
}

/* Lanes */

static ThrOwner
find_process (const AppTracker *self, const Visit *visit, gint32 task_key)
{
  if (task_key == 0 || task_key == THR_PID_UNKNOWN)
    return thr_owner_for_group (THR_OWNER_SYSTEM, visit->source);
  return thr_owner_for_process (self->parent.trace, visit->source, task_key, visit->event->time);
}

static ThrOwner
find_own_process (const AppTracker *self, const Visit *visit)
{
  return find_process (self, visit, thr_trace_get_entry_task (self->parent.trace, visit->event->entry)->key);
}

/* Those of one owner that have the same @kinship share a lane. */
static Lane *
get_lane (AppTracker *self, const ThrOwner *owner, Lane *parent, const guint32 kinship[3], ThrText name)
{
  const guint64 key[] = { GPOINTER_TO_SIZE (parent), kinship[0], kinship[1], kinship[2] };
  guint32 id = thr_tracker_identify (&self->parent, self->lane_keys, owner,
                                     (ThrText){ (const char *) key, sizeof key });
  Lane lane = { .parent = parent, .n_ancestors = parent != NULL ? parent->n_ancestors + 1 : 0 };

  if (id < self->lanes->len)
    return self->lanes->pdata[id];

  lane.slices = parent != NULL
                    ? thr_tracker_add_child (&self->parent, &thr_app_async_track, parent->slices, name)
                    : thr_tracker_add_slices (&self->parent, &thr_app_async_track, owner, name);
  g_ptr_array_add (self->lanes, g_memdup2 (&lane, sizeof lane));
  return self->lanes->pdata[id];
}

/* A track with no name is called @fallback. NULL if that is none too. */
static Lane *
get_track_lane (AppTracker *self, const Visit *visit, guint32 id, guint32 fallback)
{
  const ThrAppTrack *track = thr_app_store_get_track (visit->source->app, id);
  const ThrAppTrack *above =
      track->parent != THR_APP_NONE ? thr_app_store_get_track (visit->source->app, track->parent) : NULL;
  gboolean is_wide = track->kind != THR_APP_OWN_TRACK,
           is_below_thread = above != NULL && above->kind == THR_APP_THREAD_TRACK;
  guint32 name = track->name != THR_APP_NONE || is_wide ? track->name : fallback;
  guint n_lanes = self->lanes->len;
  Lane *parent = NULL, *lane;
  ThrOwner owner;

  if (visit->cache->lanes[id] != NULL)
    return visit->cache->lanes[id];
  if (above != NULL && above->kind == THR_APP_OWN_TRACK && above->name != THR_APP_NONE)
    parent = get_track_lane (self, visit, track->parent, THR_APP_NONE);

  owner = find_process (self, visit, track->task_key);
  lane = get_lane (self, &owner, parent,
                   (guint32[]){ visit->source->index,
                                track->merge_key != THR_APP_NONE ? ~track->merge_key : name,
                                is_below_thread ? track->parent : NONE },
                   name != THR_APP_NONE ? get_string (visit, name) : THR_TEXT (WIDE_TRACK_NAME));
  if (self->lanes->len > n_lanes && above != NULL && above->child_order != THR_APP_BY_NAME)
    lane->order = above->child_order == THR_APP_BY_RANK ? track->rank : (gint64) visit->event->entry;
  return visit->cache->lanes[id] = lane;
}

static Lane *
add_thread_lane (AppTracker *self, ThrTaskId task)
{
  ThrOwner owner = thr_owner_for_thread (self->parent.trace, task);
  Lane *lane = g_new0 (Lane, 1);

  lane->slices = thr_tracker_add_slices (&self->parent, &thr_app_track, &owner, THR_TEXT (""));
  g_clear_pointer (&lane->slices->name, g_free);
  g_ptr_array_add (self->thread_lanes, lane);
  return lane;
}

static void
lane_free (gpointer data)
{
  g_autofree Lane *lane = data;

  thr_row_finder_clear (&lane->rows);
}

/* A lane comes right after its parent. */
static int
compare_lanes (gconstpointer a, gconstpointer b)
{
  const Lane *left = *(Lane *const *) a, *right = *(Lane *const *) b;
  int by_depth = THR_COMPARE (left->n_ancestors, right->n_ancestors);

  while (left->parent != right->parent || left->n_ancestors != right->n_ancestors)
    if (left->n_ancestors > right->n_ancestors)
      left = left->parent;
    else
      right = right->parent;

  if (left == right)
    return by_depth;
  if (left->order != right->order)
    return THR_COMPARE (left->order, right->order);
  if (strcmp (left->slices->name, right->slices->name) != 0)
    return strcmp (left->slices->name, right->slices->name);
  return THR_COMPARE (left->slices->rank, right->slices->rank);
}

static void
rank_lanes (AppTracker *self)
{
  for (guint i = 0; i < self->lanes->len; i++)
    ((Lane *) self->lanes->pdata[i])->slices->rank = i;
  g_ptr_array_sort (self->lanes, compare_lanes);
  for (guint i = 0; i < self->lanes->len; i++)
    ((Lane *) self->lanes->pdata[i])->slices->rank = i;
}

/* Pairing */

static guint32
add_group (AppTracker *self, Lane *lane)
{
  thr_array_push (&self->groups, Group, &self->parent.store) = (Group){ lane, NONE, NONE };
  return self->groups.length - 1;
}

static guint32 *
find_place (AppTracker *self, guint64 key)
{
  guint32 number = thr_numbering_get (&self->places, key);

  if (G_UNLIKELY (number == self->group_of_place->len))
    g_array_append_vals (self->group_of_place, &(guint32){ NONE }, 1);
  return &g_array_index (self->group_of_place, guint32, number);
}

/* That of the event's track or thread. If it is new, it is only made if @adds. */
static guint32
find_group (AppTracker *self, const Visit *visit, gboolean adds)
{
  ThrTaskId task = thr_trace_get_entry_task_id (self->parent.trace, visit->event->entry);
  guint32 track = visit->app.track;
  guint32 *group =
      find_place (self, track != THR_APP_NONE ? (guint64) (visit->source->index + 1) << 32 | track : task);

  if (G_UNLIKELY (*group == NONE) && adds)
    *group = add_group (self, track != THR_APP_NONE ? get_track_lane (self, visit, track, visit->app.name)
                                                    : add_thread_lane (self, task));
  return *group;
}

/* One that is @ending THR_SLICE_OPEN stays on the group's stack, unless it is whole. */
static guint32
add_slice (AppTracker *self, const Visit *visit, guint32 id, ThrSliceEnding ending)
{
  Group *group = get_group (self, id);
  gboolean is_whole = visit->app.phase == THR_APP_WHOLE;
  Slice slice = { visit->time,
                  ending == THR_SLICE_OPEN
                      ? G_MAXINT64
                      : MIN (visit->time + (is_whole ? visit->duration : 0), THR_TIME_MAX),
                  visit->event->entry,
                  visit->event->entry,
                  get_name_id (self, visit),
                  ending,
                  id,
                  .depth = group->innermost != NONE ? get_slice (self, group->innermost)->depth + 1 : 0,
                  .outer = group->innermost };

  thr_array_push (&self->slices, Slice, &self->parent.store) = slice;
  group->has_whole_slices |= is_whole;
  if (ending == THR_SLICE_OPEN && !is_whole)
    group->innermost = self->slices.length - 1;
  return self->slices.length - 1;
}

/* Ends the open slice that @link leads to, if any, and returns it. */
static guint32
end_slice (AppTracker *self, const Visit *visit, guint32 *link, ThrSliceEnding ending)
{
  guint32 id = *link;
  Slice *slice;

  if (id == NONE)
    return NONE;

  slice = get_slice (self, id);
  slice->end = MAX (visit->time, slice->start);
  slice->end_entry = visit->event->entry;
  slice->ending = ending;
  *link = slice->outer < id ? slice->outer : NONE;
  return id;
}

static guint32
on_track_event (AppTracker *self, const Visit *visit)
{
  ThrAppPhase phase = visit->app.phase;
  gboolean begins = phase != THR_APP_END && phase != THR_APP_LOSS
                    && (phase != THR_APP_STATE || visit->app.name != THR_APP_NONE);
  guint32 group = find_group (self, visit, begins), slice = NONE;

  if (group == NONE)
    return NONE;

  if (phase == THR_APP_END || phase == THR_APP_STATE)
    slice = end_slice (self, visit, &get_group (self, group)->innermost, THR_SLICE_CLOSED);
  while (phase == THR_APP_LOSS
         && end_slice (self, visit, &get_group (self, group)->innermost, THR_SLICE_CUT) != NONE)
    continue;
  if (!begins)
    return slice;
  return add_slice (self, visit, group,
                    phase == THR_APP_INSTANT || (phase == THR_APP_WHOLE && visit->duration >= 0)
                        ? THR_SLICE_CLOSED
                        : THR_SLICE_OPEN);
}

/* It is in the tracker's `scratch`. */
static ThrText
make_id_key (AppTracker *self, const Visit *visit)
{
  const guint32 prefix[] = { visit->source->index, visit->scope };
  GString *key = g_string_truncate (self->parent.scratch, 0);

  thr_string_append (key, (ThrText){ (const char *) prefix, sizeof prefix });
  thr_string_append (key, visit->id);
  return thr_text_from_buffer (key);
}

static guint32
end_async_slice (AppTracker *self, const Visit *visit, Group *group)
{
  guint32 *link = &group->innermost;

  for (guint i = 0; visit->app.name != THR_APP_NONE && *link != NONE
                    && get_slice (self, *link)->name_id != get_name_id (self, visit);
       i++)
    {
      if (i == MAX_TRIED_SLICES)
        return NONE;
      link = &get_slice (self, *link)->outer;
    }
  return end_slice (self, visit, link, THR_SLICE_CLOSED);
}

/* A group lasts while it has open slices, and is in the lane that its first one names. */
static guint32
on_async_event (AppTracker *self, const Visit *visit)
{
  ThrText text = make_id_key (self, visit);
  g_autoptr (GBytes) key = g_bytes_new (text.data, text.length);
  guint32 group = GPOINTER_TO_UINT (g_hash_table_lookup (self->open_ids, key)) - 1, slice;
  gboolean was_open = group != NONE;

  if (visit->app.phase == THR_APP_ASYNC_END && !was_open)
    return NONE;
  if (!was_open)
    {
      ThrOwner owner = find_own_process (self, visit);

      group = add_group (self, get_lane (self, &owner, NULL,
                                         (guint32[]){ visit->source->index, visit->app.name, NONE },
                                         get_string (visit, visit->app.name)));
    }

  if (visit->app.phase == THR_APP_ASYNC_END)
    slice = end_async_slice (self, visit, get_group (self, group));
  else
    slice = add_slice (self, visit, group,
                       visit->app.phase == THR_APP_ASYNC_BEGIN ? THR_SLICE_OPEN : THR_SLICE_CLOSED);

  if (get_group (self, group)->innermost == NONE)
    g_hash_table_remove (self->open_ids, key);
  else if (!was_open)
    g_hash_table_insert (self->open_ids, g_steal_pointer (&key), GUINT_TO_POINTER (group + 1));
  return slice;
}

static guint
hash_bytes (gconstpointer bytes)
{
  return thr_hash_text (
      (ThrText){ g_bytes_get_data ((GBytes *) bytes, NULL), g_bytes_get_size ((GBytes *) bytes) });
}

/* Counters */

static void
add_track_sample (AppTracker *self, const Visit *visit, guint32 id, ThrValue value)
{
  static const ThrCounterKind kinds[] = { THR_COUNTER_PLAIN, THR_COUNTER_DURATION, THR_COUNTER_BYTES };
  ThrCounterBuilder **counter = &visit->cache->counters[id];

  if (*counter == NULL)
    {
      const ThrAppTrack *track = thr_app_store_get_track (visit->source->app, id);
      const guint32 key[] = { NONE, visit->source->index, id };
      ThrOwner owner = find_process (self, visit, track->task_key);
      ThrText name = get_string (visit, track->name != THR_APP_NONE ? track->name : visit->app.name);

      *counter = thr_tracker_get_counter (&self->parent, kinds[track->unit], &owner,
                                          (ThrText){ (const char *) key, sizeof key });
      thr_tracker_name_counter (&self->parent, *counter, name.length > 0 ? name : THR_TEXT ("counter"),
                                thr_tracker_format_numbered (&self->parent, "track", id));
    }
  thr_counter_builder_add (*counter, visit->event->entry, value);
}

static void
add_named_sample (AppTracker *self, const Visit *visit, const ThrAppItem *item)
{
  GString *name = g_string_truncate (self->parent.scratch, 0);
  ThrOwner owner = find_own_process (self, visit);
  ThrCounterBuilder *counter;

  thr_string_append (name, get_string (visit, visit->app.name));
  if (visit->id.data != NULL)
    thr_string_append (g_string_append (name, " id: "), visit->id);
  thr_string_append (g_string_append_c (name, ' '),
                     thr_text_cut (get_string (visit, item->key), THR_MAX_NAME_LENGTH));

  counter = thr_tracker_get_counter (&self->parent, THR_COUNTER_PLAIN, &owner, thr_text_from_buffer (name));
  if (counter->name == NULL)
    counter->name = thr_text_to_printable (thr_text_from_buffer (name));
  thr_counter_builder_add (counter, visit->event->entry, item->value);
}

/* JSON may have any number in a string. */
static ThrValue
parse_number (AppTracker *self, ThrValue value)
{
  ThrJsonToken token;

  if (value.kind != THR_VALUE_STRING)
    return value;
  if (thr_json_scan_whole (value.as_string, &token) && token.kind == THR_JSON_NUMBER)
    return thr_json_token_get_value (&token, self->parent.scratch);
  return (ThrValue){ THR_VALUE_NONE };
}

static void
on_counter (AppTracker *self, const Visit *visit)
{
  ThrText items = visit->app.items;
  ThrAppItem item;

  while (thr_app_items_next (&items, visit->source->app, &item))
    if (item.kind != THR_APP_ARGUMENT
        || (item.value = parse_number (self, item.value)).kind == THR_VALUE_NONE)
      continue;
    else if (visit->app.track == THR_APP_NONE)
      add_named_sample (self, visit, &item);
    else if (thr_text_equal (get_string (visit, item.key), THR_TEXT ("value")))
      add_track_sample (self, visit, visit->app.track, item.value);
}

/* Flows */

typedef struct
{
  guint64 id; /* first, so that the struct can be hashed as that */
  guint32 source, slice;
} FlowSource;

static gboolean
flow_sources_are_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (FlowSource, slice)) == 0;
}

static void
follow_flows (AppTracker *self, const Visit *visit, guint32 slice)
{
  ThrText items = visit->app.items;
  ThrAppItem item;

  while (thr_app_items_next (&items, visit->source->app, &item))
    {
      FlowSource key = { item.value.as_unsigned, visit->source->index, slice };
      const FlowSource *known = item.kind >= THR_APP_FLOW_IN && item.kind != THR_APP_FLOW_OUT
                                    ? g_hash_table_lookup (self->flow_sources, &key)
                                    : NULL;

      if (known != NULL && known->slice != slice)
        thr_array_push (&self->arrows, Arrow, &self->parent.store) = (Arrow){ known->slice, slice };
      if (item.kind == THR_APP_FLOW_OUT || item.kind == THR_APP_FLOW_THROUGH)
        g_hash_table_add (self->flow_sources, g_memdup2 (&key, sizeof key));
      else if (item.kind == THR_APP_FLOW_OVER)
        g_hash_table_remove (self->flow_sources, &key);
    }
}

/* Events */

static Visit
begin_visit (AppTracker *self, const ThrEvent *event)
{
  const ThrSource *source = event->type->source;
  Visit visit = { event,       source, thr_app_record_unpack (event->record), &self->caches[source->index],
                  event->time, -1 };
  ThrText items = visit.app.items;
  ThrAppItem item;

  if (G_UNLIKELY (visit.cache->name_ids == NULL))
    *visit.cache = (Cache){ g_new0 (guint32, thr_string_pool_count (source->app->strings) + 1),
                            g_new0 (Lane *, source->app->tracks->len),
                            g_new0 (ThrCounterBuilder *, source->app->tracks->len) };

  while (thr_app_items_next (&items, source->app, &item))
    if (item.kind == THR_APP_DURATION)
      visit.duration = item.value.as_signed;
    else if (item.kind == THR_APP_ID)
      visit.id = item.value.as_string;
    else if (item.kind == THR_APP_SCOPE)
      visit.scope = (guint32) item.value.as_unsigned;
    else if (item.kind == THR_APP_TRUE_TIME)
      visit.time = MAX (item.value.as_signed + source->time_offset, -THR_TIME_MAX);
    else if (item.kind == THR_APP_SAMPLE)
      add_track_sample (self, &visit, item.key, item.value);
    else
      visit.has_flows |= item.kind >= THR_APP_FLOW_IN;
  return visit;
}

static void
on_event (ThrTracker *tracker, const ThrEvent *event)
{
  AppTracker *self = (AppTracker *) tracker;
  Visit visit = begin_visit (self, event);
  guint32 slice = NONE;

  if (visit.app.phase <= THR_APP_LOSS)
    slice = on_track_event (self, &visit);
  else if (visit.app.phase <= THR_APP_ASYNC_INSTANT)
    slice = on_async_event (self, &visit);
  else if (visit.app.phase <= THR_APP_FLOW_END_AHEAD)
    thr_array_push (&self->flow_events, FlowEvent, &tracker->store) =
        (FlowEvent){ event->entry, thr_string_pool_intern (self->flow_keys, make_id_key (self, &visit)),
                     visit.app.phase };
  else if (visit.app.phase == THR_APP_COUNTER)
    on_counter (self, &visit);

  if (visit.has_flows && slice != NONE)
    follow_flows (self, &visit, slice);
}

/* Rows */

static int
compare_by_nesting (gconstpointer a, gconstpointer b, gpointer tracker)
{
  const Slice *left = get_slice (tracker, *(const guint32 *) a),
              *right = get_slice (tracker, *(const guint32 *) b);

  if (left->group != right->group)
    return THR_COMPARE (left->group, right->group);
  return get_group (tracker, left->group)->has_whole_slices ? THR_COMPARE (right->end, left->end) : 0;
}

/* They are in the order of their starts already. */
static void
put_outer_first (AppTracker *self, guint32 *order)
{
  for (guint32 first = 0, end; first < self->slices.length; first = end)
    {
      gboolean has_whole_slices = FALSE;

      for (end = first;
           end < self->slices.length && get_slice (self, end)->start == get_slice (self, first)->start; end++)
        {
          order[end] = end;
          has_whole_slices |= get_group (self, get_slice (self, end)->group)->has_whole_slices;
        }
      if (end - first > 1 && has_whole_slices)
        thr_sort_stable (order + first, end - first, sizeof *order, compare_by_nesting, self);
    }
}

static gboolean
shares_lane (const Group *group)
{
  return group->lane->slices->class == &thr_app_async_track;
}

static void
nest_slice (AppTracker *self, Slice *slice, ThrArray *nests)
{
  Group *group = get_group (self, slice->group);
  Nest *nest;

  if (group->has_whole_slices)
    slice->depth = thr_row_finder_nest (&group->rows, slice->start, slice->end);
  if (!shares_lane (group))
    return;

  if (group->nest == NONE || (slice->depth == 0 && slice->start >= ((Nest *) nests->data)[group->nest].end))
    {
      thr_array_push (nests, Nest, &self->parent.store) = (Nest){ slice->end, 0, NONE };
      group->nest = nests->length - 1;
    }
  nest = (Nest *) nests->data + group->nest;
  nest->end = MAX (nest->end, slice->end);
  nest->height = MAX (nest->height, slice->depth + 1);
  slice->nest = group->nest;
}

static void
place_slice (AppTracker *self, Slice *slice, Nest *nests)
{
  const Group *group = get_group (self, slice->group);
  guint32 row = slice->depth;

  if (shares_lane (group))
    {
      Nest *nest = &nests[slice->nest];

      if (nest->first_row == NONE)
        nest->first_row = thr_row_finder_fit (&group->lane->rows, slice->start, nest->end, nest->height);
      row += nest->first_row;
    }
  thr_slice_builder_add (group->lane->slices, row,
                         &(ThrSlice){ NULL, slice->name_id, slice->start,
                                      slice->ending == THR_SLICE_OPEN ? slice->start : slice->end,
                                      slice->ending, slice->start_entry, slice->end_entry, slice->depth });
  slice->row = row;
  slice->index = thr_slice_builder_get_handle (group->lane->slices, row).index;
}

static ThrSliceHandle
get_handle (const AppTracker *self, guint32 id)
{
  const Slice *slice = get_slice (self, id);

  return (ThrSliceHandle){ get_group (self, slice->group)->lane->slices, slice->row, slice->index };
}

static void
finish (ThrTracker *tracker)
{
  AppTracker *self = (AppTracker *) tracker;
  guint32 *order = thr_store_alloc (&tracker->store, (self->slices.length + (gsize) 1) * sizeof *order);
  ThrArray nests = { 0 };

  if (thr_store_check (&tracker->store, NULL))
    {
      put_outer_first (self, order);
      for (guint32 i = 0; i < self->slices.length; i++)
        nest_slice (self, get_slice (self, order[i]), &nests);
    }
  for (guint32 i = 0;
       i < self->slices.length && (i % CHECK_STEP != 0 || thr_store_check (&tracker->store, NULL)); i++)
    place_slice (self, get_slice (self, order[i]), nests.data);
  for (guint32 i = 0, n_arrows = thr_store_check (&tracker->store, NULL) ? self->arrows.length : 0;
       i < n_arrows; i++)
    thr_tracker_add_flow (tracker, get_handle (self, ((Arrow *) self->arrows.data)[i].from),
                          get_handle (self, ((Arrow *) self->arrows.data)[i].to));
  rank_lanes (self);
  thr_stored_free (nests.data);
  thr_stored_free (order);
}

/* Flow events */

/* A slice covers its start, even if it is an instant, and its end only if no other slice does. With
 * @is_ahead, the first that starts at @time or later. */
static ThrSliceRef
bind (const ThrSliceTrack *track, ThrTime time, gboolean is_ahead)
{
  ThrSliceRef covering = { NULL }, ending = { NULL }, next = { NULL };

  for (guint32 row = 0, n_free = 0; track != NULL && row < track->n_rows && n_free < MAX_FREE_ROWS; row++)
    {
      ThrSliceRef ahead = { track, row, thr_slice_track_count_before (track, row, time, 0) };
      ThrSliceRef last = { track, row, thr_slice_track_count_before (track, row, time + 1, ahead.index) - 1 };
      ThrSlice slice = last.index != NONE ? thr_slice_ref_get (last)
                                          : (ThrSlice){ .start = G_MININT64, .end = G_MININT64 };

      if (ahead.index < track->rows[row].length
          && (next.track == NULL || thr_slice_ref_get (ahead).start < thr_slice_ref_get (next).start))
        next = ahead;
      if (slice.start == time || slice.end > time)
        covering = last;
      else if (slice.end == time)
        ending = last;
      n_free = slice.end >= time ? 0 : n_free + 1;
    }
  return is_ahead ? next : covering.track != NULL ? covering : ending;
}

static void
bind_flow_events (AppTracker *self, GArray *flows)
{
  const ThrTrace *trace = self->parent.trace;
  g_autofree ThrSliceRef *sources = g_new0 (ThrSliceRef, thr_string_pool_count (self->flow_keys));

  for (guint32 i = 0; i < self->flow_events.length; i++)
    {
      const FlowEvent *event = (FlowEvent *) self->flow_events.data + i;
      guint32 group = *find_place (self, thr_trace_get_entry_task_id (trace, event->entry));
      ThrSliceRef slice =
          bind (group != NONE ? get_group (self, group)->lane->slices->track : NULL,
                thr_trace_get_entry_time (trace, event->entry), event->phase == THR_APP_FLOW_END_AHEAD);
      ThrSliceRef *source = &sources[event->flow];

      if (event->phase != THR_APP_FLOW_START && (source->track == NULL || slice.track == NULL))
        continue;
      if (event->phase != THR_APP_FLOW_START && !thr_slice_ref_equal (*source, slice))
        g_array_append_vals (flows, &(ThrFlow){ *source, slice }, 1);
      if (event->phase <= THR_APP_FLOW_STEP)
        *source = slice;
    }
}

static void
link_and_free (ThrTracker *tracker, GArray *flows)
{
  AppTracker *self = (AppTracker *) tracker;

  if (thr_store_check (&tracker->store, NULL))
    bind_flow_events (self, flows);

  for (guint i = 0; i < tracker->trace->sources->len; i++)
    {
      g_free (self->caches[i].name_ids);
      g_free (self->caches[i].lanes);
      g_free (self->caches[i].counters);
    }
  for (guint32 i = 0; i < self->groups.length; i++)
    thr_row_finder_clear (&get_group (self, i)->rows);
  g_free (self->caches);
  thr_stored_free (self->slices.data);
  thr_stored_free (self->groups.data);
  thr_stored_free (self->arrows.data);
  thr_stored_free (self->flow_events.data);
  thr_numbering_clear (&self->places);
  g_array_unref (self->group_of_place);
  g_hash_table_unref (self->open_ids);
  g_hash_table_unref (self->flow_sources);
  thr_string_pool_unref (self->lane_keys);
  thr_string_pool_unref (self->flow_keys);
  g_ptr_array_unref (self->lanes);
  g_ptr_array_unref (self->thread_lanes);
}

static void
start (ThrTracker *tracker)
{
  AppTracker *self = (AppTracker *) tracker;

  self->caches = g_new0 (Cache, tracker->trace->sources->len);
  thr_numbering_init (&self->places);
  self->group_of_place = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->open_ids = g_hash_table_new_full (hash_bytes, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  self->flow_sources = g_hash_table_new_full (thr_int64_hash, flow_sources_are_equal, g_free, NULL);
  self->lane_keys = thr_string_pool_new ();
  self->flow_keys = thr_string_pool_new ();
  self->lanes = g_ptr_array_new_with_free_func (lane_free);
  self->thread_lanes = g_ptr_array_new_with_free_func (lane_free);
}

static const ThrSubscription subscriptions[] = {
  { "*", on_event, { "phase" }, .is_of_apps = TRUE },
  { NULL },
};

const ThrTrackerClass thr_app_tracker = {
  THR_TRACKS_MARKERS, subscriptions, sizeof (AppTracker), start, finish, link_and_free
};
