package org.blocktune.worker.output;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.worker.output.ReadingMark.Title;

/**
 * Finds the lines to leave out, so that the outputs of a trial's attempts read as that of one undisturbed run: what a
 * later attempt printed again, a line that was cut short, and what a command printed only because it was stopped or
 * resumed. Lines are counted through all the attempts.
 */
final class AttemptJoiner {
    private static final int KEEP_ALL = Integer.MAX_VALUE;

    /** An attempt's output. {@code end} is one past its last line, and {@code title} is as of that line. */
    private record Section(int start, int end, List<ReadingMark> marks, Title title, boolean endsInMidLine) {}

    private final Restarts restarts;
    private final boolean hasFiles;
    private final List<ReadingMark> kept = new ArrayList<>();
    private final BitSet leftOut = new BitSet();
    private final BitSet cutShort = new BitSet();
    private Title title = Title.NONE;

    private AttemptJoiner(Restarts restarts, boolean hasFiles) {
        this.restarts = restarts;
        this.hasFiles = hasFiles;
    }

    static BitSet linesToLeaveOut(List<OutputOutline> attempts, Restarts restarts, EarlierOutput earlier) {
        List<Section> sections = new ArrayList<>();
        int start = 0;
        for (OutputOutline outline : attempts) {
            int offset = start;
            start += outline.lines();
            List<ReadingMark> marks = outline.marks().stream()
                    .map(mark -> mark.moved(offset, Title.NONE))
                    .toList();
            Section whole = new Section(offset, start, marks, outline.title(), outline.endsInMidLine());
            sections.addAll(
                    sections.isEmpty() && earlier.firstHoldsSeveral() ? splitWhereStepsGoBack(whole) : List.of(whole));
        }
        AttemptJoiner joiner = new AttemptJoiner(restarts, earlier.hasFiles());
        for (int i = 0; i < sections.size(); i++) {
            List<Section> rest = sections.subList(i, sections.size());
            joiner.append(sections.get(i), () -> {
                AttemptJoiner later = new AttemptJoiner(restarts, earlier.hasFiles());
                rest.forEach(section -> later.append(section, section::marks));
                return later.kept;
            });
        }
        return joiner.leftOut;
    }

    /** Each such place may be an attempt's start. Where it is that of a fold or a phase, joining keeps both sides. */
    private static List<Section> splitWhereStepsGoBack(Section whole) {
        List<Section> sections = new ArrayList<>();
        List<ReadingMark> marks = new ArrayList<>();
        Map<ValueSource, ReadingMark> latest = new HashMap<>();
        int start = whole.start();
        for (ReadingMark mark : whole.marks()) {
            ReadingMark before = latest.get(mark.source());
            if (before != null && before.sameCurve(mark) && mark.comparePosition(before) < 0) {
                sections.add(new Section(start, mark.line(), marks, before.title(), false));
                start = mark.line();
                marks = new ArrayList<>();
                latest.clear();
            }
            marks.add(mark);
            if (mark.hasPosition()) {
                latest.put(mark.source(), mark);
            }
        }
        sections.add(new Section(start, whole.end(), marks, whole.title(), whole.endsInMidLine()));
        return sections;
    }

    /** {@code future} gives the marks of this attempt joined with those of all later ones. */
    private void append(Section next, Supplier<List<ReadingMark>> future) {
        List<ReadingMark> marks = new ArrayList<>(next.marks());
        if (!kept.isEmpty()) {
            leaveOutOpening(marks);
        }
        if (!marks.isEmpty()) {
            leftOut.or(cutShort);
            kept.removeIf(mark -> cutShort.get(mark.line()));
            cutShort.clear();
            int cut = kept.isEmpty() ? KEEP_ALL : firstSupersededLine(marks, future);
            if (cut < next.start()) {
                leftOut.set(cut, next.start());
                ReadingMark atCut = kept.stream()
                        .filter(mark -> mark.line() >= cut)
                        .findFirst()
                        .orElse(last(kept));
                title = cut == 0 ? Title.NONE : atCut.title();
                kept.removeIf(mark -> mark.line() >= cut);
            }
        }
        marks.forEach(mark -> kept.add(mark.moved(0, title)));
        title = next.title().orElse(title);
        if (next.endsInMidLine()) {
            cutShort.set(next.end() - 1);
        }
    }

    /**
     * Leaves out the values that come before the first step: the checkpoint's own, or an evaluation before training.
     */
    private void leaveOutOpening(List<ReadingMark> marks) {
        int firstStep =
                (int) kept.stream().takeWhile(mark -> !mark.hasPosition()).count();
        List<ReadingMark> training = kept.subList(firstStep, kept.size());
        while (!marks.isEmpty()) {
            ReadingMark mark = marks.get(0);
            boolean inOpening = kept.subList(0, firstStep).stream().anyMatch(mark::sameStatement);
            boolean beforeTraining = inOpening && !training.isEmpty() && !mark.hasPosition();
            if (training.stream().anyMatch(mark::sameStatement)
                    || !(beforeTraining || (mark.aboutResuming() && !inOpening))) {
                return;
            }
            leftOut.set(marks.remove(0).line());
        }
    }

    private int firstSupersededLine(List<ReadingMark> marks, Supplier<List<ReadingMark>> future) {
        ReadingMark first =
                marks.stream().filter(ReadingMark::hasPosition).findFirst().orElse(null);
        if (kept.stream().noneMatch(ReadingMark::hasPosition)) {
            return repeatedFoldWithoutSteps(marks.get(0));
        }
        int cut = repeatedSummary(
                marks.get(0),
                marks.stream()
                        .allMatch(mark -> !mark.hasPosition() || mark.source().bar()));
        if (first == null) {
            return cut;
        }
        List<List<ReadingMark>> passes = passes(kept, first);
        if (passes.isEmpty()) {
            return cut;
        }
        int pass = passOf(first, passes, marks, future);
        if (pass == passes.size()) {
            return cut;
        }
        if (pass == 0 && first.comparePosition(passes.get(0).get(0)) <= 0 && !hasFiles && !isMidStep(first, passes)) {
            return 0;
        }
        List<ReadingMark> own = passes.get(pass);
        boolean atLastStep = pass == passes.size() - 1 && first.comparePosition(last(own)) == 0;
        if (atLastStep) {
            cut = Math.min(cut, last(kept).line() + 1); // What follows may be the heading of a later step.
            if (first.source().bar()) {
                return Math.min(cut, printedAgain(first, marks));
            }
        }
        for (ReadingMark mark : own) {
            int order = mark.comparePosition(first);
            if (order > 0 || (order == 0 && mark.sameStatement(first))) {
                return Math.min(cut, mark.line());
            }
        }
        return Math.min(
                cut, pass + 1 < passes.size() ? passes.get(pass + 1).get(0).line() : partingValue(first));
    }

    /** A bar may be drawn once more for a step that is over. Of that step's lines, only those that come again go. */
    private int printedAgain(ReadingMark bar, List<ReadingMark> marks) {
        List<ReadingMark> again = marks.stream()
                .takeWhile(mark -> mark.comparePosition(bar) == 0)
                .filter(mark -> !mark.source().bar())
                .toList();
        int line = KEEP_ALL;
        for (int i = kept.size() - 1; i >= 0 && kept.get(i).samePosition(last(kept)); i--) {
            line = again.stream().anyMatch(kept.get(i)::sameStatement)
                    ? kept.get(i).line()
                    : line;
        }
        return line;
    }

    /** Whether the mark only adds another statement's value to the one step that there is. */
    private static boolean isMidStep(ReadingMark first, List<List<ReadingMark>> passes) {
        return passes.get(0).stream().allMatch(mark -> mark.comparePosition(first) == 0 && !mark.sameStatement(first));
    }

    /** The index of the pass that the new attempt goes on in; the number of passes if it begins a new one. */
    private int passOf(
            ReadingMark first,
            List<List<ReadingMark>> passes,
            List<ReadingMark> marks,
            Supplier<List<ReadingMark>> future) {
        int last = passes.size() - 1;
        int fold = first.title().fold();
        boolean byFold = fold >= 0 && last(passes.get(last)).title().fold() >= 0;
        boolean fromStart = first.comparePosition(passes.get(last).get(0)) <= 0;
        List<Integer> candidates = IntStream.rangeClosed(0, last)
                .map(i -> fromStart && !hasFiles ? i : last - i)
                .filter(i -> byFold ? last(passes.get(i)).title().fold() == fold : fromStart || i >= last - 1)
                .boxed()
                .toList();
        for (int candidate : candidates) {
            if (repeatsValues(passes.subList(candidate, last + 1), first, marks)) {
                return candidate;
            }
        }
        if (byFold) {
            return candidates.isEmpty() ? last + 1 : candidates.get(0);
        }
        if (fromStart) {
            return passStartedAgain(first, passes, future);
        }
        // Steps that skip some of those in the pass before go on from a checkpoint of that pass.
        ReadingMark end = last(passes.get(last));
        boolean skips = last > 0
                && passes.get(last - 1).stream()
                        .anyMatch(mark -> mark.comparePosition(end) > 0 && mark.comparePosition(first) < 0);
        return skips ? last - 1 : last;
    }

    /** For an attempt that begins at the first step with new values: it starts over, or starts a fold or a phase. */
    private int passStartedAgain(
            ReadingMark first, List<List<ReadingMark>> passes, Supplier<List<ReadingMark>> future) {
        int last = passes.size() - 1;
        ReadingMark end = last(passes.get(last));
        Title named = first.title().orElse(title);
        if (!hasFiles
                && first.title().phase().equals(passes.get(0).get(0).title().phase())) {
            return 0;
        }
        if (!named.equals(end.title())) {
            return (int) passes.stream()
                    .takeWhile(pass -> !last(pass).title().equals(named))
                    .count();
        }
        if (!named.equals(passes.get(0).get(0).title())) {
            return last;
        }
        if (last > 0) {
            return restarts == Restarts.LAST || end.comparePosition(last(passes.get(last - 1))) >= 0 ? last + 1 : last;
        }
        // Whether the only pass was finished shows in how far the next one goes.
        List<List<ReadingMark>> later = passes(future.get(), first);
        int further = later.isEmpty() ? 0 : last(later.get(0)).comparePosition(end);
        boolean finished = switch (restarts) {
            case AUTO -> later.size() > 1 && further == 0;
            case MEAN -> further <= 0;
            case LAST -> later.size() == 1 || further <= 0;
        };
        return finished ? 1 : 0;
    }

    /** Whether the new marks have the values of the old ones from the same position on, as far as both go. */
    private static boolean repeatsValues(List<List<ReadingMark>> passes, ReadingMark first, List<ReadingMark> marks) {
        List<ReadingMark> old = passes.stream()
                .flatMap(List::stream)
                .filter(first::sameStatement)
                .toList();
        List<ReadingMark> again = marks.stream()
                .filter(mark -> first.sameCurve(mark) && first.sameStatement(mark))
                .toList();
        int from = (int)
                old.stream().takeWhile(mark -> mark.comparePosition(first) != 0).count();
        return from < old.size()
                && old.get(from).line() <= last(passes.get(0)).line()
                && IntStream.range(0, Math.min(old.size() - from, again.size()))
                        .allMatch(i -> old.get(from + i).value() == again.get(i).value());
    }

    /** The line of a value after the last step that the new attempt begins by printing again. */
    private int repeatedSummary(ReadingMark first, boolean noStepFollows) {
        return afterLastStep().stream()
                .filter(mark -> first.bare()
                        && mark.sameStatement(first)
                        && (mark.value() == first.value() || (noStepFollows && isOnlyOne(mark))))
                .filter(mark -> !first.hasPosition() || first.comparePosition(mark) == 0)
                .mapToInt(ReadingMark::line)
                .findFirst()
                .orElse(KEEP_ALL);
    }

    /** The line of a summary in the middle of a pass, which a command printed because it was being stopped. */
    private int partingValue(ReadingMark first) {
        // Under the first heading, every statement has printed only once.
        boolean severalSteps =
                !(first.bare() || first.source().bar()) || !kept.get(0).samePosition(last(kept));
        return afterLastStep().stream()
                .filter(mark -> severalSteps && isOnlyOne(mark) && !mark.sameStatement(first))
                .filter(mark -> mark.source().rank() <= first.source().rank()
                        || !mark.source().split().isHeldOut())
                .mapToInt(ReadingMark::line)
                .findFirst()
                .orElse(KEEP_ALL);
    }

    /** Values with no step cannot be told from new ones, unless they are of a fold that was over, or sum one up. */
    private int repeatedFoldWithoutSteps(ReadingMark first) {
        int fold = first.title().fold();
        return kept.stream()
                .filter(mark -> fold >= 0
                        && mark.title().fold() == fold
                        && (last(kept).title().fold() != fold || (first.namesFold() && mark.sameStatement(first))))
                .mapToInt(ReadingMark::line)
                .findFirst()
                .orElse(KEEP_ALL);
    }

    private List<ReadingMark> afterLastStep() {
        int from = kept.size();
        for (; from > 0; from--) {
            ReadingMark mark = kept.get(from - 1);
            if (mark.hasPosition() && !((mark.bare() || mark.source().bar()) && mark.samePosition(last(kept)))) {
                break;
            }
        }
        return kept.subList(from, kept.size()).stream()
                .filter(mark -> !mark.source().bar())
                .toList();
    }

    private boolean isOnlyOne(ReadingMark mark) {
        return kept.stream().filter(mark::sameStatement).count() == 1;
    }

    /** The marks on the curve of {@code sample}, split wherever the steps go back or the fold changes. */
    private static List<List<ReadingMark>> passes(List<ReadingMark> marks, ReadingMark sample) {
        List<List<ReadingMark>> passes = new ArrayList<>();
        ReadingMark before = null;
        for (ReadingMark mark : marks) {
            if (mark.sameCurve(sample)) {
                if (before == null
                        || mark.comparePosition(before) < 0
                        || mark.title().fold() != before.title().fold()) {
                    passes.add(new ArrayList<>());
                }
                last(passes).add(mark);
                before = mark;
            }
        }
        return passes;
    }

    private static <T> T last(List<T> list) {
        return list.get(list.size() - 1);
    }
}
