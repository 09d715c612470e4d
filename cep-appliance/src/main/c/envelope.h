/* The envelope's layout and tags, which docs/protocol.md defines. Both directions have the envelope in w->envelope. */
#pragma once

#include "chacha20poly1305.h"
#include "frame.h"
#include "sha256.h"

#define WIRE_VERSION_NUMBER 2
#define ENVELOPE_HEADER 24
#define SUBSCRIBER_TAG 8
#define SLOT_SHIFT 52
#define TAG 16
#define MILLISECOND 1000000

enum form { WRAPPED = 1, WRAPPED_WHOLE, READABLE, READABLE_TAGGED };
enum form_flag { PRP_LAN_A = 0x10, PRP_LAN_B = 0x20, PRP_FLAGS = 0x30, SHARED_TAGS = 0x40, TWIN = 0x80 };

/* How much of a readable body comes before what followed the APDU. */
INLINE u32 body_prefix(bool tagged, bool prp) { return tagged ? VLAN_TAG : prp ? 2 : 0; }

/* Puts into HASHED the envelope up to `end`, less the VLAN tags in front. Returns where that ends. */
INLINE u32 append_covered(struct work *w, u32 start, u32 type_at, u32 end) {
    return append(w, append(w, HASHED, start, start + ADDRESSES), type_at, end);
}

/* The digest of the envelope that has its addresses at `start`, and this plain body, in w->digest. */
INLINE int digest_envelope(struct work *w, u32 start, u32 type_at, u32 plain_body) {
    u32 end = append_covered(w, start, type_at, w->envelope.start + ENVELOPE_HEADER);
    return sha256(w, append(w, end, plain_body, plain_body + w->envelope.body_length));
}

/* The tag of one subscriber over w->digest, in w->subscriber_tag. Returns whether there is such a cell. */
INLINE int make_subscriber_tag(struct work *w, u32 key_cell, u32 slot) {
    REQUIRE(keyed_hash(w, cell(key_cell), put_hash(w, w->digest)));
    w->subscriber_tag = (u64)slot << SLOT_SHIFT | ((u64)w->hash[0] << 32 | w->hash[1]) >> (64 - SLOT_SHIFT);
    return 1;
}

/* The tag that all subscribers share, in the first words of w->hash. HMAC takes it over w->digest. */
FUNCTION int make_tag(struct work *w, u32 algorithm, u32 key_cell, u32 start, u32 type_at) {
    REQUIRE(w);
    struct envelope *envelope = &w->envelope;
    if (algorithm == CHACHA20_POLY1305) {
        u32 end = append_covered(w, start, type_at, envelope->body);
        return aead_tag(w, key_cell, end, envelope->body, envelope->body_length);
    }
    return hmac(w, key_cell, append(w, put_hash(w, w->digest), envelope->start + ENVELOPE_HEADER, envelope->body));
}

/* Adds to what leaves by the other port. */
INLINE void send(struct work *w, u32 start, u32 end) {
    u64 index = w->send_count++;
    if (index <= MAX_PIECES) {
        w->sends[index] = (struct span){(s32)start, (s32)end};
    }
}

INLINE int send_as_it_is(struct work *w, int verdict) {
    send(w, w->frame.start, w->frame.end);
    return verdict;
}
