"""Camera calibration: importing lenses, calibrating them from a board, fitting mounts, and diagnosing a wrong rig."""
