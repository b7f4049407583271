package org.blocktune.examples.scheduling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.blocktune.examples.scheduling.Policy.Draw;

/**
 * One training episode. Each action adds an edge, and its reward is the reduction of the makespan, in percent of the
 * first makespan. An edge that reduces nothing earns 0 and is undone, as the beam search would drop it.
 *
 * <p>Scheduling costs far less than the graph network, so the policy draws many edges in each state and learns from all
 * of them. The episode goes on from the best.
 *
 * @param length the number of states
 * @param draws edges in each state
 * @param discount how much a reward counts, for each step that it lies ahead
 */
record Episode(int length, int draws, double discount) {
    /**
     * One state, and what was drawn in it.
     *
     * @param returns for each draw, its reward plus the discounted value of the state that it led to
     * @param value what the critic expected the returns to be
     */
    record Step(ScheduleFeatures state, Draw[] draws, double[] returns, double value) {}

    Episode {
        if (!(discount >= 0 && discount <= 1)) {
            throw new IllegalArgumentException("'discount' is " + discount + ", but must be from 0 to 1");
        }
    }

    List<Step> play(Policy policy, TaskSchedule start, RandomGenerator random) {
        List<Step> steps = new ArrayList<>();
        ScheduleFeatures state = ScheduleFeatures.of(start);
        while (steps.size() < length && !state.isFinal()) {
            Policy.Evaluation evaluation = policy.evaluate(state);
            Draw[] drawn = new Draw[draws];
            Arrays.setAll(drawn, i -> evaluation.draw(random));

            double[] returns = new double[draws];
            ScheduleFeatures best = state;
            for (int i = 0; i < draws; i++) {
                TaskSchedule next = state.schedule().with(drawn[i].edge());
                int reduction = state.schedule().makespan() - next.makespan();
                if (reduction <= 0) {
                    returns[i] = discount * evaluation.value();
                } else {
                    ScheduleFeatures reached = ScheduleFeatures.of(next);
                    returns[i] = 100.0 * reduction / start.makespan() + discount * policy.value(reached);
                    best = next.makespan() < best.schedule().makespan() ? reached : best;
                }
            }
            steps.add(new Step(state, drawn, returns, evaluation.value()));
            state = best;
        }
        return steps;
    }
}
