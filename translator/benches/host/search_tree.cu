// A binary tree of nodes from new.
#include <cstdio>

struct Node {
    int key;
    Node *left, *right;
};

static Node *insert(Node *root, int key) {
    Node **link = &root;
    while (*link) link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    *link = new Node{key, nullptr, nullptr};
    return root;
}

static long depths(const Node *node, int depth) { return node ? depth + depths(node->left, depth + 1) + depths(node->right, depth + 1) : 0; }

static void release(Node *node) {
    if (!node) return;
    release(node->left);
    release(node->right);
    delete node;
}

int main() {
    unsigned state = 3;
    long total = 0;
    for (int round = 0; round < 40; round++) {
        Node *root = nullptr;
        for (int i = 0; i < 50000; i++) root = insert(root, (state = state * 1664525u + 1013904223u) >> 8);
        total += depths(root, 0);
        release(root);
    }
    std::printf("%ld\n", total);
}
