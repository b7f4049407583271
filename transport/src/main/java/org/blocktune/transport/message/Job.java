package org.blocktune.transport.message;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.model.FileAccess;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.objective.ObjectiveSpec;

/**
 * What all the trials of a launch share.
 *
 * @param recorded the other metrics that are kept
 * @param needed the other objectives and the constrained metrics, without which a trial fails
 * @param parameters the names of all parameters, active or not
 * @param folder the sweep file's folder, absolute
 * @param directory the sweep's directory, absolute
 * @param pruning whether the coordinator answers each report
 * @param trialTimeoutMillis 0 for none
 * @param secrets the values that no error may quote
 * @param variables the launch's values of the variables that {@code objective.env} refers to, for hosts that lack them
 * @param access who may read the trials' logs and results
 */
public record Job(
        String label,
        ObjectiveSpec objective,
        String metric,
        boolean maximize,
        List<String> recorded,
        List<String> needed,
        List<String> parameters,
        String directory,
        boolean pruning,
        long trialTimeoutMillis,
        long heartbeatTimeoutMillis,
        String folder,
        List<String> secrets,
        Map<String, String> variables,
        FileAccess access) {
    public Path trialDirectory(int trial) {
        return SweepLayout.trialDirectory(Path.of(directory), trial);
    }
}
