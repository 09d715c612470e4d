/** State on disk: private, whole after any crash, and used by one process at a time. */
@NullMarked
package org.cep.host.file;

import org.jspecify.annotations.NullMarked;
