/* This library beside the Broadwell build of SQIsign 2.0, of which it declares what it calls.
 * PEER_LEVEL is 1, 3 or 5, and PEER_CURVES is 1 if that level's curve library is linked too. */
#include <string.h>

#include "bench.h"

#define PASTE(level, name) sqisign_lvl##level##_broadwell_##name
#define JOIN(level, name) PASTE(level, name)
#define PEER(name) JOIN(PEER_LEVEL, name)

typedef struct {
    uint64_t limb[(ISO_FP_BITS + 63) / 64];
} peer_fp;

typedef struct {
    peer_fp re, im;
} peer_fp2;

uint32_t PEER(fp2_decode)(peer_fp2 *r, const void *bytes);
void PEER(fp2_encode)(void *bytes, const peer_fp2 *a);
void PEER(fp2_mul_c0)(peer_fp *r, const peer_fp2 *a, const peer_fp2 *b);
void PEER(fp2_mul_c1)(peer_fp *r, const peer_fp2 *a, const peer_fp2 *b);
void PEER(fp2_sq_c0)(peer_fp2 *r, const peer_fp2 *a);
void PEER(fp2_sq_c1)(peer_fp *r, const peer_fp2 *a);
void PEER(fp2_inv)(peer_fp2 *a);
void PEER(fp2_sqrt)(peer_fp2 *a);

void bench_peer(void);

/* The peer encodes an element as its limbs, little-endian. */
static void to_peer(peer_fp2 *r, const iso_fp2 *a)
{
    uint8_t bytes[2][sizeof(peer_fp)] = {{0}};
    iso_fp_encode(bytes[0], &a->c0);
    iso_fp_encode(bytes[1], &a->c1);
    PEER(fp2_decode)(r, bytes);
}

static void require_equal(const iso_fp2 *ours, const peer_fp2 *theirs)
{
    uint8_t bytes[2][sizeof(peer_fp)];
    iso_fp2 read;
    PEER(fp2_encode)(bytes, theirs);
    bench_require(iso_fp_decode(&read.c0, bytes[0]) && iso_fp_decode(&read.c1, bytes[1]) &&
                      iso_fp2_equal(&read, ours),
                  "the peer computes other values than we do; is it SQIsign 2.0?");
}

/* The peer has a function for each coordinate of a product or square. To work in place, the first
 * coordinate must wait elsewhere. */
static void peer_multiply(peer_fp2 *a, const peer_fp2 *b)
{
    peer_fp first;
    PEER(fp2_mul_c0)(&first, a, b);
    PEER(fp2_mul_c1)(&a->im, a, b);
    a->re = first;
}

static void peer_square(peer_fp2 *a)
{
    peer_fp2 first;
    PEER(fp2_sq_c0)(&first, a);
    PEER(fp2_sq_c1)(&a->im, a);
    a->re = first.re;
}

static void compare_fields(void)
{
    iso_fp2 a, b, square;
    peer_fp2 x, y, peer_square_value;
    bench_fp2(&a);
    bench_fp2(&b);
    to_peer(&x, &a);
    to_peer(&y, &b);
    iso_fp2_mul(&a, &a, &b);
    iso_fp2_inv(&a, &a);
    iso_fp2_sqr(&square, &a);
    iso_fp2_sqrt(&a, &square);
    peer_multiply(&x, &y);
    PEER(fp2_inv)(&x);
    peer_square(&x);
    peer_square_value = x;
    PEER(fp2_sqrt)(&x);
    require_equal(&a, &x);

    BENCH_PAIR("field/fp2_mul", iso_fp2_mul(&a, &a, &b), peer_multiply(&x, &y));
    BENCH_PAIR("field/fp2_sqr", iso_fp2_sqr(&a, &a), peer_square(&x));
    BENCH_PAIR("field/fp2_inv", iso_fp2_inv(&a, &a), PEER(fp2_inv)(&x));
    BENCH_PAIR("field/fp2_sqrt", iso_fp2_sqrt(&a, &square),
               (x = peer_square_value, PEER(fp2_sqrt)(&x)));
}

void bench_peer(void)
{
    compare_fields();
}
