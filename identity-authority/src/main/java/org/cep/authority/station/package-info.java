/** What the directories and the CEPs' reports say together. It is for people to look at: no decision rests on it. */
@NullMarked
package org.cep.authority.station;

import org.jspecify.annotations.NullMarked;
