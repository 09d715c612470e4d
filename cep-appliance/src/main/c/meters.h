/* The one exit: counts, meters (Meters), and samples, from which the process works out the rest (Sightings and
 * FrameSamples). None of it bears on a frame's fate, so two processors may race on a meter's times. */
#pragma once

#include "lookup.h"

#define MAX_RHYTHM 60000000000LL
#define PLAIN_SAMPLES 1024
#define SAMPLES_PER_REASON 64

enum meter_room { NO_NEW_METER, PROVEN_METER, OTHER_METER };

INLINE bool is_drop(u32 verdict) { return verdict < SEALED; }

INLINE void copy_frame(struct work *w, u8 *to) {
#pragma nounroll
    for (u64 done = 0; done < MAX_SAMPLE; done += COPY_STEP) {
        barrier_var(done); /* or clang 19 counts from below zero, which no verifier takes for an offset */
        copy_step(to + done, at(w, w->frame.start + done));
    }
}

FUNCTION int add_meter(struct work *w, u64 id, u32 room) {
    REQUIRE(w && frame_length(w) <= MAX_SAMPLE);
    struct pair key = {w->side, id};
    __builtin_memset(&w->fresh.meter, 0, __builtin_offsetof(struct meter, length));
    w->fresh.meter.length = frame_length(w);
    copy_frame(w, w->fresh.meter.first_frame);
    struct work *area = as_map_value(w);
    REQUIRE(area);
    if (room == PROVEN_METER) {
        bpf_map_update_elem(&proven_meters, &key, &area->fresh.meter, BPF_NOEXIST);
    } else {
        bpf_map_update_elem(&other_meters, &key, &area->fresh.meter, BPF_NOEXIST);
    }
    return 0;
}

INLINE struct meter *find_meter(struct work *w, u64 id) {
    struct pair key = {w->side, id};
    struct meter *meter = bpf_map_lookup_elem(&proven_meters, &key);
    return meter ? meter : bpf_map_lookup_elem(&other_meters, &key);
}

INLINE struct meter *find_or_add_meter(struct work *w, u64 id, u32 room) {
    struct meter *meter = find_meter(w, id);
    if (meter || room == NO_NEW_METER) {
        return meter;
    }
    add_meter(w, id, room);
    return find_meter(w, id);
}

/* A test set's copy is kept apart, or it would hide the loss of the real stream. */
INLINE struct meter *stream_meter(struct work *w, bool sealed, bool may_add) {
    bool simulated = w->fields[SIMULATED] == 1, listed = w->stream.present && w->stream.id && !simulated;
    bool proven = sealed || (listed && (w->stream.subscribed || w->stream.has_route));
    u64 id = listed ? w->stream.id : simulated ? ~w->flow : w->flow;
    return find_or_add_meter(w, id, !may_add ? NO_NEW_METER : proven ? PROVEN_METER : OTHER_METER);
}

INLINE u64 envelopes_id(struct work *w) { return mix(mix(1, w->frame.destination), w->frame.source); }

/* A GOOSE frame's timeAllowedToLive, which follows its gocbRef; or 0. */
INLINE u64 lifetime(struct work *w) {
    u32 tag = w->bases[NAME_BASE].end, digits = get8(w, tag + 1);
    REQUIRE(w->frame.type == TYPE_GOOSE && w->bases[NAME_BASE].start != ABSENT && get8(w, tag) == 0x81);
    REQUIRE(digits > 0 && digits <= 5 && tag + 2 + digits <= w->frame.end);
    u64 millis = get64(w, tag + 2) >> (64 - 8 * digits);
    return millis < 0x7FFFFFFF ? millis : 0x7FFFFFFF;
}

INLINE int meter_pass(struct work *w) {
    bool sealed = w->verdict != PLAIN && w->verdict != BYPASSED;
    struct meter *meter = stream_meter(w, sealed, true);
    if (!meter) {
        __sync_fetch_and_add(&direction(w)->unmetered, 1);
        return 0;
    }
    /* Reserved now, so that a flood cannot keep the reason for this stream's loss from being noted. */
    if (sealed && !(meter->sealed && meter->source == w->frame.source) && !find_meter(w, envelopes_id(w))) {
        add_meter(w, envelopes_id(w), PROVEN_METER);
    }
    s64 gap = w->time - meter->last_time;
    gap = gap < MAX_RHYTHM ? gap : MAX_RHYTHM;
    if (meter->frames == 0) {
        meter->first_time = w->time;
    } else {
        s64 twice = gap < meter->gap ? gap : meter->gap;
        meter->rhythm = twice > meter->rhythm ? twice : meter->rhythm;
        meter->gap = gap;
    }
    meter->last_time = w->time, meter->lifetime = lifetime(w), meter->source = w->frame.source, meter->sealed = sealed;
    __sync_fetch_and_add(&meter->frames, 1);
    return 0;
}

FUNCTION int meter_drop(struct work *w) {
    REQUIRE(w && w->verdict != DUPLICATE);
    bool routine = w->verdict == NOT_SUBSCRIBED;
    struct meter *meter = 0;
    if (w->frame.is_stream) {
        meter = stream_meter(w, false, !routine);
    } else if (w->frame.type == TYPE_ENVELOPE && !routine) {
        meter = find_or_add_meter(w, envelopes_id(w), OTHER_METER);
    }
    REQUIRE(meter);
    meter->drop_time = w->time, meter->drop_source = w->frame.source, meter->drop_reason = w->verdict;
    __sync_fetch_and_add(&meter->drops, 1);
    return 0;
}

FUNCTION int prepare_sample(struct work *w) {
    REQUIRE(w);
    struct sample *sample = &w->fresh.sample;
    sample->count = 1, sample->first_time = sample->last_time = w->time;
    sample->verdict = w->verdict, sample->spared = w->spared;
    sample->length = frame_length(w);
    copy_frame(w, sample->first_frame);
    return 0;
}

enum sampled { UNSAMPLED, REPEAT_SAMPLED, FIRST_SAMPLED };

INLINE enum sampled take_sample(struct work *w, void *samples, u64 id, bool has_room) {
    struct pair key = {w->side, id};
    struct sample *known = bpf_map_lookup_elem(samples, &key);
    if (known) {
        known->last_time = w->time;
        __sync_fetch_and_add(&known->count, 1);
        return REPEAT_SAMPLED;
    }
    struct work *area = as_map_value(w);
    REQUIRE(has_room && area);
    prepare_sample(w);
    return bpf_map_update_elem(samples, &key, &area->fresh.sample, BPF_NOEXIST) == 0 ? FIRST_SAMPLED : UNSAMPLED;
}

/* An imitation, or a stream that the directory has yet to learn. */
INLINE int sample_names(struct work *w) {
    REQUIRE(w->names.done && (w->source.kind == OWN || w->source.kind == REMOTE));
    bool foreign_address =
        w->stream.present && (w->source.kind == OWN ? !w->stream.has_route : !is_published_by_source(w));
    if (w->names.foreign || foreign_address ||
        (w->names.unsettled && w->fields[SIMULATED] != 1 && !is_drop(w->verdict))) {
        take_sample(w, &name_samples, mix(mix(w->flow, w->frame.source), w->names.hash), true);
    }
    return 0;
}

INLINE struct verdict_count *count_of(struct verdict_count *counts, u32 verdict) {
    u64 index = verdict;
    barrier_var(index);
    return &counts[index & (VERDICTS - 1)];
}

/* Each verdict has room of its own, so a flood of one kind cannot hide another. */
FUNCTION int sample_traffic(struct work *w) {
    REQUIRE(w);
    read_ip(w);
    u64 id = mix(mix(mix(w->flow, w->frame.source), w->frame.type), w->fields[IP_PROTOCOL]);
    id = mix(mix(id, smaller(w->fields[SOURCE_PORT], w->fields[DESTINATION_PORT])), w->verdict << 8 | w->spared);
    struct verdict_count *count = count_of(direction(w)->verdicts, w->verdict);
    u64 room = is_drop(w->verdict) ? SAMPLES_PER_REASON : PLAIN_SAMPLES;
    enum sampled result = take_sample(w, &traffic_samples, id, count->samples < room);
    if (result != REPEAT_SAMPLED) {
        __sync_fetch_and_add(result == FIRST_SAMPLED ? &count->samples : &count->unsampled, 1);
    }
    return 0;
}

INLINE void add_verdict(struct work *w, struct verdict_count *counts, u32 verdict) {
    struct verdict_count *count = count_of(counts, verdict);
    count->last_source = w->frame.source;
    __sync_fetch_and_add(&count->count, 1);
}

INLINE int count(struct work *w) {
    add_verdict(w, direction(w)->verdicts, w->verdict);
    if (w->spared) {
        add_verdict(w, direction(w)->spared, w->spared);
    }
    union cell *hits = w->hit_cell ? cell(w->hit_cell) : 0;
    if (hits) {
        __sync_fetch_and_add(&hits->count, 1);
    }
    /* Before the first table every frame is refused, which says nothing of its sender. */
    REQUIRE(w->verdict != HOST && w->verdict != HELD && w->settings.cep);
    sample_names(w);
    if (is_drop(w->verdict)) {
        meter_drop(w);
    } else if (w->frame.is_stream) {
        meter_pass(w);
    }
    return is_drop(w->verdict) || w->verdict == PLAIN || w->verdict == TWINNED ? sample_traffic(w) : 0;
}
