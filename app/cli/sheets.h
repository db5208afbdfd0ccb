/* The options and output of the commands that print tables. */

#pragma once

#include "app/cli/invocation.h"
#include "core/export/sheet-writer.h"

#define THR_N_SHEET_OPTIONS 4

typedef struct
{
  gboolean as_json, all;
  int top;
  GStrv tables;

  GOptionEntry entries[THR_N_SHEET_OPTIONS + 1]; /* for thr_invocation_parse() */
  ThrJson json;
  ThrInvocation *invocation;
} ThrSheetPrinter;

void thr_sheet_printer_init (ThrSheetPrinter *self, ThrInvocation *invocation);
void thr_sheet_printer_clear (ThrSheetPrinter *self);

/* Checks the parsed options against the tables that there are. */
ThrExitStatus
thr_sheet_printer_check (const ThrSheetPrinter *self, const ThrSheetLayout *const *layouts, guint n_layouts);

gboolean thr_sheet_printer_wants (const ThrSheetPrinter *self, const ThrSheetLayout *layout);

/* JSON goes into the object that the caller has begun in `json`. */
void thr_sheet_printer_print (ThrSheetPrinter *self, const ThrSheet *sheet);

/* Ends that object. */
void thr_sheet_printer_finish (ThrSheetPrinter *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrSheetPrinter, thr_sheet_printer_clear)
