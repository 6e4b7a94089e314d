"""Render a dataset and train on it, from a source tree that is not installed, as on a rented GPU machine."""

import argparse
import os
from pathlib import Path

from egocast_training.synthetic.generate import render_dataset


def run_training() -> None:
    """Parse the command line, render and train."""
    # The rendering processes import this module again, and do not need PyTorch.
    from egocast_training.pipelines import TIME_WEIGHTS, train_networks

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a directory from `egocast dataset --pack`")
    parser.add_argument("-o", "--out", type=Path, required=True, help="for the dataset, checkpoints and networks")
    parser.add_argument("--takes", type=int, default=0, help="sequences to store, for fine-tuning the tracker later")
    parser.add_argument("--people", type=int, default=6600, help="subjects to render for the avatar's networks")
    parser.add_argument("--networks", nargs="+", choices=list(TIME_WEIGHTS), default=list(TIME_WEIGHTS))
    parser.add_argument("--minutes", type=float, default=7, help="the total training time, after rendering")
    args = parser.parse_args()
    subject_count = 0 if set(args.networks) == {"tracker"} else args.people
    dataset_directory = args.out / "data"
    render_dataset(args.source, dataset_directory, args.takes, subject_count, worker_count=os.cpu_count() or 1)
    train_networks(dataset_directory, args.out, args.minutes, args.networks)


if __name__ == "__main__":
    run_training()
