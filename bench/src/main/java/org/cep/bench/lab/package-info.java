/**
 * A bus in network namespaces, on which the real programs are driven through their commands. Start at {@link
 * org.cep.bench.lab.Lab}.
 */
@NullMarked
package org.cep.bench.lab;

import org.jspecify.annotations.NullMarked;
