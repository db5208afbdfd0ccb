/* A GConverter around a plain function. */

#include "core/import/common/rewrite.h"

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
