package org.blocktune.report.page;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.model.sweep.Ranking;
import org.blocktune.report.format.Formats;

/**
 * The hypervolume over running time, as the page draws it.
 *
 * @param note how the reference point was chosen, or why there is no curve
 * @param steps each is a running time, the volume from then on, and the id of the trial that raised it
 */
record HypervolumeChart(String note, List<List<Number>> steps) {
    static HypervolumeChart of(Ranking ranking, List<ObjectiveAxis> objectives, List<RankedResult> results) {
        List<RankedResult> feasible = results.stream()
                .filter(result -> ranking.canWin(result.trial()))
                .sorted(Comparator.comparingDouble(RankedResult::ended))
                .toList();
        String noun = ranking.criteria().constraints().isEmpty() ? "results" : "feasible results";
        return HypervolumeCurve.of(feasible.stream()
                        .map(each -> ranking.losses(each.trial()))
                        .toList())
                .map(curve -> new HypervolumeChart(
                        note(curve, objectives, noun),
                        curve.gains().stream()
                                .map(gain -> step(feasible.get(gain.index()), gain.volume()))
                                .toList()))
                .orElseGet(() -> new HypervolumeChart(
                        "Too few %s to measure: it takes %d, and this sweep has %d."
                                .formatted(noun, HypervolumeCurve.RESULTS_NEEDED, feasible.size()),
                        List.of()));
    }

    private static List<Number> step(RankedResult result, double volume) {
        return List.of(result.ended(), volume, result.trial().id());
    }

    private static String note(HypervolumeCurve curve, List<ObjectiveAxis> objectives, String noun) {
        // A loss is the value or its negative, so the loss of a loss is the value.
        String reference = IntStream.range(0, objectives.size())
                .mapToObj(j -> objectives.get(j).name() + " = "
                        + Formats.number(
                                objectives.get(j).goal().loss(curve.reference().get(j)) + 0.0, 4))
                .collect(Collectors.joining(", "));
        return "The reference point is just past the value that 90% of the " + noun + " reach in each objective: "
                + reference + ". 100% would be one trial with the best value of each."
                + (curve.exact() ? "" : " The front is large, so this is an estimate.");
    }
}
