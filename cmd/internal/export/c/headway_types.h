/* The types of Headway's Go source, translated by "headway export". The comments are
 * those of that source, in which time_gap is TimeGap. */
#ifndef HEADWAY_TYPES_H
#define HEADWAY_TYPES_H

#include <stdbool.h>
#include <stdint.h>
{{.PublicTypes}}
// ---- The rest is private: the memory of a headway_controller. ----
{{.Types}}
#endif
