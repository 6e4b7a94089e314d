"""Records a room to a directory, and reads and replays such a directory. docs/motion.md describes the format."""
