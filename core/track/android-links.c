/* A frame and the slices that made it all end in its token. */

#include "core/track/android-links.h"

#include "core/model/record.h"

#define LAUNCH_PREFIX "launching: "

/* The slices that make a frame are no deeper. */
#define MAX_WORK_DEPTH 4

/* The layers of an app share a token. Only so many get flows, so that damage cannot make that quadratic. */
#define MAX_LAYERS 8

/* A process that is only known by its main thread has the end of its name. */
#define COMM_LENGTH 15

typedef struct
{
  guint length;
  ThrSliceRef items[MAX_LAYERS];
} Layers;

typedef struct
{
  ThrStringPool *keys; /* a process, or for the display its source, and a token */
  GArray *frames;      /* Layers for each of those */
  GHashTable *processes;
  GArray *flows;
} Linking;

static gboolean
parse_token (const char *name, gint64 *token)
{
  const char *space = strrchr (name, ' ');

  return space != NULL && thr_text_to_signed (thr_text_from_string (space + 1), token);
}

static Layers *
get_layers (Linking *self, gconstpointer owner, gint64 token)
{
  const gint64 key[] = { (gint64) GPOINTER_TO_SIZE (owner), token };
  guint32 id = thr_string_pool_intern (self->keys, (ThrText){ (const char *) key, sizeof key });

  g_array_set_size (self->frames, thr_string_pool_count (self->keys));
  return &g_array_index (self->frames, Layers, id);
}

static void
add_layer (Layers *layers, ThrSliceRef frame)
{
  if (layers->length < MAX_LAYERS)
    layers->items[layers->length++] = frame;
}

static void
link_to_frames (Linking *self, ThrSliceRef from, gconstpointer owner, gint64 token)
{
  const Layers *layers = get_layers (self, owner, token);

  for (guint i = 0; i < layers->length; i++)
    g_array_append_vals (self->flows, &(ThrFlow){ from, layers->items[i] }, 1);
}

/* First to list them, and then with @links to join those of apps to the display's. */
static void
visit_frames (Linking *self, const ThrSliceTrack *track, ThrRecordReader *reader, gboolean links)
{
  g_hash_table_add (self->processes, (gpointer) track->owner.process);
  for (ThrSliceRef frame = { track }; frame.depth < track->n_rows; frame.depth++)
    for (frame.index = 0; frame.index < track->rows[frame.depth].length; frame.index++)
      {
        ThrSlice slice = thr_slice_ref_get (frame);
        const ThrRecord *record = thr_record_reader_read (reader, slice.start_entry);
        ThrValue shown_in =
            thr_record_get_value (record, thr_event_type_find_field (record->type, "display_token"));
        gint64 token;

        if (links && shown_in.kind != THR_VALUE_NONE)
          link_to_frames (self, frame, track->owner.source, shown_in.as_signed);
        if (links || !parse_token (slice.name, &token))
          continue;
        add_layer (get_layers (self, track->owner.process, token), frame);
        if (shown_in.kind == THR_VALUE_NONE)
          add_layer (get_layers (self, track->owner.source, token), frame);
      }
}

static gboolean
makes_frame (const char *name)
{
  static const char *const prefixes[] = { "Choreographer#doFrame ", "DrawFrames ", "commit ", "composite " };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name, prefixes[i]))
      return strchr (name + strlen (prefixes[i]), ' ') == NULL;
  return FALSE;
}

static void
link_work (Linking *self, const ThrSliceTrack *track)
{
  gint64 token;

  for (ThrSliceRef work = { track }; work.depth < MIN (track->n_rows, MAX_WORK_DEPTH); work.depth++)
    for (work.index = 0; work.index < track->rows[work.depth].length; work.index++)
      if (makes_frame (thr_slice_ref_get (work).name) && parse_token (thr_slice_ref_get (work).name, &token))
        link_to_frames (self, work, track->owner.process, token);
}

const char *
thr_track_get_launched_package (const ThrSliceTrack *track)
{
  return track->class == &thr_async_track && g_str_has_prefix (track->name, LAUNCH_PREFIX)
             ? track->name + strlen (LAUNCH_PREFIX)
             : NULL;
}

gboolean
thr_process_is_of_package (const ThrProcess *process, const char *package)
{
  return process->name != NULL
         && (g_str_equal (process->name, package)
             || (strlen (process->name) == COMM_LENGTH && g_str_has_suffix (package, process->name)));
}

/* To the first slice that the main thread of @app begins meanwhile. */
static void
link_launches (Linking *self, const ThrSliceTrack *launches, const ThrSliceTrack *app)
{
  for (ThrSliceRef launch = { launches }; launch.depth < launches->n_rows; launch.depth++)
    for (launch.index = 0; launch.index < launches->rows[launch.depth].length; launch.index++)
      {
        ThrSlice slice = thr_slice_ref_get (launch);
        ThrSliceRef work = { app, 0, thr_slice_track_count_before (app, 0, slice.start, 0) };

        if (work.index < app->rows[0].length && thr_slice_ref_get (work).start < slice.end)
          g_array_append_vals (self->flows, &(ThrFlow){ launch, work }, 1);
      }
}

/* Each package takes a look at all tracks. */
#define MAX_LAUNCHED_PACKAGES 256

static gboolean
is_work_of_process (const ThrSliceTrack *track)
{
  return thr_track_class_is_code (track->class) && track->owner.process != NULL;
}

static void
link_all_launches (Linking *self, const ThrSliceTrack *const *tracks, guint n_tracks)
{
  for (guint i = 0, n_packages = 0; i < n_tracks && n_packages < MAX_LAUNCHED_PACKAGES; i++)
    {
      const char *package = thr_track_get_launched_package (tracks[i]);

      n_packages += package != NULL;
      for (guint j = 0; package != NULL && j < n_tracks; j++)
        if (is_work_of_process (tracks[j]) && tracks[j]->owner.process->main_thread == tracks[j]->owner.task
            && thr_process_is_of_package (tracks[j]->owner.process, package))
          link_launches (self, tracks[i], tracks[j]);
    }
}

void
thr_android_link (ThrTrace *trace, const GPtrArray *tracks, GArray *flows)
{
  const ThrSliceTrack *const *all = (const ThrSliceTrack *const *) tracks->pdata;
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (ThrStringPool) keys = thr_string_pool_new ();
  g_autoptr (GArray) frames = g_array_new (FALSE, TRUE, sizeof (Layers));
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);
  Linking self = { keys, frames, processes, flows };

  for (gboolean links = FALSE; links <= TRUE; links++)
    for (guint i = 0; i < tracks->len; i++)
      if (all[i]->class == &thr_actual_frame_track)
        visit_frames (&self, all[i], reader, links);
  for (guint i = 0; i < tracks->len; i++)
    if (is_work_of_process (all[i]) && g_hash_table_contains (processes, all[i]->owner.process))
      link_work (&self, all[i]);
  link_all_launches (&self, all, tracks->len);
}
