/* The filter options that both programs take: --show-task, --mask, --from and so on. */

#pragma once

#include "core/filter/filter.h"

typedef struct _ThrFilterOptions ThrFilterOptions;

ThrFilterOptions *thr_filter_options_new (void);
void thr_filter_options_free (ThrFilterOptions *self);

/* A group that stores what it parses in @self, which must outlive the parsing. */
GOptionGroup *thr_filter_options_create_group (ThrFilterOptions *self);

/* Likewise, with only the options that bear on loading. */
GOptionGroup *thr_filter_options_create_load_group (ThrFilterOptions *self);

/* What --load-from and --load-to gave, for thr_loader_set_time_range(). */
void thr_filter_options_get_load_range (const ThrFilterOptions *self, ThrTime *from, ThrTime *to);

ThrSymbolPlaces thr_filter_options_get_symbol_places (const ThrFilterOptions *self);

/* Turns the options into rules for @trace. For each name that matches nothing, a
 * printable message is added to @warnings, which owns its strings. Fails with
 * THR_ERROR_USAGE if an expression has an unknown field, and as thr_time_check_unit() does. May block. */
ThrFilter *thr_filter_options_resolve (const ThrFilterOptions *self,
                                       const ThrTrace *trace,
                                       GPtrArray *warnings,
                                       GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrFilterOptions, thr_filter_options_free)
