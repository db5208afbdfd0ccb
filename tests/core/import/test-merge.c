/* Streams of made-up times go through the loader, and must come out as a plain sort leaves them. */

#include "core/base/error.h"
#include "core/base/order.h"
#include "core/import/importer.h"
#include "tests/support/test-trace.h"

typedef enum
{
  EVEN,
  BURSTY,    /* dense clumps, hours apart */
  TURNS,     /* one stream at a time, mostly */
  TIED,      /* more rows at one instant than the interleaver sorts at once */
  BACKWARDS, /* now and then a time far in the past or future, as from a damaged page */
} Pattern;

typedef struct
{
  const char *name;
  Pattern pattern;
  guint n_streams;
  guint n_events;
  gboolean adds_all_at_once;
  guint fail_after; /* events, or 0 */
} Scenario;

typedef struct
{
  const Scenario *scenario;
  const ThrEventType *type;
  GRand *rand;
  guint stream;
  guint n_left;
  ThrTime time;
} Producer;

/* The locator says where an event came from, and rises in file order. */
static guint64
make_locator (guint stream, guint n_left)
{
  return (guint64) stream << 32 | (G_MAXUINT32 - n_left);
}

static ThrTime
next_time (Producer *self)
{
  guint chance = g_rand_int_range (self->rand, 0, 20000);

  switch (self->scenario->pattern)
    {
    case BURSTY:
      return self->time += chance < 2 ? 3600 * THR_NS_PER_SECOND : chance % 3;
    case TURNS:
      return self->time += chance < 100 ? 1000 * chance : chance % 2;
    case TIED:
      return self->time += chance == 0;
    case BACKWARDS:
      self->time += chance;
      return chance < 20 ? self->time / 3 : chance < 30 ? self->time * 1000 : self->time;
    default:
      return self->time += chance;
    }
}

static ThrProducerStatus
produce (ThrStreamWriter *stream, gpointer data, GError **error)
{
  Producer *self = data;

  for (guint i = 0; i < 500 && self->n_left > 0; i++, self->n_left--)
    {
      ThrRecord record = { .time = next_time (self), .type = self->type };

      if (self->n_left == self->scenario->fail_after)
        {
          g_set_error_literal (error, THR_ERROR, THR_ERROR_DAMAGED, "broken");
          return THR_PRODUCER_FAILED;
        }
      thr_stream_writer_add (stream, &record, (gint32) (record.time % 1000),
                             make_locator (self->stream, self->n_left));
    }
  return self->n_left > 0 ? THR_PRODUCER_MORE : THR_PRODUCER_DONE;
}

static void
producer_free (gpointer data)
{
  g_rand_free (((Producer *) data)->rand);
  g_free (data);
}

/* Later streams have lower CPUs, two to a CPU. */
static guint
get_cpu (const Scenario *scenario, guint stream)
{
  return (scenario->n_streams - 1 - stream) / 2;
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  static const ThrSourceClass class = { 0 };
  ThrEventType *type = thr_event_type_new ("test", "event");
  const Scenario *scenario;

  thr_input_read (input, 0, &scenario, sizeof scenario);
  thr_builder_set_source (builder, thr_source_new (&class, sizeof (ThrSource), "test"));
  g_assert_true (thr_builder_add_type (builder, type, NULL));

  for (guint i = 0; i < scenario->n_streams; i++)
    {
      ThrStreamWriter *stream = thr_builder_add_stream (builder, NULL, get_cpu (scenario, i), NULL);
      Producer *producer = g_new (Producer, 1);

      *producer = (Producer){ scenario, type, g_rand_new_with_seed (i), i, scenario->n_events };
      thr_stream_writer_set_producer (stream, produce, producer, producer_free);
      while (scenario->adds_all_at_once && produce (stream, producer, NULL) == THR_PRODUCER_MORE)
        continue;
    }
  return TRUE;
}

static ThrLoader *
create_loader (const Scenario *scenario)
{
  static const ThrImporter importer = { .import = import };
  g_autoptr (GBytes) bytes = g_bytes_new (&scenario, sizeof scenario);
  g_autoptr (ThrInput) input = thr_input_new_from_bytes ("made-up", bytes);
  ThrLoader *loader = thr_loader_new ();

  thr_loader_add_input_as (loader, input, 0, &importer);
  return loader;
}

/* Every event is there once, and each is strictly after the last by time, CPU and file order. */
static void
test_order (gconstpointer data)
{
  const Scenario *scenario = data;
  g_autoptr (ThrLoader) loader = create_loader (scenario);
  g_autoptr (ThrTrace) trace = thr_test_run_loader (loader);
  const ThrEntries *entries = &trace->entries;
  g_autofree guint8 *seen = g_new0 (guint8, entries->length);

  g_assert_cmpuint (entries->length, ==, scenario->n_streams * scenario->n_events);
  for (ThrEntryId entry = 0; entry < entries->length; entry++)
    {
      guint64 locator = thr_entries_get_locator (entries, entry);
      guint stream = locator >> 32;
      guint n_left = G_MAXUINT32 - (guint32) locator;
      int order = entry == 0 ? 1
                             : THR_COMPARE (thr_entries_get_time (entries, entry),
                                            thr_entries_get_time (entries, entry - 1));

      if (order == 0)
        order =
            THR_COMPARE (thr_trace_get_entry_cpu (trace, entry), thr_trace_get_entry_cpu (trace, entry - 1));
      if (order == 0)
        order = THR_COMPARE (locator, thr_entries_get_locator (entries, entry - 1));

      g_assert_cmpint (order, ==, 1);
      g_assert_cmpuint (seen[stream * scenario->n_events + n_left - 1]++, ==, 0);
      g_assert_cmpuint (trace->cpus[thr_trace_get_entry_cpu (trace, entry)].number, ==,
                        get_cpu (scenario, stream));
      g_assert_cmpint (thr_trace_get_entry_task (trace, entry)->pid, ==,
                       thr_entries_get_time (entries, entry) % 1000);
    }
}

static void
test_failure (void)
{
  const Scenario scenario = { .n_streams = 4, .n_events = 150000, .fail_after = 10 };
  g_autoptr (ThrLoader) loader = create_loader (&scenario);
  g_autoptr (GError) error = NULL;

  g_assert_null (thr_loader_run (loader, NULL, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_DAMAGED);
  g_assert_cmpstr (error->message, ==, "made-up: broken");
}

static void
test_cancel (void)
{
  const Scenario scenario = { .n_streams = 2, .n_events = G_MAXINT };
  g_autoptr (ThrLoader) loader = create_loader (&scenario);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (thr_loader_run (loader, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_too_many_entries (void)
{
  g_autoptr (GError) error = NULL;
  ThrEntries entries = { 0 };

  g_assert_false (thr_entries_reserve (&entries, (guint64) THR_MAX_ENTRIES + 1, &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_NO_MEMORY);
}

int
main (int argc, char **argv)
{
  static const Scenario scenarios[] = {
    { "/merge/one-stream", EVEN, 1, 300000 },     { "/merge/even", EVEN, 8, 80000 },
    { "/merge/many-cpus", EVEN, 512, 1500 },      { "/merge/bursty", BURSTY, 6, 90000 },
    { "/merge/turns", TURNS, 5, 90000 },          { "/merge/tied", TIED, 4, 150000 },
    { "/merge/backwards", BACKWARDS, 4, 150000 }, { "/merge/unsorted-at-once", BACKWARDS, 3, 30000, TRUE },
    { "/merge/no-events", EVEN, 2, 0 },           { "/merge/no-streams", EVEN, 0, 0 },
  };

  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (scenarios); i++)
    g_test_add_data_func (scenarios[i].name, &scenarios[i], test_order);
  g_test_add_func ("/merge/failing-producer", test_failure);
  g_test_add_func ("/merge/cancel", test_cancel);
  g_test_add_func ("/merge/too-many-entries", test_too_many_entries);
  return g_test_run ();
}
