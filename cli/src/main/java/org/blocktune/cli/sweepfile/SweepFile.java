package org.blocktune.cli.sweepfile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.blocktune.cli.progress.Formats;
import org.blocktune.coordinator.Sweep;
import org.blocktune.coordinator.placement.GpuDemand;
import org.blocktune.model.BadInputException;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Json;
import org.blocktune.model.secret.Secrets;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.storage.WarmStart;
import org.blocktune.storage.file.FilePermissions;
import org.jspecify.annotations.Nullable;

/** A sweep file, checked whole. A mistake is a {@link BadInputException} that names the file, line, key and mend. */
public final class SweepFile {
    static final List<String> KEYS = List.of(
            "label",
            "objective",
            "metric",
            "goal",
            "space",
            "optimizer",
            "trials",
            "block_size",
            "seed",
            "target",
            "time_limit",
            "trial_timeout",
            "heartbeat_timeout",
            "pruning",
            "gpus_per_rank",
            "prefetch",
            "first",
            "warm_start",
            "$schema");

    private static final String SAVED = "the saved sweep";
    private static final long DEFAULT_SEED = 13579;
    private static final Duration DEFAULT_HEARTBEAT_TIMEOUT = Duration.ofMinutes(2);
    /** A label is part of file names, which may have 255 bytes. */
    private static final int MAX_LABEL_BYTES = 200;

    /** Counting more of a grid would slow every command. */
    private static final int MAX_COUNTED_POINTS = 2000;

    private final Section root;
    private final SpaceSection space;
    private final @Nullable ObjectiveSection objective;
    private final List<String> warnings = new ArrayList<>();
    private final Secrets secrets = new Secrets();
    /** Why each point of {@code first} that was left out does not fit the space. */
    private final List<BadInputException> misfits = new ArrayList<>();

    private final Sweep sweep;

    /** Where a sweep comes from. {@code file} is the sweep file's name, if that is known. */
    private record Place(Path folder, @Nullable String file, FileAccess access) {}

    /** Finds the last launch of the sweep that a file would go on with. It is asked only where the file has no goal. */
    @FunctionalInterface
    public interface EarlierLaunches {
        EarlierLaunches NONE = label -> Optional.empty();

        Optional<SweepSettings> lastOf(String label);
    }

    private SweepFile(Node file, String name, Place place, List<Setting> settings, EarlierLaunches earlier) {
        Path folder = place.folder();
        if (!(file instanceof Node.Mapping)) {
            throw new Field("", file)
                    .expected("a sweep file: keys such as 'objective:' and 'space:'. 'blocktune init' writes one");
        }
        root = new Section(new Field("", Overrides.apply(file, settings)), "").allow(KEYS);
        String label = root.filled("label", Field::name, name);
        checkLabel(label);
        space = new SpaceSection(root.require("space", SpaceSection.EXAMPLE));
        List<String> parameters = space.space().names();
        objective = root.find("objective")
                .map(field -> new ObjectiveSection(field, folder, space.spellings()))
                .orElse(null);
        if (objective != null) {
            objective.checkPlaceholders(parameters);
            root.keep("objective", objective.canonical());
        }
        String metric = root.filled("metric", Field::name, "loss");
        Goal goal = goal(metric, () -> earlier.lastOf(label));
        root.keep("space", space.canonical());
        long seed = root.filled("seed", Field::whole, DEFAULT_SEED);
        SearchSections.Search search = SearchSections.search(root, settings, space.space(), goal, seed);
        List<Point> first = first();
        sweep = new Sweep(
                label,
                objective == null ? null : objective.spec(),
                metric,
                goal,
                parameters,
                search.type(),
                search.optimizer(),
                search.trials(),
                root.optional("block_size", field -> field.atLeast(1)),
                seed,
                root.optional("target", Field::real),
                duration("time_limit"),
                duration("trial_timeout"),
                heartbeatTimeout(),
                SearchSections.pruning(root, goal, first.size(), search.trials()),
                root.optional("gpus_per_rank", SweepFile::gpus),
                root.unlessDefault("prefetch", field -> field.keyword("auto on true yes", "off false no"), "auto")
                        .equals("auto"),
                first,
                ObjectiveSection.paths(root, "warm_start", folder),
                folder,
                secrets.conceal(Json.MAPPER.<ObjectNode>valueToTree(root.canonical())),
                new Sweep.Origin(
                        place.file(),
                        place.access(),
                        List.copyOf(secrets.values().values())));
    }

    /** Reads a YAML or JSON file, and lays the settings over it in order. */
    public static SweepFile read(Path file, List<Setting> settings, EarlierLaunches earlier) {
        String text = Source.read(file);
        String fileName = String.valueOf(file.getFileName());
        try {
            Path folder =
                    Objects.requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
            Node tree = YamlReader.read(text, line -> file + ":" + line);
            return new SweepFile(
                    tree,
                    fileName.replaceFirst("(?<=.)\\.[^.]*$", ""),
                    new Place(folder, fileName, FilePermissions.of(file)),
                    settings,
                    earlier);
        } catch (IOException e) {
            throw new BadInputException(file + ": its folder cannot be read: " + e.getMessage(), e);
        } catch (BadInputException e) {
            throw Secrets.redactorOf(text).redact(e);
        }
    }

    /** The sweep of a {@code Sweep.document}, with markers in place of its secrets. Touches no file. */
    public static SweepFile stored(ObjectNode document, Path folder) {
        return new SweepFile(
                Node.of(document, SAVED),
                "sweep",
                new Place(folder, null, FileAccess.EVERYONE),
                List.of(),
                EarlierLaunches.NONE);
    }

    /**
     * The sweep of a launch, to go on with: with its secrets, and with the settings laid over it.
     *
     * @param storedSecrets see {@code Ledger.storedSecrets}
     */
    public static SweepFile resumed(
            SweepSettings launch, Path folder, Map<String, String> storedSecrets, List<Setting> settings) {
        ObjectNode document = SecretSource.reveal(launch, folder, storedSecrets);
        document.remove("goal"); // It goes with the metric, which a setting may change.
        List<Path> files = SecretSource.files(launch, folder);
        FileAccess access = files.stream().map(FilePermissions::of).reduce(FileAccess.EVERYONE, FileAccess::and);
        SweepFile file;
        try {
            file = new SweepFile(
                    Node.of(document, SAVED),
                    "sweep",
                    new Place(folder, launch.file(), access),
                    settings,
                    label -> Optional.of(launch));
        } catch (BadInputException e) {
            throw Secrets.redactorOf(document.toString()).redact(e);
        }
        List<String> missing = Secrets.variables(Json.MAPPER.valueToTree(file.root.canonical()));
        if (!missing.isEmpty()) {
            throw SecretSource.missing(missing, files.get(0));
        }
        return file;
    }

    public Sweep sweep() {
        return sweep;
    }

    /** How many trials the sweep should come to: its budget, or fewer where a grid ends first. */
    public int plannedTrials() {
        if (!sweep.optimizerType().equals("grid")) {
            return sweep.trials();
        }
        // Only the optimizer knows which points the conditions remove, and which of the first ones are on the grid.
        Optimizer grid = sweep.optimizer().get();
        sweep.first().forEach(grid::start);
        for (int count = sweep.first().size(); count < Math.min(sweep.trials(), MAX_COUNTED_POINTS); count++) {
            Optional<Point> next = grid.ask();
            if (next.isEmpty()) {
                return count;
            }
            grid.tell(next.get(), 0);
        }
        return sweep.trials();
    }

    public Space space() {
        return space.space();
    }

    /** Checks what a new sweep needs: first points that fit, an objective, and that all which the file names is there. */
    public void checkRunnable(boolean isNew) {
        checkFirst();
        redacted(space::checkNoSecrets);
        checkObjective(isNew);
        warmStart();
    }

    /** Refuses a point of {@code first} that does not fit. A sweep that goes on only warns: its space may have changed. */
    public void checkFirst() {
        if (!misfits.isEmpty()) {
            throw misfits.get(0);
        }
    }

    /** Checks that there is an objective that can run as it is meant to. {@code isNew} if no trial has started. */
    public void checkObjective(boolean isNew) {
        root.require("objective", ObjectiveSection.EXAMPLE);
        redacted(() -> Objects.requireNonNull(objective).checkRunnable(space.names(), isNew));
    }

    /** Reads the results in the files of {@code warm_start}. */
    public List<WarmStartResult> warmStart() {
        List<WarmStartResult> evidence = new ArrayList<>();
        for (int i = 0; i < sweep.warmStart().size(); i++) {
            Path path = sweep.warmStart().get(i);
            Field item = root.at("warm_start").items().get(i);
            if (!Files.exists(path)) {
                throw ObjectiveSection.missing(item, path);
            }
            evidence.addAll(item.blame(() -> WarmStart.read(path, sweep.parameters())));
        }
        return evidence;
    }

    /** What is allowed but looks like a mistake, each in a sentence or two. */
    public List<String> warnings() {
        List<String> all = new ArrayList<>(warnings);
        misfits.forEach(misfit -> all.add(misfit.getMessage() + " This point is left out."));
        if (objective != null) {
            all.addAll(objective.warnings(space.names()));
        }
        return all.stream().map(secrets.redactor()::redact).toList();
    }

    private void redacted(Runnable check) {
        try {
            check.run();
        } catch (BadInputException e) {
            throw secrets.redactor().redact(e);
        }
    }

    /** The file's own; else the one that the sweep has had so far; else the one that the metric's name implies. */
    private Goal goal(String metric, Supplier<Optional<SweepSettings>> earlier) {
        Optional<Goal> implied = MetricGoals.of(metric);
        Goal goal = root.find("goal")
                .map(field -> field.keyword("minimize min minimise", "maximize max maximise")
                                .equals("minimize")
                        ? Goal.MINIMIZE
                        : Goal.MAXIMIZE)
                .or(() -> earlier.get()
                        .filter(launch -> launch.metric().equals(metric))
                        .map(SweepSettings::goal))
                .or(() -> implied)
                .orElseThrow(
                        () -> root.at("metric")
                                .problem(
                                        "the name " + Field.shown(metric)
                                                + " does not say whether lower or higher is better. Add goal: minimize or goal: maximize"));
        root.keep("goal", Formats.goal(goal));
        implied.filter(usual -> usual != goal)
                .ifPresent(usual -> warnings.add(root.at("metric")
                        .problem("this sweep's goal is to " + Formats.goal(goal) + " " + metric
                                + ". If that is not meant, write goal: " + Formats.goal(usual))
                        .getMessage()));
        return goal;
    }

    private void checkLabel(String label) {
        if (label.matches("\\.\\.?|(?s).*[/\\\\\\p{Cc}].*")) {
            throw root.at("label")
                    .problem("the label " + Field.shown(label) + " is part of file names, so it cannot be a path or"
                            + " have control characters. Give a plain name, and choose the directory with --out.");
        }
        if (label.getBytes(StandardCharsets.UTF_8).length > MAX_LABEL_BYTES) {
            throw root.at("label")
                    .problem("the label is too long for a file name. Give one of at most " + MAX_LABEL_BYTES
                            + " bytes.");
        }
    }

    private @Nullable Duration duration(String key) {
        Duration duration = root.find(key).map(Durations::read).orElse(null);
        if (duration != null) {
            root.keep(key, Durations.write(duration));
        }
        return duration;
    }

    private Duration heartbeatTimeout() {
        Duration timeout = Objects.requireNonNullElse(duration("heartbeat_timeout"), DEFAULT_HEARTBEAT_TIMEOUT);
        if (timeout.toMillis() < 500) {
            throw root.at("heartbeat_timeout").expected("at least 500ms: with less, healthy ranks are taken for dead");
        }
        return timeout;
    }

    private static double gpus(Field field) {
        double gpus = field.real();
        field.check(() -> GpuDemand.of(gpus));
        return gpus;
    }

    private List<Point> first() {
        List<Point> points = new ArrayList<>();
        Set<Point> seen = new HashSet<>();
        for (Field item : root.find("first").map(Field::items).orElse(List.of())) {
            Point point;
            try {
                point = space.point(item);
            } catch (BadInputException misfit) {
                misfits.add(misfit);
                continue;
            }
            if (seen.add(point)) {
                points.add(point);
            } else {
                warnings.add(item.problem("this point is listed twice, and runs once.")
                        .getMessage());
            }
        }
        if (!points.isEmpty()) {
            root.keep("first", points.stream().map(Point::values).toList());
        }
        return List.copyOf(points);
    }
}
