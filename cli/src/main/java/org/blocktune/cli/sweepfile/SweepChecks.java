package org.blocktune.cli.sweepfile;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.WarmStartResult;
import org.jspecify.annotations.Nullable;

/** The checks of a valid sweep file that only a launch needs, such as that the files which it names exist. */
public final class SweepChecks {
    private final RootSection file;

    SweepChecks(RootSection file) {
        this.file = file;
    }

    /** Checks what a new sweep needs: first points that fit, and an objective that can run. */
    public void checkRunnable(boolean isNew) {
        checkFirst();
        checkNoSecrets();
        checkObjective(isNew);
    }

    /** Refuses a parameter or a constant that looks like a secret, since it would be stored. */
    public void checkNoSecrets() {
        runRedacted(file.space::checkNoSecrets);
    }

    /** Refuses a point of {@code first} that does not fit. A sweep that goes on only warns: its space may have changed. */
    public void checkFirst() {
        if (!file.invalidFirstPoints.isEmpty()) {
            throw file.invalidFirstPoints.get(0);
        }
    }

    /** Checks that there is an objective that can run as it is meant to. {@code isNew} if no trial has started. */
    public void checkObjective(boolean isNew) {
        file.root.require("objective", ObjectiveSection.EXAMPLE);
        SearchSections.checkGridSize(file.root, file.sweep);
        runRedacted(() -> Objects.requireNonNull(file.objective)
                .checkRunnable(file.space.names(), file.sweep.search().plan(), isNew));
    }

    /** Reads the results in the files of {@code warm_start}, and tells {@code notes} how many are used. {@code isNew} if no trial has started. */
    public List<WarmStartResult> warmStart(boolean isNew, Consumer<String> notes) {
        return file.warmStart.read(file.sweep, isNew, notes);
    }

    /** The same, or null where the results that {@code stored} keeps are those that the files would give. The files are then not needed. */
    public @Nullable List<WarmStartResult> warmStartAfter(SweepState stored, Consumer<String> notes) {
        Sweep sweep = file.sweep;
        boolean same = stored.settings()
                .filter(last -> last.document()
                                .path("warm_start")
                                .equals(sweep.document().path("warm_start"))
                        && last.metric().equals(sweep.metric())
                        && last.goal() == sweep.goal()
                        && last.criteria().metrics().equals(sweep.criteria().metrics()))
                .isPresent();
        return same ? null : warmStart(stored.trials().isEmpty(), notes);
    }

    /** What is allowed but looks like a mistake, each in a sentence or two. */
    public List<String> warnings() {
        List<String> all = new ArrayList<>(file.warnings);
        file.invalidFirstPoints.forEach(invalid -> all.add(invalid.getMessage() + " This point is left out."));
        SearchSections.partOfGrid(file.sweep).ifPresent(all::add);
        if (file.objective != null) {
            all.addAll(file.objective.warnings(file.space.names()));
        }
        return all.stream().map(file.secrets.redactor()::redact).toList();
    }

    private void runRedacted(Runnable check) {
        try {
            check.run();
        } catch (BadInputException e) {
            throw file.secrets.redactor().redact(e);
        }
    }
}
