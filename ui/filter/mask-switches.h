/* The "List" and "Graph" switches of a rule.
 *
 * Signals:
 *   edited ()  after the user has flipped one */

#pragma once

#include "core/query/rule.h"

#include <gtk/gtk.h>

#define THR_TYPE_MASK_SWITCHES (thr_mask_switches_get_type ())
G_DECLARE_FINAL_TYPE (ThrMaskSwitches, thr_mask_switches, THR, MASK_SWITCHES, GtkBox)

/* An event rule always removes ticks, so it gets only the first switch. */
void thr_mask_switches_set_kind (ThrMaskSwitches *self, ThrRuleKind kind);

/* ThrVisibleBits. Those of a switch that the user has not touched come back as they were set. */
guint8 thr_mask_switches_get_mask (ThrMaskSwitches *self);
void thr_mask_switches_set_mask (ThrMaskSwitches *self, guint8 mask);
