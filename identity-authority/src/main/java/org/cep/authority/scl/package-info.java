/** Reads the streams of a substation and their subscribers from an SCL file. It streams the XML, and keeps only what that takes. */
@NullMarked
package org.cep.authority.scl;

import org.jspecify.annotations.NullMarked;
