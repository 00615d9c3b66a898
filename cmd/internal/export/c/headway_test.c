/* Checks the controller against Headway's Go code, and times it. With no argument it
 * uses the vectors built in; with one, a file from "headway export --vectors". */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "headway_signals.h"
#include "headway_vectors.h"

#define ALLOWED 1e-4 /* m/s^2 */
#define BUILT_IN (sizeof vectors / sizeof vectors[0])

typedef struct {
    headway_controller controller;
    long steps, failures;
    double worst;
} test;

/* Takes the step of a row, and leaves its signals in got. */
static void replay(headway_controller *c, const double *row, double *got)
{
    const double *want = row + 1;
    memcpy(got, want, SIGNALS * sizeof *got);
    if (row[0] != 0)
        headway_reset(c);
    step_signals(c, got);
    headway_amend(c, want[SEND]); /* the next input is the answer to Go's command */
}

static void compare(test *t, const char *name, double got, double want)
{
    const double error = fabs(got - want);
    t->worst = fmax(t->worst, error);
    if (!(error <= ALLOWED) && t->failures++ < 10)
        fprintf(stderr, "step %ld: %s is %.9g, but Go's is %.9g\n", t->steps, name, got, want);
}

static void check(test *t, const double *row)
{
    const double *want = row + 1;
    double got[SIGNALS];
    replay(&t->controller, row, got);
    t->steps++;
{{- range .Signals}}{{if .Output}}
    compare(t, "{{.Name}}", got[{{upper .Name}}], want[{{upper .Name}}]);
{{- end}}{{end}}
}

/* Returns whether the file held vectors, and nothing else. */
static bool check_file(test *t, FILE *file)
{
    char header[sizeof HEADER] = "";
    if (!fgets(header, sizeof header, file) || strcmp(header, HEADER) != 0)
        return false;
    for (;;) {
        double row[1 + SIGNALS];
        int n = 0;
        while (n <= SIGNALS && fscanf(file, "%lf,", &row[n]) == 1)
            n++;
        if (n <= SIGNALS)
            return n == 0 && feof(file) && t->steps > 0;
        if (!(row[1 + OBJECT_COUNT] >= 0 && row[1 + OBJECT_COUNT] <= HEADWAY_MAX_OBJECTS))
            return false;
        check(t, row);
    }
}

static double microseconds_per_step(void)
{
    const int rounds = 20;
    headway_controller c;
    double got[SIGNALS];
    const clock_t start = clock();
    headway_reset(&c);
    for (size_t i = 0; i < rounds * BUILT_IN; i++)
        replay(&c, vectors[i % BUILT_IN], got);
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
