// Dijkstra's shortest paths with a binary heap, on a graph of linked edges.

#include <limits.h>

#include "common.h"

enum { NODES = 1000, EDGES = 6000 };

typedef struct Edge {
    struct Edge *next;
    int to, length;
} Edge;

typedef struct {
    int node, distance;
} Entry;

typedef struct {
    Entry entries[EDGES + 1];
    int count;
} Heap;

static Edge edges[EDGES], *first_edge[NODES];
static int distances[NODES];
static Heap queue;

static void push(Heap *heap, Entry entry) {
    int place = heap->count++;
    while (place > 0 && heap->entries[(place - 1) / 2].distance > entry.distance) {
        heap->entries[place] = heap->entries[(place - 1) / 2];
        place = (place - 1) / 2;
    }
    heap->entries[place] = entry;
}

static Entry pop(Heap *heap) {
    Entry least = heap->entries[0], last = heap->entries[--heap->count];
    int place = 0;
    for (int child = 1; child < heap->count; child = 2 * place + 1) {
        if (child + 1 < heap->count && heap->entries[child + 1].distance < heap->entries[child].distance)
            child++;
        if (heap->entries[child].distance >= last.distance) break;
        heap->entries[place] = heap->entries[child];
        place = child;
    }
    heap->entries[place] = last;
    return least;
}

static void search(int start) {
    for (int node = 0; node < NODES; node++)
        distances[node] = INT_MAX;
    distances[start] = 0;
    push(&queue, (Entry){start, 0});

    while (queue.count > 0) {
        Entry nearest = pop(&queue);
        if (nearest.distance > distances[nearest.node]) continue;
        for (const Edge *edge = first_edge[nearest.node]; edge; edge = edge->next) {
            int distance = nearest.distance + edge->length;
            if (distance < distances[edge->to]) {
                distances[edge->to] = distance;
                push(&queue, (Entry){edge->to, distance});
            }
        }
    }
}

static uint32_t one_round(void) {
    for (int node = 0; node < NODES; node++)
        first_edge[node] = NULL;
    for (Edge *edge = edges; edge < edges + EDGES; edge++) {
        Edge **list = &first_edge[random_below(NODES)];
        edge->to = random_below(NODES);
        edge->length = 1 + random_below(100);
        edge->next = *list;
        *list = edge;
    }

    uint32_t checksum = 0;
    for (int start = 0; start < 5; start++) {
        search(start);
        for (int node = 0; node < NODES; node++)
            checksum = checksum * 3 + distances[node];
    }
    return checksum;
}
