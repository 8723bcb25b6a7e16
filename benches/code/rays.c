// Traces rays among spheres that mirror each other. Vectors are structs, passed by value.

#include <math.h>

#include "common.h"

enum { SPHERES = 8, SIDE = 48, BOUNCES = 3 };

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    Vector centre;
    double radius, shine;
} Sphere;

static Sphere scene[SPHERES];

static Vector moved(Vector from, Vector direction, double distance) {
    return (Vector){from.x + direction.x * distance, from.y + direction.y * distance,
                    from.z + direction.z * distance};
}

static double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector unit(Vector vector) {
    return moved((Vector){0, 0, 0}, vector, 1 / sqrt(dot(vector, vector)));
}

// It is negative if the ray misses.
static double distance_to(const Sphere *sphere, Vector origin, Vector direction) {
    Vector offset = moved(sphere->centre, origin, -1);
    double along = dot(offset, direction);
    double square = along * along - dot(offset, offset) + sphere->radius * sphere->radius;
    return square < 0 ? -1 : along - sqrt(square);
}

static double brightness(Vector origin, Vector direction, int bounces) {
    const Sphere *hit = NULL;
    double nearest = 1e9;
    for (const Sphere *sphere = scene; sphere < scene + SPHERES; sphere++) {
        double distance = distance_to(sphere, origin, direction);
        if (distance > 1e-6 && distance < nearest) hit = sphere, nearest = distance;
    }
    if (!hit) return fabs(direction.y);

    Vector point = moved(origin, direction, nearest);
    Vector normal = unit(moved(point, hit->centre, -1));
    double light = normal.y > 0 ? normal.y : 0;
    if (bounces == 0) return light;

    Vector mirrored = moved(direction, normal, -2 * dot(direction, normal));
    return light * (1 - hit->shine) + hit->shine * brightness(point, mirrored, bounces - 1);
}

static uint32_t one_round(void) {
    for (int i = 0; i < SPHERES; i++) {
        scene[i].centre.x = random_below(80) / 10.0 - 4;
        scene[i].centre.y = random_below(80) / 10.0 - 4;
        scene[i].centre.z = 6 + i;
        scene[i].radius = 1.5;
        scene[i].shine = random_below(100) / 100.0;
    }

    uint32_t checksum = 0;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            Vector direction = unit((Vector){column - SIDE / 2, row - SIDE / 2, SIDE});
            checksum = checksum * 3 + (uint8_t)(250 * brightness((Vector){0, 0, 0}, direction, BOUNCES));
        }
    }
    return checksum;
}
