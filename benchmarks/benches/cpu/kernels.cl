// The kernels of ../../kernels.cu in OpenCL C, statement for statement.

#define BLOCK 256
#define TILE 32
#define TILE_ROWS 8
#define BINS 256
#define SOFTENING 1e-3f

kernel void saxpy(int n, float a, global const float *x, global float *y) {
    int i = get_global_id(0);
    if (i < n) y[i] = a * x[i] + y[i];
}

kernel void transpose(int width, int height, global const float *in, global float *out) {
    local float tile[TILE][TILE + 1];
    int tx = get_local_id(0), ty = get_local_id(1);

    int x = get_group_id(0) * TILE + tx;
    int y = get_group_id(1) * TILE + ty;
    for (int j = 0; j < TILE; j += TILE_ROWS)
        if (x < width && y + j < height) tile[ty + j][tx] = in[(y + j) * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    x = get_group_id(1) * TILE + tx;
    y = get_group_id(0) * TILE + ty;
    for (int j = 0; j < TILE; j += TILE_ROWS)
        if (x < height && y + j < width) out[(y + j) * height + x] = tile[tx][ty + j];
}

// OpenCL promises no warps, so lanes exchange their values through local memory. Every work-item
// must make the call.
float warp_sum(float v, local float *lanes) {
    int tid = get_local_id(0);
    lanes[tid] = v;
    for (int offset = 16; offset > 0; offset /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (tid % 32 < offset) lanes[tid] += lanes[tid + offset];
    }
    return lanes[tid];
}

kernel void reduce(int n, global const float *in, global float *partial) {
    local float warp_sums[32];
    local float lanes[BLOCK];
    int lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;

    float sum = 0.0f;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
    sum = warp_sum(sum, lanes);
    if (lane == 0) warp_sums[warp] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    sum = warp_sum(lane < get_local_size(0) / 32 ? warp_sums[lane] : 0.0f, lanes);
    if (get_local_id(0) == 0) partial[get_group_id(0)] = sum;
}

kernel void histogram(int n, global const uchar *data, global uint *bins) {
    local uint counts[BINS];
    for (int b = get_local_id(0); b < BINS; b += get_local_size(0)) counts[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(&counts[data[i]], 1);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int b = get_local_id(0); b < BINS; b += get_local_size(0)) atomic_add(&bins[b], counts[b]);
}

kernel void stencil(int width, int height, global const float *in, global float *out) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
        int i = y * width + x;
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
    }
}

kernel void matmul_naive(int n, global const float *a, global const float *b, global float *c) {
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (row < n && col < n) {
        float sum = 0.0f;
        for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
        c[row * n + col] = sum;
    }
}

kernel void matmul_tiled(int n, global const float *a, global const float *b, global float *c) {
    local float as[TILE][TILE];
    local float bs[TILE][TILE];
    int tx = get_local_id(0), ty = get_local_id(1);
    int col = get_group_id(0) * TILE + tx;
    int row = get_group_id(1) * TILE + ty;

    float sum = 0.0f;
    for (int t = 0; t < (n + TILE - 1) / TILE; t++) {
        int ak = t * TILE + tx, bk = t * TILE + ty;
        as[ty][tx] = (row < n && ak < n) ? a[row * n + ak] : 0.0f;
        bs[ty][tx] = (bk < n && col < n) ? b[bk * n + col] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum += as[ty][k] * bs[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && col < n) c[row * n + col] = sum;
}

kernel void nbody(int n, global const float4 *pos, global float4 *acc) {
    local float4 tile[BLOCK];
    int i = get_global_id(0);
    float4 p = i < n ? pos[i] : (float4)(0.0f);

    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int start = 0; start < n; start += BLOCK) {
        int src = start + get_local_id(0);
        tile[get_local_id(0)] = src < n ? pos[src] : (float4)(0.0f);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < BLOCK; j++) {
            float4 q = tile[j];
            float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
            float inv = rsqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
            float s = q.w * inv * inv * inv;
            ax += dx * s;
            ay += dy * s;
            az += dz * s;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n) acc[i] = (float4)(ax, ay, az, 0.0f);
}

kernel void spmv(int rows, global const int *row_start, global const int *cols, global const float *vals,
                 global const float *x, global float *y) {
    int row = get_global_id(0);
    if (row < rows) {
        int end = row_start[row + 1];
        float sum = 0.0f;
        for (int j = row_start[row]; j < end; j++) sum += vals[j] * x[cols[j]];
        y[row] = sum;
    }
}

kernel void softmax(int cols, global const float *in, global float *out) {
    local float scratch[BLOCK];
    int tid = get_local_id(0);
    int base = get_group_id(0) * cols;

    float top = -FLT_MAX;
    for (int j = tid; j < cols; j += get_local_size(0)) top = fmax(top, in[base + j]);
    scratch[tid] = top;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (tid < s) scratch[tid] = fmax(scratch[tid], scratch[tid + s]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    top = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0.0f;
    for (int j = tid; j < cols; j += get_local_size(0)) sum += exp(in[base + j] - top);
    scratch[tid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (tid < s) scratch[tid] += scratch[tid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float scale = 1.0f / scratch[0];

    for (int j = tid; j < cols; j += get_local_size(0)) out[base + j] = exp(in[base + j] - top) * scale;
}
