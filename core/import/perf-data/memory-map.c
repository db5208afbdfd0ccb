/* The kernel reports no unmapping, so a mapping lasts until a later one covers it. A child refers to its
 * parent's mappings and copies none. */

#include "core/import/perf-data/memory-map.h"

#include "core/base/hash.h"
#include "core/base/order.h"

/* These keep a search short whatever the file holds. */
#define MAX_OVERLAPS 4096
#define MAX_FORKS 64

struct _ThrPerfImage
{
  guint64 time;
  const ThrPerfImage *parent;
  GArray *mappings; /* by start, once finished */
};

struct _ThrPerfMemoryMap
{
  GHashTable *processes; /* from a pid to a GPtrArray of its images */
  GPtrArray *images;
};

static void
image_free (gpointer image)
{
  g_array_unref (((ThrPerfImage *) image)->mappings);
  g_free (image);
}

ThrPerfMemoryMap *
thr_perf_memory_map_new (void)
{
  ThrPerfMemoryMap *self = g_new (ThrPerfMemoryMap, 1);

  self->processes = g_hash_table_new_full (thr_direct_hash, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->images = g_ptr_array_new_with_free_func (image_free);
  return self;
}

void
thr_perf_memory_map_free (ThrPerfMemoryMap *self)
{
  g_hash_table_unref (self->processes);
  g_ptr_array_unref (self->images);
  g_free (self);
}

static gboolean
has_begun (gconstpointer images, guint32 index, gint64 time)
{
  return ((const ThrPerfImage *const *) images)[index]->time <= (guint64) time;
}

static ThrPerfImage *
find_image (const ThrPerfMemoryMap *self, gint32 pid, guint64 time)
{
  const GPtrArray *images = g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid));
  guint32 count = images != NULL ? thr_bisect (images->pdata, 0, images->len, (gint64) time, has_begun) : 0;

  return count > 0 ? images->pdata[count - 1] : NULL;
}

const ThrPerfImage *
thr_perf_memory_map_find (const ThrPerfMemoryMap *self, gint32 pid, guint64 time)
{
  return find_image (self, pid, time);
}

static ThrPerfImage *
add_image (ThrPerfMemoryMap *self, guint64 time, gint32 pid, const ThrPerfImage *parent)
{
  ThrPerfImage *image = g_new (ThrPerfImage, 1);

  *image = (ThrPerfImage){ time, parent, g_array_new (FALSE, FALSE, sizeof (ThrPerfMapping)) };
  if (!g_hash_table_contains (self->processes, GINT_TO_POINTER (pid)))
    g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), g_ptr_array_new ());
  g_ptr_array_add (g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid)), image);
  g_ptr_array_add (self->images, image);
  return image;
}

void
thr_perf_memory_map_fork (ThrPerfMemoryMap *self, guint64 time, gint32 pid, gint32 parent)
{
  add_image (self, time, pid, find_image (self, parent, time));
}

void
thr_perf_memory_map_exec (ThrPerfMemoryMap *self, guint64 time, gint32 pid)
{
  add_image (self, time, pid, NULL);
}

void
thr_perf_memory_map_add (ThrPerfMemoryMap *self, gint32 pid, ThrPerfMapping mapping)
{
  ThrPerfImage *image = find_image (self, pid, mapping.time);

  if (image == NULL)
    image = add_image (self, mapping.time, pid, NULL);
  mapping.order = image->mappings->len;
  g_array_append_val (image->mappings, mapping);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (((const ThrPerfMapping *) a)->start, ((const ThrPerfMapping *) b)->start);
}

/* A mapping's `reach` is the furthest end of it and of those before it. */
void
thr_perf_memory_map_finish (ThrPerfMemoryMap *self)
{
  for (guint i = 0; i < self->images->len; i++)
    {
      GArray *mappings = ((ThrPerfImage *) self->images->pdata[i])->mappings;
      guint64 reach = 0;

      g_array_sort (mappings, compare_starts);
      for (guint j = 0; j < mappings->len; j++)
        {
          ThrPerfMapping *mapping = &g_array_index (mappings, ThrPerfMapping, j);

          mapping->reach = reach = MAX (reach, mapping->end);
        }
    }
}

static gboolean
starts_by (gconstpointer mappings, guint32 index, gint64 address)
{
  return ((const ThrPerfMapping *) mappings)[index].start <= (guint64) address;
}

const ThrPerfMapping *
thr_perf_image_find (const ThrPerfImage *self, guint64 address, guint64 time)
{
  const ThrPerfMapping *latest = NULL;
  guint n_tried = 0;

  for (guint n_forks = 0; self != NULL && latest == NULL && n_forks <= MAX_FORKS; n_forks++)
    {
      const ThrPerfMapping *all = (gconstpointer) self->mappings->data;

      for (guint32 i = thr_bisect (all, 0, self->mappings->len, (gint64) address, starts_by);
           i-- > 0 && all[i].reach > address;)
        {
          if (n_tried++ == MAX_OVERLAPS)
            return NULL;
          if (all[i].end > address && all[i].time <= time && (latest == NULL || all[i].order > latest->order))
            latest = &all[i];
        }
      time = self->time;
      self = self->parent;
    }
  return latest;
}
