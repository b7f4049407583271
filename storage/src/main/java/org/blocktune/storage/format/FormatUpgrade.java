package org.blocktune.storage.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.secret.Redactor;
import org.blocktune.model.secret.Secrets;
import org.blocktune.model.state.Event;
import org.blocktune.model.sweep.CodeVersions;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialResult;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.storage.file.CompactCollections;
import org.jspecify.annotations.Nullable;

/**
 * Upgrades format 1 to the current format as it is read. Each file that is read gets an instance of its own, which sees that file's parts in order, so it can remember earlier ones. A method may change the tree that it is given. It throws a {@link RuntimeException} for a tree that makes no sense.
 */
public final class FormatUpgrade {
    /** The format in which journal lines and snapshots are written. */
    public static final int CURRENT = 2;

    /** Stands for the name of a metric that a lone snapshot or history has values of, and does not name. */
    private static final String EARLIER_METRIC = "earlier_metric";

    private final Map<String, String> secrets = new TreeMap<>();
    private final Set<String> everySecret = new TreeSet<>();
    /** By trial, the metric that its latest attempt was run for, and its latest step. */
    private final Map<Integer, String> metrics = new HashMap<>();

    private final Map<Integer, Double> lastSteps = new HashMap<>();
    private final Format1Verdicts verdicts = new Format1Verdicts();

    private final NavigableMap<Long, Integer> launchByStart = new TreeMap<>();
    private final Set<Integer> launchesOfEarlierMetric = new HashSet<>();
    private int lastLaunch;
    private Redactor redactor = Redactor.NONE;
    private @Nullable SweepSettings settings;

    /** By variable, the latest secrets that were stored as they were written. They are in nothing else that this class gives. */
    public Map<String, String> secrets() {
        return Collections.unmodifiableMap(secrets);
    }

    /** The events that replace a line's. A line's snapshot goes to {@link #snapshotHead} and {@link #trial} instead. */
    public List<Event> events(Format1Line line) {
        Object event = line.event();
        if (event instanceof Format1Line.OldLaunched launched) {
            return launched(launched);
        } else if (event instanceof Format1Line.OldFinished finished) {
            return finished(finished);
        } else if (event instanceof Event.Interrupted old) {
            return List.of(new Event.Interrupted(
                    old.at(), old.trial(), old.cause(), redactor.redact(old.error()), old.seconds()));
        } else if (event instanceof Format1Line.OldStarted old) {
            metrics.put(old.trial(), current().metric());
            verdicts.started(old.trial(), current());
            return List.of(new Event.Started(
                    old.at(),
                    old.trial(),
                    old.params(),
                    null,
                    old.block(),
                    old.ranks(),
                    old.hosts(),
                    old.gpus(),
                    old.optimizer()));
        } else if (event instanceof Event.Reported reported) {
            lastSteps.put(
                    reported.trial(),
                    reported.steps().get(reported.steps().size() - 1).step());
            if (prunes()) {
                verdicts.reported(reported.trial(), reported.steps());
            }
        }
        return List.of((Event) event);
    }

    /** The events that follow the last line of format 1. */
    public List<Event> endOfJournal() {
        return verdicts.ofUnfinishedTrials();
    }

    /** Upgrades all of a snapshot but its {@code trials}, which are empty here. It has only its last launch's settings. */
    public ObjectNode snapshotHead(ObjectNode head) {
        launches(head.required("launches"), settings(head.required("definition")));
        head.putPOJO("code", CodeVersions.NONE).putArray("blocks");
        head.set("finish_order", head.get("told"));
        head.set("warm_start", head.get("evidence"));
        return head;
    }

    /** Upgrades one of a snapshot's trials. */
    public ObjectNode trial(ObjectNode trial) {
        int id = trial.required("id").asInt();
        JsonNode steps = trial.required("steps");
        JsonNode last = steps.get(steps.size() - 1);
        ObjectNode upgraded = complete(trial, trial.required("started").asLong());
        String metric = metricOf(upgraded);
        boolean hasResult =
                List.of("complete", "pruned").contains(trial.path("state").asText());
        if (!hasResult) {
            metrics.put(id, metric);
        }
        ObjectNode result = trial.objectNode().put("metric", metric).set("error", trial.get("error"));
        addResult(trial, result, metric, last);
        JsonNode passed = trial.arrayNode();
        if (last != null && prunes() && !hasResult) {
            passed = steps;
            lastSteps.put(id, last.path("step").asDouble());
            verdicts.restored(id, current(), last.path("step").asDouble());
        }
        upgraded.set(
                "curve",
                trial.objectNode()
                        .setAll(Map.of(
                                "steps",
                                steps,
                                "passed",
                                passed,
                                "shape",
                                Objects.requireNonNullElse(trial.get("shape"), trial.nullNode()))));
        upgraded.set(
                "attempt",
                trial.objectNode()
                        .<ObjectNode>setAll(trial)
                        .retain("block", "ranks", "hosts", "gpus", "started", "seconds"));
        return upgraded.putNull("repeat").set("result", result);
    }

    /** Whether a history is from before its launches had settings, and holds the sweep file that they can be made from. */
    public static boolean isOldHistory(JsonNode head) {
        return !head.has("code")
                && head.path("sweep").isObject()
                && head.path("folder").isTextual();
    }

    /** Upgrades all of such a history but its {@code trials} and {@code tell}. */
    public ObjectNode historyHead(ObjectNode head) {
        launches(head.path("launches"), settings(head));
        return head.putPOJO("code", CodeVersions.NONE);
    }

    /** Upgrades one of such a history's trials. */
    public ObjectNode historyTrial(ObjectNode trial) {
        complete(
                trial,
                trial.hasNonNull("started")
                        ? Instant.parse(trial.get("started").asText()).toEpochMilli()
                        : 0);
        JsonNode steps = trial.path("steps");
        if (trial.path("state").asText().equals("pruned") && !trial.hasNonNull("step")) {
            trial.set("step", steps.path(steps.size() - 1).get("step"));
        }
        if (metricOf(trial).equals(EARLIER_METRIC)) { // As Ranking.view shows such a trial.
            ObjectNode others = trial.withObjectProperty("metrics").set(EARLIER_METRIC, trial.get("value"));
            JsonNode value = others.remove(current().metric());
            trial.set("value", trial.path("state").asText().equals("failed") ? null : value);
            trial.put("ranked", false).remove(List.of("steps", "printed"));
        }
        return trial;
    }

    /**
     * The metric that a trial of a snapshot or a history was run for. These files name only the last launch's. A command's
     * other metrics never include its own, so a trial that has that name among them shows that its launch tuned another.
     */
    private String metricOf(ObjectNode trial) {
        int launch = trial.get("launch").asInt();
        if (launch < lastLaunch
                && current().command() != null
                && trial.path("metrics").has(current().metric())) {
            launchesOfEarlierMetric.add(launch);
        }
        return launchesOfEarlierMetric.contains(launch)
                ? EARLIER_METRIC
                : current().metric();
    }

    private List<Event> launched(Format1Line.OldLaunched old) {
        List<Event> events = new ArrayList<>();
        events.add(new Event.Launched(old.at(), settings(old.definition()), old.loaded(), old.evidence()));
        IntStream.range(0, old.blocks())
                .forEach(block -> events.add(new Event.BlockJoined(old.at(), block, List.of())));
        return events;
    }

    private List<Event> finished(Format1Line.OldFinished old) {
        boolean failed = old.state() == TrialState.FAILED; // It may be taken back, and finish again.
        String metric = Objects.requireNonNull(failed ? metrics.get(old.trial()) : metrics.remove(old.trial()));
        Double lastStep = lastSteps.remove(old.trial());
        Readout readout = Objects.requireNonNullElse(old.readout(), Readout.UNKNOWN);
        if (old.state() == TrialState.PRUNED && readout.step() == null) {
            readout = new Readout(lastStep, readout.printed(), readout.split());
        }
        List<Event> events = new ArrayList<>(verdicts.finished(old.trial(), failed));
        events.add(new Event.Finished(
                old.at(),
                old.trial(),
                old.state(),
                CompactCollections.copyOf(TrialResult.merge(metric, old.value(), old.metrics())),
                old.error() == null ? null : redactor.redact(old.error()),
                old.seconds(),
                old.batch(),
                readout));
        return events;
    }

    private SweepSettings settings(JsonNode definition) {
        Secrets found = new Secrets();
        ObjectNode sweep = found.conceal((ObjectNode) definition.required("sweep"));
        secrets.putAll(found.values());
        everySecret.addAll(found.values().values());
        redactor = new Redactor(everySecret);
        settings = Format1Settings.of(
                sweep,
                definition.required("folder").textValue(),
                definition.path("file").textValue());
        return settings;
    }

    private void launches(JsonNode launches, SweepSettings latest) {
        lastLaunch = launches.size() - 1;
        for (int index = 0; index < launches.size(); index++) {
            ObjectNode launch = (ObjectNode) launches.get(index);
            JsonNode started = launch.required("started");
            launchByStart.put(
                    started.isTextual() ? Instant.parse(started.asText()).toEpochMilli() : started.asLong(), index);
            launch.put(
                            "block_seconds",
                            launch.path("seconds").asDouble()
                                    * launch.path("blocks").asInt())
                    .putPOJO("settings", latest);
        }
    }

    /** Adds what a trial of format 1 lacks, in a snapshot and in a history alike. */
    private ObjectNode complete(ObjectNode trial, long started) {
        redactError(trial);
        Map.Entry<Long, Integer> launch = launchByStart.floorEntry(started);
        if (!trial.hasNonNull("seed")) {
            trial.put(
                    "seed",
                    TrialRecord.seedOf(current().seed(), trial.path("id").asInt()));
        }
        return trial.put("launch", launch == null ? 0 : launch.getValue()).put("code", CodeVersions.UNKNOWN);
    }

    /** The value joins the other metrics, and a pruned trial's is of its last step. */
    private static void addResult(ObjectNode old, ObjectNode result, String metric, @Nullable JsonNode lastStep) {
        ObjectNode all = (ObjectNode) old.required("metrics");
        all.remove(metric);
        if (old.hasNonNull("value")) {
            all.set(metric, old.get("value"));
        }
        ObjectNode readout = old.get("readout") instanceof ObjectNode stored ? stored : old.objectNode();
        if (old.path("state").asText().equals("pruned") && lastStep != null && !readout.hasNonNull("step")) {
            readout.set("step", lastStep.get("step"));
        }
        result.setAll(Map.of("metrics", all, "readout", readout));
    }

    private void redactError(ObjectNode node) {
        if (!everySecret.isEmpty() && node.path("error").isTextual()) {
            node.put("error", redactor.redact(node.get("error").asText()));
        }
    }

    private boolean prunes() {
        return current().document().has("pruning");
    }

    private SweepSettings current() {
        return Objects.requireNonNull(settings, "it comes before the first launch");
    }
}
