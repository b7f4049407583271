package org.blocktune.examples.scheduling;

import java.util.Arrays;

/** The lower level of the method, which decides which ready task gets the resource first. */
enum Heuristic {
    SHORTEST_FIRST,
    CRITICAL_PATH;

    /** Each task's priority. The highest starts first. */
    int[] priorities(Dag dag) {
        return switch (this) {
            case SHORTEST_FIRST -> Arrays.stream(dag.durations()).map(d -> -d).toArray();
            case CRITICAL_PATH -> dag.tails();
        };
    }
}
