package org.blocktune.worker.metricfile;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the values of the names in {@code record}. */
final class RecordedPoints {
    private RecordedPoints() {}

    /**
     * Each name's last value on its most telling split, if that is finite.
     *
     * @param upTo leaves out the values of later steps, so that a pruned trial's do not depend on how far it had run
     */
    static Map<String, Double> of(List<FileValues> files, WantedNames names, @Nullable FilePoint upTo) {
        Map<String, Double> recorded = new LinkedHashMap<>();
        for (String name : names.all.subList(1, names.all.size())) {
            FilePoint last = null;
            int lastFile = -1;
            for (int i = 0; i < files.size(); i++) {
                FileValues file = files.get(i);
                for (FilePoint point : file.of(name)) {
                    boolean inOrder =
                            lastFile < 0 || lastFile == i || files.get(lastFile).attempt() < file.attempt();
                    if ((upTo == null || point.comparePosition(upTo) <= 0) && replaces(point, last, inOrder)) {
                        last = point;
                        lastFile = i;
                    }
                }
            }
            if (last != null && Double.isFinite(last.value())) {
                recorded.put(name, last.value());
            }
        }
        return recorded;
    }

    /** Of two files of one attempt, only the steps show which value is the later. One with no step sums up the rest. */
    private static boolean replaces(FilePoint point, @Nullable FilePoint last, boolean inOrder) {
        if (last == null || point.split() != last.split()) {
            return last == null || point.split().compareTo(last.split()) > 0;
        }
        return inOrder || !point.hasPosition() || (last.hasPosition() && point.comparePosition(last) >= 0);
    }
}
