/* Sorts a file's packets by machine, and reports on the file as a whole. */

#include "core/import/perfetto/perfetto-importer.h"

#include "core/base/error.h"
#include "core/import/perfetto/file.h"
#include "core/import/perfetto/machine.h"

#include <glib/gi18n.h>

#define MAX_MACHINES 64

typedef struct
{
  ThrBuilder *builder;
  guint n_machines;
  guint32 machine_ids[MAX_MACHINES];
  ThrPerfettoMachine *machines[MAX_MACHINES];
  ThrPerfettoUnshown unshown;
  ThrPerfettoLosses *losses;
  ThrPerfettoDamage damage;
} Import;

static void
import_end (gpointer data)
{
  Import *self = data;

  for (guint i = 0; i < self->n_machines; i++)
    {
      thr_perfetto_damage_merge (&self->damage, thr_perfetto_machine_get_damage (self->machines[i]));
      thr_perfetto_machine_free (self->machines[i]);
    }

  if (self->damage.count > 0)
    thr_builder_warn (self->builder,
                      ngettext ("%llu damaged packet or event was left out, near byte %llu",
                                "%llu damaged packets or events were left out, the first near byte %llu",
                                self->damage.count),
                      (unsigned long long) self->damage.count,
                      (unsigned long long) self->damage.first_offset);
  thr_perfetto_losses_free (self->losses);
  g_free (self);
}

static gboolean
add_machine (Import *self, const ThrPerfettoPacket *packet, GError **error)
{
  ThrBuilder *builder;

  if (self->n_machines == MAX_MACHINES)
    return thr_fail (error, THR_ERROR_LIMIT, _ ("The packet at byte %llu passes the limit of %u machines"),
                     (unsigned long long) packet->offset, MAX_MACHINES);

  builder = self->n_machines == 0 ? self->builder : thr_builder_add_sibling (self->builder);
  self->machine_ids[self->n_machines] = packet->machine_id;
  self->machines[self->n_machines++] = thr_perfetto_machine_new (builder, &self->unshown, self->losses);
  return TRUE;
}

static gboolean
on_packet (const ThrPerfettoPacket *packet, gpointer data, GError **error)
{
  Import *self = data;
  guint index = 0;

  if (packet == NULL)
    {
      thr_perfetto_losses_add_break (self->losses);
      return TRUE;
    }

  while (index < self->n_machines && self->machine_ids[index] != packet->machine_id)
    index++;
  return (index < self->n_machines || add_machine (self, packet, error))
         && thr_perfetto_machine_add_packet (self->machines[index], packet, error);
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  Import *self = g_new0 (Import, 1);
  guint64 n_progress_bytes =
      thr_input_get_size (input) / THR_PERFETTO_PROGRESS_PARTS * (THR_PERFETTO_PROGRESS_PARTS - 1);

  self->builder = builder;
  self->losses = thr_perfetto_losses_new ();
  thr_builder_call_at_end (builder, import_end, self);

  if (!thr_perfetto_file_foreach_packet (input, builder, on_packet, self, &self->damage, cancellable, error))
    return FALSE;
  if (self->n_machines == 0)
    return thr_fail (
        error, THR_ERROR_TRUNCATED,
        _ ("It begins like a Perfetto trace, but its first packet, at byte 0, is cut short or damaged"));

  thr_perfetto_unshown_report (&self->unshown, builder);
  thr_perfetto_losses_report (self->losses, builder);
  if (self->n_machines > 1)
    thr_builder_notice (builder, _ ("The file holds several machines; each is shown on its own clock"));

  for (guint i = 0; i < self->n_machines; i++)
    if (!thr_perfetto_machine_finish (self->machines[i], n_progress_bytes / self->n_machines, cancellable,
                                      error))
      return FALSE;
  return TRUE;
}

const ThrImporter thr_perfetto_importer = { thr_perfetto_file_probe, import };
