/** The two directions of traffic: a frame goes in and a verdict comes out. Each belongs to one thread. */
@NullMarked
package org.cep.core.pipeline;

import org.jspecify.annotations.NullMarked;
