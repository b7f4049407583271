package org.blocktune.cli.sweepfile;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.model.secret.Secrets;
import org.blocktune.model.sweep.SweepSettings;

/** Finds the values of the secrets that a stored sweep has markers for. */
public final class SecretSource {
    private SecretSource() {}

    /** The sweep file that a launch was started from, or where that was not stored, the likely ones. They may be gone. */
    static List<Path> files(SweepSettings launch, Path folder) {
        return launch.location().file() != null
                ? List.of(folder.resolve(launch.location().file()))
                : Stream.of(".yaml", ".yml", ".json")
                        .map(extension -> folder.resolve(launch.label() + extension))
                        .toList();
    }

    /** By variable, those that can be found: in the sweep file, or else in the environment, or else in {@code stored}. */
    public static Map<String, String> find(SweepSettings launch, Path folder, Map<String, String> stored) {
        List<String> variables = Secrets.variables(launch.document());
        Map<String, String> found = new HashMap<>(stored);
        found.putAll(System.getenv());
        found.values().removeIf(String::isEmpty);
        for (Path file : variables.isEmpty() ? List.<Path>of() : files(launch, folder)) {
            if (Files.isRegularFile(file) && Files.isReadable(file)) {
                found.putAll(in(file, folder));
            }
        }
        found.keySet().retainAll(variables);
        return found;
    }

    /** The stored sweep file with its secrets. One that a setting gives again need not be found. */
    static ObjectNode reveal(SweepSettings launch, Path folder, Map<String, String> stored) {
        Map<String, String> found = find(launch, folder, stored);
        return Secrets.reveal(launch.document(), variable -> found.getOrDefault(variable, "<secret " + variable + ">"));
    }

    static BadInputException missing(List<String> variables, Path file) {
        return new BadInputException("this sweep needs a secret that is not stored with it. Set "
                + String.join(" and ", variables) + " in the environment, or put it back in " + file);
    }

    /** Reads the objective alone, so that the rest of the file may have changed in any way. */
    private static Map<String, String> in(Path file, Path folder) {
        Secrets secrets = new Secrets();
        try {
            new Section(new KeyedNode("", YamlReader.read(SweepFileText.read(file), line -> file + ":" + line)), "")
                    .find("objective")
                    .map(objective -> Map.of(
                            "objective",
                            new ObjectiveSection(objective, folder, Map.of(), Map.of(), Set.of()).canonical()))
                    .ifPresent(sweep -> secrets.conceal(Json.MAPPER.<ObjectNode>valueToTree(sweep)));
        } catch (BadInputException noSweepFile) {
            // The other sources are left, and the error for a missing secret names this file.
        }
        return secrets.values();
    }
}
