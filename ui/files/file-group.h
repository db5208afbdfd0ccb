/* One file in the files dialog. */

#pragma once

#include "core/model/trace.h"

#include <adwaita.h>

#define THR_TYPE_FILE_GROUP (thr_file_group_get_type ())
G_DECLARE_FINAL_TYPE (ThrFileGroup, thr_file_group, THR, FILE_GROUP, AdwPreferencesGroup)

GtkWidget *thr_file_group_new (const ThrTrace *trace, const ThrSource *source);
