package org.blocktune.storage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * Upgrades the JSON of format 1 to the current format as it is read. Each journal or snapshot that is read gets an
 * instance of its own, which sees that file's parts in order, so it can remember earlier ones. A method may change the
 * tree that it is given. It throws a {@link RuntimeException} for a tree that makes no sense.
 */
class FormatUpgrade {
    /** The format in which journal lines and snapshots are written. */
    static final int CURRENT = 2;

    /** The events that replace one event. A {@code restored} event's snapshot goes to the other two methods instead. */
    List<ObjectNode> event(ObjectNode event) {
        return List.of(event);
    }

    /** Upgrades all of a snapshot but its {@code trials}, which are empty here. It is called before {@link #trial}. */
    ObjectNode snapshotHead(ObjectNode head) {
        return head;
    }

    /** Upgrades one of a snapshot's trials. They come in order of id. */
    ObjectNode trial(ObjectNode trial) {
        return trial;
    }
}
