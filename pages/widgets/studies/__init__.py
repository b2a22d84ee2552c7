"""The Studies page's widgets."""
