/* Event types, and the table that gives names their roles. */

#include "core/model/event-type.h"

#include "core/base/text.h"

typedef struct
{
  const char *event;
  const char *keys[THR_N_KEYS]; /* in the order of ThrKey */
} RoleNames;

static const RoleNames roles[THR_N_ROLES] = {
  [THR_ROLE_SWITCH] = { "sched_switch",
                        { "next_pid", "next_comm", "next_prio", "prev_comm", "prev_prio",
                          "prev_pid", [THR_KEY_DETAIL] = "prev_state" } },
  [THR_ROLE_WAKING] = { "sched_waking", { "pid", "comm", "prio", [THR_KEY_TARGET_CPU] = "target_cpu" } },
  [THR_ROLE_WAKEUP] = { "sched_wakeup", { "pid", "comm", "prio", [THR_KEY_TARGET_CPU] = "target_cpu" } },
  [THR_ROLE_WAKEUP_NEW] = { "sched_wakeup_new",
                            { "pid", "comm", "prio", [THR_KEY_TARGET_CPU] = "target_cpu" } },
  [THR_ROLE_MIGRATE] = { "sched_migrate_task", { "pid", "comm", "prio", [THR_KEY_TARGET_CPU] = "dest_cpu" } },
  [THR_ROLE_NEW_TASK] = { "task_newtask", { "pid", "comm", [THR_KEY_DETAIL] = "clone_flags" } },
  [THR_ROLE_FORK] = { "sched_process_fork",
                      { "child_pid", "child_comm", [THR_KEY_OWN_NAME] = "parent_comm" } },
  [THR_ROLE_RENAME] = { "task_rename", { "pid", "newcomm", [THR_KEY_DETAIL] = "oldcomm" } },
  [THR_ROLE_EXEC] = { "sched_process_exec", { "pid", [THR_KEY_DETAIL] = "old_pid" } },
  [THR_ROLE_EXIT] = { "sched_process_exit", { "pid", "comm", "prio" } },
  [THR_ROLE_FREE] = { "sched_process_free", { "pid", "comm", "prio" } },
  [THR_ROLE_PRINT] = { "print", { [THR_KEY_DETAIL] = "buf" } },
};

/* What the wakeup tracers log in place of the scheduler's events. A sched_wakeup may follow their wakeup. */
static const RoleNames tracer_roles[THR_N_ROLES] = {
  [THR_ROLE_SWITCH] = { "context_switch",
                        { "next_pid", "next_comm", "next_prio", NULL, "prev_prio",
                          "prev_pid", [THR_KEY_DETAIL] = "prev_state" } },
  [THR_ROLE_WAKING] = { "wakeup",
                        { "next_pid", "next_comm", "next_prio", [THR_KEY_TARGET_CPU] = "next_cpu" } },
};

static const RoleNames *
get_role_names (const char *event, ThrRole role)
{
  return g_strcmp0 (tracer_roles[role].event, event) == 0 ? &tracer_roles[role] : &roles[role];
}

static ThrRole
find_role (const char *name)
{
  for (ThrRole role = THR_ROLE_NONE + 1; role < THR_N_ROLES; role++)
    if (g_str_equal (get_role_names (name, role)->event, name))
      return role;
  return THR_ROLE_NONE;
}

static char *
make_name (const char *name)
{
  return thr_text_to_printable ((ThrText){ name, strnlen (name, THR_MAX_NAME_LENGTH) });
}

ThrEventType *
thr_event_type_new (const char *system, const char *name)
{
  ThrEventType *self = g_new0 (ThrEventType, 1);

  self->system = system != NULL ? make_name (system) : NULL;
  self->name = make_name (name);
  self->fields = g_ptr_array_new_with_free_func (g_free);
  self->role = find_role (name);
  self->recorded_as = self;
  for (ThrKey key = 0; key < THR_KEY_DETAIL; key++)
    self->plain_offsets[key] = THR_NO_OFFSET;
  return self;
}

ThrEventType *
thr_event_type_new_marker (const ThrEventType *print, const char *name)
{
  ThrEventType *self = thr_event_type_new (THR_MARKER_SYSTEM, name);

  self->role = THR_ROLE_PRINT;
  self->recorded_as = print;
  return self;
}

void
thr_event_type_free (ThrEventType *self)
{
  if (self->free_importer_data != NULL && self->importer_data != NULL)
    self->free_importer_data (self->importer_data);
  g_ptr_array_unref (self->fields);
  g_free (self->system);
  g_free (self->name);
  g_free (self);
}

static gsize
get_plain_end (const ThrField *field, ThrKey key)
{
  gboolean is_name = key == THR_KEY_SUBJECT_NAME || key == THR_KEY_OWN_NAME;
  gboolean is_plain = is_name ? field->kind == THR_FIELD_STRING && field->size >= THR_PLAIN_NAME_SIZE
                              : field->kind == THR_FIELD_INTEGER && field->size == sizeof (gint32)
                                    && field->big_endian == (G_BYTE_ORDER == G_BIG_ENDIAN);

  return is_plain && field->storage == THR_STORAGE_FIXED && field->offset <= G_MAXUINT16
                 && field->size <= G_MAXUINT16
             ? field->offset + field->size
             : G_MAXSIZE;
}

const ThrField *
thr_event_type_add_field (ThrEventType *self, const ThrField *field)
{
  g_autofree char *name = make_name (field->name);
  gsize name_size = strlen (name) + 1;
  ThrField *copy = g_malloc (sizeof *copy + name_size);

  *copy = *field;
  copy->name = memcpy (copy + 1, name, name_size);
  copy->index = self->fields->len;
  g_ptr_array_add (self->fields, copy);

  for (ThrKey key = 0; key < THR_N_KEYS; key++)
    if (self->keys[key] == NULL && g_strcmp0 (get_role_names (self->name, self->role)->keys[key], name) == 0)
      {
        self->keys[key] = copy;
        if (key >= THR_KEY_DETAIL)
          continue;
        self->plain_size = MAX (self->plain_size, get_plain_end (copy, key));
        self->plain_offsets[key] = copy->offset;
      }
  return copy;
}

const ThrField *
thr_event_type_find_field (const ThrEventType *self, const char *name)
{
  for (guint i = 0; i < self->fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (self->fields, i);

      if (g_str_equal (field->name, name))
        return field;
    }
  return NULL;
}

char *
thr_event_type_format_name (const ThrEventType *self)
{
  return self->system != NULL ? g_strconcat (self->system, "/", self->name, NULL) : g_strdup (self->name);
}

static gboolean
own_name_matches (const ThrEventType *self, const char *pattern)
{
  const char *slash = strchr (pattern, '/');
  g_autofree char *system = NULL;

  /* A program may put slashes and brackets in a name. */
  if (self->is_of_app
      && (g_str_equal (pattern, self->name)
          || (slash != NULL && g_str_equal (slash + 1, self->name)
              && thr_text_equal ((ThrText){ pattern, slash - pattern },
                                 thr_text_from_string (self->system)))))
    return TRUE;
  if (slash == NULL)
    return thr_glob_matches (pattern, self->name);

  /* Where the input gives no system, a name is enough, but a wildcard would match every event. */
  if (self->system == NULL)
    return slash[1] != '*' && thr_glob_matches (slash + 1, self->name);

  system = g_strndup (pattern, slash - pattern);
  return thr_glob_matches (system, self->system) && thr_glob_matches (slash + 1, self->name);
}

gboolean
thr_event_type_matches (const ThrEventType *self, const char *pattern)
{
  return own_name_matches (self, pattern)
         || (self->recorded_as != self && own_name_matches (self->recorded_as, pattern));
}
