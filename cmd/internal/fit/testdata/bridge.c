/* Steps an exported controller for each line of standard input, and answers with a line. */
#include <stdio.h>

#include "headway.h"

int main(void) {
    static headway_controller controller;
    headway_input in = {.state = {.set_speed = 36, .has_lead = true}, .time_gap = 1.5};
    headway_state *s = &in.state;
    int first, hostile;
    while (scanf("%d %d %lf %lf %lf %lf", &first, &hostile, &s->speed, &s->accel, &s->gap, &s->lead_speed) == 6) {
        headway_output out;
        if (first) headway_reset(&controller);
        if (hostile) {
            headway_observe(&controller, &in);
            out = headway_admit(&controller, 100);
        } else {
            out = headway_step(&controller, &in);
        }
        printf("%.17g %d %d\n", out.send, out.guaranteed, (int)out.reason);
        fflush(stdout);
    }
    return 0;
}
