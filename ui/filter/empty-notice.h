/* A card to lay over the list or the graph. It appears when nothing is left to show
 * there, with the rules that caused it. */

#pragma once

#include "ui/document.h"

#include <gtk/gtk.h>

#define THR_TYPE_EMPTY_NOTICE (thr_empty_notice_get_type ())
G_DECLARE_FINAL_TYPE (ThrEmptyNotice, thr_empty_notice, THR, EMPTY_NOTICE, GtkBox)

/* @bits is THR_VISIBLE_TEXT for the list, or THR_VISIBLE_TICK for the graph. */
GtkWidget *thr_empty_notice_new (ThrDocument *document, ThrVisibleBits bits);
