"""The kernel lab's widgets."""
