/* A multiplicative hash with a secret factor. */

#include "core/base/hash.h"

#include "core/base/reader.h"

#define GOLDEN_RATIO G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)

static guint64
get_secret (void)
{
  static gsize is_set;
  static guint64 secret;

  if (g_once_init_enter (&is_set))
    {
      secret = (guint64) g_random_int () << 32 | g_random_int () | 1;
      g_once_init_leave (&is_set, TRUE);
    }
  return secret;
}

/* The secret must multiply: one that is only mixed in leaves differences that cancel whatever it is. */
static guint64
absorb (guint64 state, guint32 word, guint64 secret)
{
  state = (state ^ word) * secret;
  return state ^ state >> 32;
}

static guint
finish (guint64 state)
{
  return state * GOLDEN_RATIO >> 32;
}

guint
thr_hash_number (guint64 number)
{
  guint64 secret = get_secret ();

  return finish (absorb (absorb (secret, number >> 32, secret), number, secret));
}

guint
thr_hash_text (ThrText text)
{
  guint64 secret = get_secret ();
  guint64 state = absorb (secret, text.length, secret);
  guint32 tail = 0;
  gsize i = 0;

  for (; i + sizeof tail <= text.length; i += sizeof tail)
    state = absorb (state, thr_load_u32 (text.data + i, FALSE), secret);
  for (; i < text.length; i++)
    tail = tail << 8 | (guint8) text.data[i];
  return finish (absorb (state, tail, secret));
}

guint
thr_direct_hash (gconstpointer key)
{
  return thr_hash_number (GPOINTER_TO_SIZE (key));
}

guint
thr_int64_hash (gconstpointer key)
{
  return thr_hash_number (*(const guint64 *) key);
}

guint
thr_str_hash (gconstpointer key)
{
  return thr_hash_text (thr_text_from_string (key));
}
