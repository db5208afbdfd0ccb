/* A message across the top of a window, which stays until it is dismissed. It is
 * hidden at first. The style classes `error` and `warning` colour it.
 *
 * Properties: icon-name, and button-label with action-name for a button that shows while
 * that action is enabled. */

#pragma once

#include "core/model/trace.h"

#include <gtk/gtk.h>

#define THR_TYPE_BANNER (thr_banner_get_type ())
G_DECLARE_FINAL_TYPE (ThrBanner, thr_banner, THR, BANNER, GtkBox)

/* Shows the first of @messages, and the rest on request. They are any text, not markup. */
void thr_banner_show_all (ThrBanner *self, const GPtrArray *messages);
void thr_banner_show (ThrBanner *self, const char *message);

/* Offers @details, which are lines of valid UTF-8, beside the message that is shown. */
void thr_banner_set_details (ThrBanner *self, const char *details);
void thr_banner_dismiss (ThrBanner *self);

/* A trace's warnings and notices, as a banner shows them.
 * A new array of @messages, in which those that start with the path of one of @trace's
 * files start with its short name instead. Any thread may call this. */
GPtrArray *thr_trace_shorten_messages (const ThrTrace *trace, const GPtrArray *messages);
