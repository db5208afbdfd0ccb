/* Some lines of ftrace text, parsed: events are joined to the lines that continue them
 * and have their fields, and blank lines and comments are gone. */

#pragma once

#include "core/import/text/line.h"

/* Start from all zeros. It can be used for one text after another. */
typedef struct
{
  ThrText text;
  ThrTextLine *lines;
  gsize n_lines;
  gsize capacity;
  ThrTextFields fields;
} ThrTextBlock;

/* The result points into @text. */
void thr_text_block_parse (ThrTextBlock *self, ThrText text, const ThrTextDialect *dialect);
void thr_text_block_clear (ThrTextBlock *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrTextBlock, thr_text_block_clear)
