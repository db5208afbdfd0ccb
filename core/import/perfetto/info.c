/* Spells events as the kernel does. A field that the file lacks is left out. */

#include "core/import/perfetto/info.h"

#include "core/import/perfetto/driver-text.h"
#include "core/import/perfetto/schema.h"
#include "core/import/perfetto/wire.h"

typedef enum
{
  STYLE_PLAIN,
  STYLE_STATE,
  STYLE_THREE_DIGITS,
  STYLE_HEX,
} Style;

typedef struct
{
  const char *label;
  const char *field_name;
  Style style;
} Spelling;

typedef struct
{
  ThrText label;
  const ThrField *field;
  Style style;
} Part;

static const Spelling switch_text[] = {
  { "prev_comm=", "prev_comm" },     { "prev_pid=", "prev_pid" },
  { "prev_prio=", "prev_prio" },     { "prev_state=", "prev_state", STYLE_STATE },
  { "==> next_comm=", "next_comm" }, { "next_pid=", "next_pid" },
  { "next_prio=", "next_prio" },     { NULL },
};

static const Spelling wakeup_text[] = {
  { "comm=", "comm" },
  { "pid=", "pid" },
  { "prio=", "prio" },
  { "target_cpu=", "target_cpu", STYLE_THREE_DIGITS },
  { NULL },
};

static const Spelling fork_text[] = {
  { "comm=", "parent_comm" },
  { "pid=", "parent_pid" },
  { "child_comm=", "child_comm" },
  { "child_pid=", "child_pid" },
  { NULL },
};

static const Spelling new_task_text[] = {
  { "pid=", "pid" },
  { "comm=", "comm" },
  { "clone_flags=", "clone_flags", STYLE_HEX },
  { "oom_score_adj=", "oom_score_adj" },
  { NULL },
};

static const Spelling blocked_text[] = {
  { "pid=", "pid" },
  { "iowait=", "io_wait" },
  { "caller=", "caller" },
  { NULL },
};

static const Spelling inheritance_text[] = {
  { "comm=", "comm" }, { "pid=", "pid" }, { "oldprio=", "oldprio" }, { "newprio=", "newprio" }, { NULL },
};

static const Spelling marker_text[] = { { "tracing_mark_write: ", "buf" }, { NULL } };

/* The kernel's text of other scheduler events is name=value already. */
static const struct
{
  const char *event;
  const Spelling *spellings;
} texts[] = {
  { "sched_switch", switch_text },
  { "sched_waking", wakeup_text },
  { "sched_wakeup", wakeup_text },
  { "sched_wakeup_new", wakeup_text },
  { "sched_process_fork", fork_text },
  { "task_newtask", new_task_text },
  { "sched_blocked_reason", blocked_text },
  { "sched_pi_setprio", inheritance_text },
  { "print", marker_text },
};

static GArray *
compile (const ThrEventType *type, const Spelling *spellings)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (Part));

  for (const Spelling *spelling = spellings; spelling->label != NULL; spelling++)
    {
      Part part = { thr_text_from_string (spelling->label),
                    thr_event_type_find_field (type, spelling->field_name), spelling->style };

      g_array_append_val (parts, part);
    }
  return parts;
}

GArray *
thr_perfetto_info_compile (const ThrEventType *type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (g_str_equal (texts[i].event, type->name))
      return compile (type, texts[i].spellings);
  return NULL;
}

static void
append_value (GString *string, const ThrValue *value, Style style, const ThrSource *source)
{
  if (style == STYLE_PLAIN || !thr_value_is_integer (value))
    thr_value_append (value, string);
  else if (style == STYLE_STATE)
    thr_state_append_letters (string, value->as_unsigned, source->state_letters);
  else if (style == STYLE_HEX)
    g_string_append_printf (string, "%" G_GINT64_MODIFIER "x", value->as_unsigned);
  else if (value->as_signed >= 0)
    thr_string_append_padded (string, value->as_unsigned, 3, '0');
  else
    thr_value_append (value, string);
}

static void
append_parts (const ThrRecord *record, const GArray *parts, GString *string)
{
  gsize start = string->len;

  for (guint i = 0; i < parts->len; i++)
    {
      const Part *part = &g_array_index (parts, Part, i);
      ThrValue value = thr_record_get_value (record, part->field);

      if (value.kind == THR_VALUE_NONE)
        continue;

      if (string->len > start)
        g_string_append_c (string, ' ');
      thr_string_append (string, part->label);
      append_value (string, &value, part->style, record->type->source);
    }
}

/* For an event that is newer than our table: its fields by number. */
static void
append_numbered_fields (const ThrRecord *record, GString *string)
{
  ThrWire wire = thr_wire_make ((ThrText){ (const char *) record->data, record->size });
  gsize start = string->len;
  ThrWireField field;

  while (thr_wire_next (&wire, &field))
    {
      g_string_append (string, string->len > start ? " field_" : "field_");
      thr_string_append_unsigned (string, field.number);
      g_string_append_c (string, '=');
      if (field.type == THR_WIRE_BYTES)
        thr_string_append (string, field.bytes);
      else
        thr_string_append_signed (string, (gint64) field.value);
    }
}

void
thr_perfetto_info_append (const ThrRecord *record, GString *string)
{
  const ThrPerfettoSchema *schema = thr_perfetto_record_get_schema (record);

  if (schema->info != NULL)
    append_parts (record, schema->info, string);
  else if (schema->is_unknown)
    append_numbered_fields (record, string);
  else if (!thr_perfetto_append_driver_text (record, string))
    thr_record_append_fields (record, string);
}
