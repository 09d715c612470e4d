/* Runs one primitive on what a test has put in the first work area and the first cell. The result is left at OUTPUT. */
#include "../../main/c/chacha20poly1305.h"
#include "../../main/c/sha256.h"

char licence[] SEC("license") = "Apache-2.0";

enum primitive { SHA256, HMAC, POLY1305, AEAD };

/* The mark names the primitive. The message is at WIRE, of w->length bytes. Poly1305's key is at INNER; so is the
 * AEAD's nonce, and then w->waited bytes of associated data. */
SEC("tc")
int run_primitive(struct __sk_buff *skb) {
    u32 first = 0;
    struct work *w = bpf_map_lookup_elem(&work_areas, &first);
    REQUIRE(w);
    u32 end = append(w, HASHED, WIRE, WIRE + w->length), result = OUTPUT;
    if (skb->mark == SHA256) {
        sha256(w, end);
    } else if (skb->mark == HMAC) {
        hmac(w, 0, end);
    } else if (skb->mark == POLY1305) {
        copy_step((u8 *)w->keystream, at(w, INNER));
        poly1305(w, end);
    } else {
        w->envelope.piece = get32(w, INNER);
        w->envelope.counter = get64(w, INNER + 4);
        result = chacha_append(w, 0, OUTPUT, WIRE, w->length);
        aead_tag(w, 0, append(w, HASHED, INNER + 12, INNER + 12 + w->waited), OUTPUT, w->length);
    }
    put_hash(w, w->hash);
    append(w, result, HASHED, HASHED + SHA256_LENGTH);
    return 1;
}
