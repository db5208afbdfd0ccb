/* One way of writing entries. */

#pragma once

#include "core/export/report.h"
#include "core/model/record.h"

/* One thread's share of a report. */
typedef struct
{
  const ThrVisibility *visibility;
  const ThrTrace *trace;
  GString *output;
  GString *scratch;
} ThrReportWriter;

struct _ThrReportFormat
{
  const char *name;
  void (*append_header) (ThrReportWriter *writer); /* optional */
  void (*append_entry) (ThrReportWriter *writer, const ThrRecord *record);
};

extern const ThrReportFormat thr_report_text;
extern const ThrReportFormat thr_report_csv;
extern const ThrReportFormat thr_report_jsonl;

/* What @append gives for @record. It lasts until `scratch` is next used. */
static inline ThrText
thr_report_writer_capture (ThrReportWriter *self,
                           void (*append) (const ThrRecord *, GString *),
                           const ThrRecord *record)
{
  g_string_truncate (self->scratch, 0);
  append (record, self->scratch);
  return thr_text_from_buffer (self->scratch);
}
