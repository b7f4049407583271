package org.blocktune.storage.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.state.Event;
import org.blocktune.model.sweep.SweepSettings;

/**
 * Makes the {@code passed} events that a journal of format 1 lacks. There a trial went on past each step that it reported,
 * unless it was pruned at it. The steps are held back, since a trial that gets its result needs no such event.
 */
final class Format1Verdicts {
    /** By trial, the steps that no event has been made for, in ascending order. */
    private final Map<Integer, List<Step>> held = new TreeMap<>();

    /** By trial, the furthest step of any attempt. An attempt with no checkpoint begins again below it. */
    private final Map<Integer, Double> furthest = new HashMap<>();

    private final Map<Integer, SweepSettings> startedUnder = new HashMap<>();

    /** An attempt that reads another curve, as after a change of metric, owes nothing to the earlier ones. */
    void started(int trial, SweepSettings settings) {
        SweepSettings before = startedUnder.put(trial, settings);
        if (before != null && !settings.readsSameCurveAs(before)) {
            held.remove(trial);
            furthest.remove(trial);
        }
    }

    void restored(int trial, SweepSettings settings, double lastStep) {
        started(trial, settings);
        furthest.put(trial, lastStep);
    }

    void reported(int trial, List<Step> steps) {
        for (Step step : steps) {
            double number = step.step();
            if (number >= furthest.getOrDefault(trial, number)) {
                furthest.put(trial, number);
                held.computeIfAbsent(trial, id -> new ArrayList<>()).add(step);
            }
        }
    }

    /** The events that come before the trial's result. A failed trial may be taken back, and then goes on from its last step. */
    List<Event> finished(int trial, boolean failed) {
        List<Step> steps = held.remove(trial);
        if (!failed) {
            furthest.remove(trial);
            startedUnder.remove(trial);
        }
        return failed && steps != null ? List.of(new Event.Passed(trial, steps.get(steps.size() - 1))) : List.of();
    }

    List<Event> ofUnfinishedTrials() {
        List<Event> events = new ArrayList<>();
        held.forEach((trial, steps) -> steps.forEach(step -> events.add(new Event.Passed(trial, step))));
        held.clear();
        return events;
    }
}
