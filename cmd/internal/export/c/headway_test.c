/* Checks the controller against Headway's Go code, and times it. With no argument it
 * uses the vectors built in; with one, a file from "headway export --vectors". */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "headway.h"
#include "headway_vectors.h"

#define ALLOWED 1e-4 /* m/s^2 */
#define BUILT_IN (sizeof vectors / sizeof vectors[0])

typedef struct {
    headway_controller controller;
    long steps, failures;
    double worst;
} test;

static headway_output replay(headway_controller *c, const double *v)
{
    const headway_input in = {
        {v[SPEED], v[ACCEL], v[SET_SPEED], v[HAS_LEAD] != 0, v[NEW_LEAD] != 0, v[GAP], v[LEAD_SPEED], v[LEAD_ACCEL]},
        v[TIME_GAP], v[ODOMETER], v[BLIND] != 0,
    };
    if (v[RESET] != 0)
        headway_reset(c);
    const headway_output out = headway_step(c, &in);
    headway_amend(c, v[SEND]); /* the next input is the answer to Go's command */
    return out;
}

static void compare(test *t, const char *name, double got, double want)
{
    const double error = fabs(got - want);
    t->worst = fmax(t->worst, error);
    if (!(error <= ALLOWED) && t->failures++ < 10)
        fprintf(stderr, "step %ld: %s is %.9g, but Go's is %.9g\n", t->steps, name, got, want);
}

static void check(test *t, const double *v)
{
    const headway_output out = replay(&t->controller, v);
    t->steps++;
    compare(t, "low", out.safe.low, v[LOW]);
    compare(t, "high", out.safe.high, v[HIGH]);
    compare(t, "command", out.command, v[COMMAND]);
    compare(t, "send", out.send, v[SEND]);
    compare(t, "mode", out.mode, v[MODE]);
    compare(t, "guaranteed", out.guaranteed, v[GUARANTEED]);
    compare(t, "reason", out.reason, v[REASON]);
}

/* Returns whether the file held vectors, and nothing else. */
static bool check_file(test *t, FILE *file)
{
    char header[256];
    if (fscanf(file, "%255s", header) != 1 || strcmp(header, HEADER) != 0)
        return false;
    for (;;) {
        double v[COLUMNS];
        int n = 0;
        while (n < COLUMNS && fscanf(file, "%lf,", &v[n]) == 1)
            n++;
        if (n < COLUMNS)
            return n == 0 && feof(file) && t->steps > 0;
        check(t, v);
    }
}

static double microseconds_per_step(void)
{
    const int rounds = 20;
    headway_controller c;
    const clock_t start = clock();
    headway_reset(&c);
    for (size_t i = 0; i < rounds * BUILT_IN; i++)
        replay(&c, vectors[i % BUILT_IN]);
    return 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)(rounds * BUILT_IN);
}

int main(int argc, char **argv)
{
    static test t;
    headway_reset(&t.controller);
    if (argc > 1) {
        FILE *file = fopen(argv[1], "r");
        if (!file) {
            perror(argv[1]);
            return 2;
        }
        const bool whole = check_file(&t, file);
        fclose(file);
        if (!whole) {
            fprintf(stderr, "%s: not a whole file of vectors for the C export, after %ld steps\n", argv[1], t.steps);
            return 2;
        }
    } else {
        for (size_t i = 0; i < BUILT_IN; i++)
            check(&t, vectors[i]);
    }
    printf("%s: %ld steps, greatest difference from Go %.2g m/s^2, %.2f us a step\n",
           t.failures ? "FAIL" : "ok", t.steps, t.worst, microseconds_per_step());
    return t.failures > 0;
}
