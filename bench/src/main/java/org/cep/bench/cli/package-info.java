/** The cep-bench command line. A command that needs the lab first moves into namespaces of its own. */
@NullMarked
package org.cep.bench.cli;

import org.jspecify.annotations.NullMarked;
