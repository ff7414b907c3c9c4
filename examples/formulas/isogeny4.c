/* A 4-isogeny, as a library would write it. The codomain comes out as (A + 2C : 4C).
 *
 * isoproof prove isogeny4.c --as isogeny:4 --function four_curve --function four_image \
 *     --bind 'k->x=XK, k->z=ZK, p->x=X1, p->z=Z1, p->x=X3, p->z=Z3' \
 *     --bind 'e->x=A3+2*C3, e->z=4*C3'
 */
#include "point.h"

void four_curve(point *e, fp2 kept[3], const point *k)
{
    fp2_sqr(&e->x, &k->x);
    fp2_sqr(&e->x, &e->x);
    fp2_sqr(&kept[0], &k->z);
    fp2_sqr(&e->z, &kept[0]);
    for (int i = 0; i < 2; i++) {
        fp2_add(&kept[0], &kept[0], &kept[0]);
    }
    fp2_add(&kept[1], &k->x, &k->z);
    fp2_sub(&kept[2], &k->x, &k->z);
}

void four_image(point *p, const fp2 kept[3])
{
    fp2 plus, minus, shift, u, v;

    fp2_add(&plus, &p->x, &p->z);
    fp2_sub(&minus, &p->x, &p->z);
    fp2_mul(&shift, &plus, &minus);
    fp2_mul(&shift, &shift, &kept[0]);
    fp2_mul(&minus, &minus, &kept[1]);
    fp2_mul(&plus, &plus, &kept[2]);
    fp2_add(&u, &minus, &plus);
    fp2_sub(&v, &minus, &plus);
    fp2_sqr(&u, &u);
    fp2_sqr(&v, &v);
    fp2_add(&p->x, &u, &shift);
    fp2_sub(&p->z, &v, &shift);
    fp2_mul(&p->x, &p->x, &u);
    fp2_mul(&p->z, &p->z, &v);
}
