/** {@code init}: turns the command that a user runs today into a sweep file, without running it. */
package org.blocktune.cli.init;
