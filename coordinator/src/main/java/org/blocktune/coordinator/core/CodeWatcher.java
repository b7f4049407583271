package org.blocktune.coordinator.core;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.blocktune.coordinator.scheduler.StepContext;
import org.blocktune.model.state.Event;
import org.blocktune.model.sweep.CodeFiles;
import org.blocktune.model.sweep.CodeVersions;
import org.jspecify.annotations.Nullable;

/**
 * Follows the code's files through a launch, and tells the user's edits from files that the trials write themselves, such as a generated module. A file is taken for written if it appears during the launch's first trials with no other change, if it changes during each of three rounds of trials at the launch's start, or if it goes back three times to contents that it has had.
 */
final class CodeWatcher {
    /** A repeat of a point may leave such a file as it is, so its next change can come a few results later. */
    private static final int SLACK = 2;

    private static final int CHANGES = 3;

    private final StepContext context;
    private final int resultsAtLaunch;
    /** By file that has changed in every round so far, the numbers of results at which that was seen. */
    private final Map<String, NavigableSet<Integer>> changes = new HashMap<>();

    private final Map<String, Integer> returns = new HashMap<>();
    /** Every state of the files that this launch has seen, less the files that trials write. */
    private final Set<CodeFiles> seen = new LinkedHashSet<>();

    private @Nullable CodeFiles latest;
    private int resultsAtLatest;
    /** The versions that were last found to fit {@code latest}, which saves hashing it for each trial. */
    private @Nullable CodeVersions upToDate;

    CodeWatcher(StepContext context) {
        this.context = context;
        resultsAtLaunch = context.state().finished();
    }

    /** Says whether results that did not count do so now. */
    boolean see(CodeFiles all, int blocks) {
        CodeVersions code = context.state().code();
        CodeFiles files = all.without(code.written());
        CodeFiles before = latest;
        int results = context.state().finished() - resultsAtLaunch;
        Set<String> written = new TreeSet<>();
        if (before != null && !before.equals(files)) {
            files.digests().forEach((name, digest) -> {
                if (!digest.equals(before.digests().get(name))
                        && !name.equals(files.mainScript())
                        && isWritten(name, before, files, results, blocks)) {
                    written.add(name);
                }
            });
        }
        upToDate = files.equals(before) ? upToDate : null;
        latest = files;
        resultsAtLatest = results;
        seen.add(files);

        if (!written.isEmpty()) {
            context.journal(new Event.CodeChanged(context.now(), code.ignoring(written, seen)));
            context.warn(
                    "the trials seem to write " + String.join(" and ", written)
                            + ", so a change there is no longer taken for an edit of the code. Trials that run at once share that file: write it in {trial_dir}.");
            latest = files.without(written);
        }
        return !written.isEmpty();
    }

    /** The versions that a trial which started now would have. An edit counts only from the first trial that starts after it. */
    CodeVersions forNextTrial() {
        CodeVersions code = context.state().code();
        if (latest == null || code.equals(upToDate)) {
            return code;
        }
        upToDate = code.seeing(latest);
        return upToDate;
    }

    private boolean isWritten(String name, CodeFiles before, CodeFiles now, int results, int blocks) {
        if (!before.digests().containsKey(name)) {
            return seen.size() == 1
                    && resultsAtLatest <= blocks + SLACK
                    && now.digests().entrySet().containsAll(before.digests().entrySet());
        }
        NavigableSet<Integer> at = changes.computeIfAbsent(name, key -> new TreeSet<>());
        if (resultsAtLatest <= (at.isEmpty() ? 0 : at.last()) + blocks + SLACK) {
            at.add(results);
        }
        String digest = now.digests().get(name);
        boolean returned = seen.stream()
                .anyMatch(old -> Objects.equals(digest, old.digests().get(name)));
        return at.size() >= CHANGES || (returned && returns.merge(name, 1, Integer::sum) >= CHANGES);
    }
}
