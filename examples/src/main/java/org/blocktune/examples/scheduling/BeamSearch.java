package org.blocktune.examples.scheduling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Solves an instance with a policy: {@code depth} times, each schedule of the beam grows by {@code draws} edges that
 * the policy draws, and the {@code width} shortest different schedules, old or new, stay.
 */
record BeamSearch(int width, int draws, int depth) {
    /** The result is never longer than {@code start}. */
    TaskSchedule improve(TaskSchedule start, Policy policy, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        List<TaskSchedule> beam = List.of(start);
        for (int level = 0; level < depth; level++) {
            List<TaskSchedule> candidates = new ArrayList<>();
            for (TaskSchedule schedule : beam) {
                ScheduleFeatures state = ScheduleFeatures.of(schedule);
                if (!state.isFinal()) {
                    Policy.Evaluation evaluation = policy.evaluate(state);
                    for (int i = 0; i < draws; i++) {
                        candidates.add(schedule.with(evaluation.draw(random).edge()));
                    }
                }
            }
            // The old ones come last and the sort is stable, so in a tie the search moves on.
            candidates.addAll(beam);
            candidates.sort(Comparator.comparingInt(TaskSchedule::makespan));
            beam = firstDifferent(candidates);
        }
        return beam.get(0);
    }

    private List<TaskSchedule> firstDifferent(List<TaskSchedule> candidates) {
        List<TaskSchedule> kept = new ArrayList<>();
        for (TaskSchedule candidate : candidates) {
            if (kept.size() < width && kept.stream().noneMatch(k -> Arrays.equals(k.starts(), candidate.starts()))) {
                kept.add(candidate);
            }
        }
        return kept;
    }
}
