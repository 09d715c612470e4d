/** The rules in force on a running CEP. They are the file's, the kernel's share of those, and exceptions that expire. */
@NullMarked
package org.cep.appliance.rules;

import org.jspecify.annotations.NullMarked;
