struct Particle {
    float position;
    int steps;
};

struct Field {
    const float* speeds;
    unsigned count;
};

extern "C" {
__constant__ float drift = 0.0f;
}

extern "C" __global__ void advance(Particle* particles, Field field, float time) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < field.count) {
        particles[i].position += time * field.speeds[i] + drift;
        particles[i].steps++;
    }
}

extern "C" __global__ void countSteps(const Particle* particles, int* total) {
    atomicAdd(total, particles[threadIdx.x].steps);
}
