/** The authority's memory: a SQLite database and the files beside it. A change is on disk before it is acknowledged. */
@NullMarked
package org.cep.authority.store;

import org.jspecify.annotations.NullMarked;
