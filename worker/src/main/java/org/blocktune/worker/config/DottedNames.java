package org.blocktune.worker.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.blocktune.model.BadInputException;
import org.blocktune.worker.config.KeyTree.Shape;

/** Finds what a dotted name means in a file whose own keys may have dots. A list's item is {@code units.0} or {@code units[0]}. */
final class DottedNames {
    private static final int MOST_LISTED = 20_000;

    private final KeyTree root;
    private final String file;

    /** A value that the start of a name leads to. {@code rest} is empty where the whole name does. */
    record Match(List<String> path, KeyTree node, String rest) {}

    /** {@code file} is for messages. */
    DottedNames(KeyTree root, String file) {
        this.root = root;
        this.file = file;
    }

    /** The value of that name. Throws {@link BadInputException} if there are two. */
    Optional<Match> find(String name) {
        List<Match> found =
                matches(name).stream().filter(match -> match.rest().isEmpty()).toList();
        if (found.size() > 1) {
            throw new BadInputException(name + " names two values in " + file + ", under the keys "
                    + found.get(0).path() + " and " + found.get(1).path() + ". Remove or rename one");
        }
        return found.stream().findFirst();
    }

    /** The keys of a name that is not in the file. They are nested, unless its neighbours are keys with dots. */
    List<String> newPath(String name) {
        Match parent = matches(name).stream()
                .min(Comparator.comparingInt(match -> match.rest().length()))
                .orElseThrow();
        Shape shape = parent.node().shape();
        List<String> added = List.of(parent.rest().split("\\.", -1));
        if (shape == Shape.LIST || shape == Shape.SCALAR) {
            throw new BadInputException(name + " cannot be added to " + file + ", where "
                    + (parent.path().isEmpty() ? "the top level" : String.join(".", parent.path()))
                    + (shape == Shape.LIST ? " is a list" : " is a single value") + ". Add it to the file yourself");
        }
        boolean flat = parent.node().children().keySet().stream().anyMatch(key -> key.startsWith(added.get(0) + "."));
        return Stream.concat(parent.path().stream(), flat ? Stream.of(parent.rest()) : added.stream())
                .toList();
    }

    /** The name that ends in this one, or else the one that is the fewest typing errors away. */
    Optional<String> nearest(String name) {
        List<String> names = List.copyOf(all().keySet());
        DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(name.length() + 8);
        return names.stream()
                .filter(known -> known.endsWith("." + name))
                .findFirst()
                .or(() -> names.stream()
                        .map(known -> Map.entry(known, distance.apply(name, known)))
                        .filter(known -> known.getValue() >= 0)
                        .min(Map.Entry.comparingByValue())
                        .map(Map.Entry::getKey));
    }

    /** By name, in the file's order. Of a very large file, the first ones. */
    Map<String, KeyTree> all() {
        Map<String, KeyTree> all = new LinkedHashMap<>();
        list(root, "", all);
        return all;
    }

    private static void list(KeyTree node, String prefix, Map<String, KeyTree> all) {
        node.children().forEach((key, child) -> {
            if (all.size() < MOST_LISTED) {
                all.put(prefix + key, child);
                list(child, prefix + key + ".", all);
            }
        });
    }

    private List<Match> matches(String name) {
        List<Match> matches = new ArrayList<>(List.of(new Match(List.of(), root, name)));
        for (int i = 0; i < matches.size(); i++) {
            Match parent = matches.get(i);
            String rest = parent.node().shape() == Shape.LIST
                    ? parent.rest().replaceFirst("^\\[(\\d+)]", "$1")
                    : parent.rest();
            parent.node().children().forEach((key, child) -> {
                if (!key.isEmpty() && rest.startsWith(key)) {
                    String after = rest.substring(key.length());
                    if (after.isEmpty() || after.matches("(?s)\\..+|\\[\\d+].*")) {
                        List<String> path = Stream.concat(parent.path().stream(), Stream.of(key))
                                .toList();
                        matches.add(new Match(path, child, after.startsWith(".") ? after.substring(1) : after));
                    }
                }
            });
        }
        return matches;
    }
}
