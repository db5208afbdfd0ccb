/* Writes a flame graph as one SVG file that needs nothing else and has no script. Each
 * frame has a title, which a browser shows on hover. It follows the reader's dark style. */

#pragma once

#include "core/analysis/flame/layout.h"
#include "core/model/call-tree.h"

/* Writes a call tree as folded stacks: "frame;frame weight" lines, sorted bytewise. */

/* Names are made printable, a ";" in one is written ":", and a space in a task's "_".
 * Stacks of no weight are left out. It blocks, and leaves @stream open. */
gboolean
thr_folded_write (const ThrCallTree *tree, GOutputStream *stream, GCancellable *cancellable, GError **error);

#define THR_FLAME_SVG_WIDTH 1200

/* @title may be any text. It blocks, and leaves @stream open. */
gboolean thr_flame_svg_write (const ThrFlameScene *scene,
                              const char *title,
                              guint width,
                              GOutputStream *stream,
                              GCancellable *cancellable,
                              GError **error);
