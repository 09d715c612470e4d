/** The CEP's YAML file, checked in full before anything uses it. docs/configuration.md is its reference. */
@NullMarked
package org.cep.appliance.config;

import org.jspecify.annotations.NullMarked;
