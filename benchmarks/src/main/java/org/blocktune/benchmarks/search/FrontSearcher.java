package org.blocktune.benchmarks.search;

import org.blocktune.benchmarks.search.Searcher.NumberedPoint;
import org.blocktune.optimizer.Evaluation;
import org.blocktune.optimizer.Objectives;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Space;

/** One search with several objectives or with constraints on results, ours or a peer's. */
public interface FrontSearcher {
    NumberedPoint ask();

    void tell(NumberedPoint suggestion, Evaluation result);

    /** One of {@link Searcher#OURS}, at its defaults, through the library. */
    static FrontSearcher ours(String name, Space space, Objectives objectives, long seed) {
        Optimizer optimizer = switch (name) {
            case "bayesian" -> Optimizers.bayesian(space, objectives, seed);
            case "genetic" -> Optimizers.genetic(space, objectives, seed, Optimizers.DEFAULT_POPULATION);
            default -> Searcher.optimizer(name, space, seed);
        };
        return new FrontSearcher() {
            private long asked;

            @Override
            public NumberedPoint ask() {
                return new NumberedPoint(asked++, optimizer.ask().orElseThrow());
            }

            @Override
            public void tell(NumberedPoint suggestion, Evaluation result) {
                optimizer.tell(suggestion.point(), result);
            }
        };
    }
}
