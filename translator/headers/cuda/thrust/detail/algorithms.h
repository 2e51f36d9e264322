/* All of the algorithms. Programs count on one header of Thrust bringing in others, so each brings in this. */
#pragma once

#include <thrust/detail/elementwise.h>
#include <thrust/detail/filters.h>
#include <thrust/detail/placeholders.h>
#include <thrust/detail/reductions.h>
#include <thrust/detail/scans.h>
#include <thrust/detail/sorts.h>
