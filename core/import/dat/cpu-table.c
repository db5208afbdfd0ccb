/* Checks what a file's tables say about where each CPU's pages are. */

#include "core/base/compare.h"
#include "core/base/error.h"
#include "core/import/dat/layout-private.h"
#include "core/model/ids.h"

#include <glib/gi18n.h>

/* Recorders align each CPU's data to a page of memory, which is at least this. */
#define MIN_ALIGNMENT 4096

typedef struct
{
  const ThrDatBuffer *buffer;
  ThrDatCpu *cpu;
} Place;

gboolean
thr_dat_layout_add_cpu (ThrDatLayout *self, ThrDatBuffer *buffer, const ThrDatCpu *cpu, GError **error)
{
  if (cpu->size == 0 && thr_dat_statistics_count_lost (&cpu->statistics) == 0)
    return TRUE;

  if (cpu->number >= THR_MAX_CPUS)
    return thr_fail (error, THR_ERROR_LIMIT,
                     _ ("The events at byte %llu are of CPU %u, but the limit is %u CPUs"),
                     (unsigned long long) cpu->offset, cpu->number, THR_MAX_CPUS);
  if (self->n_cpus == THR_MAX_STREAMS)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("The buffers together have more than the limit of %u CPUs"),
                     THR_MAX_STREAMS);

  g_array_append_vals (buffer->cpus, cpu, 1);
  self->n_cpus++;
  return TRUE;
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const Place *) a)->cpu->offset, ((const Place *) b)->cpu->offset);
}

static GArray *
list_in_file_order (const ThrDatLayout *self)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (Place));

  for (guint i = 0; i < self->buffers->len; i++)
    {
      const ThrDatBuffer *buffer = g_ptr_array_index (self->buffers, i);

      for (guint j = 0; j < buffer->cpus->len; j++)
        g_array_append_vals (places, &(Place){ buffer, &g_array_index (buffer->cpus, ThrDatCpu, j) }, 1);
    }

  g_array_sort (places, compare_places);
  return places;
}

static void
shorten (ThrDatCpu *cpu, guint64 size)
{
  cpu->size = size;
  cpu->is_cut = TRUE;
}

/* Pages that were read twice would show events twice, and let a small file take any time. */
static void
part_overlaps (ThrDatLayout *self, GArray *places)
{
  const Place *earlier = NULL;

  for (guint i = 0; i < places->len; i++)
    {
      const Place *place = &g_array_index (places, Place, i);
      guint64 distance = earlier != NULL ? place->cpu->offset - earlier->cpu->offset : 0;

      if (earlier != NULL && distance < earlier->cpu->size)
        {
          g_autofree char *first = thr_dat_buffer_describe_cpu (earlier->buffer, earlier->cpu);
          g_autofree char *second = thr_dat_buffer_describe_cpu (place->buffer, place->cpu);

          thr_dat_layout_warn (
              self,

              /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
              _ ("The table of CPUs puts both %s and %s at byte %llu, so events may be missing or on the wrong CPU"),
              first, second, (unsigned long long) place->cpu->offset);
          if (distance == 0 || distance % MIN (MIN_ALIGNMENT, place->buffer->page_format.size) != 0)
            {
              shorten (place->cpu, 0);
              continue;
            }
          earlier->cpu->size = distance;
        }
      earlier = place;
    }
}

static void
stop_at_end_of_file (ThrDatLayout *self, GArray *places)
{
  guint64 file_size = thr_input_get_size (self->input);
  guint n_absent = 0;
  g_autofree char *first_absent = NULL;

  for (guint i = 0; i < places->len; i++)
    {
      const Place *place = &g_array_index (places, Place, i);
      ThrDatCpu *cpu = place->cpu;
      guint64 room = file_size - MIN (cpu->offset, file_size);
      g_autofree char *name = NULL;

      if (cpu->size <= room)
        continue;

      name = thr_dat_buffer_describe_cpu (place->buffer, cpu);
      if (room > 0)
        thr_dat_layout_warn (
            self,
            /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
            ngettext ("The file ends at byte %llu, so the last %llu byte of the events of %s is missing",
                      "The file ends at byte %llu, so the last %llu bytes of the events of %s are missing",
                      cpu->size - room),
            (unsigned long long) file_size, (unsigned long long) (cpu->size - room), name);
      else if (n_absent++ == 0)
        first_absent = g_steal_pointer (&name);

      cpu->offset = MIN (cpu->offset, file_size);
      shorten (cpu, room);
    }

  if (n_absent == 1)
    thr_dat_layout_warn (self,
                         /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
                         _ ("The file ends at byte %llu, so all events of %s are missing"),
                         (unsigned long long) file_size, first_absent);
  else if (n_absent > 1)
    thr_dat_layout_warn (
        self,

        /* Translators: %s is "CPU 3" or "CPU 3 of instance “irqs”". */
        ngettext ("The file ends at byte %llu, so all events of %s and %u more CPU are missing",
                  "The file ends at byte %llu, so all events of %s and %u more CPUs are missing",
                  n_absent - 1),
        (unsigned long long) file_size, first_absent, n_absent - 1);
}

void
thr_dat_layout_check_cpus (ThrDatLayout *self)
{
  g_autoptr (GArray) places = list_in_file_order (self);

  part_overlaps (self, places);
  stop_at_end_of_file (self, places);
}
