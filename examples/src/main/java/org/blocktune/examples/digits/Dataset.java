package org.blocktune.examples.digits;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.zip.GZIPInputStream;

/** The 1,797 digits in three parts: one to train on, one that steers the search, and one that the search never sees. */
public record Dataset(List<Image> training, List<Image> validation, List<Image> test) {
    static final int PIXELS = 64;
    static final int CLASSES = 10;

    private static final String RESOURCE = "digits.csv.gz";
    private static final double MAX_PIXEL = 16;
    private static final double MEAN_PIXEL = 0.3;
    private static final int HELD_OUT = 360;
    /** The split ignores the trial's seed, since trials can be compared only on one split. */
    private static final long SPLIT_SEED = 1;

    /** A digit, with its pixels scaled to a range of 1 and centred near 0. */
    public record Image(double[] pixels, int label) {}

    public static Dataset load() {
        try (InputStream bytes = Objects.requireNonNull(Dataset.class.getResourceAsStream(RESOURCE), RESOURCE);
                BufferedReader reader =
                        new BufferedReader(new InputStreamReader(new GZIPInputStream(bytes), StandardCharsets.UTF_8))) {
            List<Image> images =
                    new ArrayList<>(reader.lines().map(Dataset::parse).toList());
            Collections.shuffle(images, new Random(SPLIT_SEED));
            return new Dataset(
                    List.copyOf(images.subList(2 * HELD_OUT, images.size())),
                    List.copyOf(images.subList(HELD_OUT, 2 * HELD_OUT)),
                    List.copyOf(images.subList(0, HELD_OUT)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Image parse(String line) {
        String[] fields = line.split(",");
        double[] pixels = new double[PIXELS];
        Arrays.setAll(pixels, i -> Integer.parseInt(fields[i]) / MAX_PIXEL - MEAN_PIXEL);
        return new Image(pixels, Integer.parseInt(fields[PIXELS]));
    }
}
