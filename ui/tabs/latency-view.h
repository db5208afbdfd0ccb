/* The Latency tab: a table of tasks, a histogram, and the worst cases. It computes nothing until it
 * is shown. Its actions are next-worst and latency-all, and the switches latency-from-timer,
 * latency-preempted and latency-real-time. */

#pragma once

#include "ui/tabs/tab.h"

#define THR_TYPE_LATENCY_VIEW (thr_latency_view_get_type ())
G_DECLARE_FINAL_TYPE (ThrLatencyView, thr_latency_view, THR, LATENCY_VIEW, GtkBox)
