/** Makes a stream policy from an SCL file or from YAML, and works out what a change would do to the station. Nothing here stores anything. */
@NullMarked
package org.cep.authority.policy;

import org.jspecify.annotations.NullMarked;
