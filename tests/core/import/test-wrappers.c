/* Cuts and corrupts compressed files. None may pass for whole. */

#include "core/base/error.h"
#include "core/session/loader.h"

#include <zlib.h>
#include <zstd.h>

#define N_LINES 12
#define N_CORRUPTIONS 150

typedef struct
{
  const char *name;
  const char *prefix;
  int window_bits; /* zlib's, or 0 for zstd */
} Wrapper;

static gsize
pack_with_zlib (const GString *text, int window_bits, guint8 *packed, gsize capacity)
{
  z_stream stream = {
    .next_in = (guint8 *) text->str, .avail_in = text->len, .next_out = packed, .avail_out = capacity
  };

  g_assert_cmpint (deflateInit2 (&stream, 9, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY), ==, Z_OK);
  g_assert_cmpint (deflate (&stream, Z_FINISH), ==, Z_STREAM_END);
  deflateEnd (&stream);
  return stream.total_out;
}

/* With a checksum, as the zstd program writes it. */
static gsize
pack_with_zstd (const GString *text, guint8 *packed, gsize capacity)
{
  ZSTD_CCtx *context = ZSTD_createCCtx ();
  gsize size;

  ZSTD_CCtx_setParameter (context, ZSTD_c_checksumFlag, TRUE);
  size = ZSTD_compress2 (context, packed, capacity, text->str, text->len);
  g_assert_false (ZSTD_isError (size));
  ZSTD_freeCCtx (context);
  return size;
}

static GString *
create_file (const Wrapper *wrapper)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint8 packed[1024];
  gsize size;

  for (guint i = 0; i < N_LINES; i++)
    g_string_append_printf (text, "a-1 [000] 1.%06u: thing: x=%u\n", i, i * i);

  size = wrapper->window_bits != 0 ? pack_with_zlib (text, wrapper->window_bits, packed, sizeof packed)
                                   : pack_with_zstd (text, packed, sizeof packed);
  return g_string_append_len (g_string_new (wrapper->prefix), (const char *) packed, (gssize) size);
}

/* NULL if it is refused. */
static ThrTrace *
load (const char *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (ThrInput) input = thr_input_new_from_bytes ("packed", bytes);
  g_autoptr (ThrLoader) loader = thr_loader_new ();
  g_autoptr (GError) error = NULL;
  ThrTrace *trace;

  thr_loader_add_input (loader, input, 0);
  trace = thr_loader_run (loader, NULL, &error);
  g_assert_true (trace != NULL || error->domain == THR_ERROR);
  return trace;
}

static void
assert_whole (const ThrTrace *trace)
{
  g_assert_cmpuint (trace->warnings->len, ==, 0);
  g_assert_cmpuint (trace->entries.length, ==, N_LINES);
  for (guint i = 0; i < N_LINES; i++)
    g_assert_cmpint (thr_trace_get_entry_time (trace, i), ==, THR_NS_PER_SECOND + 1000 * i);
}

static void
test_every_cut (gconstpointer wrapper)
{
  g_autoptr (GString) file = create_file (wrapper);
  g_autoptr (ThrTrace) whole = load (file->str, file->len);

  assert_whole (whole);
  for (gsize size = 0; size < file->len; size++)
    {
      g_autoptr (ThrTrace) trace = load (file->str, size);

      g_assert_true (trace == NULL || trace->warnings->len > 0);
    }
}

static void
test_corruption (gconstpointer wrapper)
{
  g_autoptr (GString) file = create_file (wrapper);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < N_CORRUPTIONS; round++)
    {
      g_autofree guint8 *copy = g_memdup2 (file->str, file->len);
      g_autoptr (ThrTrace) trace = NULL;

      copy[g_rand_int_range (random, 0, (gint32) file->len)] ^= g_rand_int_range (random, 1, 256);
      trace = load ((const char *) copy, file->len);

      /* Some bytes of a header mean nothing. */
      if (trace != NULL && trace->warnings->len == 0)
        assert_whole (trace);
    }
}

int
main (int argc, char **argv)
{
  static const Wrapper wrappers[] = {
    { "gzip", "", MAX_WBITS + 16 },
    { "zstd", "", 0 },
    { "atrace", "TRACE:\n", MAX_WBITS },
  };

  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (wrappers); i++)
    {
      g_autofree char *cut = g_strconcat ("/wrappers/cut/", wrappers[i].name, NULL);
      g_autofree char *corrupt = g_strconcat ("/wrappers/corrupt/", wrappers[i].name, NULL);

      g_test_add_data_func (cut, &wrappers[i], test_every_cut);
      g_test_add_data_func (corrupt, &wrappers[i], test_corruption);
    }
  return g_test_run ();
}
