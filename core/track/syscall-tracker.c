/* Turns system calls into slices of their thread. A call can be recorded twice, in either
 * order: by name as sys_enter_X, and by number as sys_enter. The named events win. */

#include "core/track/syscall-abi.h"
#include "core/track/tracker.h"

enum
{
  FIELD_NUMBER,
  FIELD_ARGUMENTS,
};

typedef enum
{
  FORM_RAW = 1 << 0,
  FORM_NAMED = 1 << 1,
} Form;

/* A thread's last call. */
typedef struct
{
  gint64 number;
  guint8 entered; /* the Forms in which it has */
  guint8 exited;
} Call;

/* A call that was named before its program had shown its width. */
typedef struct
{
  ThrSliceBuilder *slices;
  ThrEntryId entry;
  ThrProgramId program;
  gint64 number;
} EarlyCall;

typedef struct
{
  ThrTracker parent;
  Call *calls; /* by slot */
  ThrSyscallAbis *abis;
  GArray *early_calls; /* EarlyCall */
} SyscallTracker;

static Call *
get_call (ThrTracker *self, const ThrEvent *event)
{
  return &((SyscallTracker *) self)->calls[thr_tracker_get_slot (self, event->entry)];
}

static ThrSyscallAbis *
get_abis (ThrTracker *self)
{
  return ((SyscallTracker *) self)->abis;
}

static guint32
get_raw_name_id (ThrTracker *self, ThrProgramId program, gint64 number)
{
  const char *name = thr_syscall_abis_get_name (get_abis (self), program, number);

  return thr_tracker_get_name_id (self, name != NULL ? thr_text_from_string (name)
                                                     : thr_tracker_format_numbered (self, "syscall", number));
}

static guint32
get_own_name_id (ThrTracker *self, const ThrEvent *event, const char *prefix)
{
  return thr_tracker_get_name_id (self, thr_text_from_string (event->type->name + strlen (prefix)));
}

static gboolean
is_twin (const Call *call, Form form, gint64 number)
{
  return !(call->entered & form)
         && (call->number == number || call->number == THR_NUMBER_UNKNOWN || number == THR_NUMBER_UNKNOWN);
}

/* Returns FALSE if the event is the twin of the open call, and so begins none. */
static gboolean
begin_call (ThrTracker *self, ThrSliceBuilder *slices, const ThrEvent *event, Form form, gint64 number)
{
  Call *call = get_call (self, event);

  if (thr_slice_builder_get_depth (slices) > 0 && is_twin (call, form, number))
    {
      call->entered |= form;
      return FALSE;
    }

  *call = (Call){ .number = number, .entered = form };
  thr_slice_builder_cut (slices, 0, slices->last_entry);
  return TRUE;
}

static void
on_raw_enter (ThrTracker *self, const ThrEvent *event)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, THR_SLICE_SYSCALL, event->entry);
  gint64 number = thr_event_get_int (event, FIELD_NUMBER, THR_NUMBER_UNKNOWN);
  ThrProgramId program =
      thr_syscall_abis_note_enter (get_abis (self), event->record, number, event->fields[FIELD_ARGUMENTS]);
  EarlyCall call = { slices, event->entry, program, number };

  if (!begin_call (self, slices, event, FORM_RAW, number))
    return;

  thr_slice_builder_push (slices, get_raw_name_id (self, program, number), event->entry);
  if (!thr_syscall_abis_is_settled (get_abis (self), program))
    g_array_append_val (((SyscallTracker *) self)->early_calls, call);
}

static void
on_named_enter (ThrTracker *self, const ThrEvent *event)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, THR_SLICE_SYSCALL, event->entry);
  guint32 name_id = get_own_name_id (self, event, "sys_enter_");

  thr_syscall_abis_note_named_enter (get_abis (self), event->entry);
  if (begin_call (self, slices, event, FORM_NAMED,
                  thr_event_get_int (event, FIELD_NUMBER, THR_NUMBER_UNKNOWN)))
    thr_slice_builder_push (slices, name_id, event->entry);
  else
    thr_slice_builder_restart (slices, 0, name_id, event->entry);
}

/* Its number does not tell which call ends: after rt_sigreturn it is -1. */
static void
on_raw_exit (ThrTracker *self, const ThrEvent *event)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, THR_SLICE_SYSCALL, event->entry);
  Call *call = get_call (self, event);

  thr_syscall_abis_note_exit (get_abis (self), event->entry);
  if (thr_slice_builder_get_depth (slices) == 0)
    *call = (Call){ 0 };
  call->exited |= FORM_RAW;
  thr_slice_builder_pop (slices, event->entry);
}

static void
on_named_exit (ThrTracker *self, const ThrEvent *event)
{
  ThrSliceBuilder *slices = thr_tracker_get_slices (self, THR_SLICE_SYSCALL, event->entry);
  Call *call = get_call (self, event);

  if (!(call->entered & FORM_NAMED))
    thr_slice_builder_pop (slices, event->entry);
  else if (thr_slice_builder_get_last (slices, 0)->name_id != get_own_name_id (self, event, "sys_exit_"))
    thr_slice_builder_cut (slices, 0, slices->last_entry);
  else if (call->exited == FORM_RAW)
    thr_slice_builder_close (slices, 0, THR_SLICE_CLOSED, event->entry);
  else
    thr_slice_builder_pop (slices, event->entry);

  *call = (Call){ 0 };
}

static void
on_birth (ThrTracker *self, const ThrEvent *event)
{
  thr_syscall_abis_note_birth (get_abis (self), event->entry);
}

static void
on_exec (ThrTracker *self, const ThrEvent *event)
{
  thr_syscall_abis_note_exec (get_abis (self), event->entry);
}

static void
start (ThrTracker *tracker)
{
  SyscallTracker *self = (SyscallTracker *) tracker;

  self->calls = g_new0 (Call, thr_tracker_count_slots (tracker));
  self->abis = thr_syscall_abis_new (tracker->trace);
  self->early_calls = g_array_new (FALSE, FALSE, sizeof (EarlyCall));
}

static void
finish (ThrTracker *tracker)
{
  SyscallTracker *self = (SyscallTracker *) tracker;

  for (guint i = 0; i < self->early_calls->len; i++)
    {
      const EarlyCall *call = &g_array_index (self->early_calls, EarlyCall, i);

      thr_slice_builder_rename (call->slices, 0, call->entry,
                                get_raw_name_id (tracker, call->program, call->number));
    }

  g_free (self->calls);
  thr_syscall_abis_free (self->abis);
  g_array_unref (self->early_calls);
}

static const ThrSubscription subscriptions[] = {
  { "sys_enter", on_raw_enter, { "id", "args" } },
  { "sys_exit", on_raw_exit },
  { "sys_enter_*", on_named_enter, { "__syscall_nr" } },
  { "sys_exit_*", on_named_exit },
  { "task_newtask", on_birth },
  { "sched_process_fork", on_birth },
  { "sched_process_exec", on_exec },
  { NULL },
};

const ThrTrackerClass thr_syscall_tracker = { THR_TRACKS_SYSCALLS, subscriptions, sizeof (SyscallTracker),
                                              start, finish };
