package org.blocktune.optimizer.genetic;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.ParetoRanking;

/** The best results by their {@link ParetoRanking}. */
final class FrontPopulation implements Population {
    /** A ranking takes quadratic time, so a large population waits until it has one newcomer for this many members. */
    private static final int MEMBERS_PER_NEWCOMER = 16;

    private final int size;
    private final List<Observation> newcomers = new ArrayList<>();
    private List<Observation> members = List.of();

    FrontPopulation(int size) {
        this.size = size;
    }

    @Override
    public void add(Observation result) {
        newcomers.add(result);
        if (newcomers.size() < members.size() / MEMBERS_PER_NEWCOMER) {
            return;
        }
        // The ranking puts the later of two equals first, so members go in from the worst, and keep their order.
        List<Observation> all = new ArrayList<>(members);
        Collections.reverse(all);
        all.addAll(newcomers);
        newcomers.clear();
        members = ParetoRanking.of(all).stream()
                .sorted(Comparator.comparing(member -> !member.allowed()))
                .limit(size)
                .toList();
    }

    @Override
    public List<Observation> members() {
        return members;
    }
}
