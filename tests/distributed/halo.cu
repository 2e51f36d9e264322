// A stencil on a grid of ranks, whose halos go straight from and to device memory.
// What it prints does not depend on the number of ranks.
#include <mpi.h>
#include <nccl.h>

#include <cstdio>
#include <vector>

const int SIDE = 24, STEPS = 9;

__global__ void smooth(const unsigned *in, unsigned *out, int rows, int columns) {
    int i = blockIdx.x + 1, j = threadIdx.x + 1, pitch = columns + 2, at = i * pitch + j;
    if (i <= rows && j <= columns) out[at] = 3 * in[at] + in[at - 1] + 5 * in[at + 1] + 7 * in[at - pitch] + 11 * in[at + pitch];
}

static int failures;

static void expect(bool holds, const char *what) {
    if (!holds) fprintf(stderr, "wrong: %s\n", what), failures++;
}

static void stencil(int ranks) {
    int sizes[2] = {0, 0}, periods[2] = {0, 1}, place[2], rank, up, down, left, right;
    MPI_Comm grid;
    MPI_Dims_create(ranks, 2, sizes);
    MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, periods, 0, &grid);
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_coords(grid, rank, 2, place);
    MPI_Cart_shift(grid, 0, 1, &up, &down);
    MPI_Cart_shift(grid, 1, 1, &left, &right);
    const int rows = SIDE / sizes[0], columns = SIDE / sizes[1], pitch = columns + 2;
    MPI_Datatype column;
    MPI_Type_vector(rows, 1, pitch, MPI_UNSIGNED, &column);
    MPI_Type_commit(&column);

    std::vector<unsigned> cells((rows + 2) * pitch);
    auto number = [&](int i, int j) { return (place[0] * rows + i - 1) * SIDE + place[1] * columns + j - 1; };
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) cells[i * pitch + j] = number(i, j) * number(i, j) % 101;
    unsigned *in, *out;
    size_t bytes = cells.size() * sizeof(unsigned);
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, cells.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, bytes);

    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[4];
        MPI_Irecv(in + 1, columns, MPI_UNSIGNED, up, 0, grid, &requests[0]);
        MPI_Irecv(in + (rows + 1) * pitch + 1, columns, MPI_UNSIGNED, down, 1, grid, &requests[1]);
        MPI_Isend(in + rows * pitch + 1, columns, MPI_UNSIGNED, down, 0, grid, &requests[2]);
        MPI_Isend(in + pitch + 1, columns, MPI_UNSIGNED, up, 1, grid, &requests[3]);
        MPI_Sendrecv(in + pitch + columns, 1, column, right, 2, in + pitch, 1, column, left, 2, grid, MPI_STATUS_IGNORE);
        MPI_Sendrecv(in + pitch + 1, 1, column, left, 3, in + pitch + columns + 1, 1, column, right, 3, grid, MPI_STATUS_IGNORE);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        smooth<<<rows, 32>>>(in, out, rows, columns);
        cudaDeviceSynchronize();
        unsigned *old = in;
        in = out, out = old;
    }

    cudaMemcpy(cells.data(), in, bytes, cudaMemcpyDeviceToHost);
    unsigned checksum = 0, peak = 0, highest;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++) checksum += cells[i * pitch + j] * (2 * number(i, j) + 1), peak = max(peak, cells[i * pitch + j]);
    MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UNSIGNED, MPI_SUM, grid);
    MPI_Reduce(&peak, &highest, 1, MPI_UNSIGNED, MPI_MAX, 0, grid);
    if (rank == 0) printf("checksum %u, highest %u\n", checksum, highest);
    MPI_Type_free(&column);
    MPI_Comm_free(&grid);
}

static void collectives(int rank, int ranks) {
    std::vector<int> all(ranks), swapped(ranks), counts(ranks), places(ranks), uneven(ranks * (ranks + 1), -1), own(rank + 1, rank);
    int value = 10 * rank, running, last = ranks - 1;
    MPI_Allgather(&value, 1, MPI_INT, all.data(), 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Alltoall(all.data(), 1, MPI_INT, swapped.data(), 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Scan(&value, &running, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    expect(all[last] == 10 * last && swapped[last] == value && running == 5 * rank * (rank + 1), "all to all");
    MPI_Gather(&running, 1, MPI_INT, all.data(), 1, MPI_INT, last, MPI_COMM_WORLD);
    MPI_Scatter(all.data(), 1, MPI_INT, &value, 1, MPI_INT, last, MPI_COMM_WORLD);
    expect(value == running, "gather and scatter");
    MPI_Bcast(&value, 1, MPI_INT, last, MPI_COMM_WORLD);
    expect(value == 5 * last * ranks, "broadcast");

    for (int i = 0; i < ranks; i++) counts[i] = i + 1, places[i] = (last - i) * (ranks + 1);
    MPI_Allgatherv(own.data(), rank + 1, MPI_INT, uneven.data(), counts.data(), places.data(), MPI_INT, MPI_COMM_WORLD);
    expect(uneven[last] == last && uneven[ranks] == -1 && uneven[places[0]] == 0, "uneven parts");
    for (int &element : uneven) element += 7;
    MPI_Scatterv(uneven.data(), counts.data(), places.data(), MPI_INT, own.data(), rank + 1, MPI_INT, 0, MPI_COMM_WORLD);
    expect(own.back() == rank + 7, "uneven parts back");

    // A short message leaves the rest of its buffer alone.
    double sent[2] = {1.5, (double)rank}, received[3] = {0, 0, 9};
    MPI_Request request;
    MPI_Status status;
    MPI_Isend(sent, 2, MPI_DOUBLE, (rank + 1) % ranks, 77, MPI_COMM_WORLD, &request);
    MPI_Recv(received, 3, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Get_count(&status, MPI_DOUBLE, &value);
    expect(value == 2 && status.MPI_TAG == 77 && status.MPI_SOURCE == received[1] && received[2] == 9, "a short message");
}

// Each rank on its own, which is all that the CPU or one GPU can do.
static void nccl_alone() {
    ncclComm_t alone;
    int *numbers;
    cudaMallocManaged(&numbers, 6 * sizeof(int));
    for (int i = 0; i < 6; i++) numbers[i] = i;
    expect(ncclCommInitAll(&alone, 1, nullptr) == ncclSuccess, "starting NCCL");
    ncclGroupStart();
    ncclAllReduce(numbers, numbers + 2, 2, ncclInt, ncclSum, alone, 0);
    ncclGroupEnd();
    ncclAllGather(numbers + 3, numbers + 4, 1, ncclInt, alone, 0);
    cudaDeviceSynchronize();
    expect(numbers[2] == 0 && numbers[3] == 1 && numbers[4] == 1 && numbers[5] == 5, "NCCL");
    ncclCommDestroy(alone);
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    stencil(ranks);
    collectives(rank, ranks);
    nccl_alone();
    if (rank == 0) printf("%d ranks\n", ranks);
    MPI_Finalize();
    return failures;
}
