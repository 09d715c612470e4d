/** A protected station that keeps running, for someone to disturb from a terminal and watch on the authority's page. */
@NullMarked
package org.cep.bench.live;

import org.jspecify.annotations.NullMarked;
