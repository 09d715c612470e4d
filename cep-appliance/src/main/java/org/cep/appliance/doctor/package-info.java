/** The check-up of a host for {@code cep doctor}. It only looks, and gives the fix for each finding. */
@NullMarked
package org.cep.appliance.doctor;

import org.jspecify.annotations.NullMarked;
