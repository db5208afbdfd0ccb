/* The two tables of the Latency tab. Their rows are numbered as in a ranking's `tasks`
 * and `worst`, and they hold a reference to it. */

#pragma once

#include "core/query/latency/ranking.h"
#include "ui/table/table.h"

ThrTable *thr_task_waits_table_new (void);
void thr_task_waits_table_show (ThrTable *table, ThrRanking *ranking);

ThrTable *thr_worst_table_new (void);
void thr_worst_table_show (ThrTable *table, ThrRanking *ranking);
