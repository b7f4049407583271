package org.blocktune.worker.output;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Watches for a line in which a command says that it got TERM or INT, as Lightning does before it exits 0. */
public final class SignalNotice {
    private static final Pattern NOTICE = Pattern.compile(
            "(?i)\\b(?:received|caught|got|(?:terminated|interrupted|stopped) by)\\W{1,3}(?:(?:a|the|termination) )?"
                    + "(?:(?:signals?\\W{1,3}){0,2}SIG(?:TERM|INT)|signal\\W{1,3}(?:15|2))\\b"
                    + "|\\bSIG(?:TERM|INT) (?:signal )?(?:was )?(?:received|caught)|Detected KeyboardInterrupt");

    /** A command may finish its epoch before it exits. If it names this many, the notice was not about its own end. */
    private static final int EPOCHS_OF_GOING_ON = 3;

    private final Set<Long> laterEpochs = new HashSet<>();
    private @Nullable String notice;

    public void accept(OutputLine line) {
        String text = line.text();
        if (notice == null) {
            boolean candidate = text.contains("SIG") || text.contains("ignal") || text.contains("Keyboard");
            notice = candidate
                    ? NOTICE.matcher(text)
                            .results()
                            .map(MatchResult::group)
                            .findFirst()
                            .orElse(null)
                    : null;
        } else if (laterEpochs.size() < EPOCHS_OF_GOING_ON) {
            Double epoch = StepCounters.in(text, null).epoch();
            if (epoch != null) {
                laterEpochs.add(epoch.longValue());
            }
        }
    }

    /** The notice's words; null if there was none, or if training went on after it. */
    public @Nullable String words() {
        return laterEpochs.size() < EPOCHS_OF_GOING_ON ? notice : null;
    }
}
