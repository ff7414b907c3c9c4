/* The methods that the papers compare themselves with. They serve only to be timed, so they are in
 * no library. Each experiment checks their answers before it starts the clock. */
#ifndef BASELINES_H
#define BASELINES_H

#include "bench.h"

/* In a smaller field a baseline may meet an exceptional input, which it does not handle. */
#define BASELINES_LEAST_BITS 64

/* Time a method and its baseline for the inputs i = 0, ..., count - 1, and report their means. */
#define BENCH_MEANS(name, i, count, method, baseline)                                              \
    for (bench_begin(name, 2), bench_per(count); bench_next();)                                    \
        for (size_t bench_left = bench_burst(); bench_left > 0; bench_left--)                      \
            for (size_t i = 0; i < (count); i++)                                                   \
                if (bench_side() == 0)                                                             \
                    (void)(method);                                                                \
                else                                                                               \
                    (void)(baseline)

void experiment_zanon(void);
void experiment_compressed_kem(void);
void experiment_doliskani(void);
void experiment_algorithm_5(void);

#endif
