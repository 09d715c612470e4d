/** Who speaks for which device on a bus, as signed by the authority. Directories are values; nothing here changes one. */
@NullMarked
package org.cep.core.directory;

import org.jspecify.annotations.NullMarked;
