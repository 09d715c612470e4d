/** The {@code cep} command. Each subcommand finds its CEP through one configuration file. */
@NullMarked
package org.cep.appliance.cli;

import org.jspecify.annotations.NullMarked;
