"""The body model: skeleton, poses, joint limits and avatar files."""
