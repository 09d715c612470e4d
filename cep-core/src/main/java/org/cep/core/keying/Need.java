package org.cep.core.keying;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Directory;

/**
 * The key that a scope calls for.
 *
 * @param algorithms in order of preference
 * @param exclusive whether holders may refuse the scope's stream under any other key
 */
record Need(Set<Long> holders, List<FrameAlgorithm> algorithms, boolean exclusive) {
    /** The algorithms that leave a frame readable, the preferred ones first. Withdrawn ones only if there is no other. */
    static List<FrameAlgorithm> readable(List<FrameAlgorithm> preferred, Directory directory, Algorithms table) {
        return Protection.narrowed(
                Stream.concat(preferred.stream(), table.frames().stream())
                        .filter(FrameAlgorithm::leavesReadable)
                        .distinct()
                        .toList(),
                directory.allowed(table).frames());
    }
}
