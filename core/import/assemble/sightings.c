/* One stream's table of the pids that it has lately seen. */

#include "core/import/assemble/sightings.h"

#include "core/base/hash.h"

#define INITIAL_SLOTS_LOG2 3
#define FREE_SLOT G_MININT32

/* Sparse, so that a pid is nearly always in the first slot tried. */
#define SLOTS_PER_PID 3

/* The best factor for runs of pids. One that lands too far from its slot shows that the
 * pids were chosen to collide, and brings in a factor that no file can know. */
#define FIRST_HASH_FACTOR 2654435769u
#define MAX_DISTANCE 64

static void
allocate_slots (ThrSightings *self, guint log2)
{
  self->n_slots = 1u << log2;
  self->hash_shift = 32 - log2;
  self->slots = g_new0 (ThrSighting, self->n_slots);
  for (guint i = 0; i < self->n_slots; i++)
    self->slots[i].pid = FREE_SLOT;
}

void
thr_sightings_init (ThrSightings *self, ThrBuilder *builder)
{
  *self = (ThrSightings){ .builder = builder, .facts = g_array_new (FALSE, FALSE, sizeof (ThrTaskFact)) };
  self->hash_factor = FIRST_HASH_FACTOR;
  allocate_slots (self, INITIAL_SLOTS_LOG2);
}

void
thr_sightings_clear (ThrSightings *self)
{
  g_clear_pointer (&self->facts, g_array_unref);
  g_clear_pointer (&self->slots, g_free);
}

static void
keep_fact (ThrSightings *self, ThrTaskFact fact)
{
  if (thr_builder_claim_memory (self->builder, THR_TASK_FACT_COST))
    g_array_append_val (self->facts, fact);
}

static void
note_sighting (ThrSightings *self, const ThrSighting *sighting)
{
  ThrTaskFact fact =
      thr_task_fact_make (THR_FACT_SEEN, self->builder->source, sighting->first, sighting->pid);

  fact.name = sighting->name;
  fact.priority = sighting->priority;
  keep_fact (self, fact);
}

/* Between a named mention and the next mention of any kind, the task may have been renamed,
 * so the name holds for sure only at `first` and `last_named`. */
static void
close_sighting (ThrSightings *self, const ThrSighting *sighting)
{
  ThrSighting end = *sighting;

  note_sighting (self, sighting);

  end.first = sighting->last_named;
  if (sighting->name != THR_STRING_NONE && sighting->last_named > sighting->first)
    note_sighting (self, &end);

  end.first = sighting->last;
  end.name = THR_STRING_NONE;
  end.priority = THR_PRIORITY_UNKNOWN;
  if (sighting->last > MAX (sighting->first, sighting->last_named))
    note_sighting (self, &end);
}

static void
open_sighting (ThrSighting *sighting, gint32 pid, ThrTime time)
{
  *sighting = (ThrSighting){
    .pid = pid,
    .priority = THR_PRIORITY_UNKNOWN,
    .name = THR_STRING_NONE,
    .first = time,
    .last = time,
    .hinted_tgid = THR_PID_UNKNOWN,
    .marked_tgid = THR_PID_UNKNOWN,
  };
}

static ThrSighting *
find_slot (const ThrSightings *self, gint32 pid)
{
  guint slot = thr_sightings_hash (self, pid);

  while (self->slots[slot].pid != FREE_SLOT && self->slots[slot].pid != pid)
    slot = (slot + 1) % self->n_slots;
  return &self->slots[slot];
}

static void
rebuild (ThrSightings *self, guint log2)
{
  g_autofree ThrSighting *old_slots = self->slots;
  guint n_old_slots = self->n_slots;

  allocate_slots (self, log2);
  for (guint i = 0; i < n_old_slots; i++)
    if (old_slots[i].pid != FREE_SLOT)
      *find_slot (self, old_slots[i].pid) = old_slots[i];
}

/* For a new pid, whose free slot is @distance after the first that was tried. */
static void
make_room (ThrSightings *self, guint distance)
{
  gboolean is_full = ++self->n_used > self->n_slots / SLOTS_PER_PID;

  /* The load has failed, but its importer may add a few more events before it notices. */
  if (is_full && !thr_builder_claim_memory (self->builder, 2 * sizeof *self->slots * self->n_slots))
    {
      g_free (self->slots);
      allocate_slots (self, INITIAL_SLOTS_LOG2);
      self->n_used = 1;
      return;
    }

  if (distance > MAX_DISTANCE)
    self->hash_factor = thr_hash_number (self->hash_factor) | 1;
  if (is_full || distance > MAX_DISTANCE)
    rebuild (self, 32 - self->hash_shift + is_full);
}

ThrSighting *
thr_sightings_look_up (ThrSightings *self, gint32 pid, ThrTime time)
{
  ThrSighting *sighting = find_slot (self, pid);

  if (sighting->pid == FREE_SLOT)
    {
      make_room (self, ((guint) (sighting - self->slots) - thr_sightings_hash (self, pid)) % self->n_slots);
      sighting = find_slot (self, pid);
      open_sighting (sighting, pid, time);
    }
  else if (ABS (time - sighting->last) > THR_SIGHTING_EXPIRY)
    {
      close_sighting (self, sighting);
      open_sighting (sighting, pid, time);
    }

  sighting->first = MIN (sighting->first, time);
  sighting->last = MAX (sighting->last, time);
  return sighting;
}

G_STATIC_ASSERT (sizeof (ThrNameKey) == THR_PLAIN_NAME_SIZE);

static ThrNameKey
make_name_key (ThrText name)
{
  ThrNameKey key = { 0 };

  if (name.length < sizeof key)
    memcpy (&key, name.data, name.length);
  else
    key = (ThrNameKey){ { thr_text_hash (name), G_MAXUINT64 - name.length } };
  return key;
}

void
thr_sightings_set_name (ThrSightings *self,
                        ThrSighting *sighting,
                        ThrTime time,
                        const ThrRecord *record,
                        const ThrField *field)
{
  ThrText text = thr_record_get_string (record, field);
  ThrNameKey key;
  guint32 name;

  if (text.length == 0 || thr_text_equal (text, THR_TEXT (THR_TASK_NO_NAME)))
    return;

  /* As it is in the record, with whatever follows its end, if the quick path will see that. */
  if (record->size >= record->type->plain_size && text.length < sizeof key)
    memcpy (&key, record->data + field->offset, sizeof key);
  else
    key = make_name_key (text);

  name = memcmp (&key, &sighting->name_key, sizeof key) == 0
             ? sighting->name
             : thr_assembly_intern (self->builder->assembly, text);
  if (name != sighting->name)
    {
      if (sighting->first < time || sighting->name != THR_STRING_NONE)
        close_sighting (self, sighting);
      open_sighting (sighting, sighting->pid, time);
      sighting->name = name;
    }
  sighting->name_key = key;
  sighting->last_named = MAX (sighting->last_named, time);
}

void
thr_sightings_add_fact (ThrSightings *self,
                        ThrTaskFactKind kind,
                        gint32 pid,
                        ThrTime time,
                        gint32 other_pid,
                        ThrText name)
{
  ThrTaskFact fact = thr_task_fact_make (kind, self->builder->source, time, pid);

  fact.other_pid = other_pid;
  fact.name = thr_assembly_intern (self->builder->assembly, name);
  keep_fact (self, fact);
}

void
thr_sightings_add_hint (ThrSightings *self, gint32 pid, ThrTime time, gint32 tgid, ThrText name)
{
  ThrSighting *sighting = thr_sightings_see (self, pid, time);
  guint32 name_hash = thr_text_hash (name);

  if (sighting->hinted_name_hash == name_hash && sighting->hinted_tgid == tgid)
    return;

  sighting->hinted_name_hash = name_hash;
  sighting->hinted_tgid = tgid;
  thr_sightings_add_fact (self, THR_FACT_HINT, pid, time, tgid, name);
}

void
thr_sightings_add_marked_tgid (ThrSightings *self, gint32 pid, ThrTime time, gint32 tgid)
{
  ThrSighting *sighting = thr_sightings_see (self, pid, time);

  if (sighting->marked_tgid != THR_PID_UNKNOWN)
    return;

  sighting->marked_tgid = tgid;
  thr_sightings_add_fact (self, THR_FACT_MARKED, pid, time, tgid, THR_TEXT (""));
}

void
thr_sightings_finish (ThrSightings *self)
{
  for (guint i = 0; i < self->n_slots; i++)
    if (self->slots[i].pid != FREE_SLOT)
      close_sighting (self, &self->slots[i]);

  if (thr_builder_claim_memory (self->builder, THR_TASK_FACT_COST * self->facts->len))
    g_array_append_vals (self->builder->assembly->facts, self->facts->data, self->facts->len);
  thr_sightings_clear (self);
}
