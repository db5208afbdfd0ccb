/* How much memory is left, so that a load or an analysis can stop before the system kills it. */

#pragma once

#include <glib.h>
#include <stdatomic.h>

/* How far compressed data may grow, so that a small file cannot take all memory, disk or time. */

/* Real traces compress 5 to 50 times. */
#define THR_MAX_GROWTH 250

/* The most that @size compressed bytes may unpack to. */
static inline guint64
thr_growth_get_limit (guint64 size)
{
  const guint64 allowance = 64 << 20;

  return allowance + THR_MAX_GROWTH * size;
}

/* Makes the heap keep to `ulimit -v` predictably. Call it before any thread is started. */
void thr_memory_set_up (void);

/* Returns freed pages to the system. Each thread has a heap of its own, so others would not reuse them. */
void thr_memory_give_back (void);

/* How many threads the limits on this process leave room for: at least one. */
guint thr_memory_count_threads (void);

/* Bytes that this process can still use without swapping: the least of what the
 * system, its control groups and its resource limits allow.
 * G_MAXUINT64 if they do not say. */
guint64 thr_memory_get_available (void);

/* The same, from the proc/ and sys/ folders below @root. */
guint64 thr_memory_get_available_at (const char *root);

/* Whether @size more bytes would leave at least as much free as this process then holds. The rest is for
 * what cannot go to disk, and for the page cache. */
gboolean thr_memory_can_spare (guint64 size);

/* Fails with THR_ERROR_NO_MEMORY if @size more bytes would leave the system short.
 * Small sizes pass at no cost. */
gboolean thr_memory_check (guint64 size, GError **error);

/* Watches memory that is taken in many small pieces, by allocations that cannot fail.
 * Start from all zeros. Threads may share one. */
typedef struct
{
  atomic_uint_least64_t unchecked;

  gint lock; /* for the rest; a bit lock, which needs no clearing */
  guint64 total;
  guint64 most_available;
} ThrMemoryMeter;

/* Call it before taking @size bytes; a generous guess will do. Every few megabytes it checks
 * that as much as was taken so far is still free, for arrays to double and to be sorted. */
gboolean thr_memory_meter_add (ThrMemoryMeter *self, guint64 size, GError **error);
