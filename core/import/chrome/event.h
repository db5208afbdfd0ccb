/* One object of a JSON trace's array of events. */

#pragma once

#include "core/import/app/app-builder.h"
#include "core/model/json-scanner.h"

typedef enum
{
  THR_CHROME_PHASE,
  THR_CHROME_NAME,
  THR_CHROME_CATEGORY,
  THR_CHROME_PID,
  THR_CHROME_TID,
  THR_CHROME_TIME,
  THR_CHROME_DURATION,
  THR_CHROME_CPU_TIME,
  THR_CHROME_CPU_DURATION,
  THR_CHROME_ARGUMENTS,
  THR_CHROME_ID,
  THR_CHROME_ID2,
  THR_CHROME_SCOPE,
  THR_CHROME_EXTENT,
  THR_CHROME_BINDING_POINT,
  THR_CHROME_BIND_ID,
  THR_CHROME_FLOW_IN,
  THR_CHROME_FLOW_OUT,
  THR_N_CHROME_KEYS
} ThrChromeKey;

/* It borrows from the text that it was scanned in. */
typedef struct
{
  guint32 keys; /* a bit for each that it has */
  ThrJsonToken values[THR_N_CHROME_KEYS + 1];
} ThrChromeObject;

/* Moves past one value. If that is no object, @self has no keys. */
gboolean thr_chrome_object_scan (ThrChromeObject *self, ThrJsonScanner *scanner);

typedef struct
{
  ThrAppBuilder *app;
  guint64 n_with_phase;
  guint64 n_untimed; /* that had to be left out for that */
  guint64 n_samples; /* events of V8's profiler */

  /* Private. */
  ThrStringPool *labels; /* of tasks that have no numbers */
  GString *scratch, *id, *scope;
} ThrChromeDecoder;

void thr_chrome_decoder_init (ThrChromeDecoder *self, ThrAppBuilder *app);
void thr_chrome_decoder_clear (ThrChromeDecoder *self);
gboolean thr_chrome_decoder_add (ThrChromeDecoder *self, const ThrChromeObject *object, GError **error);
