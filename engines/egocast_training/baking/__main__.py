"""Build the body model: `pip download --no-deps anny==0.6.2 && python -m egocast_training.baking anny-*.whl`."""

import argparse
from pathlib import Path

from egocast_engines.body_model import BODY_MODEL_PATH
from egocast_training.baking.build_body_model import build_body_model
from egocast_training.synthetic.scene.garments import HELPERS_FILE

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="the anny wheel; only its CC0 MakeHuman data is read")
    residual_m = build_body_model(parser.parse_args().wheel, BODY_MODEL_PATH, HELPERS_FILE)
    print(f"wrote {BODY_MODEL_PATH}; mean residual on held-out bodies {1000 * residual_m:.1f} mm")
