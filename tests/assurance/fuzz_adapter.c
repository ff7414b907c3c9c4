/* libFuzzer's entry for the adapter's lines. */
#include <stdlib.h>
#include <string.h>

#include "adapter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *line = calloc(size + 1, 1);
    const char *results;
    memcpy(line, data, size);
    const char *word = adapter_answer(line, &results);
    /* An answer is one line, and only `ok` has results. */
    if (strchr(results, '\n') || (strcmp(word, "ok") != 0 && *results))
        abort();
    free(line);
    return 0;
}
