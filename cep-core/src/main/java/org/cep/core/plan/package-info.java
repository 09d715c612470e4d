/** What the directory and the operator's choices call for, as a pure function of the two. The authority asks it too. */
@NullMarked
package org.cep.core.plan;

import org.jspecify.annotations.NullMarked;
