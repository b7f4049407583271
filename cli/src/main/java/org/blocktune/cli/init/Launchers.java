package org.blocktune.cli.init;

import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells the words that start a program, as in {@code srun -n 1 python -u -m pkg}, from the program's own arguments. */
final class Launchers {
    private static final Pattern SHELL = Pattern.compile("(ba|da|z|k)?sh");
    private static final Pattern INTERPRETER =
            Pattern.compile("(i?python|pypy)[\\d.]*|Rscript|julia|java|node|ruby|perl|lua|octave|" + SHELL);
    private static final Pattern STARTS_RANKS = Pattern.compile(
            "torchrun|accelerate|deepspeed|horovodrun|mpirun|mpiexec|torch\\.distributed\\.(run|launch)|accelerate\\.commands\\.launch");
    private static final Pattern WRAPPER = Pattern.compile("env|nice|nohup|time|timeout|stdbuf|taskset|numactl|xvfb-run"
            + "|srun|uv|poetry|pipenv|pdm|pixi|conda|mamba|micromamba|docker|podman|apptainer|singularity|cProfile");
    /** A subcommand, a variable, or a number such as the {@code 2h} of {@code timeout}. */
    private static final Pattern LAUNCHER_WORD = Pattern.compile("(?s)run|exec|launch|\\w+=.*|\\d[\\w.,-]*");

    private static final Pattern SCRIPT = Pattern.compile("(?is)[^-].*\\.(py|sh|bash|r|jl|js|rb|pl|lua)");
    /** An interpreter's options whose value is the program. */
    private static final Pattern NAMES_PROGRAM = Pattern.compile("-[a-zA-Z]{0,3}[cm]|-e|-jar|--module");

    private Launchers() {}

    /** The index of the program's first argument. Everything before it is passed as written. */
    static int firstArgument(List<String> words) {
        boolean interpreted = false;
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            String before = i == 0 ? "" : words.get(i - 1);
            String next = i + 1 < words.size() ? words.get(i + 1) : "";
            if (isLauncher(word)) {
                interpreted = is(INTERPRETER, word) || is(STARTS_RANKS, word);
            } else if (interpreted
                    && !word.startsWith("-")
                    && NAMES_PROGRAM.matcher(before).matches()) {
                return i + 1;
            } else if (!word.startsWith("-") && !is(INTERPRETER, next) && !is(STARTS_RANKS, next)) {
                boolean isValue = before.startsWith("-") && !before.contains("=") && !before.equals("--");
                if (SCRIPT.matcher(word).matches()
                        || (!interpreted && word.startsWith("./"))
                        || (!isValue && (i == 0 || !LAUNCHER_WORD.matcher(word).matches()))) {
                    return i + 1;
                }
            }
        }
        return words.size();
    }

    /** The line of {@code bash -c LINE}, if that is the program. */
    static Optional<String> shellLine(List<String> words) {
        int line = firstArgument(words) - 1;
        return line >= 2
                        && words.get(line - 1).matches("-[a-z]*c")
                        && words.subList(0, line).stream()
                                .filter(word -> is(INTERPRETER, word))
                                .reduce((earlier, later) -> later)
                                .filter(word -> is(SHELL, word))
                                .isPresent()
                ? Optional.of(words.get(line))
                : Optional.empty();
    }

    /** The launcher that starts several ranks of the program, such as {@code torchrun}. */
    static Optional<String> startingRanks(List<String> words) {
        return words.subList(0, firstArgument(words)).stream()
                .filter(word -> is(STARTS_RANKS, word))
                .map(word -> new File(word).getName())
                .findFirst();
    }

    private static boolean isLauncher(String word) {
        return is(INTERPRETER, word) || is(STARTS_RANKS, word) || is(WRAPPER, word);
    }

    private static boolean is(Pattern programs, String word) {
        return programs.matcher(new File(word).getName()).matches();
    }
}
