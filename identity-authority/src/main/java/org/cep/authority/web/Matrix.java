package org.cep.authority.web;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.cep.authority.station.Delivery;
import org.cep.authority.station.HealthLevel;
import org.cep.core.directory.Stage;

/**
 * Publishers by subscribers, trouble first, and so in the top left corner. Only the cells in use are listed.
 *
 * @param pairs how many cells there would be without the limits
 */
record Matrix(List<Row> rows, List<String> subscribers, int pairs) {
    static final int MAX_SIDE = 250;
    static final int MAX_CELLS = 4000;

    /** One publisher, with its cells in the order of the columns. */
    record Row(String publisher, List<Cell> cells) {}

    /**
     * Every stream between two IEDs: the worst grade, the earliest stage and the sum of the rates.
     *
     * @param received frames a second, or -1 if that is not known
     * @param attacked whether forged frames claim one of the streams at the subscriber
     */
    record Cell(
            int column,
            HealthLevel grade,
            Stage stage,
            List<String> algorithms,
            int streams,
            long received,
            String note,
            boolean attacked) {
        static Cell of(int column, List<Delivery> deliveries, Predicate<Delivery> attacked) {
            Delivery worst = Collections.min(deliveries, Comparator.comparing(Delivery::grade));
            return new Cell(
                    column,
                    worst.grade(),
                    deliveries.stream().map(Delivery::stage).reduce(Stage.ENFORCE, Stage::earlier),
                    deliveries.stream()
                            .map(Delivery::algorithm)
                            .distinct()
                            .sorted()
                            .toList(),
                    deliveries.size(),
                    deliveries.stream()
                            .mapToLong(Delivery::received)
                            .filter(rate -> rate >= 0)
                            .reduce(Long::sum)
                            .orElse(-1),
                    worst.note(),
                    deliveries.stream().anyMatch(attacked));
        }
    }

    static Matrix of(List<Delivery> deliveries, Predicate<Delivery> attacked) {
        Map<String, Map<String, List<Delivery>>> pairs = deliveries.stream()
                .collect(Collectors.groupingBy(Delivery::publisher, Collectors.groupingBy(Delivery::subscriber)));
        List<String> publishers = new ArrayList<>();
        List<Delivery> shown = new ArrayList<>();
        int cells = 0;
        for (String publisher : troubleFirst(deliveries, Delivery::publisher, attacked)) {
            Map<String, List<Delivery>> row = requireNonNull(pairs.get(publisher));
            cells += Math.min(row.size(), MAX_SIDE);
            if (cells > MAX_CELLS) {
                break;
            }
            publishers.add(publisher);
            row.values().forEach(shown::addAll);
        }
        List<String> subscribers = troubleFirst(shown, Delivery::subscriber, attacked);
        return new Matrix(
                publishers.stream()
                        .map(publisher -> row(publisher, requireNonNull(pairs.get(publisher)), subscribers, attacked))
                        .filter(row -> !row.cells.isEmpty())
                        .toList(),
                subscribers,
                pairs.values().stream().mapToInt(Map::size).sum());
    }

    private static Row row(
            String publisher,
            Map<String, List<Delivery>> bySubscriber,
            List<String> subscribers,
            Predicate<Delivery> attacked) {
        List<Cell> cells = new ArrayList<>();
        for (int column = 0; column < subscribers.size(); column++) {
            List<Delivery> deliveries = bySubscriber.get(subscribers.get(column));
            if (deliveries != null) {
                cells.add(Cell.of(column, deliveries, attacked));
            }
        }
        return new Row(publisher, cells);
    }

    /** Apart from trouble the order is by name, so that it holds still while someone reads. */
    private static List<String> troubleFirst(
            List<Delivery> deliveries, Function<Delivery, String> side, Predicate<Delivery> attacked) {
        Map<String, HealthLevel> worst = new HashMap<>();
        deliveries.forEach(delivery -> worst.merge(
                side.apply(delivery),
                delivery.grade().worse(attacked.test(delivery) ? HealthLevel.FAULT : HealthLevel.UNKNOWN),
                HealthLevel::worse));
        return worst.entrySet().stream()
                .sorted(Map.Entry.<String, HealthLevel>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .limit(MAX_SIDE)
                .map(Map.Entry::getKey)
                .toList();
    }
}
