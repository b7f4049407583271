package org.blocktune.coordinator.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.Launch;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;

/** What launches that were cut short left unsettled, read from the ledger as the next one begins. */
final class CrashRecovery {
    /** A block's number means something only within its launch. */
    private record Place(Launch launch, int block) {}

    private final SweepState sweepState;
    private final NavigableMap<Long, Launch> earlier = new TreeMap<>();

    /** The ledger's last launch is the one that begins. */
    CrashRecovery(SweepState sweepState) {
        this.sweepState = sweepState;
        sweepState
                .launches()
                .subList(0, sweepState.launches().size() - 1)
                .forEach(launch -> earlier.put(launch.started(), launch));
    }

    /** The failures of blocks that were under suspicion when their launch ended, before another block could try them. */
    List<Integer> unexplainedFailures() {
        Map<Place, List<Integer>> streaks = new LinkedHashMap<>();
        Set<Place> succeeded = new HashSet<>();
        for (TrialRecord trial : sweepState.told()) {
            Map.Entry<Long, Launch> launch = earlier.floorEntry(trial.started());
            if (launch == null || launch.getValue().blocks() == 1 || !wasCutShort(launch.getValue())) {
                continue;
            }
            Place place = new Place(launch.getValue(), trial.block());
            boolean secondOpinion = trial.attempts() > 1 && succeeded.contains(place);
            if (trial.state() != TrialState.FAILED) {
                succeeded.add(place);
                streaks.remove(place);
            } else if (!secondOpinion && sweepState.ranksLost(trial.id()) < Attempts.MOST_RANKS_LOST) {
                streaks.computeIfAbsent(place, key -> new ArrayList<>()).add(trial.id());
            }
        }
        return streaks.values().stream()
                .filter(streak -> streak.size() >= FailureAttribution.SUSPICIOUS)
                .flatMap(List::stream)
                .toList();
    }

    /**
     * Warnings of the trials that were running at each of the last crashes. They are not failed for it: pre-emption
     * leaves the same journal as a trial that kills the job.
     */
    List<String> repeatedCrashes() {
        Map<Integer, List<String>> byCrashes = new TreeMap<>();
        for (TrialRecord trial : sweepState.trials()) {
            int crashes = trial.state() == TrialState.INTERRUPTED ? crashesInARow(trial) : 0;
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

    private int crashesInARow(TrialRecord trial) {
        Set<Long> launches = new HashSet<>();
        launches.add(earlier.floorKey(trial.started()));
        trial.earlier().forEach(attempt -> launches.add(earlier.floorKey(attempt.started())));
        // When a rank dies, a plain mpirun sends TERM to the rest, so that crash may read as an interruption.
        return (int) earlier.descendingMap().values().stream()
                .takeWhile(launch -> launches.contains(launch.started())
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
