/* What lanes are drawn from and on, with the shapes that several kinds share. */

#pragma once

#include "core/filter/visibility.h"
#include "core/pixels/grid.h"
#include "ui/graph/canvas.h"
#include "ui/graph/time-axis.h"

typedef struct
{
  const ThrVisibility *visibility;
  const ThrPalette *palette;
  ThrTimeAxis axis;
  const ThrPixelGrid *grid; /* a column for each device pixel of the axis */
  ThrCanvas *canvas;
  const ThrBitmap *matches; /* of the search, or NULL */
  ThrTaskId lit_tasks[2];   /* the selected one and the one under the pointer, or THR_TASK_NONE */
} ThrFrame;

typedef enum
{
  THR_FILL_SOLID,
  THR_FILL_QUIET,   /* a line along the bottom, for time in which nothing happens */
  THR_FILL_HIDDEN,  /* flat pale grey */
  THR_FILL_LOST,    /* cross-hatched */
  THR_FILL_INSTANT, /* a diamond */
} ThrFill;

/* The columns from `first` up to `end` of a row. */
typedef struct
{
  guint first, end;
  ThrFill fill;
  ThrColour colour;  /* unless it is hidden or lost */
  const char *label; /* may be NULL */
  gboolean is_open;  /* its end is not in the trace, so it fades out */
  gboolean is_overlined, is_underlined;
  gboolean is_followed; /* directly, by another */
} ThrBar;

/* The part of @row that the columns from @first up to @end cover. */
static inline ThrBox
thr_frame_get_columns (const ThrFrame *self, ThrBox row, guint first, guint end)
{
  double column_width = (double) self->axis.width / self->grid->width;

  return (ThrBox){ self->axis.left + first * column_width, row.y, (end - first) * column_width, row.height };
}

#define THR_MIN_LABEL_WIDTH 36

/* Whether it is worth making a label for @bar. */
gboolean thr_frame_has_room_for_label (const ThrFrame *self, const ThrBar *bar);

/* Returns the first column after its label. */
guint thr_frame_draw_bar (const ThrFrame *self, ThrBox row, const ThrBar *bar);
