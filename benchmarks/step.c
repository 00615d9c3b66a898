/* Times a step of the C export among 8 and 80 objects, on three lanes:
 *
 *     headway export --format c --out acc
 *     cc -std=c99 -O2 -Iacc benchmarks/step.c acc/headway_shield.c acc/headway_policy.c -lm && ./a.out
 */
#include <stdio.h>
#include <time.h>

#include "headway.h"

enum { STEPS = 100000, MOST_OBJECTS = 80 };

int main(void)
{
    headway_object objects[MOST_OBJECTS];
    for (int i = 0; i < MOST_OBJECTS; i++)
        objects[i] = (headway_object){.id = i + 1, .gap = 40 + 12 * (i / 3), .lateral = 3.5 * ((i + 1) % 3 - 1), .speed = 25};

    for (size_t count = 8; count <= MOST_OBJECTS; count *= 10) {
        const headway_input in = {.state = {.speed = 25, .set_speed = 30}, .time_gap = 1.5, .objects = objects, .object_count = count};
        headway_controller acc;
        headway_reset(&acc);
        const clock_t start = clock();
        for (int step = 0; step < STEPS; step++) {
            if (!headway_step(&acc, &in).guaranteed)
                return 1;
            headway_amend(&acc, 0); /* as the input goes on saying */
        }
        printf("%zu objects: %.2f us\n", count, 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / STEPS);
    }
    return 0;
}
