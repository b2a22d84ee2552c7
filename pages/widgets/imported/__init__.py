"""The Imported model page's widgets."""
