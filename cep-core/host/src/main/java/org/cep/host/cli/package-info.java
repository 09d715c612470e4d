/** How every program starts and how it reports failure. */
@NullMarked
package org.cep.host.cli;

import org.jspecify.annotations.NullMarked;
