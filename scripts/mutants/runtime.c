/* $MUTANT is the number of the active mutant. At exit, the hits are written to the file $HITS. */
#include <stdio.h>
#include <stdlib.h>

unsigned char mutant_hits[1 << 16];
unsigned mutant_active = -1u;

__attribute__((constructor)) static void activate(void)
{
    const char *number = getenv("MUTANT");
    if (number)
        mutant_active = (unsigned)atoi(number);
}

__attribute__((destructor)) static void write_hits(void)
{
    const char *path = getenv("HITS");
    FILE *file = path ? fopen(path, "wb") : NULL;
    if (file) {
        fwrite(mutant_hits, 1, sizeof mutant_hits, file);
        fclose(file);
    }
}
