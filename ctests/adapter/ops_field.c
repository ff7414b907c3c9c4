/* The adapter's operations in F_p and F_p^2. Each works in place, which also tests aliasing. */
#include "adapter.h"

enum { PROTOCOL_VERSION = 1 };

/* Define the operation that reads a, and b if there are two operands, and then runs the rest. */
#define OPERATION(field, name, operands, ...)                                                      \
    static answer field##_##name(request *r)                                                       \
    {                                                                                              \
        field##_element a, b;                                                                      \
        take_##field(r, &a);                                                                       \
        if (operands == 2)                                                                         \
            take_##field(r, &b);                                                                   \
        if (!request_valid(r))                                                                     \
            return ANSWER_REJECT;                                                                  \
        __VA_ARGS__;                                                                               \
        return ANSWER_OK;                                                                          \
    }

#define UNARY(field, name) OPERATION(field, name, 1, CALL(field, name)(&a, &a); put_##field(r, &a))
#define BINARY(field, name)                                                                        \
    OPERATION(field, name, 2, CALL(field, name)(&a, &a, &b); put_##field(r, &a))
#define CALL(field, name) iso_##field##_##name

#define FIELD_OPERATIONS(field, size)                                                              \
    BINARY(field, add)                                                                             \
    BINARY(field, sub)                                                                             \
    BINARY(field, mul)                                                                             \
    UNARY(field, sqr)                                                                              \
    UNARY(field, neg)                                                                              \
    UNARY(field, half)                                                                             \
    UNARY(field, inv)                                                                              \
    OPERATION(field, equal, 2, put_size(r, CALL(field, equal)(&a, &b) & 1))                        \
    OPERATION(field, is_square, 1, put_size(r, CALL(field, is_square)(&a) & 1))                    \
    OPERATION(field, sqrt, 1, if (!CALL(field, sqrt)(&a, &a)) return ANSWER_REJECT;                \
              put_##field(r, &a))                                                                  \
    OPERATION(field, encode, 1, uint8_t bytes[size]; CALL(field, encode)(bytes, &a);               \
              put_bytes(r, bytes, size))                                                           \
    static answer field##_pow(request *r)                                                          \
    {                                                                                              \
        field##_element a;                                                                         \
        integer e;                                                                                 \
        take_##field(r, &a);                                                                       \
        take_integer(r, &e);                                                                       \
        if (!request_valid(r))                                                                     \
            return ANSWER_REJECT;                                                                  \
        CALL(field, pow)(&a, &a, e.bytes, sizeof e.bytes);                                         \
        put_##field(r, &a);                                                                        \
        return ANSWER_OK;                                                                          \
    }                                                                                              \
    static answer field##_decode(request *r)                                                       \
    {                                                                                              \
        uint8_t bytes[size];                                                                       \
        field##_element a;                                                                         \
        take_exact_bytes(r, bytes, size);                                                          \
        if (!request_valid(r) || !CALL(field, decode)(&a, bytes))                                  \
            return ANSWER_REJECT;                                                                  \
        put_##field(r, &a);                                                                        \
        return ANSWER_OK;                                                                          \
    }

typedef iso_fp fp_element;
typedef iso_fp2 fp2_element;

FIELD_OPERATIONS(fp, ISO_FP_BYTES)
FIELD_OPERATIONS(fp2, ISO_FP2_BYTES)
UNARY(fp2, conj)
OPERATION(fp2, norm, 1, iso_fp2_norm(&a.c0, &a); put_fp(r, &a.c0))

static void put_small(request *r, int32_t k)
{
    iso_fp residue;
    iso_fp_set_small(&residue, k);
    put_fp(r, &residue);
}

static answer params(request *r)
{
    if (!request_valid(r))
        return ANSWER_REJECT;
    put_size(r, PROTOCOL_VERSION);
    put_integer(r, iso_fp_modulus, ISO_FP_BYTES);
    put_small(r, ISO_FP2_C0);
    put_small(r, ISO_FP2_C1);
    put_word(r, ISO_FP2_NORMAL ? "normal" : "polynomial");
    return ANSWER_OK;
}

/* clang-format off */
#define BOTH(name) {"fp_" #name, fp_##name}, {"fp2_" #name, fp2_##name}

const adapter_op adapter_ops_field[] = {
    {"params", params},
    BOTH(add), BOTH(sub), BOTH(mul), BOTH(sqr), BOTH(neg), BOTH(half), BOTH(inv), BOTH(pow),
    BOTH(equal), BOTH(is_square), BOTH(sqrt), BOTH(encode), BOTH(decode),
    {"fp2_conj", fp2_conj},
    {"fp2_norm", fp2_norm},
    {NULL, NULL},
};
/* clang-format on */
