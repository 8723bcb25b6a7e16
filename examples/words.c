// Prints the words of the input in order, each with its count.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
    char word[32];
    int count;
    struct node *left, *right;
};

static struct node *insert(struct node *tree, const char *word) {
    if (!tree) {
        tree = calloc(1, sizeof *tree);
        strcpy(tree->word, word);
    }
    int order = strcmp(word, tree->word);
    if (order < 0)
        tree->left = insert(tree->left, word);
    else if (order > 0)
        tree->right = insert(tree->right, word);
    else
        tree->count++;
    return tree;
}

static void print(const struct node *tree) {
    for (; tree; tree = tree->right) {
        print(tree->left);
        printf("%3d %s\n", tree->count, tree->word);
    }
}

int main(void) {
    struct node *tree = NULL;
    char word[32];
    while (scanf("%31s", word) == 1)
        tree = insert(tree, word);
    print(tree);
    return 0;
}
