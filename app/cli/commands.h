/* The commands of thresher-cli, one a file. Each returns its exit status. */

#pragma once

#include "app/cli/invocation.h"

ThrExitStatus thr_info_command (ThrInvocation *invocation);
ThrExitStatus thr_report_command (ThrInvocation *invocation);
ThrExitStatus thr_tasks_command (ThrInvocation *invocation);
ThrExitStatus thr_counters_command (ThrInvocation *invocation);
ThrExitStatus thr_slices_command (ThrInvocation *invocation);
ThrExitStatus thr_flows_command (ThrInvocation *invocation);
ThrExitStatus thr_frames_command (ThrInvocation *invocation);
ThrExitStatus thr_stats_command (ThrInvocation *invocation);
ThrExitStatus thr_compare_command (ThrInvocation *invocation);
ThrExitStatus thr_latency_command (ThrInvocation *invocation);
ThrExitStatus thr_explain_command (ThrInvocation *invocation);
ThrExitStatus thr_findings_command (ThrInvocation *invocation);
ThrExitStatus thr_pairs_command (ThrInvocation *invocation);
ThrExitStatus thr_crop_command (ThrInvocation *invocation);
ThrExitStatus thr_recorder_command (ThrInvocation *invocation);
ThrExitStatus thr_list_command (ThrInvocation *invocation);
ThrExitStatus thr_flame_command (ThrInvocation *invocation);
