"""Building a study: read the texts, run whatever stages are missing, and write the manifest. Also inspect and check."""
