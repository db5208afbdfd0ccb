/* One conversion of a print format with its arguments, ready to run. */

#pragma once

#include "core/import/dat/format/argument.h"
#include "core/import/dat/format/library.h"
#include "core/import/dat/format/pointee.h"

typedef struct _ThrStep ThrStep;
typedef void (*ThrStepFunc) (const ThrStep *self, ThrEvaluation *evaluation, GString *string);

struct _ThrStep
{
  /* Set these; the step owns the arguments. */
  ThrConversion conversion;
  ThrArgument *value;
  ThrArgument *width; /* for a '*' */
  ThrArgument *precision;

  ThrStepFunc append;
  ThrPointeeFunc append_pointee;
  const ThrLibraryFormat *library_format;
};

/* Chooses the quickest `append`. Returns FALSE if an argument is missing or does not
 * suit the conversion. */
gboolean thr_step_prepare (ThrStep *self, const ThrKernel *kernel);

/* Makes a step that shows @field as it is. */
void thr_step_init_for_field (ThrStep *self, const ThrField *field);

void thr_step_clear (ThrStep *self);
