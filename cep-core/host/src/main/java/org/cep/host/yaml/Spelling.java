package org.cep.host.yaml;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Compares what was typed with the known words. Letter case, hyphens and underscores make no difference. */
public final class Spelling {
    private static final int MAX_COMPARED = 64;

    private Spelling() {}

    public static boolean same(String word, String typed) {
        return fold(word).equals(fold(typed));
    }

    /** The end of a refusal: the known words that are nearest, or all of them if none is near. */
    public static String suggest(String typed, List<String> known) {
        String folded = fold(typed);
        int best = Math.max(1, folded.length() / 3);
        List<String> nearest = new ArrayList<>();
        for (String word : folded.length() > MAX_COMPARED ? List.<String>of() : known) {
            int distance = distance(folded, fold(word));
            if (distance < best) {
                best = distance;
                nearest.clear();
            }
            if (distance == best) {
                nearest.add(word);
            }
        }
        if (nearest.isEmpty() && folded.length() >= 3) {
            known.stream()
                    .filter(word -> fold(word).contains(folded) || folded.startsWith(fold(word)))
                    .forEach(nearest::add);
        }
        return nearest.isEmpty()
                ? "expected one of: " + String.join(", ", known)
                : "did you mean '" + String.join("' or '", nearest) + "'?";
    }

    private static String fold(String word) {
        return word.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }

    /** How many letters must be added, removed, changed or swapped with a neighbour. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
