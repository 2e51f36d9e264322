#pragma once

// Named like its file, and so like its module.
__host__ __device__ inline int scale(int value /* in cells */, int factor) { return value * factor; }

extern int total; // in main.cu
