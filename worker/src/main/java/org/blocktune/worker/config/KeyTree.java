package org.blocktune.worker.config;

import java.util.Map;

/** A value in a config file, as its loader sees it: with aliases followed and merge keys applied. */
interface KeyTree {
    enum Shape {
        MAP,
        LIST,
        NULL,
        SCALAR
    }

    Shape shape();

    /** By key or, in a list, by index. */
    Map<String, ? extends KeyTree> children();

    /** A scalar's text, and otherwise nothing. */
    String text();
}
