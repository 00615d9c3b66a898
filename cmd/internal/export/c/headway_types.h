/* The types of Headway's Go source, translated by "headway export". */
#ifndef HEADWAY_TYPES_H
#define HEADWAY_TYPES_H

#include <stdbool.h>
#include <stdint.h>
{{.Types}}
#endif
