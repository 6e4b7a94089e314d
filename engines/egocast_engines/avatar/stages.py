"""Switches for the stages of an avatar build, with which an ablation measures the effect of each stage."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class BuildStages:
    """The stages that a build runs. A build from a photo has only `occupancy` and `displacement`."""

    view_translation: bool = True
    """Without it, the avatar is the tracked body in the default outfit, and no other stage runs."""
    skirt_classification: bool = True
    """Without it, the avatar never has a skirt."""
    hair_classification: bool = True
    """Without it, the hair is short."""
    mesh_recovery: bool = True
    """Without it, the body has the tracker's shape."""
    texture_generation: bool = True
    """Without it, the outfit is fitted to the translated views, projected directly onto the UV map."""
    occupancy: bool = True
    """Without it, the garments have their default shape, and the displacement network does not run."""
    displacement: bool = True
    """Without it, the occupancy network's surface is not refined."""
    texture_projection: bool = True
    """Without it, no image pixels are projected onto the texture, and each garment has one color."""


ALL_STAGES = BuildStages()
