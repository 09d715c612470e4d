/**
 * The process's side of the kernel path: it loads the eBPF program, writes the table and keys into its maps, and reads
 * back what it counts. The structures are those of {@code src/main/c/layout.h}.
 */
@NullMarked
package org.cep.appliance.kernel;

import org.jspecify.annotations.NullMarked;
