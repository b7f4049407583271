package org.blocktune.cli.init;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Knows by their names the settings that a search must not change, since they are not how a model learns. */
final class FixedSettings {
    /** {@code anywhere} is looked for in the whole name, and {@code inLastPart} after its last dot. */
    private record Kind(String reason, Pattern anywhere, Pattern inLastPart) {
        Kind(String reason, String anywhere, String inLastPart) {
            this(reason, SettingName.anyOf(anywhere), SettingName.anyOf(inLastPart));
        }
    }

    private static final List<Kind> KINDS = List.of(
            new Kind("a seed or a fold", "\\w*seeds?|random_state|rng", "k?folds?|^cv$|n_splits|deterministic"),
            new Kind(
                    "logging and saving",
                    "^hydra|loggers?|logging|wandb|tensorboard|mlflow|comet|checkpoints?|ckpt|progress|tqdm",
                    "^(?:no_)?log(?!_std)|log$|loglevel|print|verbose|verbosity|quiet|silent|debug|save|nosave|report|plots?"
                            + "|display|show|render|video|visualize|track|profiler?|interval|every|freq|frequency|keep_last"),
            new Kind(
                    "the length of the run",
                    "early_stop(?:ping)?",
                    "n?epochs|n?steps|timesteps|n?iters|iterations|episodes|updates|rounds|frames|patience|timeout|budget"
                            + "|(?:n?epoch|n?iter|iteration|maxiter|step|round|time|duration|seconds|minutes|hours)$|time_limit"),
            new Kind(
                    "the machine",
                    "ddp|fsdp|deepspeed|distributed|dist",
                    "port|workers?|threads?|n?jobs|n?procs?|processes|cpus?|cores|n?gpus?|(?<!per_)devices?|tpu|mps|cuda|cudnn"
                            + "|^(?:n|n_|num_)?nodes$|^(?:local_|node_|global_|machine_)?rank$|world_size|parallel|precision"
                            + "|memory|prefetch|benchmark|compile|gradient_checkpointing|^j$"),
            new Kind(
                    "what the program does",
                    "resume|dry_run|fast_dev_run",
                    "^do|^(?:no_)?train(?:ing)?$|predict|infer|inference|help|version|overwrite|force|yes|download|push|offline"
                            + "|cache|load|restore|pretrained|trust|smoke|skip$|exist_ok|only"),
            new Kind(
                    "the evaluation",
                    "eval|evaluate|evaluation|val|valid|validate|validation|test|testing",
                    "metrics?|greater_is_better"),
            new Kind(
                    "the data",
                    "n?classes|labels|vocab",
                    "(?:input|output|in|out|obs)_(?:dim|size|features|channels|chans)|(?:n|num)_(?:features|inputs|outputs)"
                            + "|(?:^n|num|max|train|total)_(?:samples|examples|size)$|subset|^split|split_ratio|train_(?:split|ratio|frac\\w*)"
                            + "|limit|(?:seq|sequence|source|target|max)_(?:len|length)|block_size|(?:img|image|crop)_?(?:size|sz)"
                            + "|sampl(?:e|ing)_rate|^mean$|^std$|ids?|index|idx|year|date|name|tag|dataset$|task$|^run$|^trial$"));

    /** Hyperparameters whose names have a word of the kinds above. */
    private static final Pattern TUNED_ANYWAY =
            Pattern.compile("(.*_)?lora_rank|(per_(gpu|device)_)?(train_)?batch_size(_per_(gpu|device))?");

    private FixedSettings() {}

    /** Why the setting stays as it is, in a few words. Empty if it may be tuned. */
    static Optional<String> reason(SettingName name) {
        if (TUNED_ANYWAY.matcher(name.whole()).matches()) {
            return Optional.empty();
        }
        return KINDS.stream()
                .filter(kind -> name.has(kind.anywhere()) || name.lastHas(kind.inLastPart()))
                .map(Kind::reason)
                .findFirst();
    }
}
