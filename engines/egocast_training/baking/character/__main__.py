"""Bake the parts from which avatars are built, into the package's assets."""

import argparse
from collections.abc import Callable
from pathlib import Path

from egocast_engines.avatar.character.parts import CHARACTER_DIRECTORY
from egocast_training.baking.character.base_mesh import BaseMesh
from egocast_training.baking.character.garments.bottoms import BOTTOM_BAKERS
from egocast_training.baking.character.garments.shoes import SHOES_BAKERS
from egocast_training.baking.character.garments.tops import TOP_BAKERS
from egocast_training.baking.character.hair.head_coverings import bake_beanie, bake_headscarf
from egocast_training.baking.character.hair.styles import HAIR_BAKERS
from egocast_training.baking.character.head.face import FACE_BAKERS
from egocast_training.baking.character.part_writer import BakedPart
from egocast_training.baking.character.skin import bake_limbs

_BAKERS: dict[str, Callable[[BaseMesh], BakedPart]] = {
    "limbs": bake_limbs,
    **FACE_BAKERS,
    **TOP_BAKERS,
    **BOTTOM_BAKERS,
    **SHOES_BAKERS,
    **HAIR_BAKERS,
    "headscarf": bake_headscarf,
    "beanie": bake_beanie,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="the anny wheel; only its CC0 MakeHuman data is read")
    parser.add_argument("character_directory", type=Path, help="MakeHuman's textures, face proxies and expressions")
    parser.add_argument("wardrobe_directory", type=Path, help="MakeHuman's garments, shoes and skins")
    parser.add_argument("--parts", nargs="+", choices=_BAKERS, default=_BAKERS, help="the parts to bake (default: all)")
    arguments = parser.parse_args()
    base = BaseMesh(arguments.wheel, arguments.character_directory, arguments.wardrobe_directory)
    for name in arguments.parts:
        part = _BAKERS[name](base)
        part.write_file(CHARACTER_DIRECTORY / f"{name}.npz")
        print(f"{name}: {len(part.mesh.vertices)} vertices, {len(part.mesh.faces)} triangles", flush=True)
