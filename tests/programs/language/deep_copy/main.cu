// The host takes the addresses of fields and rows in device memory, to copy and launch with them.
#include <cstdio>

struct Totals { int sum; int calls; };
struct Graph { int count; int *edges; int weights[4]; Totals totals; };

__global__ void add_up(Graph *graph, int *calls) {
    for (int i = 0; i < graph->count; i++) graph->totals.sum += graph->edges[i] * graph->weights[i];
    ++*calls;
}

__global__ void negate(int *row) { row[threadIdx.x] = -row[threadIdx.x]; }

void attach(Graph *graph, const int *edges, int count) {
    int *copy;
    cudaMalloc(&copy, count * sizeof(int));
    cudaMemcpy(copy, edges, count * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(&graph->edges, &copy, sizeof copy, cudaMemcpyHostToDevice);
    cudaMemcpy(&(graph->count), &count, sizeof count, cudaMemcpyDefault);
    cudaMemset(&graph->totals, 0, sizeof(Totals));
}

void run(Graph &graph) { add_up<<<1, 1>>>(&graph, &graph.totals.calls); }

struct Owner {
    Graph *graphs;
    int *weights(int which) { return graphs[which].weights; }
};

int main() {
    int edges[3] = {1, 2, 3}, weights[4] = {10, 20, 30, 40};
    Owner owner;
    cudaMalloc((void **)&owner.graphs, 2 * sizeof(Graph));
    for (int i = 0; i < 2; i++) {
        attach(owner.graphs + i, edges, 2 + i);
        cudaMemcpy(owner.weights(i), weights + i, 3 * sizeof(int), cudaMemcpyHostToDevice);
        run(owner.graphs[i]);
        Totals totals;
        cudaMemcpy(&totals, &owner.graphs[i].totals, sizeof totals, cudaMemcpyDeviceToHost);
        printf("%d %d\n", totals.sum, totals.calls);
    }

    Totals *single;
    int seven = 7, back[2];
    cudaMalloc(&single, sizeof *single);
    cudaMemcpy(&single->sum, &seven, sizeof seven, cudaMemcpyHostToDevice);
    cudaMemcpy(&single->calls, &single->sum, sizeof seven, cudaMemcpyDeviceToDevice);
    negate<<<1, 1>>>(&single->calls);
    cudaMemcpy(back, single, sizeof back, cudaMemcpyDeviceToHost);
    printf("%d %d\n", back[0], back[1]);
    cudaFree(single);

    int (*rows)[2];
    cudaMalloc(&rows, sizeof weights);
    cudaMemcpy(rows, weights, sizeof weights, cudaMemcpyHostToDevice);
    int *second = rows[1];
    negate<<<1, 2>>>(second);
    cudaMemcpy(back, &rows[0][1], sizeof back, cudaMemcpyDeviceToHost);
    printf("%d %d\n", back[0], back[1]);
    cudaFree(rows);
}
