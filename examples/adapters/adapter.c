/* An adapter in C, for F_431(i). Put your own code in its branches.
 *
 *     cc -o adapter examples/adapters/adapter.c && isoproof check vectors/toy-431 -- ./adapter
 *
 * SPDX-License-Identifier: MIT
 */
#include <stdio.h>
#include <string.h>

enum { P = 431 };

static void square_root(unsigned a)
{
    for (unsigned root = 0; root < P; root++)
        if (root * root % P == a) {
            printf("ok %x\n", root);
            return;
        }
    puts("reject");
}

/* A byte string is a colon and its hex. */
static void decode(const char *word)
{
    unsigned low, high;
    if (strlen(word) == 5 && sscanf(word, ":%2x%2x", &low, &high) == 2 && low + 256 * high < P)
        printf("ok %x\n", low + 256 * high);
    else
        puts("reject");
}

int main(void)
{
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        unsigned a, b, c, d;
        char word[16];
        if (strcmp(line, "params\n") == 0)
            printf("ok 1 %x 1 0 polynomial\n", (unsigned)P);
        else if (sscanf(line, "fp_add %x %x", &a, &b) == 2)
            printf("ok %x\n", (a + b) % P);
        else if (sscanf(line, "fp_mul %x %x", &a, &b) == 2)
            printf("ok %x\n", a * b % P);
        else if (sscanf(line, "fp_sqrt %x", &a) == 1)
            square_root(a);
        else if (sscanf(line, "fp_decode %15s", word) == 1)
            decode(word);
        else if (sscanf(line, "fp2_mul %x %x %x %x", &a, &b, &c, &d) == 4)
            printf("ok %x %x\n", (a * c + (P - b) * d) % P, (a * d + b * c) % P);
        else
            puts("unsupported");
        fflush(stdout); /* check waits for each answer */
    }
    return 0;
}
