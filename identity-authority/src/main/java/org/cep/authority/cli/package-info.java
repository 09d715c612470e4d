/** The {@code cep-authority} command. Every subcommand but {@code serve} works on the database directly, served or not. */
@NullMarked
package org.cep.authority.cli;

import org.jspecify.annotations.NullMarked;
