/* SHA-256 (FIPS 180-4) and HMAC (RFC 2104). No branch or address depends on a key or a message. */
#pragma once

#include "work.h"

#define SHA256_BLOCK 64
#define SHA256_LENGTH 32

/* eBPF has no rotation. So shifted copies of a word are summed in 64 bits, and then rotated as one. The barriers here
 * and below fix the order of sums, for which the compiler would otherwise run out of registers. */
INLINE u64 add_shifted(u64 sum, u64 word, int by) {
    sum ^= word << by;
    barrier_var(sum);
    return sum;
}

INLINE u32 rotate_sum(u64 sum, int by) { return (u32)sum << (32 - by) ^ (u32)(sum >> by); }

/* The sum of three rotations to the right, by a < b < c. */
INLINE u32 big_sigma(u64 x, int a, int b, int c) {
    barrier_var(x);
    return rotate_sum(add_shifted(add_shifted(x, x, c - a), x, c - b), c);
}

INLINE u32 small_sigma(u64 x, int a, int b, int shift) {
    barrier_var(x);
    return rotate_sum(add_shifted(x, x, b - a), b) ^ (u32)x >> shift;
}

static const u32 round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static const u32 initial_hash[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                    0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

/* Works out the word of the schedule that comes 16 after this one. */
INLINE void extend_schedule(volatile u32 *word) {
    u32 sum = small_sigma(word[1], 7, 18, 3) + word[0] + word[9];
    barrier_var(sum);
    word[16] = sum + small_sigma(word[14], 17, 19, 10);
}

/* Takes one block into w->hash. Ten registers cannot hold the eight variables, so all but a and e stay on the stack, in
 * two rings that each round turns by one. Unrolled further than one turn of those, it is no faster, and a lone trip
 * waits for its instructions to come from memory. */
FUNCTION int sha256_block(struct work *w, u32 offset) {
    REQUIRE(w);
    const volatile u32 *block = (const u32 *)at(w, offset);
    const u32 *constants = round_constants;
    volatile u32 abcd[4], efgh[4], *hash = w->hash, *words = w->schedule;
#pragma unroll
    for (int i = 0; i < 16; i++) {
        u32 word = block[i];
        words[i] = bpf_ntohl(word);
    }
#pragma unroll
    for (int i = 1; i < 4; i++) {
        abcd[i] = hash[i], efgh[i] = hash[4 + i];
    }
    u32 a = hash[0], e = hash[4], b_xor_c = abcd[1] ^ abcd[2];
#pragma nounroll
    for (int round = 0; round < 64; round += 4, words += 4, constants += 4) {
        barrier_var(words);
        barrier_var(constants);
        if (round + 16 < 64) {
#pragma unroll
            for (int i = 0; i < 4; i++) {
                extend_schedule(words + i);
            }
        }
#pragma unroll
        for (int i = 0; i < 4; i++) {
            u32 sum = words[i] + constants[i] + efgh[(3 - i) & 3];
            barrier_var(sum);
            u32 g = efgh[(2 - i) & 3];
            sum += ((efgh[(1 - i) & 3] ^ g) & e) ^ g;
            efgh[-i & 3] = e;
            barrier_var(sum);
            sum += big_sigma(e, 6, 11, 25);
            e = abcd[(3 - i) & 3] + sum;
            u32 b = abcd[(1 - i) & 3], a_xor_b = a ^ b;
            sum += (a_xor_b & b_xor_c) ^ b;
            b_xor_c = a_xor_b;
            abcd[-i & 3] = a;
            barrier_var(sum);
            a = sum + big_sigma(a, 2, 13, 22);
        }
    }
    hash[0] += a, hash[4] += e;
#pragma unroll
    for (int i = 1; i < 4; i++) {
        hash[i] += abcd[i], hash[4 + i] += efgh[i];
    }
    return 0;
}

/* Takes in the rest of a message, which is from HASHED to `end` and is padded there. `earlier` bytes came before it. */
INLINE int sha256_finish(struct work *w, u32 end, u32 earlier) {
    u64 *padding = (u64 *)at(w, end);
    padding[0] = 0x80;
#pragma unroll
    for (int i = 1; i < SHA256_BLOCK / 8; i++) {
        padding[i] = 0;
    }
    u32 last = (end + 8) & -SHA256_BLOCK;
    put64(w, last + SHA256_BLOCK - 8, (u64)(end - HASHED + earlier) * 8);
#pragma nounroll
    for (u32 block = HASHED; block < OUTPUT && block <= last; block += SHA256_BLOCK) {
        sha256_block(w, block);
    }
    return 0;
}

INLINE void set_words(volatile u32 *to, const volatile u32 *from) {
#pragma unroll
    for (int i = 0; i < 8; i++) {
        to[i] = from[i];
    }
}

/* Writes a hash value to the start of HASHED, and returns where it ends. */
INLINE u32 put_hash(struct work *w, const volatile u32 *value) {
#pragma unroll
    for (int i = 0; i < 8; i++) {
        u32 word = value[i];
        ((volatile u32 *)(w->bytes + HASHED))[i] = bpf_htonl(word);
    }
    return HASHED + SHA256_LENGTH;
}

/* The hash of what is from HASHED to `end`, in w->digest. */
INLINE int sha256(struct work *w, u32 end) {
#pragma unroll
    for (int i = 0; i < 8; i++) {
        ((volatile u32 *)w->hash)[i] = initial_hash[i];
    }
    sha256_finish(w, end, 0);
    set_words(w->digest, w->hash);
    return 0;
}

/* The hash of a key's block and what is from HASHED to `end`, in w->hash: DigestPrf, or the inner half of HMAC. Returns
 * whether there is such a cell. */
INLINE int keyed_hash(struct work *w, union cell *key, u32 end) {
    REQUIRE(key);
    set_words(w->hash, key->hmac.inner);
    sha256_finish(w, end, SHA256_BLOCK);
    return 1;
}

/* The HMAC of what is from HASHED to `end`, in w->hash. Returns whether there is such a cell. */
INLINE int hmac(struct work *w, u32 key_cell, u32 end) {
    union cell *key = cell(key_cell);
    REQUIRE(keyed_hash(w, key, end));
    end = put_hash(w, w->hash);
    set_words(w->hash, key->hmac.outer);
    sha256_finish(w, end, SHA256_BLOCK);
    return 1;
}
