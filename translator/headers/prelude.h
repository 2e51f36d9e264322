/* Comes before every source file. For CUDA sources it brings in what nvcc brings in unasked. */
#pragma once

#include <cuport_mapping.h>

#include <bits/bit_builtins.h>
#include <bits/sync_builtins.h>

#ifdef __CUDACC__
#include <cuda_runtime.h>

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <device_functions.h>
#include <device_heap.h>
#endif
