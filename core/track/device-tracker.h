/* The naming of devfreq devices, which polled frequencies share. */

#pragma once

#include "core/base/text.h"

/* Appends the name of @device's track, not yet printable: what follows "devfreq_" in
 * it, or else all of it, and then "freq". */
void thr_device_append_track_name (GString *string, ThrText device);
