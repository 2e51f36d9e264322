struct Line {
    int slope, offset;
};

extern "C" __global__ void scale(int* values, int count, Line line) {
    if (threadIdx.x < count) values[threadIdx.x] = line.slope * values[threadIdx.x] + line.offset;
}
