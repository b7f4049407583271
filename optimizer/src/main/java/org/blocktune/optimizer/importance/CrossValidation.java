package org.blocktune.optimizer.importance;

import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import smile.base.cart.RegressionNode;
import smile.data.DataFrame;
import smile.data.Tuple;
import smile.data.formula.Formula;
import smile.data.type.StructType;
import smile.regression.RandomForest;
import smile.regression.RegressionTree;

/**
 * Tests random forests on rows that they were not fitted to. Smile's own figures would not do: its importances are
 * taken on the training rows, where noise always seems to help, and its threads add up the out-of-bag fit without a
 * lock.
 *
 * @param fit R² over all rows
 * @param errorIncrease for each column, the rise in the squared error when it is shuffled
 */
record CrossValidation(double fit, double[] errorIncrease) {
    private static final int FOLDS = 4;
    private static final int MAX_DEPTH = 20;
    private static final int MAX_LEAVES = 64;
    private static final int LEAF_SIZE = 2;
    /** With fewer rows there are more trees and shuffles, which are then both needed and cheap. */
    private static final int TREE_ROWS = 6000;

    private static final int SHUFFLE_ROWS = 1000;

    /** The rows must be in random order. */
    static CrossValidation of(Features features, Random random) {
        double[] ranks = features.ranks();
        int width = features.columns().size();
        int shuffles = Math.max(1, Math.min(10, SHUFFLE_ROWS / ranks.length));
        double totalError = 0;
        double[] errorIncrease = new double[width];
        for (int fold = 0; fold < FOLDS; fold++) {
            int testFold = fold;
            int[] trainingRows = IntStream.range(0, ranks.length)
                    .filter(i -> i % FOLDS != testFold)
                    .toArray();
            int[] testRows = IntStream.range(0, ranks.length)
                    .filter(i -> i % FOLDS == testFold)
                    .toArray();
            RandomForest forest = fit(features.frame(trainingRows), width, random);
            RegressionTree[] trees = forest.trees();
            for (int i : testRows) {
                double[] row = features.columns().stream()
                        .mapToDouble(column -> column.values()[i])
                        .toArray();
                Tuple tuple = new ArrayTuple(row, forest.schema());
                double error = squaredError(trees, tuple, ranks[i]);
                totalError += error;
                for (int j = 0; j < width; j++) {
                    double[] column = features.columns().get(j).values();
                    for (int s = 0; s < shuffles; s++) {
                        row[j] = column[random.nextInt(column.length)];
                        errorIncrease[j] += squaredError(trees, tuple, ranks[i]) - error;
                    }
                    row[j] = column[i];
                }
            }
        }
        return new CrossValidation(1 - totalError / ranks.length / StatUtils.populationVariance(ranks), errorIncrease);
    }

    private static RandomForest fit(DataFrame frame, int width, Random random) {
        int trees = Math.max(8, Math.min(40, TREE_ROWS / frame.nrow()));
        int tried = (2 * width + 2) / 3;
        // Only this overload is reproducible, and it ignores seeds below 2.
        return RandomForest.fit(
                Formula.lhs(Features.RESULT),
                frame,
                trees,
                tried,
                MAX_DEPTH,
                MAX_LEAVES,
                LEAF_SIZE,
                1.0,
                new Random(random.nextLong()).longs(2, Integer.MAX_VALUE));
    }

    private static double squaredError(RegressionTree[] trees, Tuple row, double truth) {
        double sum = 0;
        for (RegressionTree tree : trees) {
            sum += ((RegressionNode) tree.root().predict(row)).output();
        }
        double error = sum / trees.length - truth;
        return error * error;
    }

    /** A view of an array, which a tree reads as whole numbers for choices and as reals otherwise. */
    private record ArrayTuple(double[] values, StructType schema) implements Tuple {
        @Override
        public Object get(int i) {
            return values[i];
        }

        @Override
        public double getDouble(int i) {
            return values[i];
        }

        @Override
        public int getInt(int i) {
            return (int) values[i];
        }
    }
}
