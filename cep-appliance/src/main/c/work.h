/* The work area: all that is known of the frame in hand. Each processor has its own.
 *
 * Calls nest eight deep at most, which is the limit of Linux 6.1. Every function that is not static is verified once,
 * by itself, and must therefore check its pointer. Bytes are named by their offset in the area, which is masked at each
 * use, so that no mistake can reach other memory. */
#pragma once

#include "layout.h"

#define ABSENT (-1)
#define MAX_FRAME 9240
#define MAX_PIECES 16
#define MAX_TAGS 128

/* The frame as it arrived; the one that was inside it; what is being hashed; a decrypted body, or what is to be sent.
 */
enum region { WIRE = 0, INNER = 0x2800, HASHED = 0x5400, OUTPUT = 0x8400, AREA = 0x10000 };

enum field {
    ETHERTYPE,
    VLAN_ID,
    VLAN_PRIORITY,
    IP_VERSION,
    IP_PROTOCOL,
    IP_FRAGMENT,
    IP_OPTIONS,
    SOURCE_PORT,
    DESTINATION_PORT,
    ICMP_TYPE,
    APPID,
    SIMULATED,
    PDU_SIMULATED,
    NAME_LENGTH,
    FIELDS = 16
};

enum base { FRAME_BASE, PAYLOAD_BASE, IP_PAYLOAD_BASE, DATA_BASE, NAME_BASE, BASES = 8 };

struct span {
    s32 start, end;
};

struct frame {
    u64 destination, source;
    u32 start, end, type_at, type;
    bool tagged, hsr, is_stream;
};

struct name_cursor {
    u32 ends[4], at, depth, apdu, stated_end, search_at, start, end;
    bool walking, regular, cut_at_stated_end;
};

struct name_check {
    u64 hash; /* of the names that are foreign or unsettled */
    u32 first;
    bool done, foreign, foreign_enforced, unsettled, enforced, past_first, hides_enforced;
};

struct envelope {
    u64 counter, stamp;
    u32 start, key_id, body, body_length, form, piece, tag_count;
    s32 outer_trailer;
    u32 prp;
    bool readable, twin, shared_tags;
};

struct work {
    /* The process reads the first, and fills in the next four when it gives a frame back. */
    u64 turns; /* odd while a frame is in hand */
    u64 length;
    s64 given_time, waited;
    u64 ruled; /* the rules have said to protect it */

    s64 time, stamp_clock, age_clock;
    u32 area, side, half, verdict, spared;
    struct settings settings;

    struct frame frame;
    struct source_row source;
    struct stream_row stream, leaving;
    struct name_check names;
    u64 flow;
    s32 fields[FIELDS];
    struct span bases[BASES];
    u32 node, action, hit_cell;

    struct envelope envelope;
    struct route_row route;
    struct key_row key;
    u64 route_id, publisher, subscriber_tag;
    u32 lack, place;
    bool proven, rewritten, unattended;
    bool captured; /* the process's socket has just taken the frame that tc is about to see */
    u32 route_kind, send_count;
    struct span sends[MAX_PIECES + 1];
    struct {
        u32 same, free, lowest, oldest, taken;
    } slots;

    u32 hash[8], schedule[64], digest[8], chacha_input[16], keystream[16], poly_r[5], poly_sum[5];
    struct name_cursor cursor;
    struct name_key name;
    union {
        struct meter meter;
        struct sample sample;
    } fresh;

    /* Last, since an instruction reaches only 32 KiB past a pointer. */
    u8 bytes[AREA + 512] __attribute__((aligned(4096)));
};

_Static_assert(__builtin_offsetof(struct work, bytes) == 4096, "as WorkAreas.BYTES");

/* The first areas are the process's: one for each side, and one for housekeeping. It sets the number when it loads. */
#define PROCESS_AREAS 3
MAP(work_areas, ARRAY, u32, struct work, PROCESS_AREAS + 1, BPF_F_MMAPABLE);

#define INLINE static __always_inline
#define FUNCTION __noinline
#define REQUIRE(pointer)                                                                                               \
    if (!(pointer))                                                                                                    \
    return 0

INLINE u8 *at(struct work *w, u32 offset) {
    u64 masked = offset;
    barrier_var(masked);
    return w->bytes + (masked & (AREA - 1));
}

INLINE u32 get8(struct work *w, u32 offset) { return *at(w, offset); }
INLINE u32 get16(struct work *w, u32 offset) { return bpf_ntohs(*(u16 *)at(w, offset)); }
INLINE u32 get32(struct work *w, u32 offset) { return bpf_ntohl(*(u32 *)at(w, offset)); }
INLINE u64 get64(struct work *w, u32 offset) { return bpf_be64_to_cpu(*(u64 *)at(w, offset)); }
INLINE u64 get48(struct work *w, u32 offset) { return get64(w, offset) >> 16; }
INLINE void put16(struct work *w, u32 offset, u32 value) { *(u16 *)at(w, offset) = bpf_htons(value); }
INLINE void put32(struct work *w, u32 offset, u32 value) { *(u32 *)at(w, offset) = bpf_htonl(value); }
INLINE void put64(struct work *w, u32 offset, u64 value) { *(u64 *)at(w, offset) = bpf_cpu_to_be64(value); }

INLINE u32 smaller(u32 one, u32 other) { return one < other ? one : other; }

#define COPY_STEP 64

INLINE void copy_step(u8 *to, const u8 *from) {
#pragma unroll
    for (u32 word = 0; word < COPY_STEP / 8; word++) {
        ((volatile u64 *)to)[word] = ((const volatile u64 *)from)[word];
    }
}

#define MAX_COPY 0x2800

FUNCTION int copy_steps(struct work *w, u32 to, u32 start, u32 length) {
    REQUIRE(w);
#pragma nounroll
    for (u32 done = 0; done < MAX_COPY && done < length; done += COPY_STEP) {
        copy_step(at(w, to + done), at(w, start + done));
    }
    return 0;
}

/* Copies the bytes from `start` to `end`, and returns where the next may go. It overwrites up to 64 bytes there. */
INLINE u32 append(struct work *w, u32 to, u32 start, u32 end) {
    if (end - start > COPY_STEP) {
        copy_steps(w, to, start, end - start);
    } else if (end != start) {
        copy_step(at(w, to), at(w, start));
    }
    return to + end - start;
}

INLINE u64 mix(u64 hash, u64 value) {
    u64 mixed = (hash ^ value) * 0x9E3779B97F4A7C15;
    return mixed ^ (mixed >> 29);
}

/* As QuickHash.of. It tells frames apart, and does not resist one who chooses them. */
FUNCTION u64 quick_hash(struct work *w, u64 hash, u32 start, u32 end) {
    REQUIRE(w);
    u32 length = end - start;
#pragma nounroll
    for (u32 done = 8; done <= MAX_FRAME && done <= length; done += 8) {
        hash = mix(hash, get64(w, start + done - 8));
    }
    u64 rest = get64(w, end - (length & 7));
    for (u32 left = length & 7, i = 0; i < 7 && i < left; i++, rest <<= 8) {
        hash = mix(hash, (u64)((s64)rest >> 56));
    }
    return hash;
}

/* The same area, as Linux 6.1 must see it to take a map's key or value from there. */
INLINE struct work *as_map_value(struct work *w) {
    u32 area = w->area;
    return bpf_map_lookup_elem(&work_areas, &area);
}

INLINE union row *find_name(struct work *w) {
    struct work *area = as_map_value(w);
    return area ? bpf_map_lookup_elem(&names, &area->name) : 0;
}

INLINE union cell *cell(u32 index) { return bpf_map_lookup_elem(&cells, &index); }

INLINE union row *find_row(u32 half, u32 kind, u32 small, u32 middle, u64 large) {
    struct row_key key = {.half = half, .kind = kind, .small = small, .middle = middle, .large = large};
    return bpf_map_lookup_elem(&table, &key);
}

INLINE struct direction *direction(struct work *w) { return w->side == BUS ? &shared.from[BUS] : &shared.from[DEVICE]; }

/* Calls step(w) until it returns other than 0. The verifier need not follow such a loop round. */
#define REPEAT(w, step)                                                                                                \
    do {                                                                                                               \
        struct work *context = w;                                                                                      \
        bpf_loop(1 << 22, step##_once, &context, 0);                                                                   \
    } while (0)
#define REPEATABLE(step)                                                                                               \
    static long step##_once(u64 index, struct work **context) {                                                        \
        (void)index;                                                                                                   \
        long stop = step(*context);                                                                                    \
        barrier_var(stop);                                                                                             \
        return stop ? 1 : 0;                                                                                           \
    }
