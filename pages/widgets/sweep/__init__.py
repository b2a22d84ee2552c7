"""The Sweep page's widgets."""
