/* Writes the messages of libbabeltrace2 to standard output, as a transcript. */

#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

typedef struct _ThrTranscriber ThrTranscriber;

ThrTranscriber *thr_transcriber_new (void);

/* They come in time order. */
void thr_transcriber_add (ThrTranscriber *self, const bt_message *message);

/* @cause says why the rest could not be read, or is empty. It frees @self. */
void thr_transcriber_finish (ThrTranscriber *self, const char *cause);
