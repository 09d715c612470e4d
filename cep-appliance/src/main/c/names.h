/* Every gocbRef or svID that a lenient subscriber could find in the frame (NameCursor), and what the table says of them
 * (NameCheck). */
#pragma once

#include "frame.h"

enum name_found { NO_NAME, DECLARED_NAME, POSSIBLE_NAME, NO_MORE_NAMES };

INLINE int start_names(struct work *w) {
    u32 apdu = payload(w) + STREAM_HEADER;
    w->cursor = (struct name_cursor){.ends = {w->frame.end},
                                     .at = apdu,
                                     .apdu = apdu,
                                     .stated_end = payload(w) + get16(w, payload(w) + 2),
                                     .search_at = w->frame.end,
                                     .walking = w->frame.is_stream && apdu < w->frame.end,
                                     .regular = true};
    return 0;
}

/* Puts cursor.start behind the length. One that is indefinite or cut short is negative, and one too long wraps. */
INLINE s32 read_length(struct work *w, u32 from, u32 limit) {
    u32 first = get8(w, from);
    w->cursor.start = from + 1;
    if (first <= 0x80) {
        return first == 0x80 ? -1 : (s32)first;
    }
    u32 digits = first & 0x7F, behind = from + 1 + digits;
    w->cursor.start = smaller(behind, limit);
    return behind > limit ? -1 : (s32)(get32(w, behind - 4) & (digits < 4 ? (1U << 8 * digits) - 1 : ~0U));
}

INLINE void end_walk(struct name_cursor *cursor, bool whole) {
    cursor->walking = false;
    cursor->search_at = whole && cursor->regular ? cursor->at : cursor->apdu;
}

/* Enters, passes or leaves one element of the APDU. Returns whether it is a name. */
INLINE bool walk(struct work *w) {
    struct name_cursor *cursor = &w->cursor;
    bool goose = w->frame.type == TYPE_GOOSE;
    u32 depth = cursor->depth & 3, deepest = goose ? 1 : 3, limit = cursor->ends[depth];
    if (depth > 0 && cursor->at == limit) {
        if (--cursor->depth == 0) {
            end_walk(cursor, cursor->at <= cursor->stated_end);
        }
        return false;
    }
    u32 tag = get8(w, cursor->at), inner_tag = goose ? 0x61 : 0x30A260 >> 8 * depth & 0xFF;
    s32 length = cursor->at + 2 > limit ? -1 : read_length(w, cursor->at + 1, limit);
    if (length < 0 || (u32)length > limit - cursor->start || (depth == 0 && tag != inner_tag)) {
        end_walk(cursor, false);
        return false;
    }
    cursor->regular &= cursor->start - cursor->at <= 4;
    cursor->end = cursor->start + length;
    if (depth < deepest && tag == inner_tag) {
        cursor->ends[++cursor->depth & 3] = cursor->end;
        cursor->at = cursor->start;
        return false;
    }
    cursor->at = cursor->end;
    cursor->regular &= (tag >= 0x80 && tag <= 0x8C) || (tag == 0xAB && goose);
    return tag == 0x80 && depth == deepest;
}

/* Looks at the next few bytes that the walk could not account for. Returns whether one could be a name's tag. */
INLINE bool search(struct work *w) {
    struct name_cursor *cursor = &w->cursor;
    u32 tag = cursor->search_at, end = cursor->ends[0];
    for (int i = 0; (get8(w, tag) & 0x1F) != 0 || get8(w, tag + 1) == 0; i++) {
        if (++tag + 2 >= end || i == 32) {
            cursor->search_at = tag;
            return false;
        }
    }
    cursor->search_at = tag + 1;
    s32 length = read_length(w, tag + 1, end);
    cursor->end = length < 0 || (u32)length > end - cursor->start ? end : cursor->start + length;
    cursor->cut_at_stated_end = cursor->start < cursor->stated_end && cursor->stated_end < cursor->end;
    return true;
}

/* Takes a few steps. A name that it finds is from cursor.start to cursor.end. */
FUNCTION int next_name(struct work *w) {
    REQUIRE(w);
    struct name_cursor *cursor = &w->cursor;
    if (cursor->walking) {
#pragma nounroll
        for (int step = 0; step < 16 && *(volatile bool *)&cursor->walking; step++) {
            if (walk(w)) {
                return DECLARED_NAME;
            }
        }
        return NO_NAME;
    }
    if (cursor->cut_at_stated_end) {
        cursor->cut_at_stated_end = false;
        cursor->end = cursor->stated_end;
        return POSSIBLE_NAME;
    }
    return cursor->search_at + 2 >= cursor->ends[0] ? NO_MORE_NAMES : search(w) ? POSSIBLE_NAME : NO_NAME;
}

/* Makes w->name the key of these bytes, or with `as_text` of those before the first zero. Returns whether they fit. */
FUNCTION int set_name(struct work *w, u32 scope, u32 start, u32 end, u32 as_text) {
    REQUIRE(w);
    __builtin_memset(&w->name, 0, sizeof w->name);
    w->name.half = w->half;
    w->name.scope = scope;
    const u8 *text = at(w, start);
#pragma nounroll
    for (u64 length = 0; length <= MAX_NAME; length++) {
        if (length == end - start || (as_text && text[length] == 0)) {
            w->name.length = length;
            return 1;
        }
        w->name.text[length] = text[length];
    }
    return 0;
}

INLINE struct name_row *find_name_at_cursor(struct work *w) {
    u32 scope = w->frame.type == TYPE_GOOSE ? GOOSE_SCOPE : w->fields[APPID] & 0xFFFF;
    return w->settings.has_names && set_name(w, scope, w->cursor.start, w->cursor.end, true)
               ? (struct name_row *)find_name(w)
               : 0;
}

INLINE bool find_first_name(struct work *w) {
    if (next_name(w) == DECLARED_NAME) {
        w->bases[NAME_BASE] = (struct span){(s32)w->cursor.start, (s32)w->cursor.end};
        return true;
    }
    return !w->cursor.walking;
}
REPEATABLE(find_first_name)

FUNCTION int consider_name(struct work *w) {
    REQUIRE(w);
    int found = w->cursor.walking || w->settings.has_names ? next_name(w) : NO_MORE_NAMES;
    if (found == NO_NAME || found == NO_MORE_NAMES) {
        return found == NO_MORE_NAMES;
    }
    struct name_check *check = &w->names;
    struct name_row *row = find_name_at_cursor(w);
    if (found == DECLARED_NAME && !(row && row->settled)) {
        check->unsettled = true;
        check->hash = quick_hash(w, check->hash, w->cursor.start, smaller(w->cursor.end, w->cursor.start + MAX_NAME));
    }
    if (found == DECLARED_NAME && !check->past_first) {
        check->past_first = true;
        check->first = row ? row->number : 0;
    }
    REQUIRE(row);
    bool enforced = row->stage == ENFORCE, bound = w->source.kind == OWN || w->source.kind == REMOTE;
    check->enforced |= enforced;
    check->hides_enforced |= enforced && check->past_first && row->number != check->first;
    if (!bound || !find_row(w->half, ALLOWED, 0, row->number, w->source.cep)) {
        check->foreign = true;
        check->foreign_enforced |= enforced;
        check->hash = mix(check->hash, row->number);
    }
    return 0;
}
REPEATABLE(consider_name)

/* Fills in w->names. That is done once, and only when needed, so a frame that is dropped anyway costs nothing here. */
INLINE int check_names(struct work *w) {
    REQUIRE(w->frame.is_stream && !w->names.done);
    w->names.done = true;
    REQUIRE(w->settings.has_names || w->bases[NAME_BASE].start != ABSENT);
    start_names(w);
    REPEAT(w, consider_name);
    return 0;
}
