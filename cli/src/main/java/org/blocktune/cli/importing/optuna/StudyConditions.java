package org.blocktune.cli.importing.optuna;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.PythonValues;
import org.blocktune.cli.importing.optuna.Distribution.Choices;
import org.blocktune.cli.importing.optuna.Distribution.Range;
import org.blocktune.cli.importing.optuna.Study.State;
import org.blocktune.cli.importing.optuna.Study.Trial;
import org.blocktune.cli.writing.YamlText;

/**
 * Infers {@code when} from which trials have a parameter. A condition must allow every trial that has it, and rule out
 * every complete trial that lacks it. Other trials may have ended before they asked for it, so their lack proves nothing.
 * In a live study it is tried first all the same: a branch may always fail or be pruned, and a wrong guess ends with the
 * first trial that contradicts it.
 */
final class StudyConditions {
    /** A condition lists its values, so a range with more is no parent. */
    private static final int MAX_PARENT_VALUES = 100;
    /** With fewer trials on either side, a condition may fit a parameter that was added or removed by chance alone. */
    private static final int MIN_TRIALS_AGAINST_AN_EDIT = 3;

    /**
     * @param untried the allowed values that no trial has had
     * @param excluded the trials that it rules out
     */
    private record Condition(String parent, List<Object> allowed, List<Object> untried, BitSet excluded) {}

    private final List<Trial> trials;
    private final Map<String, Distribution> distributions;
    private final ImportDraft draft;
    /** Like every set here, by index in {@link #trials}. */
    private final BitSet finished;

    /** The trials whose lack of a parameter is taken as a sign, if a condition explains it. */
    private final BitSet ended;

    private final Map<String, BitSet> having = new HashMap<>();

    StudyConditions(Study study, Map<String, Distribution> distributions, ImportDraft draft) {
        this.distributions = distributions;
        this.draft = draft;
        trials = study.trials;
        State reference = study.inState(State.COMPLETE).isEmpty() ? State.PRUNED : State.COMPLETE;
        finished = where(trial -> trial.state == reference && !trial.params.isEmpty());
        ended = study.isLive ? where(trial -> trial.state != State.RUNNING && !trial.params.isEmpty()) : finished;
        for (int i = 0; i < trials.size(); i++) {
            for (String name : trials.get(i).params.keySet()) {
                having(name).set(i);
            }
        }
    }

    /** Empty for a parameter that is always active. */
    Map<String, List<Object>> of(String name) {
        BitSet with = having(name);
        BitSet lacking = minus(ended, with);
        BitSet without = explain(name, with, lacking).isEmpty() ? minus(finished, with) : lacking;
        if (without.isEmpty()) {
            return Map.of();
        }
        boolean added = without.length() <= with.nextSetBit(0);
        boolean removed = with.length() <= without.nextSetBit(0);
        boolean fewTrials = Math.min(with.cardinality(), without.cardinality()) < MIN_TRIALS_AGAINST_AN_EDIT;
        List<Condition> found = explain(name, with, without);
        if (found.isEmpty()) {
            String count = without.cardinality() + " of the " + finished.cardinality() + " finished trials";
            draft.differs(
                    added
                            ? name + " first appears in trial " + trials.get(with.nextSetBit(0)).number
                                    + ". Give it a default to say what the earlier trials used."
                            : removed
                                    ? name + " last appears in trial " + trials.get(with.length() - 1).number
                                            + ". If the script no longer takes it, remove it from the space."
                                    : name + " is missing from " + count
                                            + ", by no rule that a 'when' can give. Here it" + " is always active.");
            return Map.of();
        }
        Map<String, List<Object>> when = new LinkedHashMap<>();
        for (Condition condition : found) {
            when.put(condition.parent(), condition.allowed());
            if (!condition.untried().isEmpty()) {
                draft.differs(
                        name + ": no finished trial shows whether it is active where " + condition.parent() + " is "
                                + ImportDraft.some(condition.untried().stream()
                                        .map(YamlText::value)
                                        .toList())
                                + ". Its 'when' takes it to be.");
            }
        }
        if (fewTrials) {
            draft.differs(name + ": its 'when' rests on " + with.cardinality() + " with it and " + without.cardinality()
                    + " without it of the trials, so check it against the script"
                    + (added || removed ? ". The parameter may instead have been added or removed." : "."));
        }
        return when;
    }

    /** One condition that explains it, or else two, or none. Conditions on fewer values fit less often by chance. */
    private List<Condition> explain(String name, BitSet with, BitSet without) {
        List<Condition> candidates = distributions.keySet().stream()
                // A parent is in more trials than its child, so conditions cannot go in a circle.
                .filter(parent ->
                        minus(with, having(parent)).isEmpty() && !having(parent).equals(with))
                .flatMap(parent -> condition(parent, with, without).stream())
                .sorted(Comparator.comparing((Condition condition) -> !isAskedFirst(condition.parent(), name, with))
                        .thenComparing(condition -> values(condition.parent()).size()))
                .toList();
        for (Condition condition : candidates) {
            if (condition.excluded().equals(without)) {
                return List.of(condition);
            }
        }
        for (int i = 0; i < candidates.size(); i++) {
            BitSet rest = minus(without, candidates.get(i).excluded());
            for (Condition second : candidates.subList(i + 1, candidates.size())) {
                if (isAskedFirst(second.parent(), name, with)
                        && minus(rest, second.excluded()).isEmpty()) {
                    return List.of(candidates.get(i), second);
                }
            }
        }
        return List.of();
    }

    private Optional<Condition> condition(String parent, BitSet with, BitSet without) {
        List<Object> all = values(parent);
        Set<Object> on = valuesIn(parent, with);
        Set<Object> off = valuesIn(parent, without);
        off.removeAll(on);
        if (all.stream().noneMatch(on::contains) || off.isEmpty()) {
            return Optional.empty();
        }
        List<Object> allowed = distributions.get(parent) instanceof Choices
                ? all.stream().filter(value -> !off.contains(value)).toList()
                : interval(all, on, off);
        if (allowed.isEmpty()) {
            return Optional.empty();
        }
        BitSet excluded = new BitSet();
        without.stream()
                .filter(i ->
                        !having(parent).get(i) || off.contains(trials.get(i).valueOf(parent)))
                .forEach(excluded::set);
        // Above two layers that have a second layer, so do all others.
        int lowest = all.indexOf(all.stream().filter(on::contains).findFirst().orElseThrow());
        boolean toTheTop = allowed.get(allowed.size() - 1).equals(all.get(all.size() - 1));
        List<Object> untried = allowed.stream()
                .filter(value -> !on.contains(value))
                .filter(value ->
                        distributions.get(parent) instanceof Choices || !toTheTop || all.indexOf(value) < lowest)
                .toList();
        return Optional.of(new Condition(parent, allowed, untried, excluded));
    }

    /**
     * Code compares a number with a threshold, or with one value. So the allowed values are those between the nearest
     * ones that turn the parameter off; none if such a value lies among those that turn it on.
     */
    private static List<Object> interval(List<Object> all, Set<Object> on, Set<Object> off) {
        List<Object> run = new ArrayList<>();
        for (Object value : all) {
            if (!off.contains(value)) {
                run.add(value);
            } else if (run.stream().anyMatch(on::contains)) {
                break;
            } else {
                run.clear();
            }
        }
        boolean holdsAll = all.stream().filter(on::contains).allMatch(run::contains);
        boolean reachesAnEnd = run.contains(all.get(0)) || run.contains(all.get(all.size() - 1));
        return holdsAll && (reachesAnEnd || on.size() == 1) ? run : List.of();
    }

    /** All of a parameter's values, in order; none if it cannot be a parent. */
    private List<Object> values(String name) {
        Distribution distribution = distributions.get(name);
        if (distribution instanceof Choices choices) {
            return PythonValues.distinct(choices.values());
        }
        if (!(distribution instanceof Range range)
                || !range.whole()
                || range.step() < 1
                || (range.high() - range.low()) / range.step() >= MAX_PARENT_VALUES) {
            return List.of();
        }
        return IntStream.rangeClosed(0, (int) ((range.high() - range.low()) / range.step()))
                .mapToObj(index -> range.value(range.low() + index * range.step()))
                .toList();
    }

    private boolean isAskedFirst(String parent, String child, BitSet with) {
        List<String> order = List.copyOf(trials.get(with.nextSetBit(0)).params.keySet());
        return order.indexOf(parent) < order.indexOf(child);
    }

    private Set<Object> valuesIn(String name, BitSet some) {
        Set<Object> values = new HashSet<>();
        some.stream()
                .filter(having(name)::get)
                .forEach(i -> values.add(trials.get(i).valueOf(name)));
        return values;
    }

    private BitSet having(String name) {
        return having.computeIfAbsent(name, first -> new BitSet());
    }

    private BitSet where(Predicate<Trial> test) {
        BitSet set = new BitSet();
        IntStream.range(0, trials.size()).filter(i -> test.test(trials.get(i))).forEach(set::set);
        return set;
    }

    private static BitSet minus(BitSet from, BitSet taken) {
        BitSet rest = (BitSet) from.clone();
        rest.andNot(taken);
        return rest;
    }
}
