/* Looks at the slices that a sleep is in, the thread's last events, the stack that follows its switch, and
 * the events just before its wake-up. */

#include "core/analysis/explain/reason.h"

#include <glib/gi18n.h>

/* Of one CPU's events. A timer tick alone may put a dozen between a request and its sleep. */
#define MAX_EVENTS_BEFORE_SLEEP 40
#define MAX_EVENTS_AROUND_WAKE 4

typedef struct
{
  const ThrTracks *tracks;
  ThrRecordReader *reader;
  ThrTaskId task;
  ThrThreadSpan span;
  ThrReason reason;
  gboolean has_passed_scheduler; /* in the stack */
} Search;

static const char *
get_event_name (const Search *self, ThrEntryId entry)
{
  return thr_trace_get_entry_type (self->tracks->trace, entry)->name;
}

static ThrValue
read_field (const Search *self, ThrEntryId entry, const char *name)
{
  const ThrRecord *record = thr_record_reader_read (self->reader, entry);

  return thr_record_get_value (record, thr_event_type_find_field (record->type, name));
}

static guint64
read_number (const Search *self, ThrEntryId entry, const char *name)
{
  ThrValue value = read_field (self, entry, name);

  if (value.kind == THR_VALUE_ARRAY && value.as_array.length > 0)
    value = thr_value_get_element (&value, 0);
  return thr_value_is_integer (&value) ? value.as_unsigned : 0;
}

/* The outermost of @class that the sleep is in. Its `name` is NULL if there is none. */
static ThrSlice
find_slice (const Search *self, const ThrTrackClass *class)
{
  const ThrSliceTrack *track = thr_tracks_find_thread_slices (self->tracks, self->task, class);
  guint32 n_started =
      track != NULL ? thr_slice_track_count_before_entry (track, 0, self->span.start_entry, 0) : 0;
  ThrSlice slice = n_started > 0 ? thr_slice_track_get (track, 0, n_started - 1) : (ThrSlice){ NULL };

  return slice.name != NULL && slice.end > self->span.start ? slice : (ThrSlice){ NULL };
}

static void
look_at_syscall (Search *self)
{
  ThrSlice call = find_slice (self, &thr_syscall_track);

  self->reason.syscall = call.name;
  self->reason.is_futex = call.name != NULL && g_str_has_prefix (call.name, "futex");
  if (self->reason.is_futex && !g_str_equal (call.name, "futex_waitv"))
    self->reason.futex =
        read_number (self, call.start_entry, "uaddr") | read_number (self, call.start_entry, "args");
}

static void
look_at_android_slices (Search *self)
{
  const char *const prefix = "Lock contention on ";
  ThrSliceRef code = thr_tracks_find_code_around (self->tracks, self->task, self->span.start, self->span.end);
  ThrSliceRef binder = thr_slice_track_find_around (
      thr_tracks_find_thread_slices (self->tracks, self->task, &thr_binder_track), self->span.start,
      self->span.end);

  if (code.track != NULL && g_str_has_prefix (thr_slice_ref_get (code).name, prefix))
    self->reason.app_lock = thr_slice_ref_get (code).name + strlen (prefix);
  self->reason.is_binder_call =
      binder.track != NULL && g_str_equal (thr_slice_ref_get (binder).name, THR_BINDER_CALL);
}

static void
take_request (Search *self, ThrEntryId entry)
{
  ThrValue device = read_field (self, entry, "dev");

  self->reason.is_block_io = TRUE;
  if (!thr_value_is_integer (&device))
    return;

  self->reason.request = entry;
  self->reason.device = device.as_unsigned;
  self->reason.sector = read_number (self, entry, "sector");
}

static gboolean
has_any_prefix (ThrText text, const char *const *prefixes)
{
  for (; *prefixes != NULL; prefixes++)
    if (thr_text_has_prefix (text, thr_text_from_string (*prefixes)))
      return TRUE;
  return FALSE;
}

static void
take_frame (Search *self, ThrText function)
{
  g_autofree char *name =
      thr_text_to_printable ((ThrText){ function.data, MIN (function.length, THR_MAX_FRAME_SIZE) });

  name[strcspn (name, "+.")] = '\0';
  if (strlen (name) < THR_MAX_FRAME_SIZE)
    g_strlcpy (self->reason.frame, name, THR_MAX_FRAME_SIZE);
}

/* A stack begins with the tracer's functions, then the scheduler's, then those that wait for anything. */
static void
look_at_frame (ThrText function, gboolean in_kernel, gpointer data)
{
  static const char *const scheduler[] = { "__schedule",       "schedule",          "io_schedule",
                                           "preempt_schedule", "rt_mutex_schedule", NULL };
  static const char *const waiting[] = { "__wait_for_common",
                                         "wait_for_com",
                                         "do_wait_for_common",
                                         "bit_wait",
                                         "__wait_on_bit",
                                         "out_of_line_wait_on_bit",
                                         "usleep_range",
                                         "msleep",
                                         "0x",
                                         NULL };
  Search *self = data;

  if (self->reason.frame[0] != '\0')
    return;
  if (has_any_prefix (function, scheduler))
    {
      self->has_passed_scheduler = TRUE;
      self->reason.is_block_io |= thr_text_has_prefix (function, THR_TEXT ("io_schedule"));
    }
  else if (self->has_passed_scheduler && !has_any_prefix (function, waiting))
    take_frame (self, function);
}

static void
look_at_stack (Search *self)
{
  ThrEntryId next = thr_trace_find_neighbour (self->tracks->trace, self->span.start_entry, 1);

  if (next != THR_ENTRY_NONE && g_str_equal (get_event_name (self, next), "kernel_stack"))
    thr_record_foreach_frame (thr_record_reader_read (self->reader, next), look_at_frame, self);
}

/* Android's kernels log why a thread was blocked as they wake it. */
static void
look_after_wake (Search *self)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrEntryId entry = self->reason.waker.entry;

  for (guint i = 0;
       i < MAX_EVENTS_AROUND_WAKE && (entry = thr_trace_find_neighbour (trace, entry, 1)) != THR_ENTRY_NONE;
       i++)
    if (g_str_equal (get_event_name (self, entry), "sched_blocked_reason")
        && read_number (self, entry, "pid") == (guint64) trace->tasks[self->task].pid)
      {
        g_autoptr (GString) scratch = g_string_new (NULL);
        const ThrRecord *record;
        ThrText caller;

        self->reason.is_block_io |=
            (read_number (self, entry, "io_wait") | read_number (self, entry, "iowait")) != 0;
        record = thr_record_reader_read (self->reader, entry);
        caller = thr_record_get_symbol (record, thr_event_type_find_field (record->type, "caller"), scratch);
        if (self->reason.frame[0] == '\0' && caller.length > 0 && !g_ascii_isdigit (caller.data[0]))
          take_frame (self, caller);
        return;
      }
}

/* It stops at the edge of any handler, so that what it finds is of the same one. */
static void
look_before_wake (Search *self)
{
  const ThrTrace *trace = self->tracks->trace;
  ThrEntryId entry = self->reason.waker.entry;

  for (guint i = 0;
       i < MAX_EVENTS_AROUND_WAKE && (entry = thr_trace_find_neighbour (trace, entry, -1)) != THR_ENTRY_NONE;
       i++)
    {
      const char *name = get_event_name (self, entry);

      if (g_str_equal (name, "block_rq_complete") || g_str_equal (name, "block_bio_complete"))
        take_request (self, entry);
      else if (g_str_has_suffix (name, "timer_expire_entry"))
        self->reason.is_timer |= self->reason.waker.context != THR_CONTEXT_TASK;
      else if (!g_str_has_suffix (name, "_entry") && !g_str_has_suffix (name, "_exit")
               && !g_str_has_prefix (name, "sys_")
               && thr_trace_get_entry_type (trace, entry)->role != THR_ROLE_SWITCH)
        continue;
      return;
    }
}

static void
look_at_waker (Search *self)
{
  static const char *const handlers[] = { "local_timer", "arch_timer", "arch_mem_timer",
                                          "TIMER",       "HRTIMER",    NULL };
  const ThrCounter *delays =
      thr_tracks_find_thread_counter (self->tracks, self->task, THR_COUNTER_TIMER_DELAY);
  ThrReason *reason = &self->reason;
  guint32 sample = thr_counter_find_entry (delays, reason->waker.entry);

  if (sample != THR_SAMPLE_NONE)
    reason->timer_delay = thr_counter_get_value (delays, sample).as_signed;
  reason->is_timer = sample != THR_SAMPLE_NONE
                     || (reason->waker.handler != NULL && g_strv_contains (handlers, reason->waker.handler))
                     || (reason->waker.context != THR_CONTEXT_TASK && reason->syscall != NULL
                         && strstr (reason->syscall, "nanosleep") != NULL);

  look_before_wake (self);
  if (self->span.state == THR_THREAD_BLOCKED)
    look_after_wake (self);
}

/* For a blocked thread: what it had asked for in this run and this system call, before the entry @end. */
static void
look_before_sleep (Search *self, ThrEntryId end)
{
  static const char *const requests[] = { "block_bio_queue", "block_rq_insert", "block_rq_issue", NULL };
  const ThrTrace *trace = self->tracks->trace;
  ThrReason *reason = &self->reason;
  gboolean may_be_io =
      reason->is_block_io || (reason->lock == NULL && reason->waker.context != THR_CONTEXT_TASK);
  gboolean may_be_mmap_lock = TRUE;

  for (guint i = 0;
       i < MAX_EVENTS_BEFORE_SLEEP && (end = thr_trace_find_neighbour (trace, end, -1)) != THR_ENTRY_NONE;
       i++)
    {
      const char *name = get_event_name (self, end);

      if (thr_trace_get_entry_task_id (trace, end) != self->task || g_str_has_prefix (name, "sys_"))
        return;
      may_be_mmap_lock &= !g_str_equal (name, "mmap_lock_acquire_returned");
      if (may_be_mmap_lock && g_str_equal (name, "mmap_lock_start_locking")
          && thr_trace_has_event (trace, trace->tasks[self->task].source, "mmap_lock_acquire_returned"))
        {
          reason->lock = "mmap_lock";
          return;
        }
      if (may_be_io && reason->request == THR_ENTRY_NONE && g_strv_contains (requests, name))
        take_request (self, end);
    }
}

ThrReason
thr_reason_find (const ThrTracks *tracks, ThrRecordReader *reader, ThrTaskId task, guint32 span)
{
  Search search = { tracks,
                    reader,
                    task,
                    thr_thread_states_get (tracks->states, task, span),
                    { thr_waker_find (tracks, thr_thread_states_find_wake (tracks->states, task, span)),
                      .request = THR_ENTRY_NONE, .timer_delay = -1 } };
  ThrSlice lock = find_slice (&search, &thr_lock_track);

  search.reason.lock = lock.name;
  search.reason.reclaim = find_slice (&search, &thr_reclaim_track).name;
  look_at_syscall (&search);
  look_at_android_slices (&search);
  look_at_stack (&search);
  if (search.reason.waker.entry != THR_ENTRY_NONE)
    look_at_waker (&search);
  if (search.span.state == THR_THREAD_BLOCKED)
    look_before_sleep (&search, lock.name != NULL ? lock.start_entry : search.span.start_entry);

  /* A lock's holder may well release it as its own request completes, and a timer may drive a device. */
  search.reason.is_block_io &= search.reason.lock == NULL;
  search.reason.is_timer &= !search.reason.is_block_io;
  return search.reason;
}

/* Translators: each phrase from here on follows “waited”, as in “audio waited on a futex”. */
static char *
format_object (const ThrReason *self, const ThrTrace *trace)
{
  if (self->is_block_io && self->request != THR_ENTRY_NONE)
    return g_strdup_printf (_ ("for block I/O on device %u,%u at sector %llu"),
                            THR_DEVICE_MAJOR (self->device), THR_DEVICE_MINOR (self->device),
                            (unsigned long long) self->sector);
  if (self->is_block_io)
    return g_strdup (_ ("for block I/O"));
  if (self->lock != NULL)
    return g_strdup_printf (_ ("for a kernel lock (%s)"), self->lock);
  if (self->app_lock != NULL)
    {
      g_autofree char *name = g_strndup (self->app_lock, strcspn (self->app_lock, "("));

      return g_strdup_printf (_ ("for a lock (%s)"), g_strchomp (name));
    }
  if (self->is_binder_call)
    return g_strdup (_ ("for a binder call"));
  if (self->is_timer)
    return g_strdup (_ ("for a timer"));
  if (self->is_futex)
    return self->futex != 0 ? g_strdup_printf (_ ("on the futex 0x%llx"), (unsigned long long) self->futex)
                            : g_strdup (_ ("on a futex"));
  if (self->waker.entry != THR_ENTRY_NONE && self->waker.context != THR_CONTEXT_TASK)
    {
      g_autofree char *waker = thr_waker_format (&self->waker, trace);

      return g_strdup_printf (C_ ("waited", "for %s"), waker);
    }
  return NULL;
}

char *
thr_reason_format (const ThrReason *self, const ThrTrace *trace)
{
  g_autofree char *object = format_object (self, trace);
  gboolean needs_frame = self->frame[0] != '\0' && (object == NULL || self->syscall == NULL);
  const char *outer = self->reclaim != NULL               ? self->reclaim
                      : self->is_futex && !self->is_timer ? NULL
                                                          : self->syscall;
  g_autofree char *function = outer != NULL && needs_frame ? g_strdup_printf ("%s (%s)", outer, self->frame)
                                                           : g_strdup (needs_frame ? self->frame : outer);

  if (function == NULL)
    return g_steal_pointer (&object);
  if (object == NULL)
    /* Translators: after “waited”; %s is a function. */
    return g_strdup_printf (C_ ("waited", "in %s"), function);
  /* Translators: as in “for a timer in nanosleep”. */
  return g_strdup_printf (C_ ("waited", "%s in %s"), object, function);
}
