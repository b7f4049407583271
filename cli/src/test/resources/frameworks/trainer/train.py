"""Trains a tiny BERT, made from a config, to classify random sequences with Hugging Face's Trainer."""

from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    EvalPrediction,
    HfArgumentParser,
    Trainer,
    TrainingArguments,
    set_seed,
)
from transformers.trainer_utils import get_last_checkpoint


@dataclass
class ModelArguments:
    hidden_size: int = 16
    num_attention_heads: int = 2
    dropout: float = 0.1


def examples(count: int, seed: int) -> list[dict[str, torch.Tensor]]:
    """Random tokens, labelled by whether the first is in the upper half of the vocabulary."""
    tokens = torch.randint(1, 9, (count, 6), generator=torch.Generator().manual_seed(seed))
    return [{"input_ids": row, "labels": (row[0] > 4).long()} for row in tokens]


def accuracy(prediction: EvalPrediction) -> dict[str, float]:
    return {"accuracy": float((prediction.predictions.argmax(-1) == prediction.label_ids).mean())}


def main() -> None:
    model_args, training_args = HfArgumentParser((ModelArguments, TrainingArguments)).parse_args_into_dataclasses()
    set_seed(training_args.seed)
    config = BertConfig(
        vocab_size=9,
        hidden_size=model_args.hidden_size,
        num_attention_heads=model_args.num_attention_heads,
        hidden_dropout_prob=model_args.dropout,
        num_hidden_layers=1,
        intermediate_size=32,
        max_position_embeddings=8,
    )
    trainer = Trainer(
        model=BertForSequenceClassification(config),
        args=training_args,
        train_dataset=examples(128, seed=1),
        eval_dataset=examples(60, seed=2),
        compute_metrics=accuracy,
    )
    if training_args.do_train:
        output = Path(training_args.output_dir)
        result = trainer.train(resume_from_checkpoint=get_last_checkpoint(output) if output.is_dir() else None)
        trainer.save_metrics("train", result.metrics)
        trainer.save_state()
    if training_args.do_predict:
        metrics = trainer.predict(examples(60, seed=3)).metrics
        trainer.log_metrics("test", metrics)
        trainer.save_metrics("test", metrics)


if __name__ == "__main__":
    main()
