/* Results that never change are shared between threads in a GLib atomic box. */

#pragma once

#include <glib.h>

/* Defines prefix_ref() and prefix_unref(). The last release calls @clear, which is a GDestroyNotify. */
#define THR_DEFINE_SHARED(Type, prefix, clear)                                                               \
  Type *prefix##_ref (Type *self) { return g_atomic_rc_box_acquire (self); }                                 \
  void prefix##_unref (Type *self) { g_atomic_rc_box_release_full (self, clear); }
