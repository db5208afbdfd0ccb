/* Rewrites a text as UTF-8 with newlines and plain spaces. */

#include "core/import/lines/encoding.h"

#include "core/base/error.h"
#include "core/import/lines/lexer.h"

#include <glib/gi18n.h>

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
#define HARD_SPACE "\xc2\xa0"

typedef struct
{
  gboolean has_only_returns;
  gboolean has_hard_spaces; /* which a web page or a mail program makes of padding */
} WhiteSpace;

static gboolean
rewrite_white_space (ThrText *rest, gboolean at_end, GString *output, gpointer data)
{
  const WhiteSpace *found = data;

  while (rest->length > (at_end ? 0 : 1))
    if (found->has_hard_spaces && thr_lex_literal (rest, THR_TEXT (HARD_SPACE)))
      g_string_append_c (output, ' ');
    else if (found->has_only_returns && thr_lex_character (rest, '\r'))
      g_string_append_c (output, '\n');
    else
      thr_string_append (output, thr_lex_take (rest, 1));
  return TRUE;
}

/* Returns whether the white space of the text that starts with @head needs rewriting. */
static gboolean
survey_white_space (ThrText head, WhiteSpace *found)
{
  head.length = MIN (head.length, SAMPLE_SIZE);
  found->has_only_returns =
      !thr_lex_contains (head, THR_TEXT ("\n")) && thr_lex_contains (head, THR_TEXT ("\r"));
  found->has_hard_spaces = thr_lex_contains (head, THR_TEXT (HARD_SPACE HARD_SPACE))
                           || thr_lex_contains (head, THR_TEXT (HARD_SPACE " " HARD_SPACE));
  return found->has_only_returns || found->has_hard_spaces;
}

ThrText
thr_text_decode_head (ThrText head, GString *buffer)
{
  g_autoptr (GString) rewritten = NULL;
  gboolean is_whole;
  WhiteSpace found;

  head = thr_text_to_utf8 (head, buffer, &is_whole);
  if (!survey_white_space (head, &found))
    return head;

  rewritten = g_string_new (NULL);
  rewrite_white_space (&head, TRUE, rewritten, &found);
  return thr_text_from_buffer (
      g_string_append_len (g_string_truncate (buffer, 0), rewritten->str, (gssize) rewritten->len));
}

/* A file that is cut within a character is only cut. */
static ThrInput *
convert_charset (ThrInput *input,
                 guint64 start,
                 const char *charset,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GCharsetConverter) converter = g_charset_converter_new ("UTF-8", charset, error);
  g_autoptr (GError) damage = NULL;
  g_autoptr (ThrInput) text = converter != NULL ? thr_input_convert (input, start, G_CONVERTER (converter),
                                                                     &damage, cancellable, error)
                                                : NULL;

  if (text == NULL || damage == NULL || g_error_matches (damage, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    return g_steal_pointer (&text);

  g_set_error (error, THR_ERROR, THR_ERROR_DAMAGED,
               _ ("Its byte order mark says %s, but line %llu is not valid in that"), charset,
               (unsigned long long) thr_text_find_line_number (text, thr_input_get_size (text), cancellable));
  return NULL;
}

ThrInput *
thr_text_decode (ThrInput *input, guint64 *start, GCancellable *cancellable, GError **error)
{
  char head[SAMPLE_SIZE];
  gsize mark_length;
  const char *charset = thr_text_read_byte_order_mark (
      (ThrText){ head, thr_input_read (input, 0, head, sizeof head) }, &mark_length);
  g_autoptr (ThrInput) text = charset != NULL
                                  ? convert_charset (input, mark_length, charset, cancellable, error)
                                  : thr_input_ref (input);
  WhiteSpace found;

  *start = charset != NULL ? 0 : mark_length;
  if (text == NULL
      || !survey_white_space ((ThrText){ head, thr_input_read (text, *start, head, sizeof head) }, &found))
    return g_steal_pointer (&text);

  mark_length = *start;
  *start = 0;
  return thr_text_rewrite (text, mark_length, rewrite_white_space, &found, cancellable, error);
}
