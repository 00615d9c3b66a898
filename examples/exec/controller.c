/* The law of controller.py, in C:
 *
 *     cc -O2 examples/exec/controller.c -o controller -lm
 *     headway test --controller exec:./controller
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns the number after a key, or NaN for null. The step's own keys come before
 * those of its objects, so the first match is the right one. */
static double number(const char *line, const char *key) {
    char pattern[64], *end;
    snprintf(pattern, sizeof pattern, "\"%s\":", key);
    const char *start = strstr(line, pattern);
    if (start == NULL) {
        fprintf(stderr, "the line has no %s\n", key);
        exit(1);
    }
    start += strlen(pattern);
    double value = strtod(start, &end);
    return end == start ? NAN : value;
}

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin) != NULL) {
        double speed = number(line, "ego_speed_mps"), gap = number(line, "gap_m");
        double accel = 0.4 * (number(line, "set_speed_mps") - speed);
        if (!isnan(gap)) {
            accel = fmin(accel, 0.2 * (gap - number(line, "gap_to_keep_m")) + 0.7 * (number(line, "lead_speed_mps") - speed));
        }
        printf("{\"accel_mps2\":%.17g}\n", accel);
        fflush(stdout);
    }
    return 0;
}
