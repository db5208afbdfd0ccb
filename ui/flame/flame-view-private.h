/* What the files of ThrFlameView share. */

#pragma once

#include "core/query/flame/layout.h"
#include "ui/flame/flame-view.h"
#include "ui/graph/canvas.h"

#define THR_FLAME_ROW_HEIGHT 19
#define THR_FLAME_MARGIN 6

struct _ThrFlameView
{
  GtkWidget parent_instance;

  ThrFlameResult *result;
  ThrFlameScene scene;
  ThrNodeId selected_node;
  ThrFrameId selected_frame;

  ThrFlameLayout *layout; /* NULL without a result, or before the first allocation */
  int layout_width;
  GtkAdjustment *adjustment;
  double scroll; /* how far the root's row is beyond its edge of the widget */

  GdkTexture *picture; /* of the frames on screen; NULL if it is out of date */
  const ThrPalette *picture_palette;

  gboolean has_pointer;
  double pointer_x, pointer_y;
};

/* In flame-view.c. */
void thr_flame_view_select (ThrFlameView *self, const ThrFlameBox *box);
ThrBox thr_flame_view_place (ThrFlameView *self, const ThrFlameBox *box);

/* NULL if there is no frame at that point. */
const ThrFlameBox *thr_flame_view_pick (ThrFlameView *self, double x, double y);

/* In flame-painter.c. */
void thr_flame_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot);

/* In flame-input.c. */
void thr_flame_view_add_controllers (ThrFlameView *self);
