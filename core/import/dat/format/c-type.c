/* The integer types of the kernel's C, as formats name them. */

#include "core/import/dat/format/c-type.h"

#define LONG 0

static const struct
{
  const char *name;
  ThrCType type;
} type_names[] = {
  { "char", { 1, TRUE } },       { "short", { 2, TRUE } },       { "bool", { 1, FALSE } },
  { "u8", { 1, FALSE } },        { "u16", { 2, FALSE } },        { "u32", { 4, FALSE } },
  { "u64", { 8, FALSE } },       { "s8", { 1, TRUE } },          { "s16", { 2, TRUE } },
  { "s32", { 4, TRUE } },        { "s64", { 8, TRUE } },         { "le16", { 2, FALSE } },
  { "le32", { 4, FALSE } },      { "le64", { 8, FALSE } },       { "be16", { 2, FALSE } },
  { "be32", { 4, FALSE } },      { "be64", { 8, FALSE } },       { "uint8_t", { 1, FALSE } },
  { "uint16_t", { 2, FALSE } },  { "uint32_t", { 4, FALSE } },   { "uint64_t", { 8, FALSE } },
  { "int8_t", { 1, TRUE } },     { "int16_t", { 2, TRUE } },     { "int32_t", { 4, TRUE } },
  { "int64_t", { 8, TRUE } },    { "uint", { 4, FALSE } },       { "ulong", { LONG, FALSE } },
  { "size_t", { LONG, FALSE } }, { "ssize_t", { LONG, TRUE } },  { "uintptr_t", { LONG, FALSE } },
  { "pid_t", { 4, TRUE } },      { "dev_t", { 4, FALSE } },      { "gfp_t", { 4, FALSE } },
  { "fmode_t", { 4, FALSE } },   { "loff_t", { 8, TRUE } },      { "ktime_t", { 8, TRUE } },
  { "blk_opf_t", { 4, FALSE } }, { "pgoff_t", { LONG, FALSE } }, { "cpumask_t", { LONG, FALSE } },
};

static gboolean
find_named_type (ThrText word, ThrCType *type)
{
  if (thr_text_has_prefix (word, THR_TEXT ("__")))
    word = thr_text_skip (word, 2);

  for (gsize i = 0; i < G_N_ELEMENTS (type_names); i++)
    if (thr_text_equal (word, thr_text_from_string (type_names[i].name)))
      {
        *type = type_names[i].type;
        return TRUE;
      }
  return FALSE;
}

static gboolean
is_qualifier (ThrText word)
{
  return word.length == 0 || thr_text_equal (word, THR_TEXT ("const"))
         || thr_text_equal (word, THR_TEXT ("volatile"));
}

gboolean
thr_c_type_parse (ThrText name, guint long_size, ThrCType *type)
{
  ThrCType result = THR_C_INT;
  gboolean is_unsigned = FALSE;
  gboolean is_named = FALSE;

  if (name.length > 0 && memchr (name.data, '*', name.length) != NULL)
    {
      *type = (ThrCType){ long_size, FALSE };
      return TRUE;
    }

  while (name.length > 0)
    {
      ThrText word = thr_text_split (&name, ' ');

      if (is_qualifier (word))
        continue;

      if (thr_text_equal (word, THR_TEXT ("unsigned")))
        is_unsigned = TRUE;
      else if (thr_text_equal (word, THR_TEXT ("long")))
        result.size = result.size == LONG ? 8 : LONG;
      else if (!thr_text_equal (word, THR_TEXT ("int")) && !thr_text_equal (word, THR_TEXT ("signed"))
               && !find_named_type (word, &result))
        return FALSE;
      is_named = TRUE;
    }

  if (is_named)
    *type = (ThrCType){ result.size == LONG ? long_size : result.size, result.is_signed && !is_unsigned };
  return is_named;
}

ThrCType
thr_c_type_get_common (ThrCType a, ThrCType b)
{
  a = a.size < 4 ? THR_C_INT : a;
  b = b.size < 4 ? THR_C_INT : b;

  if (a.size != b.size)
    return a.size > b.size ? a : b;
  return (ThrCType){ a.size, a.is_signed && b.is_signed };
}
