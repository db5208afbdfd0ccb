/* CompactSched: a bundle's switches and wakings as parallel arrays. */

#pragma once

#include "core/import/perfetto/decoder.h"

/* Fills in the time, on the bundle's clock, and the locator of each event of one @kind.
 * @list must have room for one event for every five bytes of @compact. If the arrays do
 * not agree, it keeps the events before that shows, and returns FALSE. */
gboolean thr_perfetto_compact_decode (ThrText compact,
                                      ThrPerfettoListKind kind,
                                      ThrPerfettoMentions *mentions,
                                      ThrPerfettoList *list);
