"""Turns an appearance into meshes and textures, from parts that `egocast_training.baking` has baked."""
