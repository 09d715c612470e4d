/** The report for an auditor: one page, made from the database alone. */
@NullMarked
package org.cep.authority.report;

import org.jspecify.annotations.NullMarked;
