/* Takes the events that programs recorded of themselves, in file order, and later gives them to the builder
 * in time order. Each becomes an entry whose type has its category and its name. One thread calls these. */

#pragma once

#include "core/import/app/threads.h"
#include "core/model/app-event.h"

#define THR_APP_MAX_TRACKS 10000000

typedef struct
{
  ThrBuilder *builder;
  ThrAppStore *store;
  ThrAppThreads *threads;
  GString *items; /* of the event that is added next */
  guint64 n_events;

  /* The rest is private. */
  gboolean owns_store;

  GHashTable *process_tracks;
  ThrStore storage;
  ThrArray runs;
  ThrAppTime last_time;

} ThrAppBuilder;

/* It must outlive the streams of @builder. */
ThrAppBuilder *thr_app_builder_new (ThrBuilder *builder);
void thr_app_builder_free (ThrAppBuilder *self);

guint32 thr_app_builder_intern (ThrAppBuilder *self, ThrText text);

/* Likewise, but cut to a name's length, and THR_APP_NONE if it is empty. */
static inline guint32
thr_app_builder_intern_name (ThrAppBuilder *self, ThrText name)
{
  return name.length > 0 ? thr_app_builder_intern (self, thr_text_cut (name, THR_MAX_SYMBOL_LENGTH))
                         : THR_APP_NONE;
}

/* A global one with no name. Past the limit it is the last again, and starting fails. */
guint32 thr_app_builder_add_track (ThrAppBuilder *self);

/* For what belongs to the whole process of @thread; or with THR_APP_NONE, to the whole trace. */
guint32 thr_app_builder_get_wide_track (ThrAppBuilder *self, guint32 thread);

/* These add to `items`. */

static inline void
thr_app_builder_put (ThrAppBuilder *self, ThrAppItemKind kind, guint32 key, ThrValue value)
{
  if (value.kind == THR_VALUE_UNSIGNED || (value.kind == THR_VALUE_SIGNED && value.as_signed >= 0))
    thr_app_items_append_natural (self->items, kind, key, value.as_unsigned);
  else
    thr_app_items_append (self->items, kind, key, &value);
}

static inline void
thr_app_builder_put_number (ThrAppBuilder *self, ThrAppItemKind kind, gint64 number)
{
  thr_app_builder_put (self, kind, 0, (ThrValue){ THR_VALUE_SIGNED, .as_signed = number });
}

static inline void
thr_app_builder_put_argument (ThrAppBuilder *self, ThrText key, ThrValue value)
{
  thr_app_builder_put (self, THR_APP_ARGUMENT, thr_app_builder_intern (self, key), value);
}

/* Adds @event with the `items`, and empties those. */
gboolean thr_app_builder_add (ThrAppBuilder *self, const ThrAppEvent *event, ThrAppTime time, GError **error);

/* The lowest reading among the events so far, or THR_TIME_MAX. */
ThrTime thr_app_builder_find_start (const ThrAppBuilder *self);

/* Once the builder has its source: gives that the store, and the builder the threads and a stream. @convert
 * may be NULL if all times are on the timeline. Merging the stream counts as reading @n_progress_bytes. */
gboolean thr_app_builder_start (ThrAppBuilder *self,
                                ThrAppClockFunc convert,
                                guint64 n_progress_bytes,
                                GError **error);
