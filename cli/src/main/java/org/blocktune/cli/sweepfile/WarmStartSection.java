package org.blocktune.cli.sweepfile;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.sweep.AddedParameters;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;
import org.blocktune.report.format.Formats;
import org.blocktune.storage.WarmStart;
import org.jspecify.annotations.Nullable;

/** Reads {@code warm_start}, and the results in its files. */
final class WarmStartSection {
    private static final String EXAMPLE = "{file: old.json, metric: loss}";

    /** @param metric the file's metric that the user has said stands for this sweep's */
    private record Entry(
            KeyedNode node, Path file, @Nullable String metric) {}

    private final List<Entry> entries = new ArrayList<>();

    WarmStartSection(Section root, Path folder) {
        List<Object> canonical = new ArrayList<>();
        for (KeyedNode item : root.find("warm_start").map(KeyedNode::items).orElse(List.of())) {
            Section map = item.node() instanceof YamlNode.Mapping
                    ? new Section(item, EXAMPLE).allow(List.of("file", "metric"))
                    : null;
            String written = map == null ? item.name() : map.required("file", KeyedNode::name, "old.json");
            entries.add(new Entry(
                    item,
                    item.locateErrors(() -> folder.resolve(HomeFolder.expand(written))),
                    map == null ? null : map.optional("metric", KeyedNode::name)));
            canonical.add(map == null ? written : map.canonical());
        }
        if (!canonical.isEmpty()) {
            root.keep("warm_start", canonical);
        }
    }

    /**
     * The results in the files, with a sentence for {@code notes} on how many of each file's the search can use.
     *
     * @param isNew whether the sweep has no trial yet, and so is refused if it can use none
     */
    List<WarmStartResult> read(Sweep sweep, boolean isNew, Consumer<String> notes) {
        List<WarmStartResult> all = new ArrayList<>();
        List<BadInputException> unused = new ArrayList<>();
        for (Entry entry : entries) {
            if (!Files.exists(entry.file())) {
                throw ObjectiveSection.missing(entry.node(), entry.file());
            }
            List<WarmStartResult> results = entry
                    .node()
                    .locateErrors(() -> WarmStart.read(
                            entry.file(),
                            sweep.parameters(),
                            sweep.metric(),
                            sweep.goal(),
                            entry.metric(),
                            sweep.criteria().metrics()))
                    .stream()
                    .map(result -> new WarmStartResult(
                            AddedParameters.fill(
                                    sweep.space(),
                                    result.params(),
                                    sweep.space().defaults()),
                            result.value(),
                            result.metrics()))
                    .toList();
            Predicate<Point> isNear = Optimizers.canLearnFrom(sweep.space());
            List<WarmStartResult> used = results.stream()
                    .filter(result -> isNear.test(result.point()))
                    .toList();
            all.addAll(results); // A later launch may widen the space.
            notes.accept("Warm start: " + describeUse(sweep, entry.file(), used.size(), results.size()));
            if (used.isEmpty()) {
                unused.add(
                        entry.node()
                                .problem(
                                        results.isEmpty()
                                                ? entry.file()
                                                        + " has no complete trial with a value. Remove it from warm_start."
                                                : "none of the " + Formats.count(results.size(), "result") + " in "
                                                        + entry.file() + " can be used: all lie outside the space, as "
                                                        + Formats.params(
                                                                results.get(0).params())
                                                        + " does. Check the ranges and, for a file with only `tell`, that the space lists the parameters in the order of its columns. Or remove the file from warm_start."));
            }
        }
        if (isNew && !entries.isEmpty() && unused.size() == entries.size()) {
            throw unused.get(0);
        }
        return all;
    }

    private static String describeUse(Sweep sweep, Path file, int used, int all) {
        String type = sweep.search().type();
        if (!List.of("bayesian", "genetic").contains(type)) {
            return file + " is not used, since " + type + " search chooses its points whatever the results.";
        }
        String are = used == 1 ? " is used" : " are used";
        return used == all
                ? Formats.count(used, "result") + " in " + file + are + "."
                : used + " of the " + Formats.count(all, "result") + " in " + file + are + "; " + (all - used)
                        + (all - used == 1 ? " lies" : " lie") + " too far outside the space.";
    }
}
