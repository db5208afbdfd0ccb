/* Borrowed text, and quick ways to build text. Text from a trace is untrusted:
 * it may be invalid UTF-8 and hold control characters. */

#pragma once

#include <glib.h>
#include <locale.h>
#include <string.h>

/* Bytes that belong to someone else, and are not NUL-terminated. */
typedef struct
{
  const char *data;
  gsize length;
} ThrText;

#define THR_TEXT(literal) ((ThrText){ "" literal, sizeof (literal) - 1 })

static inline ThrText
thr_text_from_string (const char *string)
{
  return (ThrText){ string, strlen (string) };
}

static inline ThrText
thr_text_from_buffer (const GString *buffer)
{
  return (ThrText){ buffer->str, buffer->len };
}

static inline gboolean
thr_text_equal (ThrText a, ThrText b)
{
  return a.length == b.length && (a.length == 0 || memcmp (a.data, b.data, a.length) == 0);
}

static inline gboolean
thr_text_has_prefix (ThrText text, ThrText prefix)
{
  return text.length >= prefix.length && thr_text_equal ((ThrText){ text.data, prefix.length }, prefix);
}

/* The same in every run, for colours and caches. A table must use thr_hash_text(), since a file
 * can make these collide. */
static inline guint32
thr_text_hash (ThrText text)
{
  guint32 hash = 2166136261u; /* FNV-1a */

  for (gsize i = 0; i < text.length; i++)
    hash = (hash ^ (guint8) text.data[i]) * 16777619u;
  return hash;
}

/* No more than the first @count bytes. */
static inline ThrText
thr_text_cut (ThrText text, gsize count)
{
  return (ThrText){ text.data, MIN (text.length, count) };
}

/* What follows the first @count bytes. */
static inline ThrText
thr_text_skip (ThrText text, gsize count)
{
  return count < text.length ? (ThrText){ text.data + count, text.length - count } : THR_TEXT ("");
}

/* Removes the part of @rest before its first @separator, and the separator, and
 * returns that part. Without a separator it returns everything. */
ThrText thr_text_split (ThrText *rest, char separator);

/* Without ASCII white space at either end. */
ThrText thr_text_trim (ThrText text);

/* Accept only a whole decimal number that fits. */
gboolean thr_text_to_signed (ThrText text, gint64 *value);
gboolean thr_text_to_unsigned (ThrText text, guint64 *value);

/* Lengthens @string by @count bytes and returns them, for the caller to fill. */
static inline char *
thr_string_extend (GString *string, gsize count)
{
  gsize start = string->len;

  if (G_UNLIKELY (start + count >= string->allocated_len))
    g_string_set_size (string, start + count);
  string->len = start + count;
  string->str[string->len] = '\0';
  return string->str + start;
}

static inline void
thr_string_append (GString *string, ThrText text)
{
  if (text.length > 0)
    memcpy (thr_string_extend (string, text.length), text.data, text.length);
}

void thr_string_append_signed (GString *string, gint64 value);
void thr_string_append_unsigned (GString *string, guint64 value);

/* In decimal, filled on the left with @fill to at least @width characters. */
void thr_string_append_padded (GString *string, guint64 value, guint width, char fill);

/* In lower case, with no prefix, and at least @n_digits long. */
void thr_string_append_hex (GString *string, guint64 value, guint n_digits);

/* With 0x before it. */
void thr_string_append_address (GString *string, guint64 address);

/* For people, where 1 is all: "62%", "0.8%". Some is never shown as none, nor most as all. */
char *thr_share_format (double share);

#define THR_REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* How many bytes at the start of @text are printable ASCII. */
gsize thr_text_span_printable_ascii (ThrText text);

/* Appends @text as one line of valid UTF-8 that a terminal or a label can show:
 * control characters become \n, \t, \xNN or \uNNNN, and invalid bytes U+FFFD. */
void thr_string_append_printable (GString *string, ThrText text);

/* The same, as a new string. */
char *thr_text_to_printable (ThrText text);

/* A new string for comparing valid UTF-8 without regard to letter case. */
char *thr_text_fold (const char *text);

/* Shell patterns that match the same names in every locale. */

/* As fnmatch() does under C.UTF-8: `?` is one character, and ranges go by code point. */
gboolean thr_glob_matches (const char *pattern, const char *text);

/* A file is UTF-8 unless its byte order mark says otherwise. Returns the other charset, or NULL,
 * and sets @length to that of the mark. */
const char *thr_text_read_byte_order_mark (ThrText head, gsize *length);

/* The text of @bytes after any mark, which may be in @buffer. UTF-8 is not validated. Another
 * charset is converted as far as it is valid, and @is_whole says if that was to the end. */
ThrText thr_text_to_utf8 (ThrText bytes, GString *buffer, gboolean *is_whole);

/* For uselocale(): UTF-8, with untranslated messages and plain numbers. */
locale_t thr_get_plain_locale (void);
