package org.blocktune.cli.importing.wandb;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.sweepfile.YamlValue;
import org.blocktune.model.Spelling;

/** One map of a W&amp;B file. Each key is taken as it is translated, so those that are left can be listed. */
final class WandbKeys {
    private final YamlValue whole;
    private final Map<String, YamlValue> left;
    private final List<String> asked = new ArrayList<>();

    WandbKeys(YamlValue whole, String example) {
        this.whole = whole;
        left = whole.entries(example);
    }

    YamlValue whole() {
        return whole;
    }

    boolean has(String key) {
        return left.containsKey(key);
    }

    /** A key with no value counts as not given. */
    Optional<YamlValue> take(String key) {
        return takeEvenNull(key).filter(value -> !value.isNull());
    }

    Optional<YamlValue> takeEvenNull(String key) {
        asked.add(key);
        return Optional.ofNullable(left.remove(key));
    }

    /** {@code needed} completes "it has no", and gives the fix. */
    YamlValue require(String key, String needed) {
        return take(key)
                .orElseThrow(() -> whole.problem("it has no " + needed
                        + Spelling.nearest(key, left.keySet())
                                .map(near -> " Is '" + near + "' a misspelling?")
                                .orElse("")));
    }

    /** Lists the keys that were not taken. {@code reason} follows a key's name. */
    void listRest(ImportDraft draft, String reason) {
        left.forEach((key, value) -> draft.differs(value.key() + " " + reason
                + Spelling.nearest(key, asked)
                        .filter(near -> key.length() > 2)
                        .map(near -> " Was '" + near + "' meant?")
                        .orElse("")));
    }
}
