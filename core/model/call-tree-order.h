/* The last step in building a call tree. */

#pragma once

#include "core/model/call-tree.h"

/* Sets each node's offset, and links children by weight. The totals are known. */
gboolean thr_call_tree_order (ThrCallTree *self, GCancellable *cancellable, GError **error);
