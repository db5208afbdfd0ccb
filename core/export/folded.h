/* Writes a call tree as folded stacks: "frame;frame weight" lines, sorted bytewise. */

#pragma once

#include "core/model/call-tree.h"

/* Names are made printable, a ";" in one is written ":", and a space in a task's "_".
 * Stacks of no weight are left out. It blocks, and leaves @stream open. */
gboolean
thr_folded_write (const ThrCallTree *tree, GOutputStream *stream, GCancellable *cancellable, GError **error);
