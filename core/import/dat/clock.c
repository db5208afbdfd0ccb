/* Reads and applies the options that adjust time. Arithmetic is unsigned, so that
 * absurd values wrap around. */

#include "core/import/dat/clock.h"

#include "core/base/order.h"

#include <glib/gi18n.h>

#define SHIFT_INTERPOLATES 1

/* What trace-cmd calls a cycle counter once it is converted. */
#define CONVERTED_CLOCK "tsc2nsec"

/* A tick lasts multiplier >> shift nanoseconds. */
typedef struct
{
  const char *name;
  guint32 multiplier; /* 0 if it is one nanosecond */
  guint32 shift;
} Unit;

/* The kernel's others are counter, x86-tsc and ppc-tb, whose ticks have no fixed length. */
static const Unit units[] = {
  { "local" },
  { "global" },
  { "perf" },
  { "mono" },
  { "mono_raw" },
  { "boot" },
  { "tai" },
  { CONVERTED_CLOCK },
  { "uptime", THR_NS_PER_SECOND / 100 }, /* USER_HZ */
  { "s390-tod", 1000, 12 },
};

typedef struct
{
  guint64 time;
  guint64 offset;
  guint64 scale;
  guint64 fraction_bits; /* of `scale` */
} Sample;

/* a * b >> shift, through 128 bits, on processors that have no such type too. */
static guint64
multiply_and_shift (guint64 a, guint64 b, guint64 shift)
{
  guint64 low = (a & G_MAXUINT32) * (b & G_MAXUINT32);
  guint64 middle = (a >> 32) * (b & G_MAXUINT32) + (low >> 32);
  guint64 other_middle = (a & G_MAXUINT32) * (b >> 32) + (middle & G_MAXUINT32);
  guint64 high = (a >> 32) * (b >> 32) + (middle >> 32) + (other_middle >> 32);

  if (shift == 0)
    return a * b;
  if (shift < 64)
    return high << (64 - shift) | (a * b) >> shift;
  return shift < 128 ? high >> (shift - 64) : 0;
}

/* How far the offset has moved at @stamp, on the line through two samples. */
static gint64
interpolate (const Sample *from, const Sample *to, guint64 stamp)
{
  const gint64 limit = THR_TIME_MAX;
  gint64 span = MIN (to->time - from->time, G_MAXINT64);
  gint64 elapsed = (gint64) (stamp - from->time);
  gint64 rise = (gint64) (to->offset - from->offset);
  gint64 product;
  double estimate;

  if (!__builtin_mul_overflow (elapsed, rise, &product)
      && !__builtin_add_overflow (product, span / 2, &product))
    return product / span;

  estimate = (double) elapsed / (double) span * (double) rise;
  return (gint64) CLAMP (estimate, -(double) limit, (double) limit);
}

static gboolean
sample_is_at_or_before (gconstpointer samples, guint32 index, gint64 stamp)
{
  return ((const Sample *) samples)[index].time <= (guint64) stamp;
}

/* To agree with trace-cmd, the last sample is used only as the end of an interval, and a
 * single sample gives an offset but no scale. */
static guint64
shift_to_host (const ThrDatClock *self, const GArray *samples, guint64 stamp)
{
  const Sample *from = (gconstpointer) samples->data;
  guint64 time;

  if (samples->len < 2)
    return samples->len == 1 ? stamp + from->offset : stamp;

  from += thr_bisect (from, 1, samples->len - 1, (gint64) stamp, sample_is_at_or_before) - 1;
  time = multiply_and_shift (stamp, from->scale, from->fraction_bits) + from->offset;
  return self->interpolates ? time + interpolate (from, from + 1, stamp) : time;
}

guint64
thr_dat_clock_scale (const ThrDatClock *self, guint32 cpu, guint64 stamp)
{
  if (self->shifts != NULL && cpu < self->shifts->len)
    stamp = shift_to_host (self, g_ptr_array_index (self->shifts, cpu), stamp);
  return self->multiplier != 0 ? multiply_and_shift (stamp, self->multiplier, self->shift) : stamp;
}

/* NULL if the length of its ticks is unknown. A file that names no clock has the kernel's default. */
static const Unit *
find_unit (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (name == NULL || g_str_equal (name, units[i].name))
      return &units[i];
  return NULL;
}

ThrDatClock
thr_dat_clock_for_buffer (const ThrDatClock *self, const ThrDatBuffer *buffer)
{
  static const char *const cycle_clocks[] = { "x86-tsc", CONVERTED_CLOCK, NULL };
  ThrDatClock clock = *self;
  const Unit *unit;

  if (buffer->clock != NULL)
    clock.name = buffer->clock;

  /* TSC2NSEC is for the file's own clock, and for any buffer that counts cycles. */
  if (self->multiplier != 0
      && (g_strcmp0 (clock.name, self->name) == 0 || g_strv_contains (cycle_clocks, clock.name)))
    return clock;

  unit = find_unit (clock.name);
  clock.counts_ticks = unit == NULL;
  clock.multiplier = unit != NULL ? unit->multiplier : 0;
  clock.shift = unit != NULL ? unit->shift : 0;
  return clock;
}

const char *
thr_dat_clock_choose_for_writing (const ThrDatClock *self, guint32 *ns_per_tick)
{
  const Unit *unit = find_unit (self->name);
  gboolean is_in_whole_ticks =
      unit != NULL && unit->multiplier == self->multiplier && self->shift == 0 && self->offset == 0;

  *ns_per_tick = is_in_whole_ticks ? MAX (self->multiplier, 1) : 1;
  return self->multiplier == 0 || is_in_whole_ticks ? self->name : CONVERTED_CLOCK;
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Sample *) a)->time, ((const Sample *) b)->time);
}

/* Sorts them, and keeps one for each time. */
static void
tidy_samples (GArray *samples)
{
  guint n_kept = 0;

  g_array_sort (samples, compare_samples);
  for (guint i = 0; i < samples->len; i++)
    if (i == 0 || g_array_index (samples, Sample, i).time != g_array_index (samples, Sample, n_kept - 1).time)
      g_array_index (samples, Sample, n_kept++) = g_array_index (samples, Sample, i);
  g_array_set_size (samples, n_kept);
}

/* A count, and then a column each of times, offsets and scales. */
static GArray *
read_samples (ThrReader *reader)
{
  ThrReader times, offsets, scales;
  Sample sample = { 0 };
  GArray *samples;
  guint64 count;

  if (!thr_reader_unsigned (reader, 4, &count) || !thr_reader_take (reader, 8 * count, &times)
      || !thr_reader_take (reader, 8 * count, &offsets) || !thr_reader_take (reader, 8 * count, &scales))
    return NULL;

  samples = g_array_sized_new (FALSE, FALSE, sizeof (Sample), count);
  while (thr_reader_unsigned (&times, 8, &sample.time) && thr_reader_unsigned (&offsets, 8, &sample.offset)
         && thr_reader_unsigned (&scales, 8, &sample.scale))
    g_array_append_val (samples, sample);
  return samples;
}

static gboolean
read_time_shift (ThrDatClock *self, ThrReader *reader)
{
  g_autoptr (GPtrArray) shifts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  guint64 peer, flags, n_cpus;

  if (!thr_reader_unsigned (reader, 8, &peer) || !thr_reader_unsigned (reader, 4, &flags)
      || !thr_reader_unsigned (reader, 4, &n_cpus) || n_cpus > THR_MAX_CPUS)
    return FALSE;

  while (shifts->len < n_cpus)
    {
      GArray *samples = read_samples (reader);

      if (samples == NULL)
        return FALSE;
      g_ptr_array_add (shifts, samples);
    }

  for (guint cpu = 0; cpu < shifts->len; cpu++)
    {
      GArray *samples = g_ptr_array_index (shifts, cpu);

      /* Older recorders end the option before these, which then stay 0. */
      for (guint i = 0; i < samples->len; i++)
        thr_reader_unsigned (reader, 8, &g_array_index (samples, Sample, i).fraction_bits);
      tidy_samples (samples);
    }

  g_clear_pointer (&self->shifts, g_ptr_array_unref);
  self->shifts = g_steal_pointer (&shifts);
  self->interpolates = (flags & SHIFT_INTERPOLATES) != 0;
  return TRUE;
}

/* The option also stores an offset, which is not meant to be applied. */
static gboolean
read_tsc_to_ns (ThrDatClock *self, ThrReader *reader)
{
  guint64 multiplier, shift;

  if (!thr_reader_unsigned (reader, 4, &multiplier) || !thr_reader_unsigned (reader, 4, &shift)
      || shift >= 64)
    return FALSE;

  self->multiplier = multiplier;
  self->shift = shift;
  return TRUE;
}

/* The number is text, in decimal or with 0x, and may be negative. */
static gboolean
add_offset (ThrDatClock *self, const ThrReader *reader, guint64 unit)
{
  g_autofree char *text =
      reader->size > 0 ? g_strndup ((const char *) reader->data, reader->size) : g_strdup ("");
  char *end;
  guint64 offset = g_ascii_strtoull (g_strstrip (text), &end, 0);

  if (end == text || *end != '\0')
    return FALSE;

  self->offset += offset * unit;
  return TRUE;
}

static gboolean
read_date (ThrDatClock *self, ThrReader *reader)
{
  return add_offset (self, reader, 1000);
}

static gboolean
read_offset (ThrDatClock *self, ThrReader *reader)
{
  return add_offset (self, reader, 1);
}

void
thr_dat_clock_init (ThrDatClock *self, const char *name, const ThrDatLayout *layout, ThrBuilder *builder)
{
  static const struct
  {
    ThrDatId id;
    const char *name;
    gboolean (*read) (ThrDatClock *self, ThrReader *reader);
  } handlers[] = {
    { THR_DAT_ID_TIME_SHIFT, "TIME_SHIFT", read_time_shift },
    { THR_DAT_ID_TSC_TO_NS, "TSC2NSEC", read_tsc_to_ns },
    { THR_DAT_ID_DATE, "DATE", read_date },
    { THR_DAT_ID_OFFSET, "OFFSET", read_offset },
  };

  *self = (ThrDatClock){ .name = name };
  for (guint i = 0; i < G_N_ELEMENTS (handlers); i++)
    {
      gboolean is_sound = TRUE;

      for (guint j = 0; j < layout->options->len; j++)
        {
          const ThrDatOption *option = &g_array_index (layout->options, ThrDatOption, j);
          ThrReader reader = thr_dat_layout_make_reader (layout, option->value);

          if (option->id == handlers[i].id && !handlers[i].read (self, &reader))
            is_sound = FALSE;
        }

      if (!is_sound)
        thr_builder_warn (builder,
                          /* Translators: %s is a name such as TIME_SHIFT. */
                          _ ("The %s option is damaged, so times are not adjusted by it"), handlers[i].name);
    }
}

void
thr_dat_clock_clear (ThrDatClock *self)
{
  g_clear_pointer (&self->shifts, g_ptr_array_unref);
}
