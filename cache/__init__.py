"""Where studies live: paths, fingerprints, stages, manifests and locks."""
