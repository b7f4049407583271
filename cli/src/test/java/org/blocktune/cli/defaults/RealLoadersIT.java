package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.blocktune.cli.Cli;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.worker.command.CommandCheck;
import org.blocktune.worker.config.ConfigFile;
import org.blocktune.worker.value.HydraText;
import org.blocktune.worker.value.ValueText;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Awkward values, through Python's real parsers and loaders, all in one process. */
@Tag("system")
class RealLoadersIT extends UserFolder {
    /** Runs each script with its arguments, and prints what it left in {@code result}. */
    private static final String RUNNER = """
            import json, runpy, sys
            results = []
            for argv in json.load(open("cases.json", encoding="utf-8")):
                sys.argv = argv
                results.append(runpy.run_path(argv[0], run_name="__main__")["result"])
            json.dump(results, open("results.json", "w"))
            """;

    private static final String HYDRA = """
            import hydra
            from omegaconf import OmegaConf
            result = {}
            @hydra.main(version_base=None, config_path="%s", config_name="base")
            def main(config):
                result.update(OmegaConf.to_container(config, resolve=True))
            main()
            """;

    private static final String YAML_REST = """
            # What is not set.
            rest:
              values: [1e-3, null, no, 010, 1_000, 123456789012345678901234567890, 2001-01-01, !!str 5, '1', ~]
              text: >-
                folded
                lines
            shared: &shared {n: 1e-3, m: no, o: 010}
            alias: *shared
            child:
              <<: *shared
              m: 2
            """;

    private static final List<Object> TEXTS = List.of(
            "",
            " ",
            "word",
            "a b",
            "a,b",
            "it's",
            "\"quoted\"",
            "'both\"",
            "two\nlines\n",
            "tab\t\r",
            "back\\slash",
            "end\\",
            "\\'",
            "\\\\\"'",
            "${a}",
            "\\${a}",
            "x\\\\${a}\\",
            "${a",
            "$",
            "{a}",
            "{a: 1}",
            "[1, 2]",
            "a=b",
            "# no",
            "a: b",
            "*x",
            "!t",
            "~",
            "null",
            "None",
            "true",
            "no",
            "on",
            "inf",
            "1",
            "1e3",
            "010",
            "1_0",
            "1:30",
            "2001-01-01",
            "-v",
            "--x=1",
            "range(1,3)",
            "a/b.c-d",
            "é 😀",
            "\u007f\u0085\u2028",
            "%s @x");

    private static final List<Object> OTHERS = List.of(
            0L,
            -3L,
            Long.MAX_VALUE,
            1e-5,
            -1e-5,
            3.0,
            1e22,
            1e-300,
            -1e300,
            0.1 + 0.2,
            true,
            false,
            NullValue.NULL,
            List.of(),
            List.of(64L, -32L),
            List.of(List.of(0.5), List.of()),
            List.of("a,b", "${a}", "1", "no", NullValue.NULL));

    private final List<List<String>> commands = new ArrayList<>();
    private final List<Map<String, Object>> expected = new ArrayList<>();

    @Test
    void eachValueReadsBackAsItself() throws IOException {
        configFiles();
        hydra();
        argparse();
        jsonargparse();
        write("cases.json", Json.MAPPER.writeValueAsString(commands));
        write("runner.py", RUNNER);
        start(Cli.ROOT.resolve(".env/bin/python3").toString(), "runner.py").exits(0);

        JsonNode results = Json.MAPPER.readTree(read("results.json"));
        assertThat(results).hasSameSizeAs(commands);
        SoftAssertions.assertSoftly(softly -> {
            for (int i = 0; i < commands.size(); i++) {
                for (Map.Entry<String, Object> value : expected.get(i).entrySet()) {
                    softly.assertThat(results.get(i).get(value.getKey()))
                            .as("%s in %s", value.getKey(), commands.get(i).get(0))
                            .isEqualTo(Json.MAPPER.valueToTree(value.getValue()));
                }
            }
        });
    }

    private void configFiles() throws IOException {
        Map<String, Object> all = values(any -> true);
        config("pyyaml", "yaml", "yaml", "yaml.safe_load(open(f))", all);
        config(
                "omega",
                "yaml",
                "omegaconf",
                "omegaconf.OmegaConf.to_container(omegaconf.OmegaConf.load(f), resolve=True)",
                all);
        config("safe", "yaml", "ruamel.yaml", "ruamel.yaml.YAML(typ='safe').load(open(f))", all);
        config("pyjson", "json", "json", "json.load(open(f))", all);
        config(
                "pytoml",
                "toml",
                "tomllib",
                "tomllib.load(open(f, 'rb'))",
                values(value -> ValueText.scalars(value).noneMatch(NullValue.class::isInstance)));
    }

    /** The script also compares what is not set with the base file, as the same loader reads that. */
    private void config(String name, String format, String module, String load, Map<String, Object> values)
            throws IOException {
        Path base = write(
                name + "." + format,
                switch (format) {
                    case "yaml" -> lines(values, (key, value) -> key + ": old") + YAML_REST;
                    case "json" ->
                        "{" + lines(values, (key, value) -> '"' + key + "\": 0,")
                                + "\"rest\": [1e-3, 1.0, 1e400, 123456789012345678901234567890]}";
                    default ->
                        lines(values, (key, value) -> key + " = 'old'")
                                + "[rest]\nd = 1979-05-27T00:32:00.5-07:00\nt = 07:32:00\nh = 0xFF\nb = 18446744073709551615\ns = '''\na\\b'''\n";
                });
        Map<String, Object> written = new LinkedHashMap<>(values);
        if (module.equals("omegaconf")) {
            written.replaceAll((key, value) -> HydraText.withoutInterpolation(value));
        }
        written.putAll(format.equals("yaml") ? Map.of("shared.n", 5L, "child.o", 6L) : Map.of());
        written.put("added.key", 7L);
        write(name + "-copy." + format, ConfigFile.read(base).with(written));
        write(name + ".py", """
                import copy, sys, %s
                base, result = (%s for f in sys.argv[1:])
                if "shared" in base:
                    base["alias"] = copy.copy(base["alias"])
                    base["shared"]["n"], base["child"]["o"] = 5, 6
                for key in ("rest", "shared", "alias", "child"):
                    before, after = base.get(key), result.pop(key, None)
                    assert before == after, (before, after)
                """.formatted(module, load));
        Map<String, Object> all = new LinkedHashMap<>(values);
        all.put("added", Map.of("key", 7L));
        commands.add(List.of(name + ".py", base.toString(), name + "-copy." + format));
        expected.add(all);
    }

    private void hydra() throws IOException {
        Map<String, Object> values = values(any -> true);
        write("conf/base.yaml", "defaults: [{model: small}, _self_]\n" + lines(values, (key, value) -> key + ": old"));
        write("conf/model/small.yaml", "size: 1");
        write("conf/model/1.5b.yaml", "size: 2");
        String script = HYDRA.formatted(folder.resolve("conf"));
        Map<String, Object> withGroup = new LinkedHashMap<>(values);
        withGroup.putAll(Map.of("model", "1.5b", "+extra", "a,b"));
        add("overrides.py", script, List.of("{overrides}"), withGroup, null)
                .putAll(Map.of("model", Map.of("size", 2L), "extra", "a,b"));
        expected.get(expected.size() - 1).remove("+extra");

        Map<String, Object> texts = values(String.class::isInstance);
        add("whole.py", script, each(texts, "%s={%1$s}"), texts, null);
        add("quoted.py", script, each(texts, "%s='{%1$s}'"), texts, null);
        add("part.py", script, each(texts, "%s=run/{%1$s}"), texts, null).replaceAll((key, text) -> "run/" + text);
        add("item.py", script, each(values, "%s=[{%1$s},1]"), values, null)
                .replaceAll((key, value) -> List.of(value, 1L));

        Map<String, Object> escaped = new LinkedHashMap<>(values);
        escaped.replaceAll((key, value) -> HydraText.withoutInterpolation(value));
        write(
                "trial, 0/blocktune-config/base.yaml",
                ConfigFile.read(folder.resolve("conf/base.yaml")).with(escaped));
        Map<String, Object> withSize = new LinkedHashMap<>(values);
        withSize.put("model.size", 3L);
        ObjectiveSpec.Config config =
                new ObjectiveSpec.Config("conf/base.yaml", List.of(), ObjectiveSpec.ConfigLoader.AUTO, List.of());
        add("from_copy.py", script, List.of("--config-name", "{config}", "{overrides}"), withSize, config)
                .put("model", Map.of("size", 3L));
        expected.get(expected.size() - 1).remove("model.size");
    }

    private void argparse() throws IOException {
        Map<String, Object> values = values(value -> !(value instanceof Boolean));
        values.put("on", true);
        values.put("off", false);
        String script = "import argparse, json\np = argparse.ArgumentParser()\n"
                + lines(values, (key, value) -> "p.add_argument('--" + key + "', " + declaration(value) + ")")
                + "result = vars(p.parse_args())\n";
        add("args.py", script, List.of("{args}"), values, null);
        for (String form : List.of("--%s {%1$s}", "--%s={%1$s}")) {
            add(
                    "options" + commands.size() + ".py",
                    script,
                    values.keySet().stream()
                            .flatMap(key -> Stream.of((key.startsWith("o") ? "{%s}" : form)
                                    .formatted(key)
                                    .split(" ")))
                            .toList(),
                    values,
                    null);
        }
    }

    private static String declaration(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().allMatch(Long.class::isInstance)
                    ? "type=int, nargs='*', default=[1]"
                    : "type=json.loads";
        }
        return value instanceof Boolean
                ? "action='store_true'"
                : value instanceof Double ? "type=float" : value instanceof Long ? "type=int" : "type=str";
    }

    private void jsonargparse() throws IOException {
        Map<String, Object> values = new LinkedHashMap<>(Map.of(
                "on",
                true,
                "off",
                false,
                "depth",
                NullValue.NULL,
                "units",
                List.of(64L, 32L),
                "none",
                List.of(),
                "lr",
                1e-5));
        add("cli.py", """
                import jsonargparse
                def main(on: bool = False, off: bool = True, depth: int | None = 3, units: list[int] = [1], none: list[int] = [1], lr: float = 1):
                    return locals()
                result = jsonargparse.CLI(main)
                """, List.of("{args}"), values, null);
    }

    /** Adds a run of a script, and returns the values that it should get. */
    private Map<String, Object> add(
            String name, String script, List<String> arguments, Map<String, Object> values, ObjectiveSpec.Config config)
            throws IOException {
        write(name, script);
        ObjectiveSpec.Command command = new ObjectiveSpec.Command(
                Stream.concat(Stream.of(name), arguments.stream()).toList(),
                folder.toString(),
                null,
                Map.of(),
                ObjectiveSpec.ReadingRules.DEFAULT,
                new ObjectiveSpec.StartRules(
                        false,
                        Set.of(),
                        Map.of(),
                        Map.of("on", new ObjectiveSpec.Flag("--on", ""), "off", new ObjectiveSpec.Flag("--off", "")),
                        config));
        commands.add(CommandCheck.expand(
                command, List.copyOf(values.keySet()), new Attempt(0, 1, 0, values), folder.resolve("trial, 0")));
        expected.add(new LinkedHashMap<>(values));
        return expected.get(expected.size() - 1);
    }

    private static Map<String, Object> values(Predicate<Object> wanted) {
        Map<String, Object> values = new LinkedHashMap<>();
        Stream.concat(TEXTS.stream(), OTHERS.stream())
                .filter(wanted)
                .forEach(value -> values.put("v" + values.size(), value));
        return values;
    }

    private static List<String> each(Map<String, Object> values, String form) {
        return values.keySet().stream().map(form::formatted).toList();
    }

    private static String lines(Map<String, Object> values, BiFunction<String, Object, String> line) {
        return values.entrySet().stream()
                .map(value -> line.apply(value.getKey(), value.getValue()) + "\n")
                .collect(Collectors.joining());
    }
}
