/* Collects a group of entries at a time, and the tables of a block. */

#include "core/import/assemble/packer.h"

#include <glib/gi18n.h>

/* So many entries take whole huge pages of each column: two of each wide one, and one of the three others. */
#define ENTRIES_PER_STRIDE (THR_HUGE_PAGE_SIZE / sizeof (guint16))
#define PAGES_PER_STRIDE 7

struct _ThrPacker
{
  ThrEntries *entries;
  ThrSightings *sightings;
  ThrStore store;
  gsize n_strides; /* that are populated, or were passed over */

  /* The group, which is not counted in the entries' length yet. */
  guint n_loose;
  guint64 times[THR_GROUP_LENGTH], locators[THR_GROUP_LENGTH], kinds[THR_GROUP_LENGTH];
  guint16 tasks[THR_GROUP_LENGTH], subjects[THR_GROUP_LENGTH];

  ThrNumbering kind_codes;
  guint16 kind_counts[THR_BLOCK_LENGTH];
};

ThrPacker *
thr_packer_new (ThrEntries *entries, ThrSightings *sightings)
{
  ThrPacker *self = g_new0 (ThrPacker, 1);

  self->entries = entries;
  self->sightings = sightings;
  thr_numbering_init (&self->kind_codes);
  return self;
}

void
thr_packer_free (ThrPacker *self)
{
  thr_numbering_clear (&self->kind_codes);
  thr_store_clear (&self->store);
  g_free (self);
}

static gboolean
stop (const ThrPacker *self, GError *cause)
{
  ThrAssembly *assembly = self->sightings->assembly;

  if (self->entries->length > THR_GROUP_LENGTH)
    {
      ThrTimeUnit unit =
          assembly->first_builder->source->counts_ticks ? THR_UNIT_TICKS : THR_UNIT_NANOSECONDS;
      g_autofree char *start = thr_time_format (unit, thr_entries_get_time (self->entries, 0));
      g_autofree char *message = cause->message;

      /* Translators: why a trace does not fit in memory, and a time in seconds. */
      cause->message = g_strdup_printf (_ ("%s (its first event is at %s)"), message, start);
    }
  thr_assembly_stop (assembly, NULL, cause);
  return FALSE;
}

gboolean
thr_packer_reserve (ThrPacker *self, gsize n_rows, gsize n_expected, guint *n_pages)
{
  guint64 length = (guint64) self->entries->length + self->n_loose;
  guint64 last_stride = (length + n_rows) / ENTRIES_PER_STRIDE,
          stride_end = (last_stride + 1) * ENTRIES_PER_STRIDE;
  gboolean populates =
      last_stride >= self->n_strides && stride_end <= MIN (length + n_expected, THR_MAX_ENTRIES);
  GError *error = NULL;

  self->n_strides = last_stride + 1;
  *n_pages = populates ? PAGES_PER_STRIDE : 0;
  return (thr_store_check (&self->store, &error)
          && thr_entries_reserve (self->entries, populates ? stride_end : length + n_rows, &error))
         || stop (self, error);
}

void
thr_packer_populate (const ThrPacker *self, guint page)
{
  const ThrEntries *entries = self->entries;
  gsize stride = self->n_strides - 1;

  if (page < 4)
    thr_region_populate (&(page < 2 ? &entries->time : &entries->locator)->memory[1],
                         (2 * stride + page % 2) * THR_HUGE_PAGE_SIZE);
  else
    thr_region_populate (&entries->memory[page - 4], stride * THR_HUGE_PAGE_SIZE);
}

static void
end_block (ThrPacker *self)
{
  ThrBlockTables *tables = &self->entries->tables[(self->entries->length - 1) / THR_BLOCK_LENGTH];
  const ThrSightings *sightings = self->sightings;

  tables->kinds = thr_store_alloc (&self->store, self->kind_codes.length * sizeof *tables->kinds);
  tables->n_kinds = tables->kinds != NULL ? self->kind_codes.length : 0;
  for (guint code = 0; code < tables->n_kinds; code++)
    {
      ThrRow row = { .kind_key = self->kind_codes.keys[code] };

      tables->kinds[code] = (ThrEntryKind){ row.type, row.stream, row.detail, self->kind_counts[code] };
    }
  memset (self->kind_counts, 0, self->kind_codes.length * sizeof *self->kind_counts);
  thr_numbering_reset (&self->kind_codes);

  tables->tasks = thr_store_alloc (&self->store, sightings->n_coded * sizeof *tables->tasks);
  tables->n_tasks = tables->tasks != NULL ? sightings->n_coded : 0;
  if (tables->n_tasks > 0)
    memcpy (tables->tasks, sightings->coded, tables->n_tasks * sizeof *tables->tasks);
  thr_sightings_forget_codes (self->sightings);
}

static void
end_group (ThrPacker *self)
{
  ThrEntries *entries = self->entries;
  guint16 *codes = entries->kind + entries->length;
  GError *error = NULL;
  ThrNumbering known = self->kind_codes;

  for (gsize i = 0, n_loose = self->n_loose; i < n_loose; i++)
    {
      gssize code;

      if (!thr_numbering_peek (&known, self->kinds[i], &code))
        {
          code = thr_numbering_get (&self->kind_codes, self->kinds[i]);
          known = self->kind_codes;
        }
      codes[i] = code;
      self->kind_counts[code]++;
    }
  memcpy (entries->task + entries->length, self->tasks, self->n_loose * sizeof *self->tasks);
  memcpy (entries->subject + entries->length, self->subjects, self->n_loose * sizeof *self->subjects);
  if (!thr_wide_column_put (&entries->time, entries->length, self->times, self->n_loose, &error)
      || !thr_wide_column_put (&entries->locator, entries->length, self->locators, self->n_loose, &error))
    thr_assembly_stop (self->sightings->assembly, NULL, error);

  entries->length += self->n_loose;
  self->n_loose = 0;
  if (entries->length % THR_BLOCK_LENGTH == 0)
    end_block (self);
}

/* Adds rows until one says anything new, and returns their number. Most of a load goes through this loop, so
 * it calls nothing. */
G_GNUC_NO_INLINE static gsize
add_usual_rows (ThrPacker *self, const ThrRow *const *rows, gsize n_rows)
{
  const ThrNumbering numbers = self->sightings->numbers;
  const guint32 *builders = self->sightings->assembly->stream_builders;
  ThrSighting *all = self->sightings->all;
  gsize first = self->n_loose, index = first;

  for (; index < first + n_rows; index++, rows++)
    {
      const ThrRow *row = *rows;
      guint32 builder = builders[row->stream];
      ThrTime time = row->time;
      ThrSighting *logger, *subject;

      __builtin_prefetch (rows[THR_PACKER_LOOK_AHEAD]);
      if (G_UNLIKELY (row->flags != 0)
          || (logger = thr_sightings_see_again (&numbers, all, thr_sighting_make_key (builder, row->pid),
                                                time, row->label))
                 == NULL
          || (subject = thr_sightings_see_again (
                  &numbers, all, thr_sighting_make_key (builder, row->subject_pid), time, row->subject_label))
                 == NULL)
        break;

      logger->n_entries++;
      self->tasks[index] = logger->code;
      self->subjects[index] = subject->code;
      self->times[index] = time;
      self->locators[index] = row->locator;
      self->kinds[index] = row->kind_key;
    }
  self->n_loose = index;
  return index - first;
}

static void
add_any_row (ThrPacker *self, ThrRow row)
{
  guint index = self->n_loose;

  thr_sightings_take_row (self->sightings, &row, &self->tasks[index], &self->subjects[index]);
  self->n_loose += !(row.flags & THR_ROW_IS_NO_ENTRY);
  row.flags = 0;
  self->times[index] = row.time;
  self->locators[index] = row.locator;
  self->kinds[index] = row.kind_key;
}

void
thr_packer_add (ThrPacker *self, const ThrRow *const *rows, gsize n_rows)
{
  for (gsize done = 0; done < n_rows;)
    {
      done += add_usual_rows (self, rows + done, MIN (n_rows - done, THR_GROUP_LENGTH - self->n_loose));
      if (self->n_loose < THR_GROUP_LENGTH && done < n_rows)
        add_any_row (self, *rows[done++]);
      if (self->n_loose == THR_GROUP_LENGTH)
        end_group (self);
    }
}

void
thr_packer_finish (ThrPacker *self)
{
  GError *error = NULL;

  if (self->n_loose > 0)
    end_group (self);
  if (self->entries->length % THR_BLOCK_LENGTH != 0)
    end_block (self);
  if (!thr_store_check (&self->store, &error))
    stop (self, error);
}

ThrRow
thr_row_unpack (const ThrEntries *entries, ThrEntryId entry, const ThrSightings *sightings)
{
  const ThrEntryKind *kind = thr_entries_get_kind (entries, entry);

  return (ThrRow){
    thr_entries_get_time (entries, entry),
    thr_entries_get_locator (entries, entry),
    thr_sightings_get_pid (sightings, thr_entries_get_task (entries, entry)),
    thr_sightings_get_pid (sightings, thr_entries_get_subject (entries, entry)),
    { THR_LABEL_NONE },
    { THR_LABEL_NONE },
    { { kind->type, kind->stream, kind->detail } },
  };
}
