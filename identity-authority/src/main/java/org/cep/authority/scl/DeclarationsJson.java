package org.cep.authority.scl;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.cep.authority.scl.Contents.Block;
import org.cep.authority.scl.Contents.BlockName;
import org.cep.authority.scl.Contents.Input;
import org.cep.authority.scl.Contents.Sampling;
import org.cep.authority.scl.Contents.Signal;
import org.cep.core.wire.Problem;

/**
 * How {@link Declarations} are stored: a sorted list of rows, each a list of strings.
 *
 * <pre>
 * block      ied ld name  type carriage ldName reference smpRate smpMod nofASDU (node path)...
 * input      ied ld name  subscriber type node path reference
 * elsewhere  ied ld name
 * </pre>
 */
final class DeclarationsJson {
    private DeclarationsJson() {}

    static String write(Declarations all) {
        List<String[]> rows = new ArrayList<>();
        for (Block block : all.blocks.values()) {
            Sampling sampling = block.sampling();
            List<String> row = row(
                    "block",
                    block.name(),
                    block.type().name(),
                    block.carriage().name(),
                    block.ldName(),
                    block.reference(),
                    sampling.rate(),
                    sampling.mode(),
                    sampling.perFrame());
            block.members().forEach(signal -> Collections.addAll(row, signal.node(), signal.path()));
            rows.add(row.toArray(String[]::new));
        }
        for (Input input : all.inputs) {
            rows.add(row(
                            "input",
                            input.source(),
                            input.subscriber(),
                            Objects.toString(input.type(), ""),
                            input.signal().node(),
                            input.signal().path(),
                            input.reference())
                    .toArray(String[]::new));
        }
        all.elsewhere.forEach(name -> rows.add(row("elsewhere", name).toArray(String[]::new)));
        rows.sort(Arrays::compare);
        return new ObjectMapper().valueToTree(rows).toString();
    }

    static Declarations read(String json) {
        Declarations all = new Declarations(new LinkedHashMap<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        try {
            for (String[] cells : new ObjectMapper().readValue(json, String[][].class)) {
                Iterator<String> row = List.of(cells).iterator();
                String kind = row.next();
                BlockName name = new BlockName(row.next(), row.next(), row.next());
                switch (kind) {
                    case "block" -> all.blocks.put(name, block(name, row));
                    case "input" -> all.inputs.add(input(name, row));
                    default -> all.elsewhere.add(name);
                }
            }
        } catch (JsonProcessingException | NoSuchElementException | IllegalArgumentException e) {
            throw new Problem(
                    "what the database keeps of earlier SCL files is damaged; import an SCD file, or restore a backup",
                    e);
        }
        return all;
    }

    private static List<String> row(String kind, BlockName name, String... rest) {
        List<String> row = new ArrayList<>(List.of(kind, name.ied(), name.ld(), name.name()));
        Collections.addAll(row, rest);
        return row;
    }

    private static Block block(BlockName name, Iterator<String> row) {
        Block block = new Block(
                name,
                StreamType.valueOf(row.next()),
                Carriage.valueOf(row.next()),
                row.next(),
                row.next(),
                new Sampling(row.next(), row.next(), row.next()),
                new ArrayList<>());
        while (row.hasNext()) {
            block.members().add(new Signal(row.next(), row.next()));
        }
        return block;
    }

    private static Input input(BlockName source, Iterator<String> row) {
        String subscriber = row.next();
        String type = row.next();
        return new Input(
                0,
                subscriber,
                source,
                type.isEmpty() ? null : StreamType.valueOf(type),
                new Signal(row.next(), row.next()),
                row.next());
    }
}
