/* Turns the field declarations of an event's description into ThrFields. */

#include "core/import/dat/format/description.h"

#include "core/import/dat/format/c-type.h"
#include "core/model/record.h"

/* A probe, which has the most, may have 128. */
#define MAX_FIELDS 512

/* Far more than fits in any page. */
#define MAX_OFFSET (1 << 24)

/* "__data_loc u32[] name", or "char name[16]". */
typedef struct
{
  ThrText type;
  ThrText name;
  ThrFieldStorage storage;
  gboolean is_array;
  guint64 count; /* 0 unless it is a plain number */
} Declaration;

/* Fields that are declared as integers, but hold the address of code. */
static const char *const address_names[] = {
  "ip", "parent_ip", "func", "caller", "call_site", "__probe_ip", "__probe_func", "__probe_ret_ip", NULL,
};

static gboolean
remove_prefix (ThrText *text, const char *prefix)
{
  if (!thr_text_has_prefix (*text, thr_text_from_string (prefix)))
    return FALSE;

  *text = thr_text_trim (thr_text_skip (*text, strlen (prefix)));
  return TRUE;
}

gboolean
thr_description_split (ThrText text, ThrDescription *description)
{
  ThrText name = thr_text_split (&text, '\n');
  ThrText id = thr_text_split (&text, '\n');
  const char *print_format;
  guint64 number;

  if (!remove_prefix (&name, "name:") || name.length == 0 || name.data[0] == '\0'
      || !remove_prefix (&id, "ID:") || !thr_text_to_unsigned (id, &number) || number > G_MAXUINT16)
    return FALSE;

  *description =
      (ThrDescription){ .name = name, .id = number, .fields = text, .print_format = THR_TEXT ("") };

  print_format =
      text.length > 0 ? memmem (text.data, text.length, "print fmt:", strlen ("print fmt:")) : NULL;
  if (print_format != NULL)
    {
      description->fields.length = print_format - text.data;
      description->print_format = thr_text_skip (text, description->fields.length + strlen ("print fmt:"));
    }
  return TRUE;
}

/* Removes "[...]" from the end of @text, if it is there. */
static void
remove_brackets (ThrText *text, Declaration *declaration)
{
  ThrText inside = *text;

  if (text->length == 0 || text->data[text->length - 1] != ']')
    return;

  inside.length--;
  *text = thr_text_trim (thr_text_split (&inside, '['));
  declaration->is_array = TRUE;
  if (!thr_text_to_unsigned (inside, &declaration->count))
    declaration->count = 0;
}

static gboolean
parse_declaration (ThrText text, Declaration *declaration)
{
  gsize start;

  *declaration = (Declaration){ .storage = THR_STORAGE_FIXED };
  if (remove_prefix (&text, "__data_loc "))
    declaration->storage = THR_STORAGE_DATA_LOC;
  else if (remove_prefix (&text, "__rel_loc "))
    declaration->storage = THR_STORAGE_REL_LOC;

  remove_brackets (&text, declaration);
  start = text.length;
  while (start > 0 && (g_ascii_isalnum (text.data[start - 1]) || text.data[start - 1] == '_'))
    start--;

  declaration->name = thr_text_skip (text, start);
  declaration->type = thr_text_trim ((ThrText){ text.data, start });
  remove_brackets (&declaration->type, declaration);
  return declaration->name.length > 0;
}

/* Removes "key:number;" from the start of @line. */
static gboolean
take_number (ThrText *line, const char *key, guint32 *number)
{
  ThrText text = thr_text_trim (thr_text_split (line, ';'));
  guint64 value;

  if (!remove_prefix (&text, key) || !thr_text_to_unsigned (text, &value) || value > MAX_OFFSET)
    return FALSE;

  *number = value;
  return TRUE;
}

static guint
get_element_size (const Declaration *declaration, const ThrField *field, guint long_size)
{
  ThrCType type;

  if (field->storage == THR_STORAGE_FIXED && declaration->count > 0
      && thr_is_integer_size (field->size / declaration->count))
    return field->size / declaration->count;

  return thr_c_type_parse (declaration->type, long_size, &type) ? type.size : 1;
}

static void
choose_kind (const Declaration *declaration, guint long_size, ThrField *field)
{
  ThrText type = declaration->type;

  remove_prefix (&type, "const ");

  if (field->storage == THR_STORAGE_FIXED && !declaration->is_array && thr_is_integer_size (field->size))
    {
      gboolean is_pointer = type.length > 0 && memchr (type.data, '*', type.length) != NULL;
      gboolean is_code = field->size >= long_size && g_strv_contains (address_names, field->name);

      field->kind = is_pointer || is_code ? THR_FIELD_ADDRESS : THR_FIELD_INTEGER;
    }
  else
    {
      field->kind = thr_text_equal (type, THR_TEXT ("char")) ? THR_FIELD_STRING : THR_FIELD_ARRAY;
      field->element_size = get_element_size (declaration, field, long_size);
    }
}

/* Kernels declare a stack in several ways, of which few tell the truth. */
static gboolean
is_stack (const ThrEventType *type, const ThrField *field)
{
  return g_str_equal (field->name, "caller")
         && (g_str_equal (type->name, "kernel_stack") || g_str_equal (type->name, "user_stack"));
}

static void
add_field (ThrText line, const ThrKernel *kernel, ThrEventType *type)
{
  g_autofree char *name = NULL;
  ThrField field = { .big_endian = kernel->big_endian };
  Declaration declaration;
  guint32 is_signed;

  if (!parse_declaration (thr_text_trim (thr_text_split (&line, ';')), &declaration)
      || thr_text_has_prefix (declaration.name, THR_TEXT ("common_"))
      || !take_number (&line, "offset:", &field.offset) || !take_number (&line, "size:", &field.size))
    return;

  field.name = name = g_strndup (declaration.name.data, declaration.name.length);
  field.is_signed = take_number (&line, "signed:", &is_signed) && is_signed;
  field.size = MIN (field.size, THR_MAX_FIELD_SIZE);
  field.storage = field.size == 0 ? THR_STORAGE_REST : declaration.storage;
  choose_kind (&declaration, kernel->long_size, &field);

  if (is_stack (type, &field))
    {
      field.kind = THR_FIELD_ARRAY;
      field.storage = THR_STORAGE_REST;
      field.element_size = kernel->long_size;
      field.is_signed = FALSE;
    }

  /* A synthetic event's stack, which is the only array that one can have, is declared as signed. */
  if (field.kind == THR_FIELD_ARRAY && g_strcmp0 (type->system, "synthetic") == 0)
    field.is_signed = FALSE;

  thr_event_type_add_field (type, &field);
}

void
thr_description_add_fields (const ThrDescription *self, const ThrKernel *kernel, ThrEventType *type)
{
  ThrText rest = self->fields;

  while (rest.length > 0 && type->fields->len < MAX_FIELDS)
    {
      ThrText line = thr_text_trim (thr_text_split (&rest, '\n'));

      if (remove_prefix (&line, "field:") || remove_prefix (&line, "field special:"))
        add_field (line, kernel, type);
    }
}
