/* The bits of SurfaceFlinger's jank_type. */

#include "core/model/frame.h"

enum
{
  OF_COMPOSITOR = 0x2 | 0x4 | 0x8 | 0x10 | 0x20,
  OF_APP = 0x40 | 0x100 | 0x1000,
  BUFFER_STUFFING = 0x80,
  COMPOSITOR_STUFFING = 0x200,
  DROPPED = 0x400,
  NO_JANK = 0x1,
  PRESENT_DROPPED = 4,
};

void
thr_jank_append_reasons (GString *string, guint32 jank, const char *separator)
{
  static const char *const names[] = {
    [1] = "SurfaceFlinger Scheduling",
    "Prediction Error",
    "Display HAL",
    "SurfaceFlinger CPU Deadline Missed",
    "SurfaceFlinger GPU Deadline Missed",
    "App Deadline Missed",
    "Buffer Stuffing",
    "Unknown Jank",
    "SurfaceFlinger Stuffing",
    "Dropped Frame",
    "Non Animating",
    "App Resynced Jitter",
    "Display not ON",
    "ModeChange in progress",
    "PowerModeChange in progress",
  };
  gsize start = string->len;

  for (guint bit = 1; bit < G_N_ELEMENTS (names); bit++)
    if (jank & 1u << bit)
      g_string_append (g_string_append (string, string->len > start ? separator : ""), names[bit]);
}

const char *
thr_present_get_name (guint64 present)
{
  static const char *const names[] = { "Unspecified Present", "On-time Present", "Late Present",
                                       "Early Present",       "Dropped Frame",   "Unknown Present" };

  return names[MIN (present, G_N_ELEMENTS (names) - 1)];
}

ThrFrameVerdict
thr_frame_judge (guint32 jank, ThrText present, gboolean is_of_app, guint32 *reason)
{
  jank &= ~NO_JANK;
  if ((*reason = jank & (is_of_app ? OF_APP : OF_COMPOSITOR)) != 0)
    return THR_FRAME_JANK_OF_ITS_OWN;
  if ((*reason = jank & OF_COMPOSITOR) != 0)
    return THR_FRAME_JANK_OF_OTHER;

  *reason = jank;
  if (jank == COMPOSITOR_STUFFING || (is_of_app && jank == BUFFER_STUFFING))
    return THR_FRAME_DELAYED;
  *reason = DROPPED;
  if (is_of_app ? thr_text_equal (present, thr_text_from_string (thr_present_get_name (PRESENT_DROPPED)))
                : jank == DROPPED)
    return THR_FRAME_DROPPED;
  *reason = 0;
  return THR_FRAME_SMOOTH;
}
