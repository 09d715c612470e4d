package org.cep.authority.store;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.cep.authority.history.CepRecord;
import org.cep.core.control.RulesReport;

/** Each CEP's last report. Its lists and maps are rows of {@code cep_fact}, told apart by their topic. */
final class CepTable {
    private record Fact(String topic, String name, String value) {}

    private final Sql sql;

    CepTable(Sql sql) {
        this.sql = sql;
    }

    List<CepRecord> all() {
        return sql.query("SELECT * FROM cep ORDER BY bus, name", this::cep);
    }

    void put(CepRecord cep) {
        CepRecord.Progress progress = cep.progress();
        sql.execute(
                "REPLACE INTO cep VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                cep.bus(),
                cep.cep(),
                cep.reported().toEpochMilli(),
                cep.release(),
                cep.keyAgeMillis(),
                String.join("\n", cep.unprotected()),
                progress.run(),
                progress.ended(),
                progress.samples());
        sql.execute("DELETE FROM cep_fact WHERE bus = ? AND cep = ?", cep.bus(), cep.cep());
        Map.of(
                        "algorithm",
                        cep.algorithms(),
                        "dropped",
                        progress.dropped(),
                        "spared",
                        progress.spared(),
                        "rules",
                        facts(cep.rules()))
                .forEach((topic, facts) -> facts.forEach((name, value) -> sql.execute(
                        "REPLACE INTO cep_fact VALUES (?, ?, ?, ?, ?)",
                        cep.bus(),
                        cep.cep(),
                        topic,
                        name,
                        value.toString())));
    }

    private CepRecord cep(ResultSet row) throws SQLException {
        String bus = row.getString("bus");
        String name = row.getString("name");
        List<Fact> facts = sql.query(
                "SELECT topic, name, value FROM cep_fact WHERE bus = ? AND cep = ?",
                fact -> new Fact(fact.getString(1), fact.getString(2), fact.getString(3)),
                bus,
                name);
        return new CepRecord(
                bus,
                name,
                Instant.ofEpochMilli(row.getLong("reported")),
                row.getString("release"),
                row.getLong("key_age"),
                row.getString("unprotected").lines().toList(),
                topic(facts, "algorithm", text -> text),
                rules(topic(facts, "rules", text -> text)),
                new CepRecord.Progress(
                        row.getLong("run"),
                        row.getLong("ended"),
                        row.getLong("samples"),
                        topic(facts, "dropped", Long::valueOf),
                        topic(facts, "spared", Long::valueOf)));
    }

    private static Map<String, ?> facts(RulesReport rules) {
        return Map.of(
                "version",
                rules.version(),
                "refusing",
                rules.refusing(),
                "takes-bypass",
                rules.takesBypass(),
                "file-rules",
                rules.fileRules(),
                "file-keys",
                String.join("\n", rules.fileKeys()),
                "unfit",
                String.join("\n", rules.unfit()),
                "used",
                String.join("\n", rules.used()));
    }

    private static RulesReport rules(Map<String, String> facts) {
        UnaryOperator<String> fact = name -> requireNonNull(facts.get(name));
        return new RulesReport(
                fact.apply("version"),
                Boolean.parseBoolean(fact.apply("refusing")),
                Boolean.parseBoolean(fact.apply("takes-bypass")),
                Integer.parseInt(fact.apply("file-rules")),
                fact.apply("file-keys").lines().toList(),
                fact.apply("unfit").lines().toList(),
                fact.apply("used").lines().toList());
    }

    private static <T> Map<String, T> topic(List<Fact> facts, String topic, Function<String, T> parse) {
        return facts.stream()
                .filter(fact -> fact.topic.equals(topic))
                .collect(Collectors.toMap(Fact::name, fact -> parse.apply(fact.value)));
    }
}
