/* A fast loop runs first. If it meets an exception or a vanishing line, the complete loop decides.
 *
 * SPDX-License-Identifier: MIT
 */
#include "pairing_loops.h"

typedef struct {
    const iso_curve_ab *e;
    iso_pairing_method method;
    iso_natural n;
    iso_natural computed; /* the N of the f_{N,P} that the method gives: n, or 2n if `doubled` */
    bool doubled;
} task;

/* Return whether the curve is elliptic, and the order fits. */
static bool prepare(task *t, const iso_curve_ab *e, const uint8_t *n, size_t n_len,
                    iso_pairing_method method)
{
    iso_fp2 d;
    discriminant(&d, &e->a);
    t->e = e;
    t->method = method;
    if (!iso_natural_decode(&t->n, n, n_len))
        return false;
    t->doubled = method == ISO_PAIRING_CUBICAL && iso_natural_bit(&t->n, 0);
    iso_natural_mul_small(&t->computed, &t->n, t->doubled ? 2 : 1);
    return !iso_fp2_is_zero(&e->b) && !iso_fp2_is_zero(&d);
}

static iso_affine affine(const iso_point *p)
{
    return (iso_affine){p->x, p->y};
}

static bool on_curve(const iso_point *p, const iso_curve_ab *e)
{
    if (p->infinite)
        return true;
    const iso_affine point = affine(p);
    iso_fp2 residual;
    iso_curve_residual(&residual, &point, e);
    return iso_fp2_is_zero(&residual);
}

static iso_miller_input weierstrass(const task *t, const iso_affine *p, const iso_affine *q,
                                    size_t count)
{
    iso_miller_input in = {.count = count};
    iso_weierstrass_coefficient(&in.a, t->e);
    iso_weierstrass_point(&in.p, p, t->e);
    for (size_t i = 0; i < count; i++)
        iso_weierstrass_point(&in.q[i], &q[i], t->e);
    return in;
}

/* Return e if n = prime^e, and 0 otherwise. */
static size_t exponent_of(const iso_natural *n, uint32_t prime)
{
    iso_natural rest;
    const size_t e = iso_natural_strip(&rest, n, prime);
    return iso_natural_is(&rest, 1) ? e : 0;
}

static bool fast_loop(iso_ratio *f, const task *t, const iso_affine *p, const iso_affine *q,
                      size_t count, bool reduced)
{
    if (iso_natural_is(&t->n, 1))
        return false;
    if (t->method == ISO_PAIRING_CUBICAL)
        return iso_cubical_loop(f, &t->n, t->e, p, q, count);
    iso_miller_input in = weierstrass(t, p, q, count);
    iso_natural k;
    iso_natural_modulus(&k, 1);
    in.conjugate = reduced && iso_natural_divide(&k, &k, &t->n);
    const size_t twos = exponent_of(&t->n, 2), threes = exponent_of(&t->n, 3);
    if (t->method == ISO_PAIRING_ZANON && (twos || threes))
        return twos ? iso_zanon_doubling_loop(f, twos, &in)
                    : iso_zanon_tripling_loop(f, threes, &in);
    return threes ? iso_miller_tripling_loop(f, threes, &in) : iso_miller_loop(f, &t->n, &in);
}

static bool vanishes(const iso_ratio *f)
{
    return iso_fp2_is_zero(&f->num) || iso_fp2_is_zero(&f->den);
}

static bool complete_loop(iso_ratio *f, const task *t, const iso_affine *p, const iso_affine *q)
{
    const iso_miller_input in = weierstrass(t, p, q, 1);
    f->den = iso_fp2_one;
    return iso_complete_loop(&f->num, &t->n, &in.p, in.q, &in.a);
}

/* Return whether [n]P = O. */
static bool has_order(const task *t, const iso_point *p)
{
    if (p->infinite)
        return true;
    const iso_affine point = affine(p);
    iso_ratio unused;
    return complete_loop(&unused, t, &point, &point);
}

/* Do iso_tate_var for at most ISO_SHARED points, which have been checked. */
static bool tate(iso_fp2 *r, const task *t, const iso_point *p, const iso_point *q, size_t count)
{
    iso_affine finite[ISO_SHARED];
    iso_ratio f[ISO_SHARED];
    iso_fp2 values[ISO_SHARED];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        r[i] = iso_fp2_one;
        if (!q[i].infinite)
            finite[found++] = affine(&q[i]);
    }
    if (p->infinite || found == 0)
        return has_order(t, p);

    const iso_affine first = affine(p);
    const bool fast = fast_loop(f, t, &first, finite, found, true);
    for (size_t i = 0; i < found; i++) {
        if (fast && !vanishes(&f[i]))
            continue;
        if (!complete_loop(&f[i], t, &first, &finite[i]))
            return false;
        if (t->doubled)
            iso_fp2_sqr(&f[i].num, &f[i].num);
    }
    iso_reduce_ratios(values, f, found, &t->computed);
    while (count-- > 0)
        if (!q[count].infinite)
            r[count] = values[--found];
    return true;
}

bool iso_tate_var(iso_fp2 *r, const iso_curve_ab *e, const iso_point *p, const iso_point *q,
                  size_t count, const uint8_t *n, size_t n_len, iso_pairing_method method)
{
    task t;
    bool valid = prepare(&t, e, n, n_len, method) && iso_is_tate_order(&t.n) && on_curve(p, e);
    for (size_t i = 0; i < count; i++)
        valid = valid && on_curve(&q[i], e);
    if (count == 0)
        return valid && has_order(&t, p);
    for (size_t done = 0; valid && done < count; done += ISO_SHARED)
        valid =
            tate(r + done, &t, p, q + done, count - done < ISO_SHARED ? count - done : ISO_SHARED);
    for (size_t i = 0; !valid && i < count; i++)
        r[i] = iso_fp2_zero;
    return valid;
}

/* Do iso_weil_var for distinct points other than O, which have been checked. */
static bool weil(iso_fp2 *r, const task *t, const iso_affine *p, const iso_affine *q)
{
    iso_ratio forth, back;
    const bool fast = fast_loop(&forth, t, p, q, 1, false) && !vanishes(&forth) &&
                      fast_loop(&back, t, q, p, 1, false) && !vanishes(&back);
    if (!fast && !(complete_loop(&forth, t, p, q) && complete_loop(&back, t, q, p)))
        return false;
    iso_fp2_mul(r, &forth.den, &back.num);
    divide(r, &forth.num, r);
    iso_fp2_mul(r, r, &back.den);
    if (fast && t->doubled) {
        /* That is the square of the pairing, whose order is odd. */
        iso_natural root;
        uint8_t bytes[ISO_NATURAL_BYTES];
        iso_natural_add_small(&root, &t->n, 1);
        iso_natural_div_small(&root, &root, 2);
        iso_fp2_pow(r, r, bytes, iso_natural_encode(bytes, &root));
    } else if (iso_natural_bit(&t->n, 0)) {
        iso_fp2_neg(r, r);
    }
    return true;
}

bool iso_weil_var(iso_fp2 *r, const iso_curve_ab *e, const iso_point *p, const iso_point *q,
                  const uint8_t *n, size_t n_len, iso_pairing_method method)
{
    task t;
    iso_natural k;
    iso_natural_modulus(&k, 0);
    *r = iso_fp2_zero;
    if (!prepare(&t, e, n, n_len, method) || iso_natural_divide(&k, &t.n, &k) || !on_curve(p, e) ||
        !on_curve(q, e))
        return false;
    if (p->infinite || q->infinite ||
        (iso_fp2_equal(&p->x, &q->x) && iso_fp2_equal(&p->y, &q->y))) {
        const bool valid = has_order(&t, p->infinite ? q : p);
        *r = valid ? iso_fp2_one : iso_fp2_zero;
        return valid;
    }
    const iso_affine first = affine(p), second = affine(q);
    return weil(r, &t, &first, &second);
}
