/* The kernel path: runs the forwarding table at tc ingress on both ports. docs/kernel-path.md gives the design, and
 * each header names the Java classes whose verdicts and bytes it must match.
 *
 * Only this file touches the packet. It copies the frame into the work area, has it decided there, and sends what that
 * leaves. A frame crosses only by being sent here, so nothing that is not understood can fall through. */
#include <linux/pkt_cls.h>

#include "hand_over.h"
#include "inbound.h"
#include "meters.h"
#include "outbound.h"

char licence[] SEC("license") = "Apache-2.0";

/* What a port takes beyond its MTU: the header, stacked VLAN tags, an HSR tag and a PRP trailer. */
#define FRAMING (ETHERNET_HEADER + 32)

/* Two crystals differ by one part in this many. NTP may slew CLOCK_MONOTONIC by one in MAX_SLEW, which the process
 * corrects for several times in ATTENDED. When it does not, each clock errs on the side of delivery. */
#define DRIFT 5000
#define MAX_SLEW 8
#define ATTENDED (250 * MILLISECOND)

enum priority { BULK_PRIORITY = 0xCE0002, PREFERRED_PRIORITY = 0xCE0004, STREAM_PRIORITY = 0xCE0006 };

INLINE void read_clocks(struct work *w) {
    struct clock clock = *(volatile u64 *)&shared.clock_index & 1 ? shared.clocks[1] : shared.clocks[0];
    s64 now = w->given_time ? w->given_time : (s64)bpf_ktime_get_ns();
    u64 since = now > clock.read_at ? now - clock.read_at : 0;
    u64 doubt = since > ATTENDED ? (since - ATTENDED) / MAX_SLEW : 0;
    w->time = clock.time + (s64)since;
    w->stamp_clock = clock.stamp + (s64)(since + doubt);
    w->age_clock = clock.age + (s64)(since - since / DRIFT - doubt);
    w->unattended = since > ATTENDED;
}

/* Takes the table and the time that this frame goes by. */
INLINE int begin(struct work *w) {
    /* A full barrier: the process changes the half, and then waits for each frame that may have seen the old one. */
    volatile u64 turn = __sync_fetch_and_add(&w->turns, 1);
    (void)turn;
    w->half = *(volatile u64 *)&shared.half & 1;
    w->settings = w->half ? shared.settings[1] : shared.settings[0];
    read_clocks(w);
    w->send_count = w->spared = w->hit_cell = 0;
    return 0;
}

/* For the frame of w->length bytes at WIRE, of which only the header is there if it is too long. */
INLINE int read_header(struct work *w) {
    u32 longest =
        smaller(w->side == BUS ? w->settings.mtu[BUS] : w->settings.mtu[DEVICE], MAX_FRAME - FRAMING) + FRAMING;
    bool whole = w->length >= ETHERNET_HEADER && w->length <= longest;
    if (w->length < ETHERNET_HEADER) {
        __builtin_memset(w->bytes + WIRE, 0, 16);
    }
    read_frame(w, WIRE, WIRE + (whole ? w->length : ETHERNET_HEADER));
    if (w->side == BUS && w->frame.destination == w->settings.host_address) {
        return HOST;
    }
    find_source(w);
    if (!whole) {
        look_up(w);
        return w->length < ETHERNET_HEADER ? MALFORMED : OVERSIZED;
    }
    return NO_VERDICT;
}

INLINE int decide(struct work *w, bool given_back) {
    int verdict = read_header(w);
    if (verdict != NO_VERDICT) {
        return verdict;
    }
    if (!given_back && would_overtake(w)) {
        note_hand_over(w, false);
        return FOR_PROCESS;
    }
    verdict = w->side == BUS ? inbound(w) : outbound(w);
    if (verdict == FOR_PROCESS && !given_back) {
        note_hand_over(w, true);
    }
    return verdict == SEALED ? seal(w) : verdict;
}

/* As TrafficClass. A frame has the same priority sealed as plain. */
INLINE u32 priority(struct work *w) {
    struct frame *frame = &w->frame;
    if (frame->is_stream || (frame->type == TYPE_ENVELOPE && frame->type_at + 3 < frame->end &&
                             (get8(w, frame->type_at + 3) & ~(TWIN | SHARED_TAGS)) == WRAPPED_WHOLE)) {
        return STREAM_PRIORITY;
    }
    bool preferred = is_group(frame->destination) || (frame->tagged && get8(w, frame->start + ADDRESSES + 2) >> 5 >= 4);
    return preferred ? PREFERRED_PRIORITY : BULK_PRIORITY;
}

INLINE u32 tag_in_metadata(struct __sk_buff *skb) {
    return skb->vlan_present ? (u32)bpf_ntohs(skb->vlan_proto) << 16 | (skb->vlan_tci & 0xFFFF) : 0;
}

/* Copies the frame to WIRE, with the VLAN tag that the kernel has taken out put back. */
INLINE void read_packet(struct __sk_buff *skb, struct work *w) {
    u32 tag = tag_in_metadata(skb);
    u64 length = skb->len;
    w->length = length + (tag ? VLAN_TAG : 0);
    length = length > MAX_FRAME ? ETHERNET_HEADER : length;
    barrier_var(length);
    if (length < ETHERNET_HEADER || length > MAX_FRAME ||
        bpf_skb_load_bytes(skb, 0, w->bytes + WIRE + (tag ? VLAN_TAG : 0), length)) {
        w->length = 0;
    } else if (tag) {
        __builtin_memmove(w->bytes + WIRE, w->bytes + WIRE + VLAN_TAG, ADDRESSES);
        put32(w, WIRE + ADDRESSES, tag);
    }
}

INLINE bool store_packet(struct __sk_buff *skb, struct work *w, u32 start, u32 end) {
    REQUIRE(bpf_skb_change_tail(skb, end - start, 0) == 0);
    /* Linux 6.1 learns a bound only for the register that is compared, so nothing may come between test and use. */
    u64 offset = start;
    barrier_var(offset);
    REQUIRE(offset <= AREA - MAX_FRAME);
    const u8 *bytes = w->bytes + offset;
    barrier_var(bytes);
    u64 last = end - start - 1;
    barrier_var(last);
    REQUIRE(last < MAX_FRAME);
    barrier_var(last);
    return bpf_skb_store_bytes(skb, 0, bytes, last + 1, 0) == 0;
}

/* Makes the packet these bytes. Their outer tag stays in the metadata if it is there already. */
INLINE bool write_packet(struct __sk_buff *skb, struct work *w, u32 start, u32 end) {
    u32 tag = tag_in_metadata(skb);
    if (tag && tag == get32(w, start + ADDRESSES) && start + ETHERNET_HEADER + VLAN_TAG <= end) {
        return store_packet(skb, w, start + VLAN_TAG, end) &&
               bpf_skb_store_bytes(skb, 0, at(w, start), ADDRESSES, 0) == 0;
    }
    /* Each call moves any further tag into the metadata. An envelope has no more than two in front. */
    for (int i = 0; i < 2 && skb->vlan_present; i++) {
        bpf_skb_vlan_pop(skb);
    }
    return !skb->vlan_present && store_packet(skb, w, start, end);
}

/* Sends a copy, which unlike a redirection says whether the port took it. The MTU is held as a packet socket holds it.
 */
INLINE int transmit(struct __sk_buff *skb, struct work *w, u32 start, u32 end) {
    u32 port = w->side == BUS ? w->settings.port[DEVICE] : w->settings.port[BUS];
    u32 mtu = w->side == BUS ? w->settings.mtu[DEVICE] : w->settings.mtu[BUS];
    REQUIRE(end - start <= mtu + ETHERNET_HEADER + (get16(w, start + ADDRESSES) == TYPE_VLAN ? VLAN_TAG : 0));
    w->rewritten |= start != WIRE;
    return (!w->rewritten || write_packet(skb, w, start, end)) && bpf_clone_redirect(skb, port, 0) == 0;
}

/* Returns what tc is to do with the packet, or the verdict to a process that has given the frame back. */
INLINE int forward(struct __sk_buff *skb, struct work *w, bool given_back) {
    w->verdict = decide(w, given_back);
    if (w->verdict == FOR_PROCESS) {
        if (given_back) {
            return FOR_PROCESS;
        }
        __sync_fetch_and_add(&pending(w)->coming_round, 1);
        skb->mark = MARK_HANDED_OVER;
        return (int)bpf_redirect(skb->ifindex, BPF_F_INGRESS);
    }
    skb->priority = priority(w);
#pragma nounroll
    for (u32 i = 0; i <= MAX_PIECES && i < w->send_count; i++) {
        if (!transmit(skb, w, w->sends[i].start, w->sends[i].end)) {
            w->verdict = SEND_FAILED;
        }
    }
    count(w);
    if (given_back) {
        pending(w)->kept_by_process = 0;
        return (int)w->verdict;
    }
    /* The host may share the bus port, and hears what it would hear with no program there. */
    bool for_host = w->side == BUS && !w->rewritten && w->frame.start == WIRE && !w->frame.is_stream;
    return w->verdict == HOST || (for_host && w->frame.type != TYPE_ENVELOPE) ? TC_ACT_OK : TC_ACT_STOLEN;
}

/* The host has no use for streams and envelopes, and would count each among the port's dropped frames. */
INLINE int after_capture(struct __sk_buff *skb) {
    u32 type = bpf_ntohs(skb->protocol);
    return type == TYPE_GOOSE || type == TYPE_SV || type == TYPE_ENVELOPE ? TC_ACT_STOLEN : TC_ACT_OK;
}

SEC("tc")
int cep_forward(struct __sk_buff *skb) {
    u32 mark = skb->mark;
    skb->mark = 0;
    if (mark == MARK_HANDED_OVER) {
        return after_capture(skb);
    }
    bool given_back = mark - MARK_GIVEN_BACK < PROCESS_AREAS;
    u32 area = given_back ? mark - MARK_GIVEN_BACK : PROCESS_AREAS + bpf_get_smp_processor_id();
    struct work *w = bpf_map_lookup_elem(&work_areas, &area);
    if (!w) {
        return TC_ACT_SHOT;
    }
    if (w->captured) {
        w->captured = false;
        return after_capture(skb);
    }
    begin(w);
    w->area = area;
    w->side = given_back ? area : skb->ifindex == w->settings.port[BUS];
    w->rewritten = given_back;
    int result = TC_ACT_SHOT;
    if (!given_back) {
        read_packet(skb, w);
    }
    if (w->side == SIDES) {
        expire_pieces(w);
    } else if (given_back || w->side == BUS || skb->ifindex == w->settings.port[DEVICE]) {
        result = forward(skb, w, given_back);
    }
    volatile u64 turn = __sync_fetch_and_add(&w->turns, 1);
    (void)turn;
    return result;
}

/* The filter of the process's sockets, which see each frame just before tc does and on the same processor. It accepts
 * what comes round again. It also accepts at once what follows a frame that needed the process, which saves the round.
 */
SEC("socket")
int cep_capture(struct __sk_buff *skb) {
    bool came_round = skb->mark == MARK_HANDED_OVER;
    u32 side = skb->ifindex == shared.settings[0].port[BUS], area = PROCESS_AREAS + bpf_get_smp_processor_id();
    struct work *w = bpf_map_lookup_elem(&work_areas, &area);
    REQUIRE(w);
    w->captured = false;
    w->side = side;
    /* By the time of the last frame, which spares the usual one a reading of the clock. */
    REQUIRE(came_round || w->time - direction(w)->needed_at < PENDING_PATIENCE);
    REQUIRE(bpf_skb_load_bytes(skb, 0, w->bytes + WIRE, ADDRESSES) == 0);
    w->frame.destination = get48(w, WIRE), w->frame.source = get48(w, WIRE + 6);
    if (!came_round) {
        read_clocks(w);
        REQUIRE(goes_straight_to_process(w));
        note_hand_over(w, false);
        w->captured = true;
    } else if (pending(w)->coming_round > 0) {
        __sync_fetch_and_add(&pending(w)->coming_round, -1);
    }
    return (int)skb->len;
}
