// Breadth-first searches on a graph whose arrays hang from a struct.
#include <stdio.h>
#include <stdlib.h>

struct Graph {
    int nodes;
    int *first, *target;
};

static long search(const Graph *graph, int source, int *level, int *queue) {
    for (int v = 0; v < graph->nodes; v++) level[v] = -1;
    int head = 0, tail = 0;
    long total = 0;
    level[source] = 0;
    queue[tail++] = source;
    while (head < tail) {
        int v = queue[head++];
        total += level[v];
        for (int e = graph->first[v]; e < graph->first[v + 1]; e++) {
            int w = graph->target[e];
            if (level[w] < 0) level[w] = level[v] + 1, queue[tail++] = w;
        }
    }
    return total;
}

int main() {
    Graph graph = {100000};
    graph.first = (int *)malloc((graph.nodes + 1) * sizeof(int));
    graph.target = (int *)malloc(graph.nodes * 8 * sizeof(int));
    int edges = 0;
    for (int v = 0; v < graph.nodes; v++) {
        graph.first[v] = edges;
        for (int degree = 2 + rand() % 6; degree > 0; degree--) graph.target[edges++] = rand() % graph.nodes;
    }
    graph.first[graph.nodes] = edges;
    int *level = (int *)malloc(graph.nodes * sizeof(int)), *queue = (int *)malloc(graph.nodes * sizeof(int));
    long total = 0;
    for (int source = 0; source < 120; source++) total += search(&graph, source, level, queue);
    printf("%ld\n", total);
}
