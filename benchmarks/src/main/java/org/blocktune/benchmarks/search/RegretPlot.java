package org.blocktune.benchmarks.search;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Regret against trials, a panel for each problem. A few lines of SVG need neither a browser nor a chart library. */
final class RegretPlot {
    private static final List<String> COLOURS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#666666", "#56b4e9");
    private static final int COLUMNS = 2;
    private static final int PANEL_WIDTH = 400;
    private static final int PANEL_HEIGHT = 250;
    private static final int WIDTH = 320;
    private static final int HEIGHT = 180;
    private static final int LEGEND = 30;

    private final StringBuilder svg = new StringBuilder();
    private final Regrets regrets;
    private final List<String> optimizers;

    private RegretPlot(Regrets regrets, List<String> optimizers) {
        this.regrets = regrets;
        this.optimizers = optimizers;
    }

    /** Plots each optimizer whose regret is known at every milestone. */
    static String svg(Regrets regrets, List<Problem> problems) {
        List<String> optimizers = regrets.optimizers(problems).stream()
                .filter(optimizer -> problems.stream()
                        .flatMap(problem -> regrets.of(optimizer, problem).values().stream())
                        .allMatch(curve -> curve.length == SimulatedSearch.MILESTONES))
                .sorted()
                .toList();
        return new RegretPlot(regrets, optimizers).draw(problems);
    }

    private String draw(List<Problem> problems) {
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
                COLUMNS * PANEL_WIDTH, LEGEND + (problems.size() + COLUMNS - 1) / COLUMNS * PANEL_HEIGHT);
        add("<title>Regret against trials</title><rect width='100%%' height='100%%' fill='white'/>");
        for (int i = 0; i < optimizers.size(); i++) {
            add(
                    "<path d='M%d 16h20' %s/><text x='%d' y='20'>%s</text>",
                    55 + 120 * i, stroke(i), 80 + 120 * i, optimizers.get(i));
        }
        for (int i = 0; i < problems.size(); i++) {
            add(
                    "<g transform='translate(%d %d)'>",
                    55 + i % COLUMNS * PANEL_WIDTH, LEGEND + 30 + i / COLUMNS * PANEL_HEIGHT);
            panel(problems.get(i));
            add("</g>");
        }
        add("</svg>");
        return svg.toString();
    }

    private void panel(Problem problem) {
        List<double[]> curves = optimizers.stream()
                .map(optimizer -> IntStream.range(0, SimulatedSearch.MILESTONES)
                        .mapToDouble(milestone -> Math.log10(
                                regrets.meanRegret(optimizer, problem, SimulatedSearch.MILESTONES - 1 - milestone)))
                        .toArray())
                .toList();
        DoubleSummaryStatistics range = curves.stream()
                .flatMapToDouble(Arrays::stream)
                .filter(Double::isFinite)
                .summaryStatistics();
        int low = (int) Math.floor(range.getMin() + 1e-9);
        int high = Math.max(low + 1, (int) Math.ceil(range.getMax()));
        DoubleUnaryOperator y = log -> HEIGHT * (high - log) / (high - low);
        add("<text y='-10' font-weight='bold'>%s: regret</text>", problem.name());
        for (int power = low; power <= high; power++) {
            add(
                    "<path d='M0 %1$.1fh%2$d' stroke='#ddd'/><text x='-6' y='%1$.1f' dy='4' text-anchor='end'>%3$s</text>",
                    y.applyAsDouble(power), WIDTH, Regrets.figure(Math.pow(10, power), 1));
        }
        for (int fifth = 0; fifth <= 5; fifth++) {
            add(
                    "<text x='%d' y='%d' text-anchor='middle'>%d%s</text>",
                    WIDTH * fifth / 5, HEIGHT + 18, problem.trials() * fifth / 5, fifth == 5 ? " trials" : "");
        }
        for (int i = 0; i < curves.size(); i++) {
            StringBuilder points = new StringBuilder();
            for (int milestone = 0; milestone < SimulatedSearch.MILESTONES; milestone++) {
                if (Double.isFinite(curves.get(i)[milestone])) {
                    points.append(String.format(
                            Locale.ROOT,
                            "%d,%.1f ",
                            WIDTH * (milestone + 1) / SimulatedSearch.MILESTONES,
                            y.applyAsDouble(curves.get(i)[milestone])));
                }
            }
            add("<polyline points='%s' fill='none' %s/>", points, stroke(i));
        }
    }

    /** Peers are dashed, so that the plot reads without colour too. */
    private String stroke(int i) {
        String dashes = Searcher.OURS.contains(optimizers.get(i)) ? "" : " stroke-dasharray='" + (2 * i + 1) + " 3'";
        return "stroke='" + COLOURS.get(i % COLOURS.size()) + "' stroke-width='2'" + dashes;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
