package org.blocktune.worker.config;

import java.util.List;
import java.util.Map;

/** A parsed config file of one format. */
interface Document {
    KeyTree root();

    /** The file's text with these values, each at its path of keys. Keys that are missing are added. */
    String with(Map<List<String>, Object> values);

    /** Whether an alias gives the value at this path to another key too. */
    default boolean isShared(List<String> path) {
        return false;
    }
}
