/** Internal. Reads an Optuna study, and translates its space and results. */
package org.blocktune.cli.importing.optuna;
