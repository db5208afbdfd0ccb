/* Chrome's events, whose phase is a letter. Its JSON has them, and so do Perfetto's legacy events. */

#pragma once

#include "core/import/app/app-builder.h"

typedef enum
{
  THR_CHROME_OF_THREAD,
  THR_CHROME_OF_PROCESS,
  THR_CHROME_OF_TRACE,
} ThrChromeExtent;

typedef struct
{
  char letter;
  ThrAppEvent event; /* but for its phase. Its arguments and durations are in the builder's `items` */
  ThrAppTime time;

  ThrText id; /* its `data` is NULL if it has none */
  ThrText scope;
  gboolean is_local;           /* the id holds only within its process */
  ThrChromeExtent extent;      /* of an instant */
  gboolean binds_to_enclosing; /* of the end of a flow */
} ThrChromeEvent;

gboolean thr_chrome_letter_is_shown (char letter);

/* Adds what @chrome means, if anything. Either way the builder's `items` are emptied. */
gboolean thr_chrome_event_add (const ThrChromeEvent *chrome, ThrAppBuilder *app, GError **error);

/* For the phase M, whose @name says what it sets to @value. */
void thr_chrome_set_metadata (ThrAppBuilder *app, guint32 thread, ThrText name, ThrText value);
