"""What several commands share: their input, their output and its destination."""
