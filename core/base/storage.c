/* Chooses between memory and disk each time that much more is wanted. */

#include "core/base/storage.h"

#include "core/base/error.h"
#include "core/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

/* Files */

/* Left for everything else on the machine. */
#define DISK_RESERVE ((guint64) 256 << 20)

static gboolean
is_in_memory (const char *folder)
{
  struct statfs status;

  return statfs (folder, &status) == 0
         && ((guint32) status.f_type == TMPFS_MAGIC || (guint32) status.f_type == RAMFS_MAGIC);
}

static const char *
find_scratch_folder (void)
{
  const char *const others[] = { "/var/tmp", g_get_user_cache_dir () };

  for (gsize i = 0; i < G_N_ELEMENTS (others) && is_in_memory (g_get_tmp_dir ()); i++)
    if (g_access (others[i], W_OK | X_OK) == 0 && !is_in_memory (others[i]))
      return others[i];
  return g_get_tmp_dir ();
}

int
thr_scratch_file_open (GError **error)
{
  g_autofree char *path = g_build_filename (find_scratch_folder (), "thresher-XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  int code = errno;

  if (fd >= 0)
    g_unlink (path);
  else
    g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code),
                 _ ("Cannot make a temporary file in %s (set TMPDIR to put it elsewhere): %s"),
                 find_scratch_folder (), g_strerror (code));
  return fd;
}

/* Writing to a mapping has no way to fail but SIGBUS, so its blocks are taken first. Returns an errno. */
static int
allocate_blocks (int fd, gsize old_size, gsize size)
{
  struct statfs status;
  struct rlimit limit;

  if (getrlimit (RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
    return EFBIG;
  if (fstatfs (fd, &status) == 0
      && (guint64) status.f_bavail * status.f_bsize < size - old_size + DISK_RESERVE)
    return ENOSPC;
  /* On Btrfs, a block that is written twice would otherwise need a new place. */
  if (old_size == 0)
    ioctl (fd, FS_IOC_SETFLAGS, &(int){ FS_NOCOW_FL });
  return posix_fallocate (fd, (off_t) old_size, (off_t) (size - old_size));
}

static gboolean
fail_for_room (gsize size, int code, GError **error)
{
  g_autofree char *wanted = g_format_size (size);

  if (code == ENOMEM)
    return thr_fail (error, THR_ERROR_NO_MEMORY, _ ("There is not enough memory for an array of %s"), wanted);
  return thr_fail (
      error, THR_ERROR_NO_MEMORY,
      /* Translators: "it" is a trace; then a size, a folder, and the system's error message. */
      _ ("It does not fit in memory, and %s more cannot be written to %s (set TMPDIR to use another disk): %s"),
      wanted, find_scratch_folder (), g_strerror (code));
}

/* Returns -1, with errno set, if there is no folder on a disk. */
static int
open_on_disk (void)
{
  errno = ENOMEM;
  return is_in_memory (find_scratch_folder ()) ? -1 : thr_scratch_file_open (NULL);
}

/* Regions */

/* Smaller regions are on the heap. A file can have more streams than a process can have mappings. */
#define MIN_MAPPING_SIZE ((gsize) 64 << 10)

/* Huge pages make a frame's look-ups in a vast array quicker. But a virtual machine gives free ones back to
 * its host, and taking them again can double the time of a load. */
#define MIN_SIZE_FOR_HUGE_PAGES ((gsize) 128 << 20)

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
  guint8 *start = mmap (NULL, size + THR_HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  gsize slack;

  if (start == MAP_FAILED)
    return MAP_FAILED;

  slack = round_up ((guintptr) start, THR_HUGE_PAGE_SIZE) - (guintptr) start;
  if (slack > 0)
    munmap (start, slack);
  munmap (start + slack + size, THR_HUGE_PAGE_SIZE - slack);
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
grow_in_memory (ThrRegion *self, gsize capacity)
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
  if (self->wants_huge_pages || capacity >= MIN_SIZE_FOR_HUGE_PAGES)
    madvise (data, capacity, MADV_HUGEPAGE);
  if (!is_mapped (self) && self->data != NULL)
    {
      memcpy (data, self->data, self->capacity);
      g_free (self->data);
    }
  *self = (ThrRegion){ data, capacity };
  return TRUE;
}

/* Returns an errno. */
static int
grow_on_disk (ThrRegion *self, gsize capacity)
{
  int fd = self->is_on_disk ? self->fd : open_on_disk ();
  int code = fd >= 0 ? allocate_blocks (fd, self->is_on_disk ? self->capacity : 0, capacity) : errno;
  gpointer data = MAP_FAILED;

  if (code == 0)
    data = self->is_on_disk ? mremap (self->data, self->capacity, capacity, MREMAP_MAYMOVE)
                            : mmap (NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (data == MAP_FAILED)
    {
      if (!self->is_on_disk && fd >= 0)
        close (fd);
      return code != 0 ? code : ENOMEM;
    }

  if (!self->is_on_disk && self->data != NULL)
    {
      memcpy (data, self->data, self->capacity);
      thr_region_clear (self);
    }
  *self = (ThrRegion){ data, capacity, TRUE, fd };
  return 0;
}

gboolean
thr_region_reserve (ThrRegion *self, gsize size, GError **error)
{
  gsize capacity = MAX (size, self->capacity + self->capacity / (self->is_on_disk ? 8 : 2));
  int code;

  if (self->data != NULL && size <= self->capacity)
    return TRUE;
  if (capacity < MIN_MAPPING_SIZE)
    return grow_on_heap (self, MAX (capacity, 1)) || fail_for_room (size, ENOMEM, error);
  if (capacity >= G_MAXSIZE / 4)
    return fail_for_room (size, ENOMEM, error);

  capacity = round_up (capacity, capacity < THR_HUGE_PAGE_SIZE ? MIN_MAPPING_SIZE : THR_HUGE_PAGE_SIZE);
  if (!self->is_on_disk && (capacity < THR_HUGE_PAGE_SIZE || thr_memory_can_spare (capacity - self->capacity))
      && grow_in_memory (self, capacity))
    return TRUE;
  code = grow_on_disk (self, capacity);
  /* With no room on disk, the last of the memory will do. */
  return code == 0
         || (!self->is_on_disk && thr_memory_check (capacity - self->capacity, NULL)
             && grow_in_memory (self, capacity))
         || fail_for_room (capacity - self->capacity, code, error);
}

void
thr_region_clear (ThrRegion *self)
{
  if (is_mapped (self))
    munmap (self->data, self->capacity);
  else
    g_free (self->data);
  if (self->is_on_disk)
    close (self->fd);
  *self = (ThrRegion){ 0 };
}

void
thr_region_populate (const ThrRegion *self, gsize offset)
{
  if (offset + THR_HUGE_PAGE_SIZE <= self->capacity)
    madvise ((guint8 *) self->data + offset, THR_HUGE_PAGE_SIZE, MADV_POPULATE_WRITE);
}

/* Stores */

#define CHECK_STEP ((gsize) 4 << 20)
#define SHARED_FILE_SIZE ((gsize) 32 << 20)
#define MAX_SHARING_SIZE (SHARED_FILE_SIZE / 8)

/* A mapping, which lasts as long as any array in it. */
typedef struct ThrStoreFile
{
  gpointer data;
  gsize size;
} File;

/* Comes before each array. */
typedef union
{
  File *file; /* NULL on the heap */
  guint64 alignment;
} Header;

static void
file_clear (gpointer data)
{
  munmap (((File *) data)->data, ((File *) data)->size);
}

static void
file_unref (File *self)
{
  g_atomic_rc_box_release_full (self, file_clear);
}

static File *
file_new (gsize size, GError **error)
{
  ThrRegion region = { 0 };
  int code = grow_on_disk (&region, size);

  if (code != 0)
    {
      fail_for_room (size, code, error);
      return NULL;
    }
  close (region.fd);
  return g_atomic_rc_box_dup (sizeof (File), (&(File){ region.data, size }));
}

static Header *
take_from_disk (ThrStore *self, gsize size, GError **error)
{
  Header *header;
  File *file;

  if (size <= MAX_SHARING_SIZE && self->file != NULL && size <= self->file->size - self->file_used)
    {
      header = (Header *) self->file->data + self->file_used / sizeof (Header);
      header->file = g_atomic_rc_box_acquire (self->file);
      self->file_used += size;
      return header;
    }

  file = file_new (size <= MAX_SHARING_SIZE ? SHARED_FILE_SIZE : size, error);
  if (file == NULL)
    return NULL;
  if (size <= MAX_SHARING_SIZE)
    {
      g_clear_pointer (&self->file, file_unref);
      self->file = g_atomic_rc_box_acquire (file);
      self->file_used = size;
    }
  header = file->data;
  header->file = file;
  return header;
}

/* Returns a place on disk if that is where an array of @size bytes belongs. Else sets @may_use_heap. */
static Header *
place_array (ThrStore *self, gsize size, gsize growth, gboolean *may_use_heap)
{
  g_autoptr (GError) error = NULL;
  Header *header = NULL;

  g_bit_lock (&self->lock, 0);
  self->unchecked += growth;
  if (self->unchecked >= CHECK_STEP)
    {
      self->unchecked = 0;
      self->uses_disk |= !thr_memory_can_spare (growth);
    }
  if (self->uses_disk && self->error == NULL)
    header = take_from_disk (self, size, &error);
  /* With no room on disk, the last of the memory will do. */
  if (error != NULL && thr_memory_check (growth + CHECK_STEP, NULL))
    self->uses_disk = FALSE;
  else if (error != NULL)
    self->error = g_steal_pointer (&error);
  *may_use_heap = self->error == NULL;
  g_bit_unlock (&self->lock, 0);
  return header;
}

static void
note_refusal (ThrStore *self, gsize size)
{
  g_bit_lock (&self->lock, 0);
  if (self->error == NULL)
    fail_for_room (size, ENOMEM, &self->error);
  g_bit_unlock (&self->lock, 0);
}

gpointer
thr_store_resize (ThrStore *self, gpointer data, gsize old_size, gsize size)
{
  Header *old = data != NULL ? (Header *) data - 1 : NULL;
  gboolean was_on_disk = old != NULL && old->file != NULL;
  gsize whole_size = sizeof (Header) + round_up (size, sizeof (Header));
  gboolean may_use_heap = TRUE;
  Header *header = NULL;

  if (size <= old_size && was_on_disk)
    return data;
  if (size > old_size)
    header = place_array (self, whole_size, size - old_size, &may_use_heap);

  if (header == NULL)
    {
      Header *reused = was_on_disk ? NULL : old;

      if (size <= THR_STORE_SURE_SIZE)
        header = g_realloc (reused, whole_size);
      else if (!may_use_heap || (header = g_try_realloc (reused, whole_size)) == NULL)
        {
          note_refusal (self, size);
          return NULL;
        }
      header->file = NULL;
      if (!was_on_disk)
        return header + 1;
    }

  if (data != NULL)
    memcpy (header + 1, data, old_size);
  thr_stored_free (data);
  return header + 1;
}

gboolean
thr_store_check (ThrStore *self, GError **error)
{
  gboolean has_room;

  g_bit_lock (&self->lock, 0);
  has_room = self->error == NULL;
  if (!has_room)
    g_propagate_error (error, g_error_copy (self->error));
  g_bit_unlock (&self->lock, 0);
  return has_room;
}

void
thr_store_clear (ThrStore *self)
{
  g_clear_pointer (&self->file, file_unref);
  g_clear_error (&self->error);
}

void
thr_stored_free (gpointer data)
{
  Header *header = data != NULL ? (Header *) data - 1 : NULL;

  if (header != NULL && header->file != NULL)
    file_unref (header->file);
  else
    g_free (header);
}

/* Arrays */

void
thr_array_grow (ThrArray *self, gsize item_size, ThrStore *store)
{
  guint32 capacity = MIN ((guint64) self->capacity * 2 + 2, G_MAXUINT32);
  gpointer data = thr_store_resize (store, self->data, self->length * item_size, capacity * item_size);

  if (data != NULL)
    *self = (ThrArray){ data, self->length, capacity };
  self->length -= self->length == self->capacity;
}

gpointer
thr_array_steal (ThrArray *self, gsize item_size, ThrStore *store)
{
  ThrArray old = *self;
  gpointer exact = NULL;

  *self = (ThrArray){ 0 };
  if (old.length < old.capacity)
    exact = thr_store_resize (store, old.data, old.capacity * item_size, old.length * item_size);
  return exact != NULL ? exact : old.data;
}
