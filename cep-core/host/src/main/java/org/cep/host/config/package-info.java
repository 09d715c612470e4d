/**
 * The settings that a CEP's file and the authority's central rules have in common: {@code bypass} and {@code protection}.
 * Both programs read them here, so the authority accepts exactly what a CEP would.
 */
@NullMarked
package org.cep.host.config;

import org.jspecify.annotations.NullMarked;
