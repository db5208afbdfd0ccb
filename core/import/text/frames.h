/* The frames of a stack event in text. */

#pragma once

#include "core/model/source.h"

/* @text has "=> frame" on each line, or Thresher's own "frame <= frame". Both are leaf first. */
void thr_text_foreach_frame (ThrText text, gboolean in_kernel, ThrFrameFunc func, gpointer data);
