/* Included before every file of a library that holds mutants. */
#if !defined(MUTANT) && !defined(__ASSEMBLER__)

/* Set to 1 when a mutant would have made a difference, or in C when its place is reached. */
extern unsigned char mutant_hits[];
extern unsigned mutant_active;
/* The calls of iso_complete_loop. */
extern unsigned mutant_fallbacks;

/* Whether the mutant n is active. Its marker is in the program only if this code is. */
#define MUTANT(n)                                                                                  \
    __extension__({                                                                                \
        static const volatile struct {                                                             \
            char mark[4];                                                                          \
            unsigned number;                                                                       \
        } site = {{'M', 'U', 'T', '!'}, n};                                                        \
        mutant_hits[n] = 1;                                                                        \
        site.number == mutant_active;                                                              \
    })

#endif
