/* The tab of event pairs, and the actions pair-events and longest-pair. */

#pragma once

#include "app/window/trace-page.h"

void thr_pairs_actions_add (ThrTracePage *page);
