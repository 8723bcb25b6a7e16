#include "shape.h"

int area(int height) {
    return WIDTH * height + absent;
}
