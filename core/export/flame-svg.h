/* Writes a flame graph as one SVG file that needs nothing else and has no script. Each
 * frame has a title, which a browser shows on hover. It follows the reader's dark style. */

#pragma once

#include "core/query/flame/appearance.h"

#define THR_FLAME_SVG_WIDTH 1200

/* @title may be any text. It blocks, and leaves @stream open. */
gboolean thr_flame_svg_write (const ThrFlameScene *scene,
                              const char *title,
                              guint width,
                              GOutputStream *stream,
                              GCancellable *cancellable,
                              GError **error);
