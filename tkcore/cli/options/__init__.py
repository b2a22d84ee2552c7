"""Groups of flags, and the settings that they stand for."""
