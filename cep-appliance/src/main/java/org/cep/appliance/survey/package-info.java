/** What captured traffic holds, and what a configuration would do with it. Nothing here sends a frame. */
@NullMarked
package org.cep.appliance.survey;

import org.jspecify.annotations.NullMarked;
