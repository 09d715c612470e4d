package org.cep.authority.web;

import java.util.List;
import java.util.function.Function;

/** The first items of a list that may be too long to show, and the length of the whole. */
record Excerpt<T>(List<T> items, int total) {
    static <S, T> Excerpt<T> of(List<S> all, int limit, Function<S, T> view) {
        return new Excerpt<>(all.stream().limit(limit).map(view).toList(), all.size());
    }
}
