/** What a pair of CEPs does to PTP, measured with ptp4l. Both ends read one clock, so every offset is an error. */
@NullMarked
package org.cep.bench.ptp;

import org.jspecify.annotations.NullMarked;
