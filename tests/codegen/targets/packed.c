// Every way to reach a member of a packed struct.
#include <stdio.h>

struct Point { int x; double y; };
struct __attribute__((packed)) Pair { char gap; float value; };
struct __attribute__((packed)) Record {
    char gap;
    short small;
    long long large;
    float single;
    double precise;
    int list[3];
    struct Point point;
    int low : 16, high : 16;
    char name[5];
};
typedef int loose __attribute__((aligned(1)));

void fill(struct Record *record, int i, struct Point *point) {
    record->small = -2;
    record->large -= 0x123456789;
    record->single = 1.5f;
    record->precise *= 3;
    record->list[i] = -7;
    *(record->list + 2) += 9;
    record->point = *point;
    record->point.x++;
    record->high = -5;
}

struct Point point_of(struct Record *record) { return record->point; }
float value_of(struct Pair pair) { return pair.value; }
int at(loose *pointer) { return *pointer; }

int main(void) {
    struct Record record = {1, 2, 3, 4, 5, {6, 7, 8}, {9, 10}, 11, 12, "name"};
    fill(&record, 1, &(struct Point){20, 2.5});

    struct Point point = point_of(&record);
    printf("%d %d %g %g ", record.small, (int)(record.large >> 8), record.single, record.precise);
    printf("%d %d %d %g ", record.list[1], record.list[2], point.x, point.y);
    printf("%d %d %s ", record.low, record.high, record.name);
    printf("%g %d\n", value_of((struct Pair){0, 0.25f}), at((loose *)&record.small));
}
