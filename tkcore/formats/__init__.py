"""One reader a format, detection, labels and the corpus catalogue."""
