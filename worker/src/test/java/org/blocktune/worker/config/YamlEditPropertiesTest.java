package org.blocktune.worker.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;

/** Random documents with shared parts, in each layout of SnakeYAML's writer. Its own loader says what they mean. */
class YamlEditPropertiesTest {
    private static final List<Object> SCALARS = List.of(
            1, 0.5, true, "word", "a, [b]: {c}", "two\nlines\n", "kept\n\n", "", "é 😀", "long ".repeat(30) + "end");

    @Property(tries = 300)
    void editingTheTextIsLikeLoadingAndSetting(@ForAll long seed) {
        Random random = new Random(seed);
        String text = new Dump(DumpSettings.builder()
                        .setDefaultFlowStyle(FlowStyle.values()[random.nextInt(3)])
                        .setDefaultScalarStyle(random.nextInt(4) == 0 ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.PLAIN)
                        .setIndent(2 + random.nextInt(3))
                        .build())
                .dumpToString(map(random, 0, new ArrayList<>()));
        Map<List<String>, Object> values = new LinkedHashMap<>();
        Object expected = withRandomValues(load(text), List.of(), random, values);

        assertThat(load(new TextDocument(text, false).with(values))).as(text).isEqualTo(expected);
    }

    private static Object load(String text) {
        return new Load(LoadSettings.builder()
                        .setMaxAliasesForCollections(10_000)
                        .build())
                .loadFromString(text);
    }

    private static Object map(Random random, int depth, List<Object> earlier) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = random.nextInt(4) + (depth == 0 ? 2 : 0); i > 0; i--) {
            map.put("k" + i, node(random, depth + 1, earlier));
        }
        return map;
    }

    private static Object node(Random random, int depth, List<Object> earlier) {
        int kind = depth > 3 ? 0 : random.nextInt(5);
        if (kind < 2) {
            return SCALARS.get(random.nextInt(SCALARS.size()));
        }
        if (kind == 2 && !earlier.isEmpty()) {
            return earlier.get(random.nextInt(earlier.size()));
        }
        Object made = kind == 3
                ? map(random, depth, earlier)
                : new ArrayList<>(List.of(node(random, depth + 1, earlier), node(random, depth + 1, earlier)));
        earlier.add(made);
        return made;
    }

    /** A copy that shares nothing, in which some values are replaced and some added. Those go into {@code values}. */
    private static Object withRandomValues(
            Object node, List<String> path, Random random, Map<List<String>, Object> values) {
        if (!path.isEmpty() && random.nextInt(6) == 0) {
            values.put(path, List.of("new: #", false));
            return values.get(path);
        }
        if (node instanceof List<?> list) {
            List<Object> copy = new ArrayList<>();
            list.forEach(item -> copy.add(withRandomValues(item, append(path, copy.size()), random, values)));
            return copy;
        }
        if (node instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new LinkedHashMap<>();
            map.forEach((key, item) -> copy.put(key, withRandomValues(item, append(path, key), random, values)));
            for (int i = random.nextInt(5) - 2; i > 0; i--) {
                values.put(append(path, "added" + i), "no");
                copy.put("added" + i, "no");
            }
            return copy;
        }
        return node;
    }

    private static List<String> append(List<String> path, Object key) {
        List<String> longer = new ArrayList<>(path);
        longer.add(key.toString());
        return longer;
    }
}
