/* "send" writes keys and a ciphertext. "receive" reads them, and decompresses and decapsulates with
 * the secrets marked as undefined, for valgrind. "compress" makes a key from such a secret, which
 * is variable-time. */
#include <stdio.h>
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
    static unsigned char pk[999], out[999], secret[99] = {7, 7, 7};
    static struct {
        unsigned char sk[999], ct[999], keys[2][999];
    } sent;
    if (argc != 2)
        return 2;
    if (strcmp(argv[1], "send") == 0) {
        iso_sike_compressed_keypair(pk, sent.sk);
        iso_sike_compressed_enc(sent.ct, out, pk);
        iso_compressed_public_key_var(sent.keys[0], &iso_sidh_alice, secret);
        iso_compressed_public_key_var(sent.keys[1], &iso_sidh_bob, secret);
        return fwrite(&sent, sizeof sent, 1, stdout) != 1;
    }
    if (fread(&sent, sizeof sent, 1, stdin) != 1)
        return 2;
    VALGRIND_MAKE_MEM_UNDEFINED(sent.sk, sizeof sent.sk);
    VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
    if (strcmp(argv[1], "compress") == 0)
        return !iso_compressed_public_key_var(out, &iso_sidh_bob, secret);
    iso_sike_compressed_dec(out, sent.ct, sent.sk);
    iso_compressed_shared_var(out, &iso_sidh_bob, secret, sent.keys[0]);
    iso_compressed_shared_var(out, &iso_sidh_alice, secret, sent.keys[1]);
    return 0;
}
