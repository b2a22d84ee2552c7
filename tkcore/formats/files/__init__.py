"""From paths, archives and downloads to text."""
