package org.blocktune.benchmarks.soak;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;

/** Holds a finished sweep's trials against its ledger. Entries are named by their positions there. */
final class Audit {
    private final List<Entry> ledger;
    private final List<String> violations = new ArrayList<>();
    private final Set<Integer> spentHits = new HashSet<>();

    private Audit(List<Entry> ledger) {
        this.ledger = ledger;
    }

    static List<String> violations(List<TrialRecord> trials, List<Entry> ledger, int budget) {
        Audit audit = new Audit(ledger);
        List<Integer> ids = trials.stream().map(TrialRecord::id).toList();
        audit.require(
                ids.equals(IntStream.range(0, budget).boxed().toList()),
                "the budget is " + budget + ", and the history has trials " + ids);
        trials.forEach(audit::checkResult);
        for (int at : audit.find(Entry.Kind.BEGAN, entry -> true)) {
            Entry began = ledger.get(at);
            trials.stream()
                    .filter(trial -> trial.id() == began.trial() && trial.attempts() >= began.attempt())
                    .findFirst()
                    .ifPresentOrElse(
                            trial -> audit.checkAttempt(at, trial),
                            () -> audit.violations.add("the history lacks " + began));
        }
        return audit.violations;
    }

    private void checkResult(TrialRecord trial) {
        Predicate<Entry> its = entry -> entry.trial() == trial.id();
        Double value = trial.value();
        if (trial.state() == TrialState.COMPLETE) {
            require(
                    !find(Entry.Kind.ENDED, its.and(entry -> value != null && entry.number() == value))
                            .isEmpty(),
                    "trial " + trial.id() + " has the value " + value + ", which none of its attempts gave");
        } else {
            // Nothing can tell a trial whose rank was killed three times from one that kills its rank.
            require(
                    trial.state() == TrialState.FAILED
                            && trial.attempts() >= 3
                            && String.valueOf(trial.error()).startsWith("it took down a rank"),
                    "trial " + trial.id() + " is " + trial.state().word() + ": " + trial.error());
        }
        require(find(Entry.Kind.PRINTED, its).size() <= 1, "trial " + trial.id() + " was printed twice");
    }

    private void checkAttempt(int at, TrialRecord trial) {
        Entry began = ledger.get(at);
        String name = "attempt " + began.attempt() + " of trial " + trial.id();
        boolean last = began.attempt() == trial.attempts();
        require(
                find(Entry.Kind.BEGAN, entry -> entry.trial() == trial.id() && entry.attempt() == began.attempt())
                                .size()
                        == 1,
                name + " ran twice");
        long ordered = last
                ? trial.started()
                : trial.earlier().get(began.attempt() - 1).started();
        // An attempt that is frozen between its order and its first line writes that line when it wakes.
        boolean frozenInFlight = !last
                && find(Entry.Kind.WOKEN, entry -> entry.leader() == began.leader()).stream()
                        .anyMatch(woken -> woken < at && ledger.get(woken).number() * 1000 > ordered);
        require(
                frozenInFlight
                        || find(Entry.Kind.PRINTED, entry -> entry.trial() == trial.id()).stream()
                                .allMatch(printed -> printed > at),
                name + " began after the trial's result was printed");
        // A leader that wakes may save its result when the next attempt is already on its way.
        require(
                began.number() == 0 || began.number() * 1000 > ordered,
                name + " was ordered after the trial's result was saved");
        require(last || spendHit(at), name + " was in flight at no kill, yet the trial ran again");
    }

    /**
     * A hit excuses one attempt of its block: the one that it had then, or one sent to it before the loss was noticed,
     * which a frozen leader begins only when it is woken.
     */
    private boolean spendHit(int attempt) {
        Predicate<Entry> here = entry -> entry.leader() == ledger.get(attempt).leader();
        List<Integer> begun = find(Entry.Kind.BEGAN, here);
        for (int hit : find(Entry.Kind.HIT, here)) {
            int woken = find(Entry.Kind.WOKEN, here).stream()
                    .filter(at -> at > hit)
                    .findFirst()
                    .orElse(ledger.size());
            boolean inFlight =
                    begun.stream().noneMatch(at -> (attempt < at && at < hit) || (woken < at && at < attempt));
            if (inFlight && spentHits.add(hit)) {
                return true;
            }
        }
        return false;
    }

    private List<Integer> find(Entry.Kind kind, Predicate<Entry> test) {
        return IntStream.range(0, ledger.size())
                .filter(at -> ledger.get(at).kind() == kind && test.test(ledger.get(at)))
                .boxed()
                .toList();
    }

    private void require(boolean holds, String violation) {
        if (!holds) {
            violations.add(violation);
        }
    }
}
