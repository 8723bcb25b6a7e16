// An AVL tree with a pool of nodes and a function that compares keys.

#include "common.h"

enum { CAPACITY = 2048 };

typedef struct Node {
    struct Node *children[2];
    long key;
    short height;
} Node;

typedef struct {
    Node *root, *spare;
    int (*compare)(long, long);
} Tree;

static Node pool[CAPACITY];

static int height(const Node *node) {
    return node ? node->height : 0;
}

static void measure(Node *node) {
    int left = height(node->children[0]), right = height(node->children[1]);
    node->height = (short)(1 + (left > right ? left : right));
}

// Puts the child on this side in the node's place.
static Node *raise_child(Node *node, int side) {
    Node *child = node->children[side];
    node->children[side] = child->children[!side];
    child->children[!side] = node;
    measure(node);
    measure(child);
    return child;
}

static Node *balance(Node *node) {
    measure(node);
    int lean = height(node->children[1]) - height(node->children[0]);
    if (lean >= -1 && lean <= 1) return node;

    int side = lean > 0;
    Node *child = node->children[side];
    if (height(child->children[!side]) > height(child->children[side]))
        node->children[side] = raise_child(child, !side);
    return raise_child(node, side);
}

static Node *insert(Tree *tree, Node *node, long key) {
    if (!node) {
        node = tree->spare;
        tree->spare = node->children[0];
        *node = (Node){.key = key, .height = 1};
        return node;
    }

    int order = tree->compare(key, node->key);
    if (order != 0) node->children[order > 0] = insert(tree, node->children[order > 0], key);
    return balance(node);
}

static Node *remove_least(Tree *tree, Node *node) {
    if (node->children[0]) {
        node->children[0] = remove_least(tree, node->children[0]);
        return balance(node);
    }
    node->children[0] = tree->spare;
    tree->spare = node;
    return node->children[1];
}

static uint32_t fold(const Node *node, uint32_t checksum) {
    if (!node) return checksum;
    return fold(node->children[1], fold(node->children[0], checksum) * 3 + (uint32_t)node->key);
}

static int rising(long a, long b) {
    return (a > b) - (a < b);
}

static int falling(long a, long b) {
    return rising(b, a);
}

static uint32_t one_round(void) {
    Tree tree = {.compare = random_below(2) ? rising : falling};
    for (Node *node = pool; node < pool + CAPACITY; node++) {
        node->children[0] = tree.spare;
        tree.spare = node;
    }

    for (int i = 0; i < CAPACITY; i++) {
        tree.root = insert(&tree, tree.root, random_below(100000));
        if (i % 3 == 2) tree.root = remove_least(&tree, tree.root);
    }
    return fold(tree.root, 0);
}
