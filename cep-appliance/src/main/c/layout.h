/* What the program shares with the process, and with the program that replaces it. Package org.cep.appliance.kernel has
 * the other side of each structure. Any change here needs a new LAYOUT there. */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s32 s32;
typedef __s64 s64;

enum side { DEVICE, BUS, SIDES };
enum stage { MONITOR, PERMISSIVE, ENFORCE };
enum mode { SEND_PLAIN, SEND_COMPATIBLE, SEND_SEALED };
enum algorithm { NO_ALGORITHM, IN_PROCESS, HMAC_SHA256, CHACHA20_POLY1305 };
enum source_kind { UNBOUND, OWN, REVOKED, REMOTE };
enum action { BYPASS, BYPASS_AS_SIMULATED, PROTECT, DROP };

/* The reasons for a drop, and from SEALED on the ways to pass. */
enum verdict {
    NO_VERDICT,
    UNPROTECTED,
    RULE,
    MAC_CONTROL,
    MALFORMED,
    WIRE_VERSION,
    UNKNOWN_SOURCE,
    NOT_SUBSCRIBED,
    NO_KEY,
    FOREIGN_STREAM,
    DUPLICATE,
    BAD_TAG,
    BAD_SUBSCRIBER_TAG,
    STALE,
    REPLAY,
    OUT_OF_ORDER,
    INCOMPLETE,
    UNBOUND_SOURCE,
    UNKNOWN_DESTINATION,
    KEY_EXHAUSTED,
    OVERSIZED,
    SEND_FAILED,
    SEALED,
    TWINNED,
    OPENED,
    BYPASSED,
    PLAIN,
    HOST,
    HELD,
    FOR_PROCESS,
    VERDICTS = 32
};

/* A frame with this mark comes by for the second time, for the process's socket. */
#define MARK_HANDED_OVER 0x0CE90000
/* Plus a side: the process runs the program on the frame that it has put in that side's work area. */
#define MARK_GIVEN_BACK 0x0CE90010

#define MAP(name, kind, key_type, value_type, entries, flags)                                                          \
    struct {                                                                                                           \
        __uint(type, BPF_MAP_TYPE_##kind);                                                                             \
        __type(key, key_type);                                                                                         \
        __type(value, value_type);                                                                                     \
        __uint(max_entries, entries);                                                                                  \
        __uint(map_flags, flags);                                                                                      \
    } name SEC(".maps")

/* The table has two halves. The process fills the one that is not in use, and then changes shared.half. Keys are in
 * neither: they come before the half that needs them, and go after it. */

#define NO_HALF 2
#define TAGS_IN_ROUTE 7
#define TAGS_PER_ROW 12

enum row_kind { SOURCE, STREAM, LEAVING_STREAM, SPARED_DESTINATION, ROUTE, TAGS, ALLOWED, RULE_NODE, KEY };
enum route_kind { MULTICAST_ROUTE, UNICAST_ROUTE, STREAM_ROUTE };
enum node_kind { TEST_FIELD, TEST_BYTES, TAKE };

struct row_key {
    u8 half, kind;
    u16 small;
    u32 middle;
    u64 large;
};

struct source_row {   /* by address */
    u64 cep, partner; /* the partner is the device's CEP on PRP LAN B */
    u8 kind, admits_plain, admits_shared_tags, has_partner, behind_redbox;
};

struct stream_row { /* by EtherType, APPID and destination; in `names` too if streams share those */
    u64 id, publisher;
    u32 name_scope; /* 0 unless they do */
    u8 present, has_publisher, subscribed, has_route, stage, admits_plain, admits_shared_tags;
};

struct route_row { /* by route_kind, and the peer's or the stream's id */
    u32 key_id, cipher_cell, use_cell;
    u8 mode, algorithm, tag_count, shared_tags, shows_trailer;
    u32 first_tags[TAGS_IN_ROUTE]; /* the others are in TAGS rows */
};

struct key_row { /* by id and publisher; what follows these fields is for the next process */
    u32 cipher_cell, use_cell, run_cell, tag_cells[2];
    u16 slot;
    u8 algorithm;
};

struct name_row {
    u32 number; /* with a CEP's id, the key of an ALLOWED row */
    u8 stage, settled;
};

struct rule_node { /* by number; 0 is the end, where no rule has matched */
    s64 low, high; /* a test holds from low to below high; a rule is taken until the time `high` */
    u64 mask;
    u32 yes, no, hit_cell;
    u16 offset;
    u8 kind, operand, size; /* the operand is a field, the base of the offset, or the action */
};

union row {
    struct source_row source;
    struct stream_row stream;
    struct route_row route;
    struct key_row key;
    struct name_row name;
    struct rule_node node;
    u32 tags[TAGS_PER_ROW]; /* each a slot in 12 bits, then a cell in 20 */
};

#define MAX_NAME 255
#define GOOSE_SCOPE 0x10000

struct name_key {
    u16 half, length;
    u32 scope; /* an APPID, GOOSE_SCOPE, or a stream row's name_scope */
    u8 text[MAX_NAME + 1];
};

MAP(table, HASH, struct row_key, union row, 1 << 20, BPF_F_NO_PREALLOC);
MAP(names, HASH, struct name_key, union row, 1 << 18, BPF_F_NO_PREALLOC);

/* Secrets are only ever in cells, which the process writes and erases in place. */

struct hmac_key { /* SHA-256 after the padded key's block; a subscriber's tag has only the first */
    u32 inner[8], outer[8];
};

struct run { /* how far a publisher's clock is ahead of our age clock, at the least */
    u64 rank;
    s64 told_lead; /* by the process, from its clock exchanges */
    u64 epoch;     /* raised by the process when an exchange overrides all earlier evidence */
    s64 seen_lead; /* by frames, as of seen_epoch */
    u64 seen_epoch;
};

union cell {
    struct hmac_key hmac;
    u32 chacha[8];
    struct run run;
    u64 count; /* a key's frames, or a rule's hits */
};

MAP(cells, ARRAY, u32, union cell, 40960, BPF_F_MMAPABLE);

/* What a subscriber remembers of frames. Each array of two is for frames with our own tag, and with shared ones. */

#define WINDOW_WORDS 128

struct window {
    u64 floor, newest, seen[WINDOW_WORDS];
};

struct windows {
    struct window of[2];
};

struct position {
    u64 rank, counter;
};

struct pair {
    u64 first, second;
};

struct publisher {
    struct bpf_spin_lock lock; /* over its windows, positions and runs */
    u32 streams[2];
    struct position others[2]; /* of the streams for which there is no room */
};

MAP(windows, HASH, struct pair, struct windows, 1 << 14, BPF_F_NO_PREALLOC); /* by publisher and base id */
MAP(positions, HASH, struct pair, struct position, 1 << 14, 0);              /* by publisher and flow ^ shared */
MAP(prp_copies, LRU_HASH, u64, s64, 1 << 13, 0); /* by address and sequence number, the time of delivery */
MAP(publishers, HASH, u64, struct publisher, 1 << 13, BPF_F_NO_PREALLOC);

/* What the process is told of frames that it never sees. */

#define MAX_SAMPLE 1600

struct meter { /* by side and id */
    s64 first_time, last_time, rhythm, gap, drop_time;
    u64 frames, lifetime, source, sealed, drops, drop_source, drop_reason;
    u64 length;
    u8 first_frame[MAX_SAMPLE];
};

struct sample { /* by side and a hash of what makes frames alike */
    u64 count;
    s64 first_time, last_time;
    u32 verdict, spared;
    u64 length;
    u8 first_frame[MAX_SAMPLE];
};

MAP(proven_meters, HASH, struct pair, struct meter, 4096, BPF_F_NO_PREALLOC);
MAP(other_meters, HASH, struct pair, struct meter, 512, BPF_F_NO_PREALLOC);
MAP(name_samples, HASH, struct pair, struct sample, 2048, BPF_F_NO_PREALLOC);
MAP(traffic_samples, HASH, struct pair, struct sample, 6144, BPF_F_NO_PREALLOC);

/* The rest is one structure, which both sides have in memory. */

enum frame_class { OTHER_CLASS, GOOSE_CLASS, SV_CLASS, FRAME_CLASSES };

struct settings {
    u64 cep, host_address;
    s64 max_delay;
    u32 port[SIDES], mtu[SIDES];
    u32 first_node[SIDES][FRAME_CLASSES];
    u8 stage, unbound_admits_plain, has_streams, has_leaving, has_names;
    u16 peer_mtu; /* the smallest that a subscriber has reported, or 0 */
};

struct clock { /* as of a reading of CLOCK_MONOTONIC: the process's clock, and those that stamp frames and tell their
                  age */
    s64 read_at, time, stamp, age;
};

#define PENDING_SLOTS 1024
#define PLAIN_COPIES 64

struct verdict_count {
    u64 count, last_source, samples, unsampled;
};

struct direction {
    s64 needed_at; /* when a frame last needed the process */
    u64 handed_over, unmetered;
    struct verdict_count verdicts[VERDICTS], spared[VERDICTS];
    /* By a hash of the addresses. Each side writes an array of its own, so neither waits for the other's cache. */
    struct {
        u64 handed_over;
        s64 needed_at, coming_round; /* the second counts those that have yet to reach the socket */
        u64 kept_by_process;         /* the hash, if the last frame with it needed the process and none came back */
    } pending[PENDING_SLOTS];
    u64 finished[PENDING_SLOTS];
};

struct {
    u64 for_process[8]; /* the layout, and whose these maps are */
    u64 half, clock_index, counter, missed, shared_tag_frames, joining;
    struct clock clocks[2];
    struct settings settings[2];
    struct direction from[SIDES];
    u64 plain_copies[PLAIN_COPIES], next_plain_copy;
    u64 cells_taken[640];
} shared;
