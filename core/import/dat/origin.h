/* Tells a writer what the events of an open trace.dat need around them. */

#pragma once

#include "core/model/source.h"

/* ThrSourceClass's get_dat_origin(). */
void thr_dat_get_origin (const ThrSource *source, ThrDatOrigin *origin);
