/* Short forms for the two things that every view does with signals. */

#pragma once

#include <glib-object.h>

/* Calls @handler, with @self first, whenever @source emits @signal and for as long as @self lasts. */
#define thr_follow(self, source, signal, handler)                                                            \
  g_signal_connect_object ((source), (signal), G_CALLBACK (handler), (self), G_CONNECT_SWAPPED)

/* A signal of @class that returns nothing. What follows @name is the number of parameters, and their types.
 */
#define thr_signal_new(class, name, ...)                                                                     \
  g_signal_new ((name), G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,      \
                __VA_ARGS__)
