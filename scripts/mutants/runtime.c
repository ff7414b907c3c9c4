/* $MUTANT is the number of the active mutant. At exit, the hits are written to the file $HITS,
 * and the count of fallbacks to the file $FALLBACKS. */
#include <stdio.h>
#include <stdlib.h>

unsigned char mutant_hits[1 << 16];
unsigned mutant_active = -1u;
unsigned mutant_fallbacks;

__attribute__((constructor)) static void activate(void)
{
    const char *number = getenv("MUTANT");
    if (number)
        mutant_active = (unsigned)atoi(number);
}

static void write_to(const char *path, const void *data, size_t size)
{
    FILE *file = path ? fopen(path, "wb") : NULL;
    if (file) {
        fwrite(data, 1, size, file);
        fclose(file);
    }
}

__attribute__((destructor)) static void report(void)
{
    write_to(getenv("HITS"), mutant_hits, sizeof mutant_hits);
    write_to(getenv("FALLBACKS"), &mutant_fallbacks, sizeof mutant_fallbacks);
}
