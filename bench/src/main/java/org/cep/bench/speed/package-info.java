/**
 * The benchmarks, each of which measures and returns tables. The measuring side shares its cores with what it measures,
 * so while frames are timed it allocates nothing for each frame.
 */
@NullMarked
package org.cep.bench.speed;

import org.jspecify.annotations.NullMarked;
