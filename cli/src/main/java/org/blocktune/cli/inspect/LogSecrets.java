package org.blocktune.cli.inspect;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.sweepfile.SecretSource;
import org.blocktune.model.secret.Redactor;
import org.blocktune.model.secret.Secrets;
import org.blocktune.report.SweepView;
import org.blocktune.storage.StoredSweep;

/**
 * Keeps a sweep's secrets out of the logs that the page shows.
 *
 * @param unknown the variables of the secrets that cannot be found, and so cannot be taken out
 */
record LogSecrets(Redactor redactor, List<String> unknown) {
    static LogSecrets of(SweepView view) {
        List<String> variables = new ArrayList<>(view.history()
                .settings()
                .map(settings -> Secrets.variables(settings.document()))
                .orElse(List.of()));
        List<String> values = new ArrayList<>();
        if (!variables.isEmpty() && view.directory() != null) {
            StoredSweep stored = StoredSweep.ofDirectory(view.directory());
            Map<String, String> found = stored.state()
                    .settings()
                    .map(launch ->
                            SecretSource.find(launch, Path.of(launch.location().folder()), stored.secrets()))
                    .orElse(Map.of());
            values.addAll(found.values());
            values.addAll(stored.secrets().values());
            variables.removeAll(found.keySet());
        }
        return new LogSecrets(new Redactor(values).with(System.getenv()), variables);
    }

    /** A value after a secret's name goes too, since it may be one that has since been replaced. */
    String redact(String log) {
        return unknown.isEmpty()
                ? new Secrets().conceal(redactor.redact(log))
                : "This log is not shown, since it may hold a secret that is neither in the sweep file nor in the environment: "
                        + String.join(", ", unknown) + ". Read it in the trial's folder.";
    }
}
