/* From the device to the bus (Outbound and Sealer). */
#pragma once

#include "envelope.h"
#include "lookup.h"

#define MAX_COUNTER ((1ULL << 48) - 1)

INLINE u32 outer_tag(struct work *w) { return w->frame.tagged ? VLAN_TAG : 0; }

/* The slot and cell of the route's subscriber at this place, or 0. */
FUNCTION u32 find_later_subscriber(struct work *w, u32 place) {
    REQUIRE(w);
    union row *row = find_row(w->half, TAGS, w->route_kind, place / TAGS_PER_ROW, w->route_id);
    u64 column = place % TAGS_PER_ROW;
    barrier_var(column);
    return row && column < TAGS_PER_ROW ? row->tags[column] : 0;
}

/* Writes an envelope at `start`: the frame up to `kept`, the header, the tags, and the plain body that is at `body`.
 * Returns where it ends, or 0 if the table is not whole. */
FUNCTION u32 put_envelope(struct work *w, u32 start, u32 kept, u32 body) {
    REQUIRE(w);
    struct envelope *envelope = &w->envelope;
    struct route_row *route = &w->route;
    u32 type_at = start + ADDRESSES + outer_tag(w), header = append(w, start, WIRE, kept);
    envelope->start = header;
    envelope->body = header + ENVELOPE_HEADER + route->tag_count * SUBSCRIBER_TAG;
    put16(w, header, TYPE_ENVELOPE);
    put16(w, header + 2, WIRE_VERSION_NUMBER << 8 | envelope->form | (route->shared_tags ? SHARED_TAGS : 0));
    put16(w, header + 4, envelope->piece << 8 | route->tag_count);
    put32(w, header + 6, route->key_id);
    put64(w, header + 10, envelope->counter << 16);
    put64(w, header + 16, envelope->stamp << 16 | envelope->body_length);
    digest_envelope(w, start, type_at, body);
#pragma nounroll
    for (u64 place = 0; place < MAX_TAGS && place < route->tag_count; place++) {
        u32 subscriber = place < TAGS_IN_ROUTE ? route->first_tags[place] : find_later_subscriber(w, place);
        REQUIRE(subscriber && make_subscriber_tag(w, subscriber & 0xFFFFF, subscriber >> 20));
        put64(w, header + ENVELOPE_HEADER + place * SUBSCRIBER_TAG, w->subscriber_tag);
    }
    u32 end = route->algorithm == CHACHA20_POLY1305
                  ? chacha_append(w, route->cipher_cell, envelope->body, body, envelope->body_length)
                  : append(w, envelope->body, body, body + envelope->body_length);
    REQUIRE(make_tag(w, route->algorithm, route->cipher_cell, start, type_at));
#pragma unroll
    for (u32 i = 0; i < TAG / 4; i++) {
        put32(w, end + 4 * i, w->hash[i]);
    }
    return end + TAG;
}

INLINE int seal_readable(struct work *w, u32 apdu, s32 trailer) {
    bool prp = trailer != ABSENT;
    append(w, INNER, WIRE + ADDRESSES, WIRE + ADDRESSES + outer_tag(w));
    u32 end = append(w, INNER + body_prefix(w->frame.tagged, prp), apdu, w->frame.end - (prp ? PRP_TRAILER : 0));
    w->envelope.form = w->frame.tagged ? READABLE_TAGGED : READABLE;
    if (prp) {
        put16(w, INNER, trailer >> 4);
        w->envelope.form |= (trailer & 0xF) == 0xA ? PRP_LAN_A : PRP_LAN_B;
    }
    w->envelope.piece = 0;
    w->envelope.body_length = end - INNER;
    end = put_envelope(w, OUTPUT, apdu, INNER);
    if (!end) {
        return NO_KEY;
    }
    send(w, OUTPUT, prp ? append_prp_trailer(w, OUTPUT + payload(w), end, trailer) : end);
    return SEALED;
}

FUNCTION int seal_wrapped(struct work *w, s32 room, u32 twin) {
    REQUIRE(w);
    u32 front = WIRE + ADDRESSES + outer_tag(w), body = w->frame.is_stream ? WIRE + ADDRESSES : front, start = OUTPUT;
    u32 last = room < 1 ? MAX_PIECES : (w->frame.end - body - 1) / (u32)room;
    if (last >= MAX_PIECES) {
        return OVERSIZED;
    }
    w->envelope.form = (w->frame.is_stream ? WRAPPED_WHOLE : WRAPPED) | (twin ? TWIN : 0);
#pragma nounroll
    for (u64 index = 0; index < MAX_PIECES && index <= last; index++, body += room) {
        barrier_var(last); /* or clang 19 keeps only this bound, which Linux 6.1 loses on the stack */
        w->envelope.piece = index << 4 | last;
        w->envelope.body_length = smaller(room, w->frame.end - body);
        u32 end = put_envelope(w, start, front, body);
        if (!end) {
            return NO_KEY;
        }
        send(w, start, end);
        start = end;
    }
    return twin ? TWINNED : SEALED;
}

/* A frame that devices with no CEP must read, and that cannot stay readable, goes plain first. */
INLINE int seal(struct work *w) {
    struct route_row *route = &w->route;
    union cell *uses = cell(route->use_cell);
    if (!uses) {
        return NO_KEY;
    }
    volatile u64 used =
        __sync_fetch_and_add(&uses->count, 1); /* a full barrier: a key is used before it has a counter */
    (void)used;
    /* Both algorithms may seal as many frames as there are counters, so this is the usage limit too. */
    w->envelope.counter = __sync_fetch_and_add(&shared.counter, 1);
    if (w->envelope.counter > MAX_COUNTER) {
        return KEY_EXHAUSTED;
    }
    s64 arrival = w->stamp_clock - w->waited;
    w->envelope.stamp = arrival < 0 ? 0 : (u64)arrival / MILLISECOND;
    if (route->shared_tags && w->frame.is_stream) {
        __sync_fetch_and_add(&shared.shared_tag_frames, 1);
    }

    bool service_tag = get16(w, WIRE + ADDRESSES) == TYPE_SERVICE_VLAN;
    /* As Sealer.envelopeMtu. */
    u32 port = w->settings.peer_mtu ? smaller(w->settings.peer_mtu, w->settings.mtu[BUS]) : w->settings.mtu[BUS];
    u32 mtu = port > STANDARD_MTU + PRP_TRAILER ? port - PRP_TRAILER : smaller(port, STANDARD_MTU);
    s32 room = (s32)(smaller(mtu, MAX_FRAME - ETHERNET_HEADER - 3 * VLAN_TAG) + 2 - (service_tag ? VLAN_TAG : 0) -
                     ENVELOPE_HEADER - route->tag_count * SUBSCRIBER_TAG - TAG);
    u32 apdu = apdu_end(w);
    if (route->algorithm == HMAC_SHA256 && apdu && w->frame.type_at == WIRE + ADDRESSES + outer_tag(w)) {
        s32 trailer = route->shows_trailer ? prp_trailer(w, apdu) : ABSENT;
        s32 length = (s32)frame_length(w) - ADDRESSES + (trailer != ABSENT && !w->frame.tagged ? 2 : 0);
        if (length <= room && (trailer == ABSENT || !service_tag)) {
            return seal_readable(w, apdu, trailer);
        }
    }
    if (route->mode == SEND_COMPATIBLE) {
        send_as_it_is(w, PLAIN);
    }
    return seal_wrapped(w, room, route->mode == SEND_COMPATIBLE);
}

/* Fills in w->route. There is none if the frame's stream is another's, or its destination has no CEP. */
INLINE int find_route(struct work *w) {
    w->route_kind = STREAM_ROUTE;
    if (w->stream.present) {
        REQUIRE(w->stream.has_route);
        w->route_id = w->stream.id;
    } else if (is_group(w->frame.destination)) {
        w->route_kind = w->leaving.has_route ? STREAM_ROUTE : MULTICAST_ROUTE;
        w->route_id = w->leaving.has_route ? w->leaving.id : 0;
    } else {
        union row *destination = find_row(w->half, SOURCE, 0, 0, w->frame.destination);
        REQUIRE(destination && destination->source.kind == REMOTE);
        w->route_kind = UNICAST_ROUTE;
        w->route_id = destination->source.cep;
    }
    union row *row = find_row(w->half, ROUTE, w->route_kind, 0, w->route_id);
    REQUIRE(row);
    w->route = row->route;
    return 1;
}

INLINE int spare(struct work *w, int reason) {
    w->spared = reason;
    return send_as_it_is(w, PLAIN);
}

/* Only an enforcing CEP stops what it cannot seal. */
INLINE int refuse(struct work *w, int reason) {
    return (w->stream.present ? w->stream.stage : w->settings.stage) == ENFORCE ? reason : spare(w, reason);
}

/* SEALED says that the frame is to go on to seal(). */
INLINE int outbound(struct work *w) {
    look_up(w);
    if (w->frame.type == TYPE_MAC_CONTROL) {
        return MAC_CONTROL;
    }
    w->action = PROTECT;
    if (!w->ruled) {
        apply_rules(w);
    }
    if (w->action != PROTECT) {
        return w->action == DROP ? RULE : send_as_it_is(w, BYPASSED);
    }
    if (w->source.kind != OWN) {
        return refuse(w, UNBOUND_SOURCE);
    }
    int routed = find_route(w);
    check_names(w);
    if (w->names.foreign_enforced) {
        return FOREIGN_STREAM;
    }
    if (w->names.foreign && !w->stream.present) {
        return spare(w, FOREIGN_STREAM);
    }
    if (w->names.foreign || (!routed && w->stream.present)) {
        return refuse(w, FOREIGN_STREAM);
    }
    if (!routed) {
        shared.missed = w->frame.destination + 1;
        return refuse(w, UNKNOWN_DESTINATION);
    }
    if (w->route.mode == SEND_PLAIN || (w->route.mode == SEND_COMPATIBLE && w->route.algorithm == NO_ALGORITHM)) {
        return send_as_it_is(w, PLAIN);
    }
    return w->route.algorithm <= IN_PROCESS ? FOR_PROCESS : SEALED;
}
