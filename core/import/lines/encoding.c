/* Tells a text's encoding from its start, and rewrites it as UTF-8. */

#include "core/import/lines/encoding.h"

#include "core/base/reader.h"
#include "core/import/lines/lexer.h"

/* A GConverter around a plain function. */

#define THR_TYPE_REWRITER (thr_rewriter_get_type ())
G_DECLARE_FINAL_TYPE (ThrRewriter, thr_rewriter, THR, REWRITER, GObject)

struct _ThrRewriter
{
  GObject parent;
  ThrRewriteFunc func;
  gpointer data;
  GString *pending; /* made, but not yet handed over */
  gboolean finished;
};

static GConverterResult
convert (GConverter *converter,
         const void *input,
         gsize input_size,
         void *output,
         gsize output_size,
         GConverterFlags flags,
         gsize *n_read,
         gsize *n_written,
         GError **error)
{
  ThrRewriter *self = THR_REWRITER (converter);
  gboolean at_end = (flags & G_CONVERTER_INPUT_AT_END) != 0;
  ThrText rest = { input, input_size };

  if (self->pending->len == 0 && !self->finished)
    self->finished = !self->func (&rest, at_end, self->pending, self->data) || at_end;

  *n_read = self->finished ? input_size : input_size - rest.length;
  *n_written = MIN (self->pending->len, output_size);
  memcpy (output, self->pending->str, *n_written);
  g_string_erase (self->pending, 0, (gssize) *n_written);
  return self->finished && self->pending->len == 0 ? G_CONVERTER_FINISHED : G_CONVERTER_CONVERTED;
}

/* thr_input_convert() asks for this if what follows the end looks like the beginning.
 * There is no second stream: the rewriter stays finished, and swallows what it is given. */
static void
reset (GConverter *converter)
{
}

static void
converter_init (GConverterIface *interface)
{
  interface->convert = convert;
  interface->reset = reset;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrRewriter,
                               thr_rewriter,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, converter_init))

static void
finalize (GObject *object)
{
  g_string_free (THR_REWRITER (object)->pending, TRUE);
  G_OBJECT_CLASS (thr_rewriter_parent_class)->finalize (object);
}

static void
thr_rewriter_class_init (ThrRewriterClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
}

static void
thr_rewriter_init (ThrRewriter *self)
{
  self->pending = g_string_new (NULL);
}

ThrInput *
thr_text_rewrite (ThrInput *input,
                  guint64 offset,
                  ThrRewriteFunc func,
                  gpointer data,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (ThrRewriter) rewriter = g_object_new (THR_TYPE_REWRITER, NULL);

  rewriter->func = func;
  rewriter->data = data;
  return thr_input_convert (input, offset, G_CONVERTER (rewriter), NULL, cancellable, error);
}

#define SAMPLE_SIZE 4096
#define N_TELLING_UNITS 8
#define HARD_SPACE "\xc2\xa0"
#define REPLACEMENT_CHARACTER 0xfffd

typedef struct
{
  gsize mark_length;
  ThrRewriteFunc rewrite; /* NULL if the text can be read as it is */
  gboolean big_endian;
  gboolean has_only_returns;
  gboolean has_hard_spaces; /* which a web page or a mail program makes of padding */
} Encoding;

static gboolean
is_surrogate (gunichar unit, gunichar first)
{
  return unit - first < 0x400;
}

/* Unlike iconv, this goes on after half a surrogate pair, which a cut task name can leave. */
static gboolean
rewrite_utf16 (ThrText *rest, gboolean at_end, GString *output, gpointer data)
{
  const Encoding *encoding = data;

  while (rest->length >= (at_end ? 2 : 4))
    {
      gunichar unit = thr_load_u16 (thr_lex_take (rest, 2).data, encoding->big_endian);

      if (is_surrogate (unit, 0xd800) && rest->length >= 2
          && is_surrogate (thr_load_u16 (rest->data, encoding->big_endian), 0xdc00))
        unit = 0x10000 + ((unit & 0x3ff) << 10)
               + (thr_load_u16 (thr_lex_take (rest, 2).data, encoding->big_endian) & 0x3ff);

      if (unit < 0x80)
        g_string_append_c (output, (char) unit);
      else
        g_string_append_unichar (output, g_unichar_validate (unit) ? unit : REPLACEMENT_CHARACTER);
    }
  return TRUE;
}

static gboolean
rewrite_white_space (ThrText *rest, gboolean at_end, GString *output, gpointer data)
{
  const Encoding *encoding = data;

  while (rest->length > (at_end ? 0 : 1))
    if (encoding->has_hard_spaces && thr_lex_literal (rest, THR_TEXT (HARD_SPACE)))
      g_string_append_c (output, ' ');
    else if (encoding->has_only_returns && thr_lex_character (rest, '\r'))
      g_string_append_c (output, '\n');
    else
      thr_string_append (output, thr_lex_take (rest, 1));
  return TRUE;
}

/* Every trace starts in ASCII, which gives UTF-16 away even without a mark. */
static gboolean
starts_with_wide_ascii (ThrText head, gboolean big_endian)
{
  if (head.length < 2 * N_TELLING_UNITS)
    return FALSE;

  for (gsize i = 0; i < N_TELLING_UNITS; i++)
    {
      guint16 unit = thr_load_u16 (head.data + 2 * i, big_endian);

      if (unit >= 0x80 || !(g_ascii_isprint (unit) || g_ascii_isspace (unit)))
        return FALSE;
    }
  return TRUE;
}

static Encoding
detect (ThrText head)
{
  const ThrText utf16_marks[] = { THR_TEXT ("\xff\xfe"), THR_TEXT ("\xfe\xff") };
  Encoding encoding = { .mark_length = thr_text_has_prefix (head, THR_TEXT ("\xef\xbb\xbf")) ? 3 : 0 };

  for (gboolean big_endian = FALSE; big_endian <= TRUE; big_endian++)
    {
      gboolean has_mark = thr_text_has_prefix (head, utf16_marks[big_endian]);

      if (has_mark || starts_with_wide_ascii (head, big_endian))
        return (Encoding){ has_mark ? 2 : 0, rewrite_utf16, big_endian };
    }

  head.length = MIN (head.length, SAMPLE_SIZE);
  encoding.has_only_returns =
      !thr_lex_contains (head, THR_TEXT ("\n")) && thr_lex_contains (head, THR_TEXT ("\r"));
  encoding.has_hard_spaces = thr_lex_contains (head, THR_TEXT (HARD_SPACE HARD_SPACE))
                             || thr_lex_contains (head, THR_TEXT (HARD_SPACE " " HARD_SPACE));
  if (encoding.has_only_returns || encoding.has_hard_spaces)
    encoding.rewrite = rewrite_white_space;
  return encoding;
}

ThrText
thr_text_decode_head (ThrText head, GString *buffer)
{
  Encoding encoding = detect (head);

  head = thr_text_skip (head, encoding.mark_length);
  if (encoding.rewrite == NULL)
    return head;

  g_string_truncate (buffer, 0);
  encoding.rewrite (&head, TRUE, buffer, &encoding);
  return (ThrText){ buffer->str, buffer->len };
}

ThrInput *
thr_text_decode (ThrInput *input, guint64 *start, GCancellable *cancellable, GError **error)
{
  char head[SAMPLE_SIZE];
  Encoding encoding = detect ((ThrText){ head, thr_input_read (input, 0, head, sizeof head) });

  *start = encoding.rewrite == NULL ? encoding.mark_length : 0;
  if (encoding.rewrite == NULL)
    return thr_input_ref (input);
  return thr_text_rewrite (input, encoding.mark_length, encoding.rewrite, &encoding, cancellable, error);
}
