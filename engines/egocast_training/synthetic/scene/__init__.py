"""Random scene contents: subjects, garments, props and their motion."""
