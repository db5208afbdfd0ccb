/* A kind of event, and the fields that its events have. */

#pragma once

#include "core/model/ids.h"

typedef enum
{
  THR_FIELD_INTEGER,
  THR_FIELD_ADDRESS, /* an integer that is best shown in hex, or as a symbol */
  THR_FIELD_STRING,
  THR_FIELD_ARRAY,
  THR_FIELD_ANY, /* each event decides, as in text formats */
} ThrFieldKind;

/* Where a field is in its record. Fields in the kernel's binary layouts are read
 * here, without a call into the importer. */
typedef enum
{
  THR_STORAGE_SOURCE,   /* ask ThrSourceClass.get_value */
  THR_STORAGE_FIXED,    /* `size` bytes at `offset`, or as many as the record has */
  THR_STORAGE_REST,     /* from `offset` to the end of the record */
  THR_STORAGE_DATA_LOC, /* a word at `offset` holds length << 16 | start */
  THR_STORAGE_REL_LOC,  /* likewise, with the start counted from the end of that word */
} ThrFieldStorage;

typedef struct
{
  const char *name;
  guint index; /* in its type's `fields` */
  ThrFieldKind kind;
  ThrFieldStorage storage;
  guint32 offset; /* with THR_STORAGE_SOURCE, this and `size` are the importer's to use */
  guint32 size;
  guint8 element_size; /* of an array */
  guint8 is_signed;
  guint8 big_endian;
} ThrField;

/* What the loader needs to understand of an event, told by its name. */
typedef enum
{
  THR_ROLE_NONE,
  THR_ROLE_SWITCH,     /* sched_switch */
  THR_ROLE_WAKING,     /* sched_waking */
  THR_ROLE_WAKEUP,     /* sched_wakeup */
  THR_ROLE_WAKEUP_NEW, /* sched_wakeup_new */
  THR_ROLE_MIGRATE,    /* sched_migrate_task */
  THR_ROLE_NEW_TASK,   /* task_newtask */
  THR_ROLE_FORK,       /* sched_process_fork */
  THR_ROLE_RENAME,     /* task_rename */
  THR_ROLE_EXEC,       /* sched_process_exec */
  THR_ROLE_EXIT,       /* sched_process_exit */
  THR_ROLE_FREE,       /* sched_process_free */
  THR_ROLE_PRINT,      /* print, and the marker types made from it */
  THR_N_ROLES
} ThrRole;

/* The fields that give a role its meaning, whatever each event calls them. */
typedef enum
{
  THR_KEY_SUBJECT_PID, /* the task that the event is about: next_pid, pid, child_pid */
  THR_KEY_SUBJECT_NAME,
  THR_KEY_SUBJECT_PRIORITY,
  THR_KEY_OWN_NAME, /* of the task that logged it: prev_comm, parent_comm */
  THR_KEY_OWN_PRIORITY,
  THR_KEY_OWN_PID,    /* prev_pid */
  THR_KEY_TARGET_CPU, /* on whose queue the subject is put: target_cpu, dest_cpu */
  THR_KEY_DETAIL,     /* prev_state, clone_flags, oldcomm, old_pid, buf */
  THR_N_KEYS
} ThrKey;

#define THR_PLAIN_NAME_SIZE 16
#define THR_NO_OFFSET G_MAXUINT32

struct _ThrEventType
{
  ThrTypeId id;
  const ThrSource *source;
  char *system; /* NULL if the input does not say */
  char *name;
  GPtrArray *fields; /* ThrField; none of the common_ ones */
  ThrRole role;
  const ThrField *keys[THR_N_KEYS]; /* NULL where it has no such field */

  /* In a record of at least this size, the keys before THR_KEY_DETAIL that it has are plain:
   * 32-bit integers in our byte order, and names of 16 bytes or more. */
  gsize plain_size;
  guint32 plain_offsets[THR_KEY_DETAIL]; /* of those keys, or THR_NO_OFFSET */

  guint32 n_entries;
  gboolean is_sample; /* its events are a profiler's, and carry their own stacks */
  gboolean
      is_of_app; /* its records are those of app-event.h, and whatever it is called, it is not the kernel's */

  /* Markers of the form `name: key=value` get a type userspace/name, so that rules
   * can name them. Their records still have the type `print`, which this points to.
   * Every other type points to itself. */
  const ThrEventType *recorded_as;

  gpointer importer_data;
  GDestroyNotify free_importer_data;
};

#define THR_MARKER_SYSTEM "userspace"

/* The names of types and fields are made printable, and cut to THR_MAX_NAME_LENGTH. */
ThrEventType *thr_event_type_new (const char *system, const char *name);

/* The type of markers named @name. It has no `fields`: each marker's text gives its own. */
ThrEventType *thr_event_type_new_marker (const ThrEventType *print, const char *name);
void thr_event_type_free (ThrEventType *self);

/* Adds a copy of @field, setting its index, and returns the copy. */
const ThrField *thr_event_type_add_field (ThrEventType *self, const ThrField *field);

/* NULL if there is none of that name. */
const ThrField *thr_event_type_find_field (const ThrEventType *self, const char *name);

/* "system/name", or the name alone; printable. */
char *thr_event_type_format_name (const ThrEventType *self);

/* Whether the glob @pattern, with or without "system/", names this type. A marker
 * type also answers to the names of the type that it was recorded as. */
gboolean thr_event_type_matches (const ThrEventType *self, const char *pattern);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrEventType, thr_event_type_free)
