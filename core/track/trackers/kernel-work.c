/* Slices of what the kernel does between two events: block requests for each device, and for each thread
 * its work items, its reclaiming of memory, and its waits for locks. */

#include "core/track/async-slices.h"

typedef struct
{
  ThrTracker parent;
  ThrAsyncSlices *requests;
} KernelWorkTracker;

/* Block requests */

enum
{
  FIELD_DEVICE,
  FIELD_SECTOR,
  FIELD_LENGTH,
  FIELD_OPERATION,
};

static ThrAsyncTrack *
get_device_track (ThrTracker *self, const ThrEvent *event)
{
  ThrOwner owner = thr_owner_for_group (THR_OWNER_DEVICES, event->type->source);
  guint32 device = thr_event_get_int (event, FIELD_DEVICE, 0);

  g_string_printf (self->scratch, "block %u,%u", THR_DEVICE_MAJOR (device), THR_DEVICE_MINOR (device));
  return thr_async_slices_get_track (((KernelWorkTracker *) self)->requests, &owner,
                                     thr_text_from_buffer (self->scratch));
}

/* A request with no data, such as a flush, may be issued and completed with different sectors. */
static gint64
get_cookie (const ThrEvent *event)
{
  return thr_event_get_int (event, FIELD_LENGTH, 0) > 0 ? thr_event_get_int (event, FIELD_SECTOR, 0) : -1;
}

/* An F may come first, for a flush before the operation. */
static const char *
name_operation (ThrText letters)
{
  switch (letters.length > 0 ? letters.data[letters.length > 1 && letters.data[0] == 'F'] : '\0')
    {
    case 'R':
      return "read";
    case 'W':
      return "write";
    case 'D':
      return "discard";
    case 'F':
      return "flush";
    default:
      return "request";
    }
}

static void
on_issue (ThrTracker *self, const ThrEvent *event)
{
  const char *name = name_operation (thr_record_get_string (event->record, event->fields[FIELD_OPERATION]));

  thr_async_track_start (get_device_track (self, event), get_cookie (event), thr_text_from_string (name),
                         event->entry);
}

static void
on_complete (ThrTracker *self, const ThrEvent *event)
{
  thr_async_track_end (get_device_track (self, event), get_cookie (event), event->entry);
}

/* Slices of threads */

static void
begin (ThrTracker *self, const ThrEvent *event, const ThrTrackClass *class, ThrText name)
{
  thr_slice_builder_push (thr_tracker_get_slices (self, class, event->entry),
                          thr_tracker_get_name_id (self, name), event->entry);
}

static void
end (ThrTracker *self, const ThrEvent *event, const ThrTrackClass *class)
{
  thr_slice_builder_pop (thr_tracker_get_slices (self, class, event->entry), event->entry);
}

/* For what does not nest: if the last is still open, its end was not recorded. */
static void
begin_alone (ThrTracker *self, const ThrEvent *event, const ThrTrackClass *class, ThrText name)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, class, event->entry);

  thr_slice_builder_cut (slices, 0, slices->last_entry);
  begin (self, event, class, name);
}

static void
on_work_start (ThrTracker *self, const ThrEvent *event)
{
  begin_alone (self, event, &thr_work_track,
               thr_record_get_symbol (event->record, event->fields[0], self->scratch));
}

static void
on_work_end (ThrTracker *self, const ThrEvent *event)
{
  end (self, event, &thr_work_track);
}

static void
on_reclaim_begin (ThrTracker *self, const ThrEvent *event)
{
  begin_alone (self, event, &thr_reclaim_track,
               thr_text_from_string (strstr (event->type->name, "memcg") != NULL        ? "cgroup reclaim"
                                     : strstr (event->type->name, "compaction") != NULL ? "compaction"
                                                                                        : "direct reclaim"));
}

static void
on_reclaim_end (ThrTracker *self, const ThrEvent *event)
{
  end (self, event, &thr_reclaim_track);
}

/* The kernel's LCB_F_* bits. */
enum
{
  LOCK_SPIN = 1 << 0,
  LOCK_READ = 1 << 1,
  LOCK_WRITE = 1 << 2,
  LOCK_RT = 1 << 3,
  LOCK_PERCPU = 1 << 4,
  LOCK_MUTEX = 1 << 5,
};

static const char *
name_lock (gint64 flags)
{
  if (flags & LOCK_MUTEX)
    return "mutex";
  if (flags & LOCK_RT)
    return "rt_mutex";
  if (flags & LOCK_PERCPU)
    return "percpu rwsem";
  if (flags & (LOCK_READ | LOCK_WRITE))
    return flags & LOCK_SPIN ? "rwlock" : "rwsem";
  return flags & LOCK_SPIN ? "spinlock" : "lock";
}

/* An interrupt's contention is not that of the thread which it interrupts. */
static gboolean
is_of_thread (const ThrEvent *event)
{
  ThrContext context = thr_record_get_context (event->record);

  return context == THR_CONTEXT_TASK || context == THR_CONTEXT_UNKNOWN;
}

/* A mutex begins again each time that it goes from spinning to sleeping or back, but ends only once. While
 * it waits for any lock, a thread may also contend for the spinlock that guards it. */
static void
on_contention_begin (ThrTracker *self, const ThrEvent *event)
{
  ThrText name = thr_text_from_string (name_lock (thr_event_get_int (event, 0, 0)));
  ThrSliceBuilder *slices;

  if (!is_of_thread (event))
    return;

  slices = thr_tracker_get_slices (self, &thr_lock_track, event->entry);
  for (guint32 depth = 0; depth < thr_slice_builder_get_depth (slices); depth++)
    if (thr_slice_builder_get_last (slices, depth)->name_id == thr_tracker_get_name_id (self, name))
      return;
  begin (self, event, &thr_lock_track, name);
}

static void
on_contention_end (ThrTracker *self, const ThrEvent *event)
{
  if (is_of_thread (event))
    end (self, event, &thr_lock_track);
}

static void
start (ThrTracker *self)
{
  ((KernelWorkTracker *) self)->requests = thr_async_slices_new (self, &thr_block_track);
}

static void
finish (ThrTracker *self)
{
  thr_async_slices_finish (((KernelWorkTracker *) self)->requests);
}

static const ThrSubscription subscriptions[] = {
  { "block_rq_issue", on_issue, { "dev", "sector", "nr_sector", "rwbs" }, "dev" },
  { "block_rq_complete", on_complete, { "dev", "sector", "nr_sector" }, "dev" },
  { "workqueue_execute_start", on_work_start, { "function" } },
  { "workqueue_execute_end", on_work_end },
  { "mm_vmscan_direct_reclaim_begin", on_reclaim_begin },
  { "mm_vmscan_direct_reclaim_end", on_reclaim_end },
  { "mm_vmscan_memcg_reclaim_begin", on_reclaim_begin },
  { "mm_vmscan_memcg_reclaim_end", on_reclaim_end },
  { "mm_compaction_begin", on_reclaim_begin },
  { "mm_compaction_end", on_reclaim_end },
  { "contention_begin", on_contention_begin, { "flags" } },
  { "contention_end", on_contention_end, { "ret" } },
  { NULL },
};

const ThrTrackerClass thr_kernel_work_tracker = { THR_TRACKS_KERNEL_WORK, subscriptions,
                                                  sizeof (KernelWorkTracker), start, finish };
