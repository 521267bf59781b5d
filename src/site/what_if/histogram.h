/* Sorts the sizes of jobs into rows, and draws them with the present and the proposed limit. */
#pragma once

#include "report/page.h"
#include "site/what_if/totals.h"

typedef struct {
    ScRange sizes;
    gint64 jobs;
} ScHistogramRow;

/* The rows (ScHistogramRow) from the smallest size to the largest. Each limit ends a row. */
ScList sc_histogram_rows(ScArena *arena, const ScHistogram *histogram);
void sc_histogram_write(ScPage *page, const ScHistogram *histogram);
