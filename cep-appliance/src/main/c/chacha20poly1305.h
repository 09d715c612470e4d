/* ChaCha20 and Poly1305 (RFC 8439). No branch or address depends on a key or a message. The nonce is the envelope's
 * piece and counter. */
#pragma once

#include "work.h"

#define CHACHA_BLOCK 64
#define POLY_BLOCK 16
#define LIMB 0x3FFFFFF

INLINE u32 rotate_left(u32 x, int by) { return x << by | x >> (32 - by); }

INLINE void quarter_round(volatile u32 *x, int i, int j, int k, int l) {
    u32 a = x[i], b = x[j], c = x[k], d = x[l];
    a += b, d = rotate_left(d ^ a, 16);
    c += d, b = rotate_left(b ^ c, 12);
    a += b, d = rotate_left(d ^ a, 8);
    c += d, b = rotate_left(b ^ c, 7);
    x[i] = a, x[j] = b, x[k] = c, x[l] = d;
}

/* Section 2.3, into w->keystream. Returns whether there is such a cell. */
FUNCTION int chacha_block(struct work *w, u32 key_cell, u32 block) {
    volatile union cell *key = cell(key_cell);
    REQUIRE(w && key);
    volatile u32 *input = w->chacha_input, *x = w->keystream;
    input[0] = 0x61707865, input[1] = 0x3320646e, input[2] = 0x79622d32, input[3] = 0x6b206574;
    input[12] = block, input[13] = bpf_htonl(w->envelope.piece);
    input[14] = bpf_htonl(w->envelope.counter >> 32), input[15] = bpf_htonl(w->envelope.counter);
#pragma unroll
    for (int i = 0; i < 8; i++) {
        input[4 + i] = key->chacha[i];
    }
#pragma unroll
    for (int i = 0; i < 16; i++) {
        x[i] = input[i];
    }
#pragma nounroll
    for (int round = 0; round < 10; round++) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            quarter_round(x, i, 4 + i, 8 + i, 12 + i);
        }
#pragma unroll
        for (int i = 0; i < 4; i++) {
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
        }
    }
#pragma unroll
    for (int i = 0; i < 16; i++) {
        x[i] += input[i];
    }
    return 1;
}

/* Section 2.4. Like append, it overwrites up to 63 bytes too many. */
FUNCTION u32 chacha_append(struct work *w, u32 key_cell, u32 to, u32 start, u32 length) {
    REQUIRE(w);
#pragma nounroll
    for (u32 done = 0; done < MAX_COPY && done < length; done += CHACHA_BLOCK) {
        chacha_block(w, key_cell, 1 + done / CHACHA_BLOCK);
        u64 *out = (u64 *)at(w, to + done);
        const u64 *in = (const u64 *)at(w, start + done);
#pragma unroll
        for (int i = 0; i < CHACHA_BLOCK / 8; i++) {
            out[i] = in[i] ^ ((u64 *)w->keystream)[i];
        }
    }
    return to + length;
}

/* A number of 128 bits as five limbs of 26. */
INLINE u32 limb(u64 low, u64 high, int i) {
    return (i < 2 ? low >> 26 * i : i == 2 ? low >> 52 | high << 12 : high >> (26 * i - 64)) & LIMB;
}

/* Section 2.5: sum = (sum + block + 2^128) * r, modulo 2^130 - 5 and not fully reduced. */
FUNCTION int poly_block(struct work *w, u32 offset) {
    REQUIRE(w);
    const u64 *block = (const u64 *)at(w, offset);
    volatile u32 sum[5];
#pragma unroll
    for (int i = 0; i < 5; i++) {
        sum[i] = w->poly_sum[i] + limb(block[0], block[1], i) + (i == 4 ? 1 << 24 : 0);
    }
    u64 carry = 0;
#pragma unroll
    for (int i = 0; i < 5; i++) {
        u64 wrapped = 0;
#pragma unroll
        for (int j = 0; j < 5; j++) {
            u64 product = (u64)sum[j] * ((volatile u32 *)w->poly_r)[(5 + i - j) % 5];
            carry += j <= i ? product : 0;
            wrapped += j <= i ? 0 : product;
        }
        carry += 5 * wrapped;
        w->poly_sum[i] = carry & LIMB;
        carry >>= 26;
    }
    carry = w->poly_sum[0] + 5 * carry;
    w->poly_sum[0] = carry & LIMB;
    w->poly_sum[1] += carry >> 26;
    return 0;
}

/* The tag of the whole blocks from HASHED to `end`, under the key that starts w->keystream. It is left in w->hash as
 * SHA-256 would leave it, in big-endian words. */
FUNCTION int poly1305(struct work *w, u32 end) {
    REQUIRE(w);
    const u64 *key = (const u64 *)w->keystream;
#pragma unroll
    for (int i = 0; i < 5; i++) {
        w->poly_r[i] = limb(key[0] & 0x0FFFFFFC0FFFFFFF, key[1] & 0x0FFFFFFC0FFFFFFC, i);
        w->poly_sum[i] = 0;
    }
#pragma nounroll
    for (u32 block = HASHED; block < OUTPUT && block < end; block += POLY_BLOCK) {
        poly_block(w, block);
    }
    /* The sum is below twice the modulus, and reaches it exactly if adding 5 carries into bit 130. */
    u64 carry = 5;
#pragma unroll
    for (int i = 0; i < 5; i++) {
        carry = (carry + w->poly_sum[i]) >> 26;
    }
    carry = 5 * carry + w->poly_sum[0];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        carry += ((u64)w->poly_sum[i + 1] << (26 - 6 * i)) + w->keystream[4 + i];
        w->hash[i] = bpf_htonl((u32)carry);
        carry >>= 32;
    }
    return 0;
}

INLINE u32 pad_to_block(struct work *w, u32 end) {
    put64(w, end, 0);
    put64(w, end + 8, 0);
    return (end + POLY_BLOCK - 1) & -POLY_BLOCK;
}

/* Section 2.8, with the associated data from HASHED to `end`. Returns whether there is such a cell. */
FUNCTION int aead_tag(struct work *w, u32 key_cell, u32 end, u32 ciphertext, u32 length) {
    REQUIRE(w && chacha_block(w, key_cell, 0));
    u32 lengths = pad_to_block(w, append(w, pad_to_block(w, end), ciphertext, ciphertext + length));
    *(u64 *)at(w, lengths) = end - HASHED;
    *(u64 *)at(w, lengths + 8) = length;
    poly1305(w, lengths + POLY_BLOCK);
    return 1;
}
