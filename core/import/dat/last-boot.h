/* A persistent buffer keeps its events across a reboot, but the file's symbols, strings and task
 * names are those of the boot that saved it. Its LAST_BOOT option says where the kernel and each
 * module were before. */

#pragma once

#include "core/import/dat/layout.h"

/* Sets `last_boot` in the buffers that the options name. */
void thr_dat_mark_last_boot (ThrDatLayout *layout);

/* Whether both boots have events. */
gboolean thr_dat_has_two_boots (const ThrDatLayout *layout);

/* Empties the buffers of the other boot. */
void thr_dat_keep_one_boot (ThrDatLayout *layout, gboolean is_last_boot);

/* The section with @id, as it holds for the events of @layout, which are of one boot. For the last
 * boot, symbols and strings are moved to where they were then, and there are no task names. */
GBytes *thr_dat_read_section_for_boot (const ThrDatLayout *layout, ThrDatId id, GError **error);
