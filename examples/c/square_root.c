/* A square root in F_p^2, with the library of `isoproof build '2^4*3^3-1' --prefix toy`. */
#include <stdio.h>

#include "toy.h"

int main(void)
{
    toy_fp2 a;
    uint8_t bytes[TOY_FP2_BYTES];

    toy_fp2_set_small(&a, 7);
    if (!toy_fp2_sqrt(&a, &a))
        return 1;
    toy_fp2_encode(bytes, &a);
    printf("sqrt(7) = %d + %d i\n", bytes[0] + 256 * bytes[1], bytes[2] + 256 * bytes[3]);
    return 0;
}
