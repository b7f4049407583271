package org.blocktune.optimizer.genetic;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.blocktune.optimizer.search.Observation;

/** The best results by one loss. A newer one ranks ahead of its equals, so that the population can cross a plateau. */
final class LossPopulation implements Population {
    private static final Comparator<Observation> ORDER =
            Comparator.comparing((Observation result) -> !result.allowed()).thenComparing(Observation.BEST_FIRST);

    private final int size;
    private final List<Observation> members = new ArrayList<>();

    LossPopulation(int size) {
        this.size = size;
    }

    @Override
    public void add(Observation result) {
        int place = members.size();
        while (place > 0 && ORDER.compare(result, members.get(place - 1)) <= 0) {
            place--;
        }
        members.add(place, result);
        if (members.size() > size) {
            members.remove(size);
        }
    }

    @Override
    public List<Observation> members() {
        return members;
    }
}
