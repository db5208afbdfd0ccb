/* The tab of event pairs: how long they took, and the longest. It is hidden while the
 * graph shows no lane of pairs. Its actions are pair-events and longest-pair. */

#pragma once

#include "ui/tabs/tab.h"

#define THR_TYPE_PAIRS_PANEL (thr_pairs_panel_get_type ())
G_DECLARE_FINAL_TYPE (ThrPairsPanel, thr_pairs_panel, THR, PAIRS_PANEL, GtkBox)
