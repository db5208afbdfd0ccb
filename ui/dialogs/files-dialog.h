/* The files of a trace, each with its time offset. It changes nothing itself, but uses the
 * actions win.append-files, win.remove-file, win.set-offset and win.line-up. */

#pragma once

#include "ui/document.h"

#include <adwaita.h>

#define THR_TYPE_FILES_DIALOG (thr_files_dialog_get_type ())
G_DECLARE_FINAL_TYPE (ThrFilesDialog, thr_files_dialog, THR, FILES_DIALOG, AdwWindow)

ThrFilesDialog *thr_files_dialog_new (ThrDocument *document);
