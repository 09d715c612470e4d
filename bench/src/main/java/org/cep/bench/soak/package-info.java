/**
 * Faults done to real CEPs under numbered traffic. {@link org.cep.bench.soak.Soak} runs random ones for a long time, and
 * {@link org.cep.bench.soak.FaultTimings} measures how soon the product recovers from single ones.
 */
@NullMarked
package org.cep.bench.soak;

import org.jspecify.annotations.NullMarked;
