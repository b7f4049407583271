package org.blocktune.worker.output;

import org.blocktune.model.attempt.Split;
import org.blocktune.worker.output.ValueSource.Form;

/**
 * A name with a value, at one place in a line.
 *
 * @param start where the name starts
 * @param distance among mentions of one source on a line, the nearest counts: a nested key and a best-so-far are farther
 */
record Mention(String name, ParsedValue value, Form form, Split split, int start, int distance) {}
