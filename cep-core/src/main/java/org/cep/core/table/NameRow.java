package org.cep.core.table;

import java.util.Arrays;
import java.util.List;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamName;

/** A gocbRef or svID that only some CEPs may send. */
public final class NameRow {
    private final StreamName name;
    private final long[] cepIds;
    private final String publisher;
    private final Stage stage;
    private final boolean settled;

    /**
     * @param publisher those CEPs in words
     * @param stage this CEP's stage for the stream
     * @param settled as in {@link StreamPublishers.Entry}
     */
    public NameRow(StreamName name, List<Long> cepIds, String publisher, Stage stage, boolean settled) {
        this.name = name;
        this.cepIds = cepIds.stream().mapToLong(Long::longValue).toArray();
        this.publisher = publisher;
        this.stage = stage;
        this.settled = settled;
    }

    public boolean allows(long cepId) {
        for (long allowed : cepIds) {
            if (allowed == cepId) {
                return true;
            }
        }
        return false;
    }

    public List<Long> cepIds() {
        return Arrays.stream(cepIds).boxed().toList();
    }

    public StreamName name() {
        return name;
    }

    public String publisher() {
        return publisher;
    }

    public Stage stage() {
        return stage;
    }

    public boolean settled() {
        return settled;
    }
}
