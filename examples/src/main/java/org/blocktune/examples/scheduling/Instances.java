package org.blocktune.examples.scheduling;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.blocktune.examples.scheduling.Instance.Job;
import org.blocktune.examples.scheduling.Instance.Task;

/** Where instances come from: a seed, or a JSON file. */
final class Instances {
    private static final int CAPACITY = 100;

    private Instances() {}

    static List<Instance> generate(int count, int tasks, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        return Stream.generate(() -> generate(tasks, random)).limit(count).toList();
    }

    /** Jobs of 4 to 12 tasks, the last cut short so that there are {@code tasks} in all. */
    static Instance generate(int tasks, RandomGenerator random) {
        List<Job> jobs = new ArrayList<>();
        int left = tasks;
        while (left > 0) {
            int size = Math.min(left, random.nextInt(4, 13));
            jobs.add(job(size, random));
            left -= size;
        }
        return new Instance(CAPACITY, jobs);
    }

    /** A task lasts 1 to 100, demands 10 to 70, and waits for up to 2 earlier tasks. Every draw is uniform. */
    private static Job job(int size, RandomGenerator random) {
        List<Task> tasks = new ArrayList<>();
        for (int index = 0; index < size; index++) {
            List<Integer> after = index == 0
                    ? List.of()
                    : random.ints(random.nextInt(3), 0, index)
                            .distinct()
                            .boxed()
                            .toList();
            tasks.add(new Task(random.nextInt(1, 101), random.nextInt(10, 71), after));
        }
        return new Job(tasks);
    }

    /** Reads a JSON list of instances. The exception names the file, the line and the fault. */
    static List<Instance> read(Path file) throws IOException {
        JsonMapper strict = JsonMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
                .build();
        try {
            Instance[] instances = strict.readValue(file.toFile(), Instance[].class);
            if (instances == null || instances.length == 0) {
                throw new IOException(file + " holds no instance");
            }
            return List.of(instances);
        } catch (JsonProcessingException e) {
            JsonLocation where = e.getLocation();
            String fault =
                    e.getCause() instanceof IllegalArgumentException bad ? bad.getMessage() : e.getOriginalMessage();
            throw new IOException(file + (where == null ? "" : ", line " + where.getLineNr()) + ": " + fault, e);
        }
    }
}
