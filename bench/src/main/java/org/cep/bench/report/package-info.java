/** What the benchmarks leave behind: tables, versioned JSON and one HTML report. Nothing here measures. */
@NullMarked
package org.cep.bench.report;

import org.jspecify.annotations.NullMarked;
