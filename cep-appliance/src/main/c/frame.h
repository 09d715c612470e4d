/* The headers of the frame in hand, as org.cep.core.frame reads them. */
#pragma once

#include "work.h"

#define ADDRESSES 12
#define ETHERNET_HEADER 14
#define VLAN_TAG 4
#define STREAM_HEADER 8
#define PRP_TRAILER 6
#define STANDARD_MTU 1500

enum ether_type {
    TYPE_IPV4 = 0x0800,
    TYPE_VLAN = 0x8100,
    TYPE_IPV6 = 0x86DD,
    TYPE_MAC_CONTROL = 0x8808,
    TYPE_SERVICE_VLAN = 0x88A8,
    TYPE_ENVELOPE = 0x88B5,
    TYPE_GOOSE = 0x88B8,
    TYPE_SV = 0x88BA,
    TYPE_PRP = 0x88FB,
    TYPE_HSR = 0x892F
};

enum ip_protocol {
    HOP_BY_HOP = 0,
    ICMP = 1,
    TCP = 6,
    UDP = 17,
    ROUTING = 43,
    FRAGMENT = 44,
    ICMPV6 = 58,
    OPTIONS = 60
};

INLINE bool is_vlan(u32 type) { return type == TYPE_VLAN || type == TYPE_SERVICE_VLAN; }
INLINE bool is_group(u64 address) { return address >> 40 & 1; }
INLINE u32 payload(struct work *w) { return w->frame.type_at + 2; }
INLINE u32 frame_length(struct work *w) { return w->frame.end - w->frame.start; }

/* Makes these bytes, of which there are at least 14, the frame in hand. */
FUNCTION int read_frame(struct work *w, u32 start, u32 end) {
    REQUIRE(w);
    struct frame *frame = &w->frame;
    *frame = (struct frame){.destination = get48(w, start), .source = get48(w, start + 6), .start = start, .end = end};
    u32 type_at = start + ADDRESSES;
    for (int tags = 0; tags < 8; tags++) {
        u32 type = get16(w, type_at);
        u32 size = is_vlan(type) ? VLAN_TAG : 6;
        if ((!is_vlan(type) && type != TYPE_HSR) || type_at + size + 2 > end) {
            break;
        }
        frame->hsr |= type == TYPE_HSR;
        frame->tagged |= tags == 0 && type != TYPE_HSR;
        type_at += size;
    }
    frame->type_at = type_at;
    frame->type = get16(w, type_at);
    frame->is_stream = frame->type == TYPE_GOOSE || frame->type == TYPE_SV;
    return 0;
}

/* Where the Length field says that a GOOSE or SV APDU ends, or 0 if the frame cannot hold that. */
INLINE u32 apdu_end(struct work *w) {
    u32 length = get16(w, payload(w) + 2);
    return w->frame.is_stream && length >= STREAM_HEADER && payload(w) + length <= w->frame.end ? payload(w) + length
                                                                                                : 0;
}

/* The sequence number and LAN of a valid PRP trailer that lies wholly behind this offset, or ABSENT. */
INLINE s32 prp_trailer(struct work *w, u32 behind) {
    u32 start = w->frame.end - PRP_TRAILER;
    u32 lan = get16(w, start + 2) >> 12;
    bool valid = behind + PRP_TRAILER <= w->frame.end && get16(w, start + 4) == TYPE_PRP &&
                 (lan == 0xA || lan == 0xB) && ((get16(w, start + 2) ^ (w->frame.end - payload(w))) & 0xFFF) == 0;
    return valid ? (s32)(get16(w, start) << 4 | lan) : ABSENT;
}

INLINE u32 append_prp_trailer(struct work *w, u32 payload_start, u32 end, u32 trailer) {
    put16(w, end, trailer >> 4);
    put16(w, end + 2, (trailer & 0xF) << 12 | ((end + PRP_TRAILER - payload_start) & 0xFFF));
    put16(w, end + 4, TYPE_PRP);
    return end + PRP_TRAILER;
}

/* Whether this is GOOSE whose PDU has the simulation flag among its first eight fields. */
FUNCTION int is_simulated_in_pdu(struct work *w) {
    REQUIRE(w && w->frame.type == TYPE_GOOSE);
    volatile u32 *next = &w->cursor.at;
    *next = payload(w) + STREAM_HEADER;
    for (int step = 0; step < 9 && *next + 3 <= w->frame.end; step++) {
        u32 tag = get8(w, *next), first = get8(w, *next + 1);
        u32 digits = first < 0x80 ? 0 : first - 0x80;
        u32 value = *next + 2 + digits;
        if (first == 0x80 || digits > 2 || value >= w->frame.end || (step == 0 && tag != 0x61)) {
            return 0;
        }
        u32 length = digits == 0 ? first : digits == 1 ? get8(w, *next + 2) : get16(w, *next + 2);
        if (tag == 0x87) {
            return length == 1 && get8(w, value) != 0;
        }
        *next = step == 0 ? value : value + length;
    }
    return 0;
}

INLINE void read_ipv4(struct work *w, u32 start, u32 room) {
    u32 header = (get8(w, start) & 0x0F) * 4, length = get16(w, start + 2), fragment = get16(w, start + 6);
    if (get8(w, start) >> 4 == 4 && header >= 20 && length >= header && length <= room) {
        w->fields[IP_VERSION] = 4;
        w->fields[IP_PROTOCOL] = (s32)get8(w, start + 9);
        w->fields[IP_OPTIONS] = header > 20;
        w->fields[IP_FRAGMENT] = (fragment & 0x3FFF) != 0;
        w->bases[IP_PAYLOAD_BASE] =
            (struct span){fragment & 0x1FFF ? ABSENT : (s32)(start + header), (s32)(start + length)};
    }
}

INLINE bool is_extension(u32 next) {
    return next == HOP_BY_HOP || next == ROUTING || next == FRAGMENT || next == OPTIONS;
}

FUNCTION int read_ipv6(struct work *w, u32 start, u32 room) {
    REQUIRE(w && get8(w, start) >> 4 == 6 && 40 + get16(w, start + 4) <= room);
    u32 end = start + 40 + get16(w, start + 4), next = get8(w, start + 6), header = start + 40;
    w->fields[IP_VERSION] = 6;
    w->fields[IP_OPTIONS] = is_extension(next);
    w->fields[IP_FRAGMENT] = 0;
    for (int seen = 0; is_extension(next); seen++) {
        REQUIRE(seen < 8 && header + 8 <= end);
        bool fragment = next == FRAGMENT;
        w->fields[IP_FRAGMENT] |= fragment;
        next = get8(w, header);
        if (fragment && get16(w, header + 2) >> 3 != 0) {
            w->fields[IP_PROTOCOL] = is_extension(next) ? ABSENT : (s32)next;
            return 0;
        }
        header += fragment ? 8 : (get8(w, header + 1) + 1) * 8;
    }
    if (header <= end) {
        w->fields[IP_PROTOCOL] = (s32)next;
        w->bases[IP_PAYLOAD_BASE] = (struct span){(s32)header, (s32)end};
    }
    return 0;
}

/* Fills in the fields and bases of IP, TCP, UDP and ICMP. Nothing is read beyond the packet's own length. */
FUNCTION int read_ip(struct work *w) {
    REQUIRE(w);
#pragma unroll
    for (int field = IP_VERSION; field <= ICMP_TYPE; field++) {
        w->fields[field] = ABSENT;
    }
    w->bases[IP_PAYLOAD_BASE].start = w->bases[DATA_BASE].start = ABSENT;
    u32 room = w->frame.end - payload(w);
    if (w->frame.type == TYPE_IPV4 && room >= 20) {
        read_ipv4(w, payload(w), room);
    } else if (w->frame.type == TYPE_IPV6 && room >= 40) {
        read_ipv6(w, payload(w), room);
    }
    struct span packet = w->bases[IP_PAYLOAD_BASE];
    REQUIRE(packet.start != ABSENT && packet.start + 8 <= packet.end);
    s32 protocol = w->fields[IP_PROTOCOL];
    s32 header = protocol == UDP ? 8 : (s32)(get8(w, packet.start + 12) >> 4) * 4;
    if (protocol == UDP || (protocol == TCP && header >= 20 && packet.start + header <= packet.end)) {
        w->fields[SOURCE_PORT] = (s32)get16(w, packet.start);
        w->fields[DESTINATION_PORT] = (s32)get16(w, packet.start + 2);
        w->bases[DATA_BASE] = (struct span){packet.start + header, packet.end};
    } else if (protocol == (w->fields[IP_VERSION] == 4 ? ICMP : ICMPV6)) {
        w->fields[ICMP_TYPE] = (s32)get8(w, packet.start);
    }
    return 0;
}
