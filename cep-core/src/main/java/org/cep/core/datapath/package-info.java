/** The two directions of traffic: a frame is classified, looked up, acted on and counted. Each belongs to one thread. */
@NullMarked
package org.cep.core.datapath;

import org.jspecify.annotations.NullMarked;
