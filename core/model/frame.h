/* Android's frame timeline: its events, and the words for how a frame went. They are Android's own, which its
 * documentation uses, and are not translated. */

#pragma once

#include "core/base/text.h"

/* A start has the fields token and cookie, and of an app's frame also layer and display_token. That of an
 * actual frame has jank, jank_type and present too. An end has its start's cookie. */
#define THR_EXPECTED_FRAME_EVENT "expected_frame"
#define THR_ACTUAL_FRAME_EVENT "actual_frame"
#define THR_FRAME_END_EVENT "frame_end"

typedef enum
{
  THR_FRAME_SMOOTH,
  THR_FRAME_DELAYED, /* smooth, but shown late */
  THR_FRAME_DROPPED,
  THR_FRAME_JANK_OF_OTHER, /* the compositor's fault, in an app's frame */
  THR_FRAME_JANK_OF_ITS_OWN,
} ThrFrameVerdict;

/* The name of each reason in the mask @jank. */
void thr_jank_append_reasons (GString *string, guint32 jank, const char *separator);

/* Such as "Late Present". */
const char *thr_present_get_name (guint64 present);

/* Sets @reason to the part of @jank that decides it. */
ThrFrameVerdict thr_frame_judge (guint32 jank, ThrText present, gboolean is_of_app, guint32 *reason);
