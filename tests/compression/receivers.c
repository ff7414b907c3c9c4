/* Decompress and decapsulate with the secrets marked as undefined, for valgrind. With an argument,
 * also make a key from such a secret, which is variable-time. */
#include <string.h>
#include <valgrind/memcheck.h>

#include "iso/compression.h"
#include "iso/sike_compressed.h"

int randombytes(unsigned char *buffer, unsigned long long length)
{
    memset(buffer, 0x5a, (size_t)length);
    return 0;
}

int main(int argc, char **argv)
{
    static unsigned char pk[999], sk[999], ct[999], out[999], keys[2][999], secret[99] = {7, 7, 7};
    (void)argv;
    if (argc == 1) {
        iso_sike_compressed_keypair(pk, sk);
        iso_sike_compressed_enc(ct, out, pk);
        iso_compressed_public_key_var(keys[0], &iso_sidh_alice, secret);
        iso_compressed_public_key_var(keys[1], &iso_sidh_bob, secret);
    }
    VALGRIND_MAKE_MEM_UNDEFINED(sk, sizeof sk);
    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    if (argc > 1)
        return !iso_compressed_public_key_var(out, &iso_sidh_bob, secret);
    iso_sike_compressed_dec(out, ct, sk);
    iso_compressed_shared_var(out, &iso_sidh_bob, secret, keys[0]);
    iso_compressed_shared_var(out, &iso_sidh_alice, secret, keys[1]);
    return 0;
}
