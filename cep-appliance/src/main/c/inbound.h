/* From the bus to the device (Inbound, Envelope and Opener). */
#pragma once

#include "freshness.h"
#include "pieces.h"

/* Fills in w->envelope. Returns NO_VERDICT if it is well formed, UNPROTECTED if the frame does not claim to be one. */
INLINE int read_envelope(struct work *w) {
    struct frame *frame = &w->frame;
    u32 start = frame->type == TYPE_ENVELOPE ? frame->type_at : apdu_end(w);
    /* A PRP trailer can start with the same two bytes, but is shorter than any envelope. */
    if (!start || start + (frame->is_stream ? ENVELOPE_HEADER : 2) > frame->end || get16(w, start) != TYPE_ENVELOPE) {
        return UNPROTECTED;
    }
    if (start + 2 < frame->end && get8(w, start + 2) != WIRE_VERSION_NUMBER) {
        return WIRE_VERSION;
    }
    u32 flags = get8(w, start + 3), form = flags & 0x0F, piece = get8(w, start + 4), tags = get8(w, start + 5);
    struct envelope *envelope = &w->envelope;
    *envelope = (struct envelope){.counter = get48(w, start + 10),
                                  .stamp = get48(w, start + 16),
                                  .start = start,
                                  .key_id = get32(w, start + 6),
                                  .body = start + ENVELOPE_HEADER + tags * SUBSCRIBER_TAG,
                                  .body_length = get16(w, start + 22),
                                  .form = form,
                                  .piece = piece,
                                  .tag_count = tags,
                                  .prp = flags & PRP_FLAGS,
                                  .readable = frame->is_stream,
                                  .twin = flags & TWIN,
                                  .shared_tags = flags & SHARED_TAGS};
    u32 end = envelope->body + envelope->body_length + TAG;
    if (end > frame->end || frame->hsr || frame->type_at > WIRE + ADDRESSES + 2 * VLAN_TAG || tags > MAX_TAGS) {
        return MALFORMED;
    }
    envelope->outer_trailer = prp_trailer(w, end);
    bool known = frame->is_stream
                     ? piece == 0 && !envelope->twin && envelope->prp != PRP_FLAGS &&
                           (form == READABLE || form == READABLE_TAGGED) &&
                           envelope->body_length >= body_prefix(form == READABLE_TAGGED, envelope->prp)
                     : (form == WRAPPED || form == WRAPPED_WHOLE) && !envelope->prp && piece >> 4 <= (piece & 0xF);
    return known ? NO_VERDICT : MALFORMED;
}

/* Puts the frame that the envelope holds at INNER, and makes it the frame in hand if its length is possible. */
INLINE int restore(struct work *w, u32 body) {
    struct envelope *envelope = &w->envelope;
    u32 tag = envelope->form == READABLE_TAGGED ? VLAN_TAG : 0;
    u32 content = append(w, INNER, WIRE, envelope->form == WRAPPED ? w->frame.type_at : WIRE + ADDRESSES);
    u32 end = append(w, append(w, content, body, body + tag), w->frame.type_at, envelope->start);
    end = append(w, end, body + body_prefix(tag, envelope->prp), body + envelope->body_length);
    if (envelope->prp) {
        if (tag) {
            put16(w, INNER + ADDRESSES, TYPE_VLAN);
        }
        u32 trailer = get16(w, body) << 4 | (envelope->prp == PRP_LAN_A ? 0xA : 0xB);
        end = append_prp_trailer(w, INNER + ETHERNET_HEADER + tag, end, trailer);
    }
    REQUIRE(end >= content + 2 && end <= INNER + MAX_FRAME);
    read_frame(w, INNER, end);
    return 1;
}

/* Puts the first subscriber tag with our slot in w->place. Returns whether there is one. */
INLINE int find_our_tag(struct work *w, u32 slot) {
#pragma nounroll
    for (u32 i = 0; i < MAX_TAGS && i < w->envelope.tag_count; i++) {
        w->place = w->envelope.start + ENVELOPE_HEADER + i * SUBSCRIBER_TAG;
        if (get16(w, w->place) >> 4 == slot) {
            return 1;
        }
    }
    return 0;
}

/* In constant time. */
INLINE bool tag_matches(struct work *w) {
    u32 tag = w->envelope.body + w->envelope.body_length, difference = 0;
#pragma unroll
    for (u32 i = 0; i < TAG / 4; i++) {
        difference |= get32(w, tag + 4 * i) ^ w->hash[i];
        barrier_var(difference);
    }
    return difference == 0;
}

INLINE int verify(struct work *w) {
    struct envelope *envelope = &w->envelope;
    struct key_row *key = &w->key;
    bool encrypts = key->algorithm == CHACHA20_POLY1305;
    u32 slot = envelope->shared_tags ? key->slot % 32 : key->slot, body = encrypts ? OUTPUT : envelope->body;
    if (envelope->readable && encrypts) {
        return MALFORMED;
    }
    if (!find_our_tag(w, slot)) {
        return NOT_SUBSCRIBED;
    }
    if (!is_fresh(w)) {
        return REPLAY;
    }
    if (!encrypts) {
        digest_envelope(w, WIRE, w->frame.type_at, body);
    }
    if (!make_tag(w, key->algorithm, key->cipher_cell, WIRE, w->frame.type_at) || !tag_matches(w)) {
        return BAD_TAG;
    }
    if (encrypts) {
        chacha_append(w, key->cipher_cell, body, envelope->body, envelope->body_length);
        digest_envelope(w, WIRE, w->frame.type_at, body);
    }
    if (!make_subscriber_tag(w, envelope->shared_tags ? key->tag_cells[1] : key->tag_cells[0], slot) ||
        w->subscriber_tag != get64(w, w->place)) {
        return BAD_SUBSCRIBER_TAG;
    }
    if (envelope->piece & 0xF) {
        int verdict = join(w, body);
        if (verdict != OPENED) {
            return verdict ? verdict : INCOMPLETE;
        }
        body = OUTPUT;
    }
    return restore(w, body) ? OPENED : MALFORMED;
}

INLINE int open_envelope(struct work *w) {
    if (w->source.kind != REMOTE) {
        return UNKNOWN_SOURCE;
    }
    if (!is_group(w->frame.destination)) {
        union row *destination = find_row(w->half, SOURCE, 0, 0, w->frame.destination);
        if (!destination || destination->source.kind != OWN) {
            return NOT_SUBSCRIBED;
        }
    }
    w->publisher = w->source.cep;
    union row *row = find_row(NO_HALF, KEY, 0, w->envelope.key_id, w->publisher);
    if (!row && w->source.has_partner) {
        w->publisher = w->source.partner;
        row = find_row(NO_HALF, KEY, 0, w->envelope.key_id, w->publisher);
    }
    if (!row) {
        return find_row(w->half, SPARED_DESTINATION, 0, 0, w->frame.destination) ? NOT_SUBSCRIBED : NO_KEY;
    }
    w->key = row->key;
    return w->key.algorithm == IN_PROCESS ? FOR_PROCESS : verify(w);
}

/* Of a frame's two PRP copies, either we drop the second, or the device gets the trailer by which to drop it. */
INLINE int deliver(struct work *w, int verdict) {
    if (w->source.has_partner && w->proven && is_second_prp_copy(w)) {
        return DUPLICATE;
    }
    u32 end = w->frame.end;
    if (w->source.behind_redbox && w->frame.start == INNER && w->envelope.outer_trailer != ABSENT &&
        prp_trailer(w, payload(w)) == ABSENT && frame_length(w) + PRP_TRAILER <= MAX_FRAME) {
        end = append_prp_trailer(w, payload(w), end, w->envelope.outer_trailer);
    }
    send(w, w->frame.start, end);
    return verdict;
}

/* A frame that has no proof, for the reason w->lack or a fault, gets in only where plain frames do. */
FUNCTION int admit_by_stage(struct work *w, int fault) {
    REQUIRE(w);
    if (!admits_plain(w)) {
        return fault;
    }
    w->spared = fault == UNPROTECTED && w->stream.present && !w->stream.subscribed ? NOT_SUBSCRIBED : fault;
    return deliver(w, PLAIN);
}

INLINE bool gets_in_plain(struct work *w) { return w->action != DROP && (w->action != PROTECT || admits_plain(w)); }

FUNCTION int admit_unproven(struct work *w, int lack) {
    REQUIRE(w);
    if (w->frame.type == TYPE_MAC_CONTROL) {
        return MAC_CONTROL;
    }
    apply_rules(w);
    if (lack == UNPROTECTED && w->source.kind == REMOTE) {
        note_plain_copy(w, gets_in_plain(w));
    }
    if (w->action == DROP) {
        return RULE;
    }
    if (lack != UNPROTECTED || w->action == PROTECT) {
        return admit_by_stage(w, lack);
    }
    /* Rules see only the first gocbRef. What is checked for their sake is no sighting. */
    bool checked = w->names.done;
    check_names(w);
    w->names.done = checked;
    if (w->frame.type == TYPE_GOOSE && w->names.hides_enforced) {
        return FOREIGN_STREAM;
    }
    if (w->action == BYPASS_AS_SIMULATED) {
        *at(w, payload(w) + 4) |= 0x80;
        w->fields[SIMULATED] = 1;
        w->rewritten = true;
    }
    return send_as_it_is(w, BYPASSED);
}

/* What stands in an authentic frame's way, other than a replay, its age and its order. */
INLINE int find_obstacle(struct work *w) {
    if (w->frame.type == TYPE_MAC_CONTROL) {
        return MAC_CONTROL;
    }
    apply_rules(w);
    if (w->action == DROP) {
        return RULE;
    }
    if (w->envelope.twin && was_copy_admitted(w, gets_in_plain(w))) {
        return DUPLICATE;
    }
    check_names(w);
    if (w->names.foreign || (w->stream.present && !is_published_by_source(w))) {
        return FOREIGN_STREAM;
    }
    return w->stream.present && !w->stream.subscribed ? NOT_SUBSCRIBED : NO_VERDICT;
}

INLINE int admit_proven(struct work *w) {
    if (w->envelope.shared_tags && !admits_shared_tags(w)) {
        return BAD_SUBSCRIBER_TAG;
    }
    int obstacle = find_obstacle(w);
    int fault = accept(w, obstacle == NO_VERDICT);
    fault = fault ? fault : obstacle;
    if (fault == NO_VERDICT) {
        return deliver(w, OPENED);
    }
    bool final = fault == REPLAY || fault == NO_KEY || fault == MAC_CONTROL || fault == RULE || fault == DUPLICATE;
    return final ? fault : admit_by_stage(w, fault);
}

/* Leaves in hand the frame inside if there is one to be had, and else what arrived. */
INLINE int inbound(struct work *w) {
    int shape = read_envelope(w), verdict = shape == NO_VERDICT ? open_envelope(w) : shape;
    if (verdict == FOR_PROCESS) {
        return verdict;
    }
    look_up(w);
    w->proven = verdict == OPENED;
    if (w->proven) {
        return admit_proven(w);
    }
    if (verdict == HELD || (verdict != UNPROTECTED && !(w->frame.is_stream && admits_plain(w)))) {
        return verdict;
    }
    /* Where plain frames get in, so does a readable one that cannot be checked: the device would have read it too. */
    if (shape == NO_VERDICT && restore(w, w->envelope.body)) {
        look_up(w);
    }
    return admit_unproven(w, verdict);
}
