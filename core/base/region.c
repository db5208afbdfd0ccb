/* Small regions are on the heap, and large ones are mappings that mremap() moves. */

#include "core/base/region.h"

#include "core/base/error.h"

#include <glib/gi18n.h>
#include <sys/mman.h>

#define HUGE_PAGE_SIZE ((gsize) 2 << 20)

/* Smaller regions are on the heap. A file can have more streams than a process can have mappings. */
#define MIN_MAPPING_SIZE ((gsize) 64 << 10)

static gsize
round_up (gsize size, gsize step)
{
  return (size + step - 1) / step * step;
}

/* Address space at a huge-page boundary. Only between such boundaries can the kernel
 * move huge pages without splitting them. */
static gpointer
map_aligned (gsize size)
{
  guint8 *start = mmap (NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  gsize slack;

  if (start == MAP_FAILED)
    return MAP_FAILED;

  slack = round_up ((guintptr) start, HUGE_PAGE_SIZE) - (guintptr) start;
  if (slack > 0)
    munmap (start, slack);
  munmap (start + slack + size, HUGE_PAGE_SIZE - slack);
  return start + slack;
}

static gboolean
is_mapped (const ThrRegion *self)
{
  return self->capacity >= MIN_MAPPING_SIZE;
}

static gboolean
grow_on_heap (ThrRegion *self, gsize capacity)
{
  guint8 *data = g_try_realloc (self->data, capacity);

  if (data == NULL)
    return FALSE;

  memset (data + self->capacity, 0, capacity - self->capacity);
  *self = (ThrRegion){ data, capacity };
  return TRUE;
}

static gboolean
move_to_larger_mapping (ThrRegion *self, gsize capacity)
{
  gpointer data = map_aligned (capacity);

  if (data == MAP_FAILED)
    return FALSE;

  if (is_mapped (self)
      && mremap (self->data, self->capacity, capacity, MREMAP_MAYMOVE | MREMAP_FIXED, data) == MAP_FAILED)
    {
      munmap (data, capacity);
      return FALSE;
    }

  if (capacity >= HUGE_PAGE_SIZE)
    madvise (data, capacity, MADV_HUGEPAGE);
  if (!is_mapped (self) && self->data != NULL)
    {
      memcpy (data, self->data, self->capacity);
      g_free (self->data);
    }

  self->data = data;
  self->capacity = capacity;
  return TRUE;
}

gboolean
thr_region_reserve (ThrRegion *self, gsize size, GError **error)
{
  g_autofree char *wanted = NULL;
  gsize capacity = MAX (size, self->capacity + self->capacity / 2);

  if (self->data != NULL && size <= self->capacity)
    return TRUE;

  if (capacity < MIN_MAPPING_SIZE && grow_on_heap (self, MAX (capacity, 1)))
    return TRUE;

  if (capacity < G_MAXSIZE / 2
      && move_to_larger_mapping (
          self,
          round_up (MAX (capacity, 1), capacity < HUGE_PAGE_SIZE / 2 ? MIN_MAPPING_SIZE : HUGE_PAGE_SIZE)))
    return TRUE;

  wanted = g_format_size (size);
  return thr_fail (error, THR_ERROR_NO_MEMORY, _ ("There is not enough memory for an array of %s"), wanted);
}

void
thr_region_clear (ThrRegion *self)
{
  if (is_mapped (self))
    munmap (self->data, self->capacity);
  else
    g_free (self->data);
  *self = (ThrRegion){ 0 };
}
