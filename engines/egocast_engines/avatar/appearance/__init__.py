"""The editable description from which an avatar is built, and the layers in which each source's estimate is stored."""
