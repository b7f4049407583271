/** Constants, derived values and constraints, and the expressions that they are written in. Internal. */
package org.blocktune.model.expression;
