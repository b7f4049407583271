package org.blocktune.coordinator.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.Launch;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;

/** What launches that were cut short left unsettled, read from the state as the next one begins. */
final class CrashRecovery {
    /** A block's id means something only within its launch. */
    private record Place(int launch, int block) {}

    private final SweepState state;
    private final List<Launch> earlier;

    /** The state's last launch is the one that begins. */
    CrashRecovery(SweepState state) {
        this.state = state;
        earlier = List.copyOf(state.launches().subList(0, state.launches().size() - 1));
    }

    /** The failures of blocks that would have been suspects as the last launch ended, before another block could try them. */
    List<Integer> unexplainedFailures() {
        Map<Place, List<Integer>> streaks = new LinkedHashMap<>();
        Set<Place> succeeded = new HashSet<>();
        for (TrialRecord trial : state.results()) {
            if (trial.launch() >= earlier.size()
                    || earlier.get(trial.launch()).blocks() == 1
                    || !wasCutShort(earlier.get(trial.launch()))) {
                continue;
            }
            Place place = new Place(trial.launch(), trial.block());
            boolean confirmedElsewhere = trial.attempts() > 1 && succeeded.contains(place);
            if (trial.state() != TrialState.FAILED) {
                succeeded.add(place);
                streaks.remove(place);
            } else if (!confirmedElsewhere && state.ranksLost(trial.id()) < SavedResultLookups.MAX_RANKS_LOST) {
                streaks.computeIfAbsent(place, key -> new ArrayList<>()).add(trial.id());
            }
        }
        Set<Integer> open = streaks.values().stream().flatMap(List::stream).collect(Collectors.toSet());
        FailureRate rate = new FailureRate(state.results().stream()
                .filter(trial -> !open.contains(trial.id()))
                .toList());
        // Where every block of a launch was failing, no one block was the cause.
        Map<Integer, Long> failingBlocks =
                streaks.keySet().stream().collect(Collectors.groupingBy(Place::launch, Collectors.counting()));
        return streaks.entrySet().stream()
                .filter(streak -> streak.getValue().size() >= FailureAttribution.MIN_STREAK
                        && failingBlocks.getOrDefault(streak.getKey().launch(), 0L)
                                < earlier.get(streak.getKey().launch()).blocks()
                        && (!succeeded.contains(streak.getKey())
                                || rate.isUnlikely(streak.getValue().size())))
                .flatMap(streak -> streak.getValue().stream())
                .toList();
    }

    /**
     * Warnings of the trials that were running at each of the last crashes. They are not failed for it: pre-emption leaves the same journal as a trial that kills the job.
     */
    List<String> repeatedCrashes() {
        NavigableSet<Long> starts =
                earlier.stream().map(Launch::started).collect(Collectors.toCollection(TreeSet::new));
        Map<Integer, List<String>> byCrashes = new TreeMap<>();
        for (TrialRecord trial : state.trials()) {
            int crashes =
                    trial.state() == TrialState.INTERRUPTED && !state.refunded().contains(trial.id())
                            ? crashesInARow(trial, starts)
                            : 0;
            if (crashes >= 2) {
                byCrashes.computeIfAbsent(crashes, key -> new ArrayList<>()).add("" + trial.id());
            }
        }
        return byCrashes.entrySet().stream()
                .map(entry -> warning(entry.getValue(), entry.getKey()))
                .toList();
    }

    private static String warning(List<String> trials, int crashes) {
        return (trials.size() == 1
                        ? "trial " + trials.get(0) + " was"
                        : "trials " + String.join(", ", trials) + " were")
                + " running when each of the last " + crashes + " launches was killed or stopped. If that was you or"
                + " the batch system, all is well. If not, a trial may be killing its rank, often for lack of memory:"
                + " run with --ranks, which fails such a trial, or narrow the space to leave it out.";
    }

    private int crashesInARow(TrialRecord trial, NavigableSet<Long> starts) {
        Set<Long> ranIn = new HashSet<>();
        ranIn.add(starts.floor(trial.started()));
        trial.earlier().forEach(attempt -> ranIn.add(starts.floor(attempt.started())));
        // When a rank dies, a plain mpirun sends TERM to the rest, so that crash may read as an interruption.
        return (int) IntStream.range(0, earlier.size())
                .mapToObj(back -> earlier.get(earlier.size() - 1 - back))
                .takeWhile(launch -> ranIn.contains(launch.started())
                        && (launch.stopReason() == null || launch.stopReason() == StopReason.INTERRUPTED))
                .count();
    }

    private static boolean wasCutShort(Launch launch) {
        StopReason reason = launch.stopReason();
        return reason == null
                || reason.early()
                || reason == StopReason.STORAGE
                || reason == StopReason.AMBIGUOUS_OUTPUT;
    }
}
