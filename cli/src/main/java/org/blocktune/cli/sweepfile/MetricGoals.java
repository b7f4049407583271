package org.blocktune.cli.sweepfile;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.blocktune.optimizer.Goal;

/** Tells from a metric's name whether lower or higher is better, where the name leaves no doubt. */
public final class MetricGoals {
    /** Splits {@code evalLoss} and {@code mAP50-95}, but not {@code mAP} or {@code mIoU}. */
    private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z0-9]+|(?<=[a-z0-9]{2})(?=[A-Z][a-z]|[A-Z]{2})");

    private static final Pattern LOSS = words("loss losses error errors err");
    private static final Pattern LOWER = words("mse rmse mae mape smape msle rmsle nll logloss mlogloss merror ce"
            + " crossentropy perplexity ppl wer cer eer fid lpips brier ece bpb bpc bpd regret cost latency makespan"
            + " runtime seconds");
    private static final Pattern HIGHER = words("acc accuracy auc aucpr auroc auprc ap map f1 f1score fscore fbeta"
            + " precision recall r2 bleu sacrebleu rouge rougel rougelsum meteor cider iou miou dice jaccard psnr ssim"
            + " ndcg mrr mcc kappa pearson pearsonr spearman spearmanr hits top1 top5 em exactmatch reward rewards"
            + " return returns winrate throughput");
    /** These words reverse a quantity, or turn it into another one. */
    private static final Pattern CHANGING = words("neg negative negated minus inv inverse one drop gap diff delta gain"
            + " reduction improvement decrease increase std var variance scale weight ratio");

    private MetricGoals() {}

    public static Optional<Goal> of(String metric) {
        String name = metric.replaceAll("(?i)(exact|win|cross)[ _-]?(match|rate|entropy)", "$1$2")
                .replaceAll("(?i)top[ _-](\\d)", "top$1")
                .replaceAll("(?i)\\br(\\^2|²)", "r2");
        List<String> words = WORD_BREAK
                .splitAsStream(name)
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
        if (metric.matches("\\s*(1\\s*)?[-/].*") || words.stream().anyMatch(CHANGING.asMatchPredicate())) {
            return Optional.empty();
        }
        List<String> known = words.stream()
                .filter(LOSS.asMatchPredicate().or(LOWER.asMatchPredicate()).or(HIGHER.asMatchPredicate()))
                .toList();
        long higher = known.stream().filter(HIGHER.asMatchPredicate()).count();
        if (known.isEmpty()) {
            return Optional.empty();
        } else if (higher == known.size()) {
            return Optional.of(Goal.MAXIMIZE);
        }
        // The last word is the noun: dice_loss is a loss, and loss_dice may be either.
        boolean lower = higher == 0 || LOSS.matcher(known.get(known.size() - 1)).matches();
        return lower ? Optional.of(Goal.MINIMIZE) : Optional.empty();
    }

    /** Each word may have a split's name before it, and a number after it, as in {@code valacc1} and {@code rouge2}. */
    private static Pattern words(String all) {
        return Pattern.compile("(?:val|test|train)?(?:" + all.replace(' ', '|') + ")\\d*");
    }
}
