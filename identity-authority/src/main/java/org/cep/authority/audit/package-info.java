/** What the audit log records: who changed what, in words, each entry hashed onto the one before. */
@NullMarked
package org.cep.authority.audit;

import org.jspecify.annotations.NullMarked;
