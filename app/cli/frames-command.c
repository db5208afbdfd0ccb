/* thresher-cli frames: Android's frames, and which of them were janky. */

#include "app/cli/commands.h"
#include "app/cli/table-printer.h"
#include "core/analysis/frames.h"

ThrExitStatus
thr_frames_command (ThrInvocation *invocation)
{
  return thr_table_printer_run (invocation, THR_TRACKS_ANDROID, thr_frames_list);
}
