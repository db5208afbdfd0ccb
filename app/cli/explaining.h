/* What the commands that explain have in common. */

#pragma once

#include "app/cli/invocation.h"
#include "core/analysis/explain/account.h"

/* Returns NULL once it has dropped the output and said why. */
ThrExplanation *thr_cli_explain (ThrInvocation *invocation, ThrTracks *tracks, const ThrSubject *subject);

/* Its one sentence, in English. */
char *thr_cli_summarize (ThrExplanation *explanation);

/* What the trace lacks is mostly the same for all, so it is left out if it equals @last_missing, which is
 * then brought up to date. */
void
thr_cli_print_explanation (ThrInvocation *invocation, ThrExplanation *explanation, GString *last_missing);

/* The @count longest slices with that name or stem, within the invocation's task and time options. If there
 * is none, or on any other failure, it says so and returns the status. */
ThrExitStatus thr_cli_find_slices (ThrInvocation *invocation,
                                   ThrTracks *tracks,
                                   const char *name,
                                   guint count,
                                   ThrSliceCases **cases);
