/* BTF is a header, a list of types and a table of strings. Each type is three words (name, kind and
 * count, size or referred type), then some bytes and a count of items, as its kind decides. */

#include "core/import/dat/format/btf.h"

#include "core/base/hash.h"
#include "core/base/reader.h"
#include "core/import/dat/format/c-type.h"

#define MAGIC 0xeb9f
#define TYPE_SIZE 12
#define INT_IS_SIGNED (1u << 24)

/* The kernel's own limits. */
#define MAX_TYPES (1u << 20)
#define MAX_NAME_LENGTH 512
#define MAX_ALIASES 32

/* These bound the work for one event. The kernel saves six words. */
#define MAX_ENUMERATORS 4096
#define MAX_WORDS 16

typedef enum
{
  KIND_UNKNOWN, /* also void */
  KIND_INT,
  KIND_POINTER,
  KIND_ARRAY,
  KIND_STRUCT,
  KIND_UNION,
  KIND_ENUM,
  KIND_FORWARD,
  KIND_TYPEDEF,
  KIND_VOLATILE,
  KIND_CONST,
  KIND_RESTRICT,
  KIND_FUNCTION,
  KIND_SIGNATURE,
  KIND_VARIABLE,
  KIND_SECTION,
  KIND_FLOAT,
  KIND_DECLARATION_TAG,
  KIND_TYPE_TAG,
  KIND_ENUM64,
  N_KINDS
} Kind;

typedef struct
{
  guint8 extra_size, item_size;
} Shape;

static const Shape shapes[N_KINDS] = {
  [KIND_INT] = { 4, 0 },      [KIND_ARRAY] = { 12, 0 },   [KIND_STRUCT] = { 0, 12 },
  [KIND_UNION] = { 0, 12 },   [KIND_ENUM] = { 0, 8 },     [KIND_SIGNATURE] = { 0, 8 },
  [KIND_VARIABLE] = { 4, 0 }, [KIND_SECTION] = { 0, 12 }, [KIND_DECLARATION_TAG] = { 4, 0 },
  [KIND_ENUM64] = { 0, 12 },
};

typedef struct
{
  guint32 name;
  Kind kind;
  guint32 n_items;
  guint32 operand; /* its size, or the id of the type that it refers to */
  const guint8 *rest;
} Type;

struct _ThrBtf
{
  GBytes *data;
  gboolean big_endian;
  ThrReader strings;
  GPtrArray *types;       /* where each is in `data`, whole; the first has the id 1 */
  GHashTable *signatures; /* ids by function name; 0 where functions of one name differ */
};

static guint32
get_word (const ThrBtf *self, const guint8 *words, gsize index)
{
  return thr_load_u32 (words + 4 * index, self->big_endian);
}

static Type
decode_type (const ThrBtf *self, const guint8 *bytes)
{
  guint32 info = get_word (self, bytes, 1);

  return (Type){ get_word (self, bytes, 0), info >> 24 & 0x7f, info & 0xffffff, get_word (self, bytes, 2),
                 bytes + TYPE_SIZE };
}

static Type
get_type (const ThrBtf *self, guint32 id)
{
  return id > 0 && id <= self->types->len ? decode_type (self, self->types->pdata[id - 1]) : (Type){ 0 };
}

/* Empty if it is damaged. */
static const char *
get_name (const ThrBtf *self, guint32 offset)
{
  if (offset >= self->strings.size
      || memchr (self->strings.data + offset, '\0', MIN (self->strings.size - offset, MAX_NAME_LENGTH))
             == NULL)
    return "";
  return (const char *) self->strings.data + offset;
}

/* Takes an offset and a size from @header. The result is empty unless they lie within @body. */
static ThrReader
take_section (ThrReader *header, ThrReader body)
{
  ThrReader section = { 0 };
  guint64 offset, size;

  if (thr_reader_unsigned (header, 4, &offset) && thr_reader_unsigned (header, 4, &size)
      && thr_reader_take (&body, offset, NULL))
    thr_reader_take (&body, size, &section);
  return section;
}

/* Later kernels give @layouts so that kinds can be added: four bytes for each, of which two are its Shape. */
static gboolean
find_shape (Kind kind, ThrReader layouts, Shape *shape)
{
  guint64 extra_size, item_size;

  if (kind < N_KINDS)
    {
      *shape = shapes[kind];
      return TRUE;
    }

  if (!thr_reader_take (&layouts, 4 * (gsize) kind, NULL) || !thr_reader_unsigned (&layouts, 1, &extra_size)
      || !thr_reader_unsigned (&layouts, 1, &item_size))
    return FALSE;
  *shape = (Shape){ extra_size, item_size };
  return TRUE;
}

static void
list_types (ThrBtf *self, ThrReader types, ThrReader layouts)
{
  ThrReader head;

  while (self->types->len < MAX_TYPES && thr_reader_take (&types, TYPE_SIZE, &head))
    {
      Type type = decode_type (self, head.data);
      Shape shape;

      if (!find_shape (type.kind, layouts, &shape)
          || !thr_reader_take (&types, shape.extra_size + (guint64) type.n_items * shape.item_size, NULL))
        return;
      g_ptr_array_add (self->types, (gpointer) head.data);
    }
}

static void
index_functions (ThrBtf *self)
{
  for (guint32 id = 1; id <= self->types->len; id++)
    {
      Type type = get_type (self, id);
      gpointer signature = GUINT_TO_POINTER (type.operand), earlier;
      const char *name;

      if (type.kind != KIND_FUNCTION)
        continue;

      name = get_name (self, type.name);
      if (g_hash_table_lookup_extended (self->signatures, name, NULL, &earlier) && earlier != signature)
        signature = NULL;
      g_hash_table_insert (self->signatures, (gpointer) name, signature);
    }
}

static void
parse (ThrBtf *self)
{
  ThrReader body =
      thr_reader_make (g_bytes_get_data (self->data, NULL), g_bytes_get_size (self->data), self->big_endian);
  guint64 magic, version_and_flags, header_size;
  ThrReader header, types;

  if (!thr_reader_unsigned (&body, 2, &magic) || magic != MAGIC
      || !thr_reader_unsigned (&body, 2, &version_and_flags) || !thr_reader_unsigned (&body, 4, &header_size)
      || header_size < body.position || !thr_reader_take (&body, header_size - body.position, &header))
    return;

  types = take_section (&header, body);
  self->strings = take_section (&header, body);
  list_types (self, types, take_section (&header, body));
  index_functions (self);
}

ThrBtf *
thr_btf_new (GBytes *data, gboolean big_endian)
{
  ThrBtf *self = g_new0 (ThrBtf, 1);

  self->data = data;
  self->big_endian = big_endian;
  self->types = g_ptr_array_new ();
  self->signatures = g_hash_table_new (thr_str_hash, g_str_equal);
  if (data != NULL)
    parse (self);
  return self;
}

void
thr_btf_free (ThrBtf *self)
{
  g_hash_table_unref (self->signatures);
  g_ptr_array_unref (self->types);
  g_clear_pointer (&self->data, g_bytes_unref);
  g_free (self);
}

/* Its kind is KIND_SIGNATURE only if there is one. */
static Type
find_signature (const ThrBtf *self, const char *function)
{
  return get_type (
      self, function != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (self->signatures, function)) : 0);
}

gboolean
thr_btf_returns_void (const ThrBtf *self, const char *function)
{
  Type signature = find_signature (self, function);

  return signature.kind == KIND_SIGNATURE && signature.operand == 0;
}

/* Looks through typedefs and qualifiers. */
static Type
resolve_type (const ThrBtf *self, guint32 id)
{
  Type type = get_type (self, id);

  for (guint i = 0; i < MAX_ALIASES; i++)
    if ((type.kind >= KIND_TYPEDEF && type.kind <= KIND_RESTRICT) || type.kind == KIND_TYPE_TAG)
      type = get_type (self, type.operand);
    else
      break;
  return type;
}

/* Of a register, only as many bits as the type has mean anything. */
static guint64
narrow (Type type, gboolean is_signed, guint64 word)
{
  return thr_is_integer_size (type.operand) ? thr_c_type_convert ((ThrCType){ type.operand, is_signed }, word)
                                            : word;
}

static void
append_enumerator (const ThrBtf *self, Type type, guint64 word, GString *string)
{
  gint64 value = (gint64) narrow (type, type.operand >= 4, word);

  thr_string_append_signed (string, value);
  for (gsize i = 0; i < MIN (type.n_items, MAX_ENUMERATORS); i++)
    if ((gint32) get_word (self, type.rest, 2 * i + 1) == value)
      {
        g_string_append_printf (string, " [%s]", get_name (self, get_word (self, type.rest, 2 * i)));
        return;
      }
}

static void
append_word (const ThrBtf *self, Type type, guint64 word, GString *string)
{
  if (type.kind == KIND_ENUM)
    append_enumerator (self, type, word, string);
  else if (type.kind == KIND_INT && (get_word (self, type.rest, 0) & INT_IS_SIGNED))
    thr_string_append_signed (string, (gint64) narrow (type, TRUE, word));
  else
    thr_string_append_address (string, type.kind == KIND_INT ? narrow (type, FALSE, word) : word);
}

static void
append_words (const ThrValue *words, guint first, guint end, const char *separator, GString *string)
{
  for (guint i = first; i < end; i++)
    {
      g_string_append (string, i > first ? separator : "");
      thr_string_append_address (string, thr_value_get_element (words, i).as_unsigned);
    }
}

/* A value that is passed whole takes up to two registers. Where a larger one is, and so what follows
 * it, depends on the processor, and the result is then 0. */
static guint
count_words (Type type, guint word_size)
{
  gboolean has_size = type.kind == KIND_INT || type.kind == KIND_STRUCT || type.kind == KIND_UNION
                      || type.kind == KIND_ENUM64;

  if (!has_size || type.operand <= word_size)
    return 1;
  return type.operand <= 2 * word_size ? 2 : 0;
}

void
thr_btf_append_arguments (const ThrBtf *self, const char *function, const ThrValue *words, GString *string)
{
  Type signature = find_signature (self, function);
  guint n_words = MIN (words->as_array.length, MAX_WORDS);

  if (signature.kind != KIND_SIGNATURE)
    {
      append_words (words, 0, n_words, ", ", string);
      return;
    }

  for (gsize i = 0, next = 0; i < signature.n_items; i++)
    {
      guint32 type_id = get_word (self, signature.rest, 2 * i + 1);
      Type type = resolve_type (self, type_id);
      guint count = count_words (type, words->as_array.element_size);

      g_string_append (string, i > 0 ? ", " : "");

      /* A last parameter of type void stands for any number. */
      if (type_id == 0 || count == 0 || next + count > n_words)
        {
          g_string_append (string, "...");
          return;
        }

      g_string_append (string, get_name (self, get_word (self, signature.rest, 2 * i)));
      g_string_append_c (string, '=');
      if (count == 1)
        append_word (self, type, thr_value_get_element (words, next).as_unsigned, string);
      else
        append_words (words, next, next + count, ":", string);
      next += count;
    }
}
