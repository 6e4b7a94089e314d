"""A CPU renderer for skinned meshes, with a camera sensor model and mesh-to-volume conversions."""
