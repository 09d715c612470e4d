/** The operator's rules, compiled to matchers over frames. Live traffic and saved captures use the same matcher. */
@NullMarked
package org.cep.core.bypass;

import org.jspecify.annotations.NullMarked;
