"""A minimal dataset source, and the datasets that are rendered from it."""

import json

import cv2
import numpy as np
import pytest

from egocast_cli.main import main
from egocast_engines.body_model import load_body_model
from support.bvh_factory import make_bvh_text


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """Two clips, a skin, an outfit that reuses faces of the body, and three photos."""
    directory = tmp_path_factory.mktemp("source")
    for name in ("motion", "wardrobe", "photos/floors", "photos/fabrics", "photos/rooms"):
        (directory / name).mkdir(parents=True)
        if name != "motion":
            cv2.imwrite(
                str(directory / name / "noise.png"), np.random.default_rng(0).integers(60, 255, (16, 16, 3), np.uint8)
            )
    for name in ("a", "b"):
        (directory / "motion" / f"{name}.bvh").write_text(make_bvh_text())
    (directory / "motion" / "index.csv").write_text("file,subject,split\na.bvh,one,train\nb.bvh,two,val\n")

    body = load_body_model()
    x, y, _ = body.v_template[body.faces].mean(1).T
    faces = body.faces[(np.abs(x) < 0.4) & (y > 0.12) & (y < 1.45)]
    np.savez(
        directory / "wardrobe" / "suit.npz",
        ref=body.base_mesh_indices[:, None].repeat(3, 1),
        bary=np.full((len(body.base_mesh_indices), 3), 1 / 3),
        offset=np.zeros((len(body.base_mesh_indices), 3)),
        scale_idx=np.zeros((3, 2)),
        scale_len=np.zeros(3),
        f=faces,
        vt=np.zeros((1, 2)),
        ft=np.zeros_like(faces),
        delete=np.empty(0),
    )
    index = {
        "skin": {"kind": "skins", "texture": "noise.png"},
        "suit": {"kind": "outfits", "texture": "noise.png", "mesh": "suit.npz"},
    }
    (directory / "wardrobe" / "index.json").write_text(json.dumps(index))
    return directory


@pytest.fixture(scope="session")
def dataset(source, tmp_path_factory):
    """Four tracker sequences and one validation recording."""
    output_directory = tmp_path_factory.mktemp("dataset")
    assert (
        main(["dataset", str(source), "-o", str(output_directory), "--takes", "4", "--people", "0", "--workers", "1"])
        == 0
    )
    return output_directory


@pytest.fixture(scope="session")
def avatar_dataset(source, tmp_path_factory):
    """Three subjects in each split."""
    directory = tmp_path_factory.mktemp("avatar_dataset")
    assert main(["dataset", str(source), "-o", str(directory), "--takes", "0", "--people", "3", "--workers", "1"]) == 0
    return directory
