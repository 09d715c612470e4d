/* What the table says of the frame in hand (Lookup), and what the rules do (DecisionGraph). */
#pragma once

#include "names.h"

#define ANY_APPID 0xFFFFFFFF

/* Fills in w->stream or w->leaving: the stream that a relay could take the frame for. */
FUNCTION int find_stream(struct work *w, u32 kind) {
    REQUIRE(w);
    union row *row = find_row(w->half, kind, w->frame.type, w->fields[APPID], w->frame.destination);
    row = row ? row : find_row(w->half, kind, w->frame.type, ANY_APPID, w->frame.destination);
    REQUIRE(row);
    struct span name = w->bases[NAME_BASE];
    if (row->stream.name_scope && name.start != ABSENT &&
        set_name(w, row->stream.name_scope, name.start, name.end, false)) {
        union row *named = find_name(w);
        row = named ? named : row;
    }
    *(kind == STREAM ? &w->stream : &w->leaving) = row->stream;
    return 1;
}

/* Fills in w->source. */
INLINE int find_source(struct work *w) {
    union row *row = find_row(w->half, SOURCE, 0, 0, w->frame.source);
    w->source = row ? row->source : (struct source_row){.admits_plain = w->settings.unbound_admits_plain};
    return 0;
}

/* For the frame in hand, whose source has been found. */
FUNCTION int look_up(struct work *w) {
    REQUIRE(w);
    struct frame *frame = &w->frame;
    bool has_header = frame->is_stream && payload(w) + STREAM_HEADER <= frame->end;
    w->fields[APPID] = has_header ? (s32)get16(w, payload(w)) : ABSENT;
    w->fields[SIMULATED] = has_header ? (s32)get8(w, payload(w) + 4) >> 7 : ABSENT;
    w->bases[NAME_BASE] = (struct span){ABSENT, ABSENT};
    w->names = (struct name_check){0};
    w->stream = w->leaving = (struct stream_row){0};
    if (!frame->is_stream) {
        w->flow = mix(mix(0, frame->source), frame->destination);
        return 0;
    }
    start_names(w);
    if (!find_first_name(w)) {
        REPEAT(w, find_first_name);
    }
    u64 address = mix(mix(0, frame->destination), (u64)frame->type << 32 | (w->fields[APPID] & 0x1FFFF));
    struct span name = w->bases[NAME_BASE];
    w->flow = (name.start == ABSENT ? address : quick_hash(w, address, name.start, name.end)) | 1;
    if (!(w->settings.has_streams && find_stream(w, STREAM)) && w->settings.has_leaving) {
        find_stream(w, LEAVING_STREAM);
    }
    return 0;
}

/* The address of a stream in an earlier stage is no way in for the name of one that is enforced. */
INLINE bool admits_plain(struct work *w) {
    REQUIRE((w->stream.present ? w->stream.admits_plain : w->source.admits_plain) || w->leaving.admits_plain);
    check_names(w);
    return !(w->names.enforced && w->stream.present && w->stream.stage != ENFORCE);
}

INLINE bool admits_shared_tags(struct work *w) {
    return (w->stream.present ? w->stream.admits_shared_tags : w->source.admits_shared_tags) ||
           w->leaving.admits_shared_tags;
}

INLINE bool is_published_by_source(struct work *w) {
    return w->stream.has_publisher && w->stream.publisher == w->source.cep;
}

INLINE s64 read_bytes(struct work *w, const struct rule_node *node) {
    struct span base = w->bases[node->operand & (BASES - 1)];
    s32 start = base.start + node->offset;
    return base.start == ABSENT || start + node->size > base.end
               ? ABSENT
               : (s64)(get64(w, start) >> (64 - 8 * node->size) & node->mask);
}

/* Each node leads to one with a lower number, so the walk ends. */
FUNCTION int follow_node(struct work *w) {
    if (!w || !w->node) {
        return 1;
    }
    union row *row = find_row(w->half, RULE_NODE, 0, w->node, 0);
    if (!row) {
        w->action = DROP;
        return 1;
    }
    const struct rule_node *node = &row->node;
    if (node->kind == TAKE && w->time < node->high) {
        w->action = node->operand;
        w->hit_cell = node->hit_cell;
        return 1;
    }
    s64 value = node->kind == TEST_FIELD ? w->fields[node->operand & (FIELDS - 1)] : read_bytes(w, node);
    w->node = node->kind != TAKE && node->low <= value && value < node->high ? node->yes : node->no;
    return 0;
}
REPEATABLE(follow_node)

FUNCTION int follow_nodes(struct work *w) {
    REQUIRE(w);
    struct frame *frame = &w->frame;
    s32 tag = (s32)get16(w, frame->start + ADDRESSES + 2);
    struct span name = w->bases[NAME_BASE];
    w->fields[ETHERTYPE] = (s32)frame->type;
    w->fields[VLAN_ID] = frame->tagged ? tag & 0x0FFF : ABSENT;
    w->fields[VLAN_PRIORITY] = frame->tagged ? tag >> 13 : ABSENT;
    w->fields[NAME_LENGTH] = name.start == ABSENT ? ABSENT : name.end - name.start;
    w->fields[PDU_SIMULATED] = w->fields[APPID] == ABSENT ? ABSENT : is_simulated_in_pdu(w);
    w->bases[FRAME_BASE] = (struct span){(s32)frame->start, (s32)frame->end};
    w->bases[PAYLOAD_BASE] = (struct span){(s32)payload(w), (s32)frame->end};
    read_ip(w);
    REPEAT(w, follow_node);
    return 0;
}

/* Sets w->action to that of the first rule that matches, or PROTECT, and w->hit_cell to that rule's, or 0. */
INLINE void apply_rules(struct work *w) {
    struct frame *frame = &w->frame;
    const u32 *first = w->side == BUS ? w->settings.first_node[BUS] : w->settings.first_node[DEVICE];
    w->node = frame->type == TYPE_GOOSE ? first[GOOSE_CLASS]
              : frame->type == TYPE_SV  ? first[SV_CLASS]
                                        : first[OTHER_CLASS];
    w->action = PROTECT;
    if (w->node) {
        follow_nodes(w);
    }
}
