/* The adapter: one request a line on standard input, one answer a line on standard output.
 *
 * An operation reads its arguments with the `take_` functions, asks `request_valid`, computes, and
 * writes its results with the `put_` functions. A `take_` that fails gives zero and marks the
 * request as invalid, so one test after the last suffices. An invalid request is rejected. */
#ifndef ADAPTER_H
#define ADAPTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "iso/config.h"
#include "iso/fp2.h"

/* The longest byte string of a request, and the longest integer, in bytes. */
#define ADAPTER_MAX_BYTES 8192
#define ADAPTER_MAX_INTEGER 1088

typedef struct request request;

typedef enum { ANSWER_OK, ANSWER_REJECT, ANSWER_UNSUPPORTED } answer;

/* A component's table `adapter_ops_<component>` ends with {NULL, NULL}. */
typedef struct {
    const char *name;
    answer (*run)(request *);
} adapter_op;

/* A non-negative integer, little-endian and padded with zeros. */
typedef struct {
    uint8_t bytes[ADAPTER_MAX_INTEGER];
    size_t bits, length; /* without the padding, in bits and in bytes */
} integer;

void take_integer(request *r, integer *n);
/* Return an integer of at most `limit`. */
size_t take_size(request *r, size_t limit);
/* Read a number below p, or two of them. */
void take_fp(request *r, iso_fp *a);
void take_fp2(request *r, iso_fp2 *a);
/* Read a byte string of at most `capacity` bytes, and return its length. */
size_t take_bytes(request *r, uint8_t *bytes, size_t capacity);
/* Read a byte string of exactly `length` bytes. */
void take_exact_bytes(request *r, uint8_t *bytes, size_t length);
/* If the next word is `word`, such as "O", pass over it and return true. */
bool take_word(request *r, const char *word);
/* Return whether arguments remain to be read. */
bool request_has_more(const request *r);
/* Return whether every argument has been read, and was well formed. */
bool request_valid(const request *r);

/* Write a little-endian integer. */
void put_integer(request *r, const uint8_t *bytes, size_t length);
void put_size(request *r, size_t n);
void put_fp(request *r, const iso_fp *a);
void put_fp2(request *r, const iso_fp2 *a);
void put_bytes(request *r, const uint8_t *bytes, size_t length);
void put_word(request *r, const char *word);

/* Answer one line: return "ok", "reject", "unsupported" or, if the library breaks its own rules,
 * "fault". Point `results` at the rest of the answer, which lasts until the next call. Define
 * ADAPTER_NO_MAIN to call this without a `main`. */
const char *adapter_answer(const char *line, const char **results);

#endif
