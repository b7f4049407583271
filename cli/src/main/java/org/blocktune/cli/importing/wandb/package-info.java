/** Internal. Translates a W&amp;B sweep file. */
package org.blocktune.cli.importing.wandb;
