package org.blocktune.examples.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.blocktune.examples.network.FiniteDifferences.assertGradient;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MlpTest {
    private final Random random = new Random(1);

    @Test
    void computesAKnownOutput() {
        MlpPass pass = Mlp.of(Activation.RELU, Activation.LINEAR, 2, 2, 1).newPass();
        double[] parameters = {1, -1, 2, -2, 0.5, 0.5, 10, 100, 3};

        double[][] output = pass.forward(parameters, new double[][] {{1, 1}, {0, -1}}, 2);

        assertThat(output[0]).containsExactly(10 * 3.5 + 3);
        assertThat(output[1]).containsExactly(100 * 2.5 + 3);
    }

    @ParameterizedTest
    @EnumSource
    void gradientsMatchFiniteDifferences(Activation activation) {
        Mlp mlp = Mlp.of(activation, activation, 7, 9, 6, 5).after(Mlp.of(activation, activation, 2, 3));
        double[] parameters = draw(mlp.end());
        double[][] input = draw(6, 7);
        input[2][3] = 0;
        double[][] slopes = draw(6, 5);
        MlpPass pass = mlp.newPass();
        DoubleSupplier loss = () -> dot(pass.forward(parameters, input, 6), slopes);
        double[] gradient = new double[mlp.end()];

        pass.forward(parameters, draw(11, 7), 11);
        pass.backwardToInput(draw(11, 5), new double[mlp.end()]);
        pass.forward(parameters, input, 6);
        double[][] inputGradient = pass.backwardToInput(slopes, gradient);

        assertGradient(parameters, gradient, loss);
        for (int row = 0; row < input.length; row++) {
            assertGradient(input[row], inputGradient[row], loss);
        }
    }

    @Test
    void aNetworkAppliedTwiceSumsItsGradients() {
        Mlp mlp = Mlp.of(Activation.TANH, Activation.TANH, 4, 5, 4);
        double[] parameters = draw(mlp.end());
        double[][] input = draw(3, 4);
        double[][] slopes = draw(3, 4);
        MlpPass first = mlp.newPass();
        MlpPass second = mlp.newPass();
        double[] gradient = new double[mlp.end()];

        second.forward(parameters, first.forward(parameters, input, 3), 3);
        first.backward(second.backwardToInput(slopes, gradient), gradient);

        assertGradient(
                parameters,
                gradient,
                () -> dot(second.forward(parameters, first.forward(parameters, input, 3), 3), slopes));
    }

    @Test
    void initializesOnlyItsOwnParameters() {
        Mlp first = Mlp.of(Activation.RELU, Activation.RELU, 3, 4);
        Mlp second = Mlp.of(Activation.RELU, Activation.LINEAR, 4, 2).after(first);
        double[] parameters = new double[second.end()];

        second.initialize(parameters, random);

        assertThat(second.start()).isEqualTo(16);
        assertThat(Arrays.copyOf(parameters, 16)).containsOnly(0);
        assertThat(Arrays.copyOfRange(parameters, 16, 24)).doesNotContain(0);
    }

    @Test
    void refusesAnEmptyLayer() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Mlp.of(Activation.RELU, Activation.LINEAR, 3, 0, 2))
                .withMessageContaining("[3, 0, 2]");
    }

    private double[] draw(int count) {
        return random.doubles(count, -1, 1).toArray();
    }

    private double[][] draw(int rows, int width) {
        double[][] batch = new double[rows][];
        Arrays.setAll(batch, row -> draw(width));
        return batch;
    }

    private static double dot(double[][] output, double[][] slopes) {
        double sum = 0;
        for (int row = 0; row < slopes.length; row++) {
            for (int i = 0; i < slopes[row].length; i++) {
                sum += output[row][i] * slopes[row][i];
            }
        }
        return sum;
    }
}
