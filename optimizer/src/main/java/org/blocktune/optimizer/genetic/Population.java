package org.blocktune.optimizer.genetic;

import java.util.List;
import org.blocktune.optimizer.search.Observation;

/** The results that children are bred from. They depend on the order of the results, and not on when they were asked for. */
interface Population {
    /** Offers a result that has not failed. */
    void add(Observation result);

    /** Best first. One that the space's constraints refuse is behind all others, as no child might ever beat it. */
    List<Observation> members();
}
