// Vectors that are changed at an index, or by a count, that is read from themselves.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

struct Box {
    int used, items[4];
};

static int advance(Box *boxes) { return ++boxes[0].used; }
static void twice(int &value) { value *= 2; }
static void mark(std::vector<int> &chain) {
    chain.push_back(1);
    chain[chain.back()] += chain.size();
}

int main(int argc, char **argv) {
    Box *boxes = (Box *)calloc(argc + 1, sizeof(Box));
    boxes[1].items[boxes[1].used++] = 7;
    boxes[1].items[boxes[1].used] = 8;
    advance(boxes);
    boxes[0].items[boxes[0].used] = 6;
    printf("%d %d %d %d\n", boxes[1].items[0], boxes[1].items[1], boxes[0].items[0], boxes[0].items[1]);
    free(boxes);

    std::vector<int> chain = {2, 0, 3, 1};
    chain[chain[0]] = 9;
    chain.back() = 5;
    twice(chain[chain[0]]);
    mark(chain);
    std::sort(chain.begin(), chain.end());
    for (int link : chain) printf("%d ", link);
    std::fill(chain.begin(), chain.end(), chain[1]);
    memset(chain.data() + 1, 0, (chain.size() - 2) * sizeof(int));
    printf("%d %d %d %d\n", chain[0], chain[1], chain[4], argc > 1 ? atoi(argv[1]) : -1);
}
