/** What became of each GOOSE and SV stream. The data threads count, and another thread judges which have fallen silent. */
@NullMarked
package org.cep.core.meter;

import org.jspecify.annotations.NullMarked;
