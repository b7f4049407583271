package org.blocktune.benchmarks.real;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One of YAHPO Gym's networks, which were fitted to recorded training runs. */
final class Network {
    private final OrtEnvironment environment = OrtEnvironment.getEnvironment();
    private final OrtSession session;
    private final JsonNode codes;
    private final List<String> categorical;
    private final List<String> continuous;
    private final List<String> outputs;

    /** The folder has {@code model.onnx}, {@code encoding.json}, and the names of the inputs and outputs in {@code io.json}. */
    Network(Path folder) {
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            ObjectMapper json = new ObjectMapper();
            codes = json.readTree(folder.resolve("encoding.json").toFile());
            JsonNode names = json.readTree(folder.resolve("io.json").toFile());
            categorical = texts(names.path("x_cat"));
            continuous = texts(names.path("x_cont"));
            outputs = texts(names.path("output"));
            options.setIntraOpNumThreads(1);
            session = environment.createSession(folder.resolve("model.onnx").toString(), options);
        } catch (IOException | OrtException e) {
            throw new IllegalArgumentException("cannot load the network in " + folder, e);
        }
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** One output for each row of inputs. A number that a row lacks is 0. */
    double[] predict(List<Map<String, Object>> rows, String output) {
        int[][] choices = new int[rows.size()][categorical.size()];
        float[][] numbers = new float[rows.size()][continuous.size()];
        for (int i = 0; i < rows.size(); i++) {
            Map<String, Object> row = rows.get(i);
            Arrays.setAll(
                    choices[i],
                    j -> codes.required(categorical.get(j))
                            .required(String.valueOf(row.get(categorical.get(j))))
                            .asInt());
            for (int j = 0; j < continuous.size(); j++) {
                numbers[i][j] = ((Number) row.getOrDefault(continuous.get(j), 0)).floatValue();
            }
        }
        try (OnnxTensor choiceTensor = OnnxTensor.createTensor(environment, choices);
                OnnxTensor numberTensor = OnnxTensor.createTensor(environment, numbers);
                OrtSession.Result result = session.run(Map.of("x_cat", choiceTensor, "x_cont", numberTensor))) {
            int column = outputs.indexOf(output);
            return Arrays.stream((float[][]) result.get(0).getValue())
                    .mapToDouble(row -> row[column])
                    .toArray();
        } catch (OrtException e) {
            throw new IllegalStateException(e);
        }
    }
}
