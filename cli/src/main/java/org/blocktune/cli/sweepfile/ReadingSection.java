package org.blocktune.cli.sweepfile;

import java.util.List;
import java.util.Locale;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.worker.output.UserPattern;

/** Reads the keys of {@code objective} that say how a command's result is read. */
final class ReadingSection {
    static final List<String> KEYS = List.of("step", "pattern", "reduce", "restarts");

    private ReadingSection() {}

    static ObjectiveSpec.ReadingRules rules(Section section) {
        String step = section.optional("step", KeyedNode::name);
        String pattern = section.optional("pattern", KeyedNode::text);
        if (pattern != null) {
            section.at("pattern").locateErrors(() -> UserPattern.compile(pattern));
        }
        String reduce = section.unlessDefault("reduce", field -> field.keyword("last", "best"), "last");
        String restarts = section.unlessDefault("restarts", field -> field.keyword("auto", "mean", "last"), "auto");
        return new ObjectiveSpec.ReadingRules(
                step,
                pattern,
                reduce.equals("best"),
                ObjectiveSpec.Restarts.valueOf(restarts.toUpperCase(Locale.ROOT)));
    }
}
