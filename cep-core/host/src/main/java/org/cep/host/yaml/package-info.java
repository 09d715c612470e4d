/**
 * Small YAML files as people write them, read into a tree that knows its lines. Every refusal has the form
 * {@code file:line: cause}.
 */
@NullMarked
package org.cep.host.yaml;

import org.jspecify.annotations.NullMarked;
