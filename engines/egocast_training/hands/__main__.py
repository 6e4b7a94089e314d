"""Render close-ups of hands, and fine-tune MediaPipe's hand landmark network on them."""

import argparse
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from egocast_training.hands.close_ups import generate_close_ups
from egocast_training.hands.finger_clips import list_clip_paths, read_finger_clip
from egocast_training.hands.network import HandNetwork, read_backbone
from egocast_training.hands.subjects import HandCharacter
from egocast_training.hands.task import train_hand_network
from egocast_training.synthetic.scene.sequence import AssetLibrary


def run_training() -> None:
    """Parse the command line, render and train."""
    parser = argparse.ArgumentParser(prog="python -m egocast_training.hands", description=__doc__)
    parser.add_argument("source", type=Path, help="a directory with wardrobe/, photos/, people/ and finger_motion/")
    parser.add_argument("backbone", type=Path, help="MediaPipe's hand_landmark_lite.tflite")
    parser.add_argument("-o", "--out", type=Path, required=True, help="the directory for hand.onnx and a checkpoint")
    parser.add_argument("--images", type=int, default=16_000, help="close-ups to render (default: %(default)s)")
    parser.add_argument("--minutes", type=float, default=16, help="the training time (default: %(default)s)")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    network = HandNetwork(read_backbone(args.backbone))
    characters = HandCharacter.load_split(args.source / "people", "train")
    clips = [read_finger_clip(path) for path in list_clip_paths(args.source / "finger_motion", "train")]
    close_ups = generate_close_ups(characters, clips, AssetLibrary(args.source), np.random.default_rng(0))
    progress = tqdm(islice(close_ups, args.images), "rendering", args.images, unit="image")
    train_hand_network(network, list(progress), args.out, args.minutes)


if __name__ == "__main__":
    run_training()
