package org.blocktune.coordinator;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.blocktune.model.BadInputException;
import org.blocktune.model.FileAccess;
import org.blocktune.model.objective.PinnedVariable;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.space.Point;
import org.blocktune.storage.StoredSweep;
import org.blocktune.storage.WarmStart;
import org.blocktune.storage.file.SavedResultFile;
import org.blocktune.transport.message.Job;
import org.jspecify.annotations.Nullable;

/**
 * A launch, as the command line asked for it.
 *
 * @param fits whether a point lies in the sweep's space
 * @param stored what the launch goes on from
 * @param blocks the number of blocks, where that is given in place of their size
 * @param fresh whether to move the directory aside first
 * @param deadline milliseconds since 1970; {@code Long.MAX_VALUE} for none
 * @param variables see {@link Job}
 */
public record LaunchRequest(
        Sweep sweep,
        Predicate<Point> fits,
        Path directory,
        StoredSweep stored,
        @Nullable Integer blocks,
        boolean fresh,
        boolean acceptChanges,
        long deadline,
        List<PinnedVariable> pins,
        Map<String, String> variables) {
    /** Who may read what the launch writes. */
    FileAccess access() {
        return fresh ? sweep.origin().access() : sweep.origin().access().and(StoredSweep.access(stored.source()));
    }

    /** The block size, where it does not depend on the number of ranks. Unless the user gives one, a resume keeps it. */
    public Optional<Integer> knownBlockSize() {
        Optional<Integer> earlier = stored.state().definition().map(SweepSettings::blockSize);
        return blocks != null
                ? earlier
                : Optional.ofNullable(sweep.blockSize()).or(() -> earlier).or(() -> Optional.of(1));
    }

    int blockSize(int workers) {
        return knownBlockSize().orElseGet(() -> {
            int count = Objects.requireNonNull(blocks);
            if (workers < count) {
                throw new BadInputException("--blocks " + count + " needs at least " + count
                        + " worker ranks, and there are " + workers + ". Use " + (count + 1)
                        + " ranks (one coordinates) or --local " + count + ", or ask for fewer blocks.");
            }
            return workers / count;
        });
    }

    /** Throws {@link BadInputException} if results in {@code sweepState} would mean something else, unless that is accepted. */
    SweepSettings definition(int blockSize, SweepState sweepState) {
        SweepSettings next = new SweepSettings(
                sweep.label(),
                sweep.metric(),
                sweep.goal(),
                sweep.parameters(),
                blockSize,
                sweep.document().deepCopy().put("block_size", blockSize),
                sweep.folder().toString(),
                sweep.origin().file());
        List<String> changes = sweepState.definition().map(next::changesSince).orElse(List.of());
        if (!changes.isEmpty() && !acceptChanges && holdsResults(sweepState)) {
            throw new BadInputException(
                    directory + " holds results, and this change would mix two experiments: "
                            + String.join("; ", changes)
                            + ". Undo it, or add --accept-changes to go on with both, --fresh to move the old results aside, or --out for another directory.");
        }
        return next;
    }

    /** A result that a leader saved counts too, since the launch would adopt it. */
    private boolean holdsResults(SweepState sweepState) {
        return sweepState.best() != null
                || sweepState.trials().stream()
                        .filter(trial -> trial.state() != TrialState.PRUNED)
                        .anyMatch(trial -> SavedResultFile.of(trial, directory).isPresent());
    }

    /** The ledger keeps the warm start's results, so a resume needs the files only if the list of them has changed. */
    public boolean readsWarmStart() {
        return stored.state()
                .definition()
                .filter(earlier -> earlier.sweep()
                        .path("warm_start")
                        .equals(sweep.document().path("warm_start")))
                .isEmpty();
    }

    /** The warm start's results, or null where the ledger has them. */
    @Nullable
    List<WarmStartResult> newEvidence() {
        if (!readsWarmStart()) {
            return null;
        }
        return sweep.warmStart().stream()
                .flatMap(file -> WarmStart.read(file, sweep.parameters()).stream())
                .toList();
    }
}
